#include "tools/cli/inputs.hpp"

#include <charconv>
#include <filesystem>

#include "games/builtin.hpp"
#include "protocol/files/files.hpp"
#include "shared/wire/game_file/envelope.hpp"
#include "shared/wire/game_file/game_file.hpp"

namespace hantei {

std::optional<std::uint64_t> parse_whole(std::string_view text) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

Result<Game> load_game(const std::string& path) {
    if (path.empty()) return decode_game(builtin_game_file());
    const auto file = read_file(path, max_game_file_bytes);
    if (!file) return file.error();
    auto game = decode_game(*file);
    if (!game) return Error{path + ": " + game.error().message};
    return game;
}

Result<KeyRing> load_keys(const std::string& path) {
    constexpr std::size_t max_key_file_bytes = 1 << 16;
    const auto file = read_file(path, max_key_file_bytes);
    if (!file) return file.error();
    auto keys = parse_keys(as_text(*file));
    if (!keys) return Error{path + ": " + keys.error().message};
    return keys;
}

std::optional<Error> check_not_input(const std::string& output, const std::string& input) {
    std::error_code missing;
    if (!std::filesystem::equivalent(output, input, missing)) return std::nullopt;
    return Error{output + ": is also an input; give -o another name"};
}

}  // namespace hantei
