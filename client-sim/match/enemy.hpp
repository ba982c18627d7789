#pragma once

#include "client-sim/match/actor.hpp"

namespace hantei::sim {

/// The wits of one of the host's enemies, with the `dodge` behaviour. It runs at the nearest player, and
/// claws when it is close.
class Enemy {
public:
    Enemy(const Stage& stage, Actor& actor);

    /// Call it before each tick is made, with the bodies of the one before. Returns whether a claw begins in
    /// that tick.
    [[nodiscard]] bool think(std::int64_t tick, const Snapshot& bodies);
    [[nodiscard]] hantei_entity entity() const { return actor_.entity(); }
    /// Its claw, which begins in this tick.
    [[nodiscard]] Act act_of(const Snapshot& bodies) const;

private:
    const Stage& stage_;
    Actor& actor_;
    Dice dice_;
    double ready_tick_ = 0;
};

}  // namespace hantei::sim
