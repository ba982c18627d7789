#pragma once

#include "shared/judge/ignored.hpp"

namespace hantei {

/// Shifted roots are quantised again, which moves no part of a body by this much.
inline constexpr double shift_rounding_m = 0.005;

/// The bodies as one attack meets them: placed by a view, with the attacker's vehicle and its riders shifted.
/// It refers to its arguments.
class Targets {
public:
    using Filter = FunctionRef<bool(const Rig&, const PoseHead&)>;

    /// `span`, if given, replaces the attacker's own shift.
    Targets(const Ignored& ignored, const View& view, const History& history, const ShiftSpan* span = nullptr)
        : ignored_(ignored), view_(view), history_(history), span_(span) {}

    [[nodiscard]] const Attacker& attacker() const { return ignored_.attacker(); }
    [[nodiscard]] bool has_shift() const {
        return span_ != nullptr || !attacker().vehicle_shift.is_identity();
    }
    /// Whether the body is the attacker's outermost ancestor, or rides it. An attacker that rides nothing is
    /// its own.
    [[nodiscard]] bool is_aboard(const PoseHead& state) const;
    /// A body that the view has placed, where the attack meets it.
    [[nodiscard]] Body as_met(const Body& body) const {
        return has_shift() && is_aboard(body.state()) ? span().apply(body) : body;
    }

    [[nodiscard]] bool tests_capsules(const PoseHead& state) const {
        return !ignored_.capsules(state, view_, history_);
    }
    [[nodiscard]] bool tests_boxes(const Rig& rig, const PoseHead& state) const {
        return !rig.boxes.empty() && !ignored_.boxes(state, view_, history_);
    }

    /// As `History::rewind_always`.
    [[nodiscard]] std::optional<Body> rewind(EntityId entity) const;
    /// As `History::for_each_body_near`, but only the bodies that are `wanted`.
    void for_each_near(const Ray& ray, double radius_m, Filter wanted,
                       FunctionRef<void(const Body&)> visit) const;
    /// The same for the bodies whose boxes the attack can touch.
    void for_each_with_boxes_near(const Ray& ray, double radius_m,
                                  FunctionRef<void(const Body&)> visit) const;

private:
    [[nodiscard]] ShiftSpan span() const {
        return span_ != nullptr ? *span_ : ShiftSpan{attacker().vehicle_shift, attacker().vehicle_shift};
    }

    const Ignored& ignored_;
    const View& view_;
    const History& history_;
    const ShiftSpan* span_;
};

}  // namespace hantei
