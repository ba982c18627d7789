#pragma once

#include <variant>

#include "server/agones/policy.hpp"
#include "server/core/shard.hpp"
#include "server/recording/archive.hpp"
#include "server/runtime/server_files.hpp"

namespace hantei {

/// The settings from flags, environment and file. docs/operations.md explains each.
struct ServerSettings {
    enum class Task : std::uint8_t { serve, check, probe_health };

    Task task = Task::serve;
    /// With --dev: every address is on loopback, and the admin routes need no admin token.
    bool is_dev = false;
    /// The first shard's UDP address. Each further shard takes the next port.
    Address listen;
    ServerList advertised;
    std::uint32_t threads = 1;
    std::optional<Address> admin;
    ServerPaths paths;
    /// The template for each shard. The service fills in the keys, the addresses and the start time.
    ShardSettings shard;
    /// With no folder, nothing is recorded.
    ArchiveSettings archive;
    std::optional<std::chrono::seconds> drain_deadline;
    /// The Agones sidecar's address, if --agones is set.
    std::optional<Address> agones;
    WhenEmpty when_empty = WhenEmpty::ready;
    std::string log_level, log_format;
    /// Warnings about the settings, kept until the log is open.
    std::vector<std::string> warnings;
};

/// Takes each setting from the command line, else the environment, else the --config file. After --help, or a
/// mistake that it has printed, it returns the exit status instead.
[[nodiscard]] std::variant<ServerSettings, int> read_settings(int argc, const char* const* argv);

}  // namespace hantei
