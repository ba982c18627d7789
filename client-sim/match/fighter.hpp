#pragma once

#include <map>

#include "client-sim/match/actor.hpp"
#include "client-sim/match/aim.hpp"
#include "client-sim/match/charger.hpp"
#include "client-sim/match/trigger.hpp"

namespace hantei::sim {

/// A body on a bot's screen.
struct Sighting {
    hantei_entity entity = 0;
    Status status;
    RigidTransform root;
    Vec3 eye{0};
    std::uint32_t rig = 0;
};

/// One frame of a bot's screen.
struct Look {
    /// In ticks.
    double view = 0;
    std::vector<Sighting> sightings;
    std::vector<Drawn> drawn;

    [[nodiscard]] const Sighting* find(hantei_entity entity) const;
};

/// The wits of one body: whom it goes for, when it attacks, and how well it aims. It knows its own movement
/// and what is on the screen, and nothing else. It holds its trigger whenever it has a target in range.
class Fighter {
public:
    /// What it does in one frame.
    struct Move {
        /// It attacks as often as it is let.
        enum class Kind : std::uint8_t { attack, steer, begin_charge };

        Kind kind = Kind::attack;
        Aim aim{};
        Values values{};
    };

    /// `is_eager`: it holds its trigger, and steers its swings. Enemies do neither.
    Fighter(const Stage& stage, Actor& actor, bool is_eager);

    [[nodiscard]] hantei_entity entity() const { return actor_.entity(); }
    /// The weapon in its hands, and that weapon's trigger.
    [[nodiscard]] std::uint32_t weapon() const { return state_.weapon; }
    [[nodiscard]] Trigger& trigger();

    /// Call it in every frame, with the match's present in ticks as its client has it. Returns whether the
    /// frame is worth drawing and deciding on.
    [[nodiscard]] bool begin_frame(const OwnTime& time, double clock);
    /// `posed` is its body as a standalone player gave it in this frame. Null means as its actor has it.
    [[nodiscard]] std::optional<Move> decide(const Look& look, const Sample* posed = nullptr);
    /// Puts its own body where it is on this frame's screen, and returns where its camera is.
    Vec3 place_camera(const Look& look, const Sample* posed);
    [[nodiscard]] const Sample& self() const { return self_; }
    /// The attack that it decided on has been made. Returns whether to try another in the same frame.
    bool attacked();
    /// The charge that it decided on has begun.
    void began_charge() { charger_.began(clock_ms()); }
    /// The match has forgotten its charge.
    void drop_charge() { charger_.drop(); }
    /// `fire` is the match's true present, in ticks.
    [[nodiscard]] Act act_of(const Look& look, const Move& move, double fire) const;

private:
    struct Part {
        std::size_t part = 0;
        /// At rest, in root space.
        Vec3 middle{0};
    };

    [[nodiscard]] const Weapon& held() const { return stage_.scenario.game->weapons[state_.weapon]; }
    [[nodiscard]] Nanos frame_period() const;
    [[nodiscard]] Nanos steer_interval() const;
    [[nodiscard]] double clock_ms() const { return clock_ * 1000 / stage_.scenario.tick_hz(); }
    /// The library may date an attack back by this much, or by a frame if that is longer.
    [[nodiscard]] double backdating_ms() const;
    [[nodiscard]] Charger::Action charge();
    [[nodiscard]] Move attack_on(const AimTarget& mark, const Vec3& eye);
    [[nodiscard]] Vec3 own_velocity_mps();
    void place_self(const Look& look);
    [[nodiscard]] Vec3 camera() const;
    [[nodiscard]] const Sighting* choose_target(const Look& look, const Vec3& eye);
    [[nodiscard]] std::vector<Part> parts_to_break(const Sighting& target) const;
    [[nodiscard]] const Sighting* nearest_ally(const Look& look, const Vec3& eye) const;
    [[nodiscard]] bool is_alive(const Sighting& body) const;
    [[nodiscard]] bool is_enemy(const Sighting& body) const;
    /// An enemy or, with a weapon for allies, a team-mate.
    [[nodiscard]] bool is_wanted(const Sighting& body) const;
    [[nodiscard]] bool is_crate(const Sighting& body) const;
    void watch(const Sighting& target, double view);
    void release_triggers();

    const Stage& stage_;
    Actor& actor_;
    bool is_eager_;
    Dice dice_;
    /// By cooldown group.
    std::map<WeaponIndex, Trigger> triggers_;
    /// By cooldown group: when it is over, by `clock_ms`.
    std::map<WeaponIndex, double> ready_ms_;
    Charger charger_;
    std::uint64_t attack_count_ = 0;

    // This frame. Instants are in the game's time.
    Instant now_;
    OwnTime time_;
    /// Its client's clock in this frame and in the one before, in ticks.
    double clock_ = 0, last_clock_ = 0;
    Actor::State state_;
    Sample self_;
    /// How many ticks ahead of the view it draws its vehicle.
    double vehicle_lead_ = 0;

    /// As it was last drawn, at `target_view_`.
    Sighting target_;
    double target_view_ = 0;
    /// With `sever`: the part that it goes for. It goes on aiming there when the part has gone, until it next
    /// chooses a target.
    std::optional<Part> target_part_;
    Vec3 target_velocity_mps_{0};
    /// How far off this attack is, in standard deviations.
    Vec3 error_{0};
    Instant next_look_{}, next_attack_{}, next_target_{}, swing_end_{}, cooled_at_{};
    /// Of the last attack that it decided on.
    double play_rate_ = 1;
    bool is_holding_ = false;
    /// With `spawn-fire`: it has not attacked in this life yet, and does so whatever the range.
    bool is_fresh_ = false;
};

}  // namespace hantei::sim
