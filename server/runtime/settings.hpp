#pragma once

#include <variant>

#include "server/agones/policy.hpp"
#include "server/core/shard.hpp"
#include "server/recording/archive.hpp"
#include "server/runtime/server_files.hpp"

namespace hantei {

/// All that the server was told. docs/operations.md explains each.
struct ServerSettings {
    enum class Task : std::uint8_t { serve, check, probe_health };

    Task task = Task::serve;
    /// Of the first shard. Each of the others takes the next port.
    Address listen;
    ServerList advertised;
    std::uint32_t threads = 1;
    std::optional<Address> admin;
    ServerPaths paths;
    /// For each shard, without its keys, addresses and start time.
    ShardSettings shard;
    /// With no folder, nothing is recorded.
    ArchiveSettings archive;
    std::optional<std::chrono::seconds> drain_deadline;
    /// The sidecar, with --agones.
    std::optional<Address> agones;
    WhenEmpty when_empty = WhenEmpty::ready;
    std::string log_level, log_format;
    /// To be logged once there is a log.
    std::vector<std::string> warnings;
};

/// From the command line, else the environment, else the file that either names. After --help or a mistake
/// that it has reported, it returns the status to exit with.
[[nodiscard]] std::variant<ServerSettings, int> read_settings(int argc, const char* const* argv);

}  // namespace hantei
