#pragma once

#include "shared/judge/ignored.hpp"

namespace hantei {

/// The bodies as one attack meets them: placed by a view, with the attacker's vehicle and its riders shifted.
/// It refers to its arguments.
class Targets {
public:
    using Filter = FunctionRef<bool(const Rig&, const PoseHead&)>;

    Targets(const Ignored& ignored, const View& view, const History& history)
        : ignored_(ignored), view_(view), history_(history) {}

    [[nodiscard]] const Attacker& attacker() const { return ignored_.attacker(); }
    [[nodiscard]] bool has_shift() const { return attacker().vehicle_shift != Vec3(0); }
    /// Whether the body is the attacker's outermost ancestor, or rides it. An attacker that rides nothing is
    /// its own.
    [[nodiscard]] bool is_aboard(const PoseHead& state) const;
    /// A body that the view has placed, where the attack meets it.
    [[nodiscard]] Body as_met(const Body& body) const {
        return has_shift() && is_aboard(body.state()) ? body.shifted(attacker().vehicle_shift) : body;
    }

    [[nodiscard]] bool tests_capsules(const PoseHead& state) const {
        return !ignored_.body(state, view_, history_);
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
    const Ignored& ignored_;
    const View& view_;
    const History& history_;
};

}  // namespace hantei
