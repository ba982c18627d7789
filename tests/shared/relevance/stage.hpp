#pragma once

#include <map>

#include "shared/relevance/relevance.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test::stage {

using Value = RelevanceOverride::Value;

inline constexpr std::uint32_t me = 1, enemy = 2, other = 3, gate = 4;
inline constexpr PlayerId my_player{7};
inline constexpr std::int64_t hz = 32;
inline constexpr std::uint8_t crate_rig = 3;
inline constexpr Vec3 my_place{0, 0, -10}, behind_wall{0, 0, 10}, in_the_open{10, 0, -20};

/// A wall 0.2 m thick across z = 0, between two values of x.
inline LevelBox wall(double from_m, double to_m, double low_m = 0, double high_m = 10,
                     MaterialIndex material = stone) {
    return {{{(from_m + to_m) / 2, (low_m + high_m) / 2, 0},
             {},
             {(to_m - from_m) / 2, (high_m - low_m) / 2, 0.1}},
            material};
}

inline Game game_with(std::vector<LevelBox> boxes = {wall(-500, 500)}) {
    Game game = small_game(hz);
    game.rigs.push_back(door());
    game.rigs[crate_rig].is_prop = true;
    game.level = *Level::from({.planes = {{{{0, 0, 0}, {0, 1, 0}}, stone}}, .boxes = std::move(boxes)});
    return game;
}

/// A wall with a doorway that a door at the origin fills.
inline Game game_with_doorway() {
    return game_with({wall(-500, -1), wall(1, 500), wall(-1, 1, 2.5)});
}

inline Game game_with_rule(RelevanceRule rule, std::optional<double> distance_m = std::nullopt) {
    Game game = game_with();
    game.rules.snapshots.relevance = rule;
    game.rules.snapshots.distance_m = distance_m;
    return game;
}

/// One player, who starts with the body `me` on one side of the wall and `enemy` on the other.
struct Stage {
    explicit Stage(Game given = game_with()) : game(std::move(given)) {
        relevance.reserve();
        put(me, my_place);
        put(enemy, behind_wall);
    }

    /// Adds a body or moves it.
    PoseHead& put(std::uint32_t entity, const Vec3& root, std::uint8_t rig = humanoid_rig) {
        const Pose pose = pose_of(game, entity, rig, {root});
        PoseHead& head = bodies.try_emplace(entity, pose).first->second.head;
        head.position = pose.head.position;
        return head;
    }
    PoseHead& head(std::uint32_t entity) { return bodies.at(entity).head; }

    Stage& run(std::int64_t snapshots = 1) {
        for (; snapshots > 0; --snapshots) {
            tick = tick + 1;
            for (const auto& [entity, pose] : bodies) {
                store(history, tick.number, pose);
            }
            history.close(tick);
            relevance.begin_snapshot(history, tick);
            relevance.decide(viewer, player, rtt, RingSet(words));
        }
        return *this;
    }
    bool sends(std::uint32_t entity) { return RingSet(words).has(history.ring_of(EntityId{entity}).value()); }
    [[nodiscard]] float rank(std::uint32_t entity) const {
        return relevance.rank(viewer, player, history.ring_of(EntityId{entity}).value());
    }
    void set(PlayerId whose, std::uint32_t entity, Value value) {
        REQUIRE(relevance.set({whose, EntityId{entity}, value}));
    }

    Game game;
    History history = history_of(game);
    Relevance relevance{game};
    Viewer viewer{game};
    Join player{.player = my_player, .entities = {{me, 1}}};
    Nanos rtt = Millis{80};
    std::map<std::uint32_t, Pose> bodies;
    Tick tick{-1};
    std::vector<std::uint64_t> words = std::vector<std::uint64_t>(RingSet::words_for(game.rules.max_bodies));
};

}  // namespace hantei::test::stage
