#pragma once

#include "protocol/session/key.hpp"
#include "server/runtime/game_shelf.hpp"

namespace hantei {

/// What a server reads when it starts and at every reload. Any may be empty.
struct ServerPaths {
    std::string key_file;
    std::string admin_token_file;
    /// Baked games, and folders of them.
    std::vector<std::string> games;
};

struct ServerFiles {
    /// Empty without a key file.
    KeyRing keys;
    /// Empty without its file.
    std::string admin_token;
    /// Without any path, the built-in game.
    GameShelf::Games games;
};

/// An error never holds a secret.
[[nodiscard]] Result<ServerFiles> read_server_files(const ServerPaths& paths);

}  // namespace hantei
