#pragma once

#include <deque>

#include "client-sim/match/stage.hpp"
#include "client-sim/match/wounds.hpp"
#include "client-sim/motion/walker.hpp"

namespace hantei::sim {

/// Where a player's own body is in time on its screen, in ticks.
struct OwnTime {
    /// The tick that it predicts.
    double predicted = 0;
    /// The newest tick that it has heard of from the host. It knows of nothing that the host did later.
    double heard = 0;
};

/// One body's movement and lives, tick by tick. Ticks are made when they are first asked for, so a player
/// that predicts its own movement reads the very ticks that the host publishes when its input has arrived.
///
/// What the host does of its own accord (a kill, a respawn, a teleport, giving or taking a seat) cannot be
/// predicted. Until the player hears of it, its body goes on as it was on its own screen.
class Actor {
public:
    /// All of one tick that does not blend.
    struct State {
        Status status;
        std::uint32_t weapon = 0;
        std::optional<VehicleSeat> seat{};
        /// False once a corpse has been taken out of the match.
        bool is_present = true;
        /// The player has let go of the trigger, so as to have a shot ready after its next blink.
        bool saves_shot = false;

        friend bool operator==(const State&, const State&) = default;
    };

    Actor(const Stage& stage, hantei_entity entity, std::int64_t first_tick);

    [[nodiscard]] hantei_entity entity() const { return entity_; }

    /// For a body that another has run until now. Call it before anything is asked.
    void take_over(const Vec3& position, const Status& status);

    /// As the body's player has it.
    [[nodiscard]] const State& state(const OwnTime& time) { return moment(time, 0).state; }
    void sample(const OwnTime& time, Sample& out);
    /// As it truly is.
    void sample(double tick, Sample& out) { sample({tick, tick}, out); }
    void forget_before(std::int64_t tick);

    // These apply from the next tick that is made.
    void chase(const std::optional<Vec3>& quarry, double circle_m = Walker::arms_length_m) {
        walker_.chase(quarry, circle_m);
    }
    /// Plays the claw's animation from this tick on, and dashes until the claw has landed.
    void claw(double tick);
    /// A life that is already over is not ended again.
    void kill(std::uint16_t life) { killed_life_ = life; }
    /// For a contact with this body. A zombie loses the parts that break, and dies of its wounds with or
    /// without the damage layer. Any other body dies when the damage layer says so.
    void hurt(const hantei_attack_contact& contact);

private:
    struct Moment {
        Stride stride;
        double scale = 1;
        State state;
    };

    /// Something that the host did at `tick`, and the ticks from there on as the player predicted them.
    struct Misprediction {
        std::int64_t tick = 0;
        std::vector<Moment> moments;
    };

    /// The moment at the predicted tick, or `later` ticks after it.
    [[nodiscard]] const Moment& moment(const OwnTime& time, std::int64_t later);
    [[nodiscard]] std::int64_t next_tick() const;
    [[nodiscard]] bool has_host() const { return scenario_.options.mode != Mode::standalone; }
    [[nodiscard]] std::optional<VehicleSeat> seat_due() const;
    /// For `with_swipe`. Nothing while it is not clawing.
    [[nodiscard]] std::optional<double> swipe_phase(double tick) const;

    void make_tick();
    /// Does what the host, or a standalone match's rules, decide in this tick. False if there is nothing.
    bool apply_fate(double dt_s);
    [[nodiscard]] bool can_be_killed() const;
    void live(double dt_s);
    void blink(double dt_s);
    void swap_weapon(double dt_s);
    void note_misprediction(Walker walker);
    void die(double dead_s);
    void reappear();
    void teleport();
    void set_flag(int flag, bool on);

    const Stage& stage_;
    const Scenario& scenario_;
    hantei_entity entity_;
    std::uint32_t rig_;
    Behaviours behaviours_;
    Dice dice_;
    Walker walker_;
    State state_;
    Wounds wounds_;
    double scale_ = 1;
    double clip_offset_s_;
    std::optional<std::uint16_t> killed_life_;
    std::optional<double> clawed_at_;
    /// How much longer it stays dead, invulnerable, and with its guard as it is.
    double dead_s_ = 0, protected_s_ = 0, guard_s_ = 0;
    /// How long until its next blink, and its next change of weapon.
    double blink_s_ = 0, swap_s_ = 0;

    std::int64_t first_tick_;
    std::deque<Moment> moments_;
    std::deque<Misprediction> mispredictions_;
};

}  // namespace hantei::sim
