#pragma once

#include <tuple>

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/ignored.hpp"
#include "shared/judge/live/motion.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei::live {

/// A contact, and why it ends the attack. `Reason::none` for a hit.
struct Meeting {
    Contact contact;
    Reason reason = Reason::none;
};

/// The order of a ruling's contacts.
[[nodiscard]] inline auto order_of(const Contact& contact) {
    return std::tuple(contact.delay, contact.distance_m, contact.entity, contact.capsule);
}

/// The world as one step of one attack sees it.
class Step {
public:
    /// The step runs from `start` to `end` after `began`, within one tick.
    Step(const Game& game, const History& history, const Weapon& weapon, const Ignored& ignored,
         MatchTime began, Duration start, Duration end);

    [[nodiscard]] const Game& game() const { return game_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const Weapon& weapon() const { return weapon_; }
    [[nodiscard]] const Ignored& ignored() const { return ignored_; }

    // Since the attack began.
    [[nodiscard]] Duration start() const { return start_; }
    [[nodiscard]] Duration end() const { return end_; }
    [[nodiscard]] Duration elapsed_at(double share) const;
    [[nodiscard]] double share_at(Duration elapsed) const;
    [[nodiscard]] MatchTime time_at(double share) const { return began_ + elapsed_at(share); }

    /// Whether the bodies lie between two adjacent snapshots.
    [[nodiscard]] bool is_exact() const;

    [[nodiscard]] std::optional<BodyMotion> motion_of(EntityId entity) const;

    /// Visits, in no particular order, each body that is `wanted` and may touch `region` during the step.
    void for_each_near(const Capsule& region, FunctionRef<bool(const Body&)> wanted,
                       FunctionRef<void(const BodyMotion&)> visit) const;

    /// Whether the attack can touch the body's capsules, or its boxes.
    [[nodiscard]] bool meets_capsules(const PoseHead& body) const { return !ignored_.body(body); }
    [[nodiscard]] bool meets_boxes(const Rig& rig, const PoseHead& body) const {
        return !rig.boxes.empty() && !ignored_.boxes(body);
    }

    /// Visits the mover's first touch with the capsules of each body that `is_target`, and with each body's
    /// boxes. The body is given as it stands at the touch.
    template <typename Mover, typename IsTarget, typename OnCapsule, typename OnBox>
    void sweep_bodies(const Mover& mover, const IsTarget& is_target, const OnCapsule& on_capsule,
                      const OnBox& on_box) const {
        const auto is_open = [&](const PoseHead& body) {
            return meets_capsules(body) && is_target(body.entity);
        };
        const auto wanted = [&](const Body& body) {
            return is_open(body.state()) || meets_boxes(body.rig(), body.state());
        };
        for_each_near(envelope(mover), wanted, [&](const BodyMotion& motion) {
            if (is_open(motion.state())) {
                if (const auto touch = motion.touch_capsules(mover, weapon_.layers)) {
                    on_capsule(motion.at(touch->share), *touch);
                }
            }
            if (meets_boxes(motion.rig(), motion.state())) {
                if (const auto touch = motion.touch_boxes(mover)) on_box(motion.at(touch->share), *touch);
            }
        });
    }

    /// `damage` is before the hit group's multiplier.
    [[nodiscard]] Contact hit(ContactKind kind, const Body& body, const PartTouch& touch, double distance_m,
                              double damage) const;
    [[nodiscard]] Meeting stop_on_body(Reason reason, const Body& body, const PartTouch& touch,
                                       double distance_m) const;
    [[nodiscard]] Meeting stop_on_box(const Body& body, const PartTouch& touch, double distance_m) const;
    [[nodiscard]] Meeting stop_on_wall(const Touch& touch, MaterialIndex material, double distance_m) const;

private:
    const Game& game_;
    const History& history_;
    const Weapon& weapon_;
    const Ignored& ignored_;
    MatchTime began_;
    Duration start_, end_;
    /// Of an instant inside the step's tick. Without one, there are no bodies.
    std::optional<View> view_;
    /// How far between the view's two samples the step starts and ends.
    double first_fraction_ = 0, last_fraction_ = 0;
};

/// The points may coincide.
[[nodiscard]] inline Ray ray_between(const Vec3& from, const Vec3& to) {
    const double length_m = length(to - from);
    return {from, length_m > 0 ? (to - from) / length_m : Vec3(0, -1, 0), length_m};
}

/// As `Contact::delay` holds it.
[[nodiscard]] inline std::uint32_t as_delay(Duration elapsed) {
    return static_cast<std::uint32_t>(
        std::min<std::int64_t>(elapsed.fractions, std::numeric_limits<std::uint32_t>::max()));
}

/// The first snapshot tick at or after a time.
[[nodiscard]] inline Tick snapshot_from(MatchTime time, const History& history) {
    const std::int64_t interval = history.shape().snapshot_interval;
    const std::int64_t span = Duration::ticks(interval).fractions;
    return {(time.fractions + span - 1) / span * interval};
}

}  // namespace hantei::live
