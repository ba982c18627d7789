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
    explicit Script(std::size_t players);

    [[nodiscard]] const std::shared_ptr<const Game>& game() const { return game_; }
    [[nodiscard]] std::size_t players() const { return players_; }

    /// The tick's poses, in the parts that a host sends. Player n is entity n, from 1.
    void for_each_part(Tick tick, FunctionRef<void(const PoseList&)> visit) const;
    /// From the player's eye at `fire` to somewhere about another's chest at `view`.
    [[nodiscard]] Aim aim(PlayerId player, Tick fire, Tick view, sim::Dice& dice) const;

private:
    struct Part {
        std::vector<PoseHead> heads;
        std::vector<std::int16_t> ends;
    };
    struct Frame {
        std::vector<Part> parts;
        std::vector<Vec3> eyes;
    };

    [[nodiscard]] const Frame& frame(Tick tick) const;

    std::shared_ptr<const Game> game_;
    std::size_t players_;
    std::vector<Frame> frames_;
};

}  // namespace hantei::bench
