#pragma once

#include "client-sim/dice.hpp"
#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"
#include "shared/match/input.hpp"

namespace hantei::bench {

/// A few seconds of the simulator's bots running about the built-in game's arena, played forward and back for
/// ever. It is worked out once, so that one core can play hundreds of matches.
class Script {
public:
    enum class Scene : std::uint8_t {
        /// Everyone runs about, and shoots the rifle.
        skirmish,
        /// All but the last player stand 1 m apart and set each other on fire. The last shoots from afar.
        burning_crowd,
    };

    /// With no game, it is the built-in one. Another must have that one's first rig and its weapons.
    explicit Script(std::size_t players, Scene scene = Scene::skirmish,
                    std::shared_ptr<const Game> game = {});

    [[nodiscard]] const std::shared_ptr<const Game>& game() const { return game_; }
    [[nodiscard]] std::size_t players() const { return players_; }

    [[nodiscard]] std::uint8_t weapon_of(PlayerId player) const;

    /// Player n is entity n, from 1.
    [[nodiscard]] PoseList poses(Tick tick) const { return {frame(tick).heads, frame(tick).values}; }
    /// From the player's eye at `fire` to somewhere about another's chest at `view`.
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
};

}  // namespace hantei::bench
