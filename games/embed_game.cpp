// A build step: bakes a game, and writes the source file that defines what games/builtin.hpp declares.

#include <cstdio>

#include "base/os/files.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei {
namespace {

std::string array_definition(Bytes bytes) {
    std::string text = "static const std::uint8_t baked[] = {";
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        text += (i % 32 == 0 ? "\n" : "") + std::to_string(bytes[i]) + ',';
    }
    return text + "};\n";
}

Result<void> embed(const std::string& toml_path, const std::string& baked_path,
                   const std::string& source_path) {
    const auto toml = read_file(toml_path);
    if (!toml) return toml.error();
    const auto game = parse_game_toml(as_text(*toml), toml_path);
    if (!game) return game.error();
    const std::vector<std::uint8_t> baked = encode_game(*game);
    if (auto written = write_file(baked_path, baked); !written) return written;

    const std::string source = "#include \"games/builtin.hpp\"\n" + array_definition(baked) +
                               "hantei::Bytes hantei::builtin_game_file() { return baked; }\n";
    return write_file(source_path, as_bytes(source));
}

}  // namespace
}  // namespace hantei

int main(int argc, char** argv) {
    const auto done = argc == 4 ? hantei::embed(argv[1], argv[2], argv[3])
                                : hantei::Error{"usage: hantei_embed_game GAME.toml OUT.hgame OUT.cpp"};
    if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
    return done ? 0 : 1;
}
