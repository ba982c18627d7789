#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client-sim/behaviours.hpp"
#include "client-sim/cheat/cheat.hpp"
#include "client-sim/net/link.hpp"
#include "shared/game/rules.hpp"

namespace hantei::sim {

enum class Mode : std::uint8_t { hosted, sidecar, embedded, standalone };

[[nodiscard]] constexpr const char* name(Mode mode) {
    constexpr const char* names[] = {"hosted", "sidecar", "embedded", "standalone"};
    return names[static_cast<std::size_t>(mode)];
}

/// In the order of `RelevanceRule`.
inline constexpr std::array<const char*, 3> relevance_rule_names{"everyone", "distance", "sight"};

/// One run. The fields are hantei-sim's flags, which docs/simulator.md explains; an empty text is one that
/// was not given.
struct Options {
    std::uint32_t matches = 1;
    std::uint32_t players = 10;
    std::uint32_t npcs = 0;
    double seconds = 60;
    std::uint64_t seed = 1;
    std::optional<double> match_seconds, rejoin_s;
    std::uint32_t threads = 1;

    Mode mode = Mode::hosted;
    std::string weapon;
    Behaviours behaviours;
    double time_scale = 1;
    bool rewind = true;
    bool foreign = false;
    bool broadcast = false;
    std::optional<RelevanceRule> relevance;
    Cheat cheat = Cheat::none;
    std::optional<double> cut_owner_s;

    std::string game_file;
    /// A baked game in place of a file.
    std::vector<std::uint8_t> game_bytes;
    /// If not empty, the oracle goes by this baked game and not by the one that is played. A test makes the
    /// judge wrong with it.
    std::vector<std::uint8_t> oracle_game_bytes;
    std::string level_file;
    std::string motion_file;
    std::vector<std::string> clip_files;
    std::string record_file;

    Impairment link;
    Impairment host_link{.rtt_ms = 1};
    std::string trace_file;
    double fps = 60;
    double hitch_ms = 0;
    double drift_ppm = 0;
    std::optional<double> rebind_s;

    bool is_virtual = false;
    std::vector<std::string> servers;
    std::string key_file;
    /// For the simulator's own server.
    std::string listen = "127.0.0.1:0";
    std::string server_program;

    /// Casting rays in every frame would slow a load test. A foreign client has no snapshots of Hantei's.
    [[nodiscard]] bool measures_sight() const { return !foreign && (is_virtual || matches == 1); }
};

}  // namespace hantei::sim
