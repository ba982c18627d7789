#pragma once

#include <deque>

#include "client-sim/match/stage.hpp"
#include "client-sim/motion/walker.hpp"

namespace hantei::sim {

/// One body's movement and lives, tick by tick. Ticks are made when they are first asked for, so a player
/// that predicts its own movement reads the very ticks that the host publishes a little later.
class Actor {
public:
    Actor(const Stage& stage, hantei_entity entity, std::int64_t first_tick);

    [[nodiscard]] hantei_entity entity() const { return entity_; }

    /// For a body that another has run until now. Call it before anything is asked.
    void take_over(const Vec3& position, const Status& status);

    void sample(double tick, Sample& out);
    void forget_before(std::int64_t tick);

    // These apply from the next tick that is made.
    void chase(const std::optional<Vec3>& quarry) { walker_.chase(quarry); }
    /// A life that is already over is not ended again.
    void kill(std::uint16_t life);

private:
    struct Moment {
        Stride stride;
        Status status;
    };

    void make_tick();
    void reappear();
    void set_flag(int flag, bool on);

    const Scenario& scenario_;
    hantei_entity entity_;
    std::uint32_t rig_;
    Dice dice_;
    Walker walker_;
    Status status_;
    double clip_offset_s_;
    /// How much longer it stays dead, invulnerable, and with its guard as it is.
    double dead_s_ = 0, protected_s_ = 0, guard_s_ = 0;

    std::int64_t first_tick_;
    std::deque<Moment> moments_;
};

}  // namespace hantei::sim
