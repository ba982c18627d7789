#include "server/runtime/server_files.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/os/files.hpp"
#include "base/text/plain_text.hpp"
#include "protocol/session/key_file.hpp"
#include "shared/relevance/sight_mesh.hpp"

namespace hantei {
namespace {

namespace fs = std::filesystem;

Result<std::string> load_admin_token(const std::string& path) {
    constexpr std::size_t shortest = 16, longest = 1024;
    const auto file = read_file(path, 1 << 16);
    if (!file) return file.error();
    auto text = plain_text(as_text(*file));
    if (!text) return Error{path + ": " + text.error().message};
    std::string& token = *text;
    token.erase(token.find_last_not_of(" \t\n") + 1);
    token.erase(0, token.find_first_not_of(" \t\n"));
    const bool is_one_word =
        std::all_of(token.begin(), token.end(), [](char c) { return c > ' ' && c <= '~'; });
    if (!is_one_word || token.size() < shortest || token.size() > longest) {
        return Error{fmt::format(
            "{}: an admin token is one word of {} to {} ASCII characters, such as `hantei key` prints", path,
            shortest, longest)};
    }
    return text;
}

/// The path itself, or the baked games in a folder. Hidden files are skipped, since they may be partial
/// copies.
Result<std::vector<std::string>> game_files_at(const std::string& path) {
    std::error_code error;
    if (!fs::is_directory(path, error)) return std::vector{path};
    std::vector<std::string> files;
    for (fs::directory_iterator entry(path, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& file = entry->path();
        if (file.extension() == ".hgame" && !file.filename().string().starts_with('.')) files.push_back(file);
    }
    if (error) return Error{path + ": " + error.message()};
    if (files.empty()) return Error{path + ": the folder holds no .hgame file; `hantei bake` makes one"};
    std::sort(files.begin(), files.end());
    return files;
}

/// The same game, which now holds its mesh for sight. Otherwise each first match would make that on a shard's
/// thread.
std::shared_ptr<const BakedGame> with_sight_mesh(const std::shared_ptr<const BakedGame>& baked) {
    if (baked->game.rules.snapshots.relevance != RelevanceRule::sight) return baked;
    return {std::make_shared<std::pair<std::shared_ptr<const BakedGame>, std::shared_ptr<const SightMesh>>>(
                baked, SightMesh::of(baked->game)),
            baked.get()};
}

Result<GameCatalog::Games> load_games(const std::vector<std::string>& paths) {
    GameCatalog::Games games;
    for (const std::string& path : paths.empty() ? std::vector{std::string()} : paths) {
        const auto files = game_files_at(path);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            const auto game = load_baked_game(file);
            if (!game) return game.error();
            games.push_back(with_sight_mesh(*game));
        }
    }
    return games;
}

}  // namespace

Result<ServerFiles> read_server_files(const ServerPaths& paths) {
    ServerFiles files;
    if (!paths.key_file.empty()) {
        const auto keys = load_keys(paths.key_file);
        if (!keys) return keys.error();
        files.keys = *keys;
    }
    if (!paths.admin_token_file.empty()) {
        const auto token = load_admin_token(paths.admin_token_file);
        if (!token) return token.error();
        files.admin_token = *token;
    }
    const auto is_the_token = [&](const Key& key) { return to_hex(key) == files.admin_token; };
    if (std::any_of(files.keys.begin(), files.keys.end(), is_the_token))
        return Error{paths.admin_token_file +
                     ": the admin token travels in the clear, so it must not be the key"};
    auto games = load_games(paths.games);
    if (!games) return games.error();
    files.games = *std::move(games);
    return files;
}

}  // namespace hantei
