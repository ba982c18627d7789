#pragma once

#include "client-sim/dice.hpp"
#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"
#include "shared/match/input.hpp"

namespace hantei::bench {

/// The built-in game, baked again with this rule of relevance, and with another level if one is given.
[[nodiscard]] std::shared_ptr<const Game> builtin_game_with(RelevanceRule rule,
                                                            const std::optional<LevelShapes>& level = {});

/// A few seconds of the simulator's bots running about a game's level, played forward and back for ever. It
/// is worked out once, so that one core can play hundreds of matches.
class Script {
public:
    enum class Scene : std::uint8_t {
        /// Everyone runs about, and shoots the rifle.
        skirmish,
        /// All but the last player stand 1 m apart and set each other on fire. The last shoots from afar.
        burning_crowd,
        /// The players share out all the weapons, and fight 100 AI bodies among 200 crates.
        mixed,
    };

    /// With no game, it is the built-in one with every body relevant. Another must have that one's rigs and
    /// weapons.
    explicit Script(std::size_t players, Scene scene = Scene::skirmish,
                    std::shared_ptr<const Game> game = {});

    [[nodiscard]] const std::shared_ptr<const Game>& game() const { return game_; }
    [[nodiscard]] std::size_t players() const { return players_; }
    [[nodiscard]] Scene scene() const { return scene_; }

    [[nodiscard]] WeaponIndex weapon_of(PlayerId player) const;

    /// Player n is entity n, from 1. The AI bodies follow.
    [[nodiscard]] PoseList poses(Tick tick) const { return {frame(tick).heads, frame(tick).values}; }
    /// They never change.
    [[nodiscard]] const Props& props() const { return props_; }
    /// From the player's eye at `fire` to somewhere about another body's chest at `view`.
    [[nodiscard]] Aim aim(PlayerId player, Tick fire, Tick view, sim::Dice& dice) const;

private:
    struct Frame {
        std::vector<PoseHead> heads;
        std::vector<std::int16_t> values;
        std::vector<Vec3> eyes;
    };

    [[nodiscard]] const Frame& frame(Tick tick) const;

    std::shared_ptr<const Game> game_;
    std::size_t players_;
    Scene scene_;
    std::vector<Frame> frames_;
    Props props_;
};

}  // namespace hantei::bench
