#pragma once

#include "shared/judge/live/motion.hpp"
#include "shared/judge/resolver.hpp"
#include "shared/judge/targets.hpp"

namespace hantei::live {

/// A time since the start of the attack, saturated to fit `Contact::delay`.
[[nodiscard]] inline std::uint32_t as_delay(Duration elapsed) {
    return static_cast<std::uint32_t>(
        std::min<std::int64_t>(elapsed.fractions, std::numeric_limits<std::uint32_t>::max()));
}

/// What the steps of one attack have in common.
struct StepContext {
    const Game& game;
    const History& history;
    const Weapon& weapon;
    const Ignored& ignored;
    double damage_scale;
    /// Null unless late dodges and blocks count.
    const Defenders* defenders = nullptr;
};

/// One step of a live attack: its interval of time, and the rewound bodies and the level during it.
class Step {
public:
    /// The step runs from `start` to `end` after `began`, within one tick.
    Step(const StepContext& context, MatchTime began, Duration start, Duration end);
    /// A step during which every body stays where the view places it.
    Step(const StepContext& context, const View& frozen, Duration start, Duration end);

    [[nodiscard]] const Game& game() const { return game_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const Weapon& weapon() const { return weapon_; }
    [[nodiscard]] const HitRules& rules() const { return rules_; }
    [[nodiscard]] HitRules rules(const Explosion& explosion) const {
        return hit_rules(game_, explosion, {&ignored_, damage_scale_, rules_.defenders});
    }
    [[nodiscard]] double damage_scale() const { return damage_scale_; }
    /// The same step, this much later on the bodies' timeline.
    [[nodiscard]] Step later_by(Duration lead) const {
        return {{game_, history_, weapon_, ignored_, damage_scale_}, began_ + lead, start_, end_};
    }
    [[nodiscard]] const Ignored& ignored() const { return ignored_; }

    // Durations count from the start of the attack. A fraction runs from 0 to 1 over the step.
    [[nodiscard]] Duration start() const { return start_; }
    [[nodiscard]] Duration end() const { return end_; }
    [[nodiscard]] Duration elapsed_at(double fraction) const;
    [[nodiscard]] double fraction_at(Duration elapsed) const;
    [[nodiscard]] MatchTime time_at(double fraction) const { return began_ + elapsed_at(fraction); }

    /// What this step's `Contact::delay` counts from. It is zero until that would no longer fit 32 bits.
    [[nodiscard]] Duration delay_base() const;
    [[nodiscard]] std::uint32_t delay_at(double fraction) const {
        return as_delay(elapsed_at(fraction) - delay_base());
    }
    /// The view of one instant of the step. If the history has none, it places no body.
    [[nodiscard]] View view_at(double fraction) const;
    /// The bodies in the middle of the step's tick, for a query within `region`. Nothing if there is no view.
    [[nodiscard]] std::optional<Targets> targets_within(const Capsule& region) const;

    /// Whether every query so far would have had the same answer in a history that lacks nothing. A missing
    /// snapshot matters only if a body that was asked about, or one that may have come near, could differ in
    /// it.
    [[nodiscard]] bool is_exact() const { return is_exact_; }

    [[nodiscard]] std::optional<BodyMotion> motion_of(EntityId entity) const;
    /// The state of the body that `motion_of` gives, or null, without the work of placing it.
    [[nodiscard]] const PoseHead* state_of(EntityId entity) const {
        if (lacks_samples_) doubt_if_unsure(entity);
        return view_ ? history_.state_of(entity, *view_) : nullptr;
    }
    /// The attacker where its resolved life first appears, if that is after this step. An attack's timeline
    /// lags behind the attacker's own, so just after a respawn it still shows the old life, or no body.
    [[nodiscard]] std::optional<Body> attacker_to_come() const;
    /// An attacker that predicts its vehicle, where its own screen has it at this fraction of the step.
    [[nodiscard]] std::optional<Body> driver_at(double fraction) const;

    /// Visits, in no particular order, each body that is `wanted` and may touch `region` during the step.
    void for_each_near(const Capsule& region, Targets::Filter wanted,
                       FunctionRef<void(const BodyMotion&)> visit) const;
    /// The same for the bodies that have boxes or armour, and that the attack does not ignore.
    void for_each_with_solids_near(const Capsule& region, FunctionRef<void(const BodyMotion&)> visit) const;

    /// Whether the attack can touch the body's capsules, or its boxes.
    [[nodiscard]] bool tests_capsules(const PoseHead& body) const { return tests_capsules(body, rules_); }
    [[nodiscard]] bool tests_capsules(const PoseHead& body, const HitRules& rules) const {
        return view_ && rules.tests_capsules(ignored_, body, *view_, history_);
    }
    [[nodiscard]] bool tests_boxes(const Rig& rig, const PoseHead& body) const {
        return view_ && targets().tests_boxes(rig, body);
    }
    /// Whether the boxes of a body that a blast or a hazard reaches count. The attacker's own do.
    [[nodiscard]] bool tests_own_boxes(const Body& body) const {
        return body.state().entity == ignored_.attacker().entity || tests_boxes(body.rig(), body.state());
    }

    // An impact as a hit for the resolver. `distance_m` becomes `Contact::distance_m`.
    [[nodiscard]] Hit part_hit(const Body& body, const PartImpact& impact, double distance_m) const;
    [[nodiscard]] Hit level_hit(const Impact& impact, MaterialIndex material, double distance_m) const;

private:
    Step(const StepContext& context, MatchTime began, Duration start, Duration end,
         const std::optional<View>& view);

    /// There must be a view.
    [[nodiscard]] Targets targets() const {
        return {ignored_, *view_, history_, shift_ ? &*shift_ : nullptr};
    }
    [[nodiscard]] BodyMotion motion_of(const Body& body) const {
        return is_frozen_ ? BodyMotion(body, body.fraction(), body.fraction())
                          : BodyMotion(body, first_fraction_, last_fraction_);
    }
    [[nodiscard]] Hit hit_at(double fraction, const HitTarget& target, Crossing crossing) const;

    /// Whether the view may place this ring's body otherwise than a history that lacks nothing.
    [[nodiscard]] bool is_unsure(std::size_t ring) const;
    void doubt_if_unsure(EntityId entity) const;
    void doubt_if_unsure_near(const Capsule& region, Targets::Filter wanted) const;

    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    const Ignored& ignored_;
    double damage_scale_;
    HitRules rules_;
    MatchTime began_;
    Duration start_, end_;
    /// The view at an instant inside the step's tick. If the history has none, the step sees no bodies.
    std::optional<View> view_;
    /// How far between the view's two samples the step starts and ends.
    double first_fraction_ = 0, last_fraction_ = 0;
    /// For a driver, while the snapshots show its vehicle.
    std::optional<ShiftSpan> shift_;
    /// Whether the view spans a missing snapshot; and whether it does that, or may hold a body that is
    /// withheld.
    bool has_gap_ = false, lacks_samples_ = false;
    bool is_frozen_ = false;
    mutable bool is_exact_ = false;
};

/// The ray from one point to another. They may coincide.
[[nodiscard]] inline Ray ray_between(const Vec3& from, const Vec3& to) {
    const double length_m = length(to - from);
    return {from, length_m > 0 ? (to - from) / length_m : Vec3(0, -1, 0), length_m};
}

/// The first snapshot tick at or after a time.
[[nodiscard]] inline Tick snapshot_from(MatchTime time, const History& history) {
    const std::int64_t interval = history.shape().snapshot_interval;
    const std::int64_t span = Duration::ticks(interval).fractions;
    return {(time.fractions + span - 1) / span * interval};
}

}  // namespace hantei::live
