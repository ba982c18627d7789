#pragma once

#include <variant>

#include "server/archive.hpp"
#include "server/shard.hpp"

namespace hantei {

/// All that the server was told, with its files read and checked.
struct ServerSettings {
    Address listen;
    /// The start time is not set yet, nor the public addresses unless they were given.
    ShardSettings shard;
    Shard::Games games;
    std::string log_level;
    /// With no folder, nothing is recorded.
    ArchiveSettings archive;
};

/// The settings; or, after --help or a mistake that it has reported, the status to exit with.
[[nodiscard]] std::variant<ServerSettings, int> read_settings(int argc, const char* const* argv);

}  // namespace hantei
