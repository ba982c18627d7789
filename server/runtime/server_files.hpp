#pragma once

#include "protocol/session/key.hpp"
#include "server/runtime/game_catalog.hpp"

namespace hantei {

/// The files that a server reads at its start and at every reload. Any path may be empty.
struct ServerPaths {
    std::string key_file;
    std::string admin_token_file;
    /// Baked games, and folders of them.
    std::vector<std::string> games;
};

struct ServerFiles {
    /// Empty without a key file.
    KeyRing keys;
    /// Empty without an admin token file.
    std::string admin_token;
    /// The built-in game, if no path is given.
    GameCatalog::Games games;
};

/// Reads and checks all the files. An error message never quotes a key or a token.
[[nodiscard]] Result<ServerFiles> read_server_files(const ServerPaths& paths);

}  // namespace hantei
