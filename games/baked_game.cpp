#include "games/baked_game.hpp"
#include <fmt/core.h>

#include "base/os/files.hpp"
#include "games/builtin.hpp"
#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei {
namespace {

Result<BakedGame> read(const std::string& path) {
    const Bytes builtin = builtin_game_file();
    auto file = path.empty() ? Result<std::vector<std::uint8_t>>(std::vector(builtin.begin(), builtin.end()))
                             : read_file(path, max_game_file_bytes);
    if (!file) return file.error();
    auto game = decode_game(*file);
    if (!game) return Error{path + ": " + game.error().message};
    return BakedGame{*std::move(game), *std::move(file)};
}

}  // namespace

Result<std::shared_ptr<const BakedGame>> load_baked_game(const std::string& path) {
    auto baked = read(path);
    if (!baked) return baked.error();
    return std::make_shared<const BakedGame>(*std::move(baked));
}

Result<Game> load_game(const std::string& path) {
    auto baked = read(path);
    if (!baked) return baked.error();
    return std::move(baked->game);
}

std::string hash_text(GameHash hash) {
    return fmt::format("{:016x}", static_cast<std::uint64_t>(hash));
}

}  // namespace hantei
