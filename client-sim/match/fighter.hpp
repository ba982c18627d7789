#pragma once

#include "client-sim/match/actor.hpp"

namespace hantei::sim {

/// A body on a bot's screen.
struct Sighting {
    hantei_entity entity = 0;
    Status status;
    Vec3 position{0}, eye{0};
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
/// and what is on the screen, and nothing else.
class Fighter {
public:
    /// What it does in one frame.
    struct Move {
        Aim aim;
        /// Otherwise it attacks.
        bool steers = false;
    };

    /// `is_eager`: it attacks as often as the weapon allows, and steers its swings. Enemies do neither.
    Fighter(const Stage& stage, Actor& actor, bool is_eager);

    [[nodiscard]] hantei_entity entity() const { return actor_.entity(); }
    /// Whether it is worth drawing this frame for it.
    [[nodiscard]] bool wants_look(Instant now) const;

    /// `own_tick` is where the actor is on its own screen.
    [[nodiscard]] std::optional<Move> decide(const Look& look, double own_tick, Instant now);
    /// The attack that it decided on has been made.
    void attacked(Instant now);
    [[nodiscard]] Act act_of(const Look& look, const Aim& aim) const;

private:
    [[nodiscard]] const Sighting* choose_target(const Look& look, const Vec3& eye, Instant now);
    [[nodiscard]] bool is_enemy(const Sighting& body) const;
    void watch(const Sighting& target, double view);

    const Stage& stage_;
    const Weapon& weapon_;
    Actor& actor_;
    bool is_eager_;
    Dice dice_;
    Sample self_;
    /// Of its own body, when it last drew it.
    std::optional<Status> drawn_status_;

    /// As it was last drawn, at `target_view_`.
    Sighting target_;
    double target_view_ = 0;
    Vec3 target_velocity_mps_{0};
    /// How far off this attack is, in standard deviations.
    Vec3 error_{0};
    Instant next_look_{}, next_attack_{}, next_target_{}, swing_end_{};
    bool is_in_range_ = false;
};

}  // namespace hantei::sim
