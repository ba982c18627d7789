#pragma once

#include "client-sim/oracle/oracle.hpp"
#include "tests/client-sim/arena.hpp"

namespace hantei::test {

using sim::Act, sim::Archive, sim::Oracle, sim::Puppet, sim::Sample, sim::Seen, sim::Snapshot, sim::Status,
    sim::Steer, sim::Values, sim::Window;

/// The arena's rigs and weapons in an empty level, with grunts that move in straight lines. A grunt's head is
/// a sphere of radius 0.15 at y 1.65, and its body a capsule of radius 0.25 from y 1.05 to 1.28.
struct Range {
    struct Runner {
        Vec3 start;
        Vec3 velocity_mps{0};
        Status status{};
        std::uint32_t rig = grunt;
        hantei_entity parent = 0;
        double scale = 1, growth_per_tick = 0;
        std::int64_t death_tick = INT64_MAX;
        /// From this tick on it blocks.
        std::int64_t guard_tick = INT64_MAX;
    };

    Game game = arena();
    LevelShapes level;
    /// Entities 2, 3 and so on. The attacker is 1, of team 1, and has no body.
    std::vector<Runner> runners;
    std::vector<Steer> steers;
    std::vector<Vec3> pellets;
    hantei_entity attackers_parent = 0;
    double vehicle_lead = 0;
    Values values;
    Window interruption;

    void add_wall(const Vec3& centre, const Vec3& half_size, std::uint8_t material = 0) {
        level.boxes.push_back({{centre, {}, half_size}, material});
    }

    /// The attack's view is tick 1, midway between the first two snapshots, where each runner is at its
    /// start.
    Seen watch(std::uint32_t weapon, const Vec3& origin, const Vec3& direction = {0, 0, 1}) {
        game.level = *Level::from(level);
        Act act{1, 1, weapon, 1, {origin, normalised(direction)}, pellets, {}, steers};
        act.parent = attackers_parent;
        act.vehicle_lead = vehicle_lead;
        act.values = values;
        act.interruption = interruption;
        for (hantei_entity entity = 2; entity < runners.size() + 2; ++entity) {
            act.drawn.push_back({entity, 0, 2, 0.5});
        }
        const Oracle oracle(game);
        Archive archive;
        for (std::int64_t tick = 0; tick <= oracle.horizon(act); tick += 2) {
            archive.add(std::make_shared<Snapshot>(snapshot_at(tick)));
        }
        return oracle.watch(act, archive);
    }

    [[nodiscard]] Snapshot snapshot_at(std::int64_t tick) const {
        Snapshot snapshot{tick, {}};
        hantei_entity entity = 2;
        for (const Runner& runner : runners) {
            const Vec3 position = runner.start + runner.velocity_mps * (static_cast<double>(tick - 1) / 64);
            Sample& body =
                snapshot.bodies.emplace_back(Sample{entity++, runner.rig, runner.status, position});
            body.parent = runner.parent;
            if (tick >= runner.guard_tick) body.status.flags = HANTEI_POSE_BLOCKING;
            if (tick >= runner.death_tick) body.status.flags = HANTEI_POSE_DEAD;
            body.scale = runner.scale + runner.growth_per_tick * static_cast<double>(tick - 1);
            Puppet(game.rigs[runner.rig]).pose({}, body.ends);
        }
        return snapshot;
    }
};

/// "hit 2 3", "graze 2", "hit 2 graze 3" or "miss".
inline std::string said(const Seen& seen) {
    std::string text = seen.sure.empty() ? "" : "hit";
    std::string grazed;
    for (const hantei_entity victim : seen.possible) {
        (seen.sure.contains(victim) ? text : grazed) += ' ' + std::to_string(victim);
    }
    if (!grazed.empty()) text += (text.empty() ? "graze" : " graze") + grazed;
    if (seen.unchecked != nullptr) return std::string("unchecked ") + seen.unchecked;
    return text.empty() ? "miss" : text;
}

inline Status without(std::initializer_list<std::size_t> parts) {
    Status status;
    for (const std::size_t part : parts) {
        status.parts_off.set(part);
    }
    return status;
}

inline constexpr Vec3 eye{0, 1.65, 0};
inline constexpr std::uint8_t wood = 1;

}  // namespace hantei::test
