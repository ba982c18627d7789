#pragma once

#include <array>

#include "shared/game/game.hpp"
#include "shared/geometry/trig.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei::live {

class Step;

/// Where a swing is held, and the rotation that takes +Z to its aim.
struct Grip {
    Vec3 origin;
    Quat rotation;
};

/// A blade on its arc.
class Swing {
public:
    Swing(const Aim& aim, const MeleeWeapon& weapon, TickRate rate);

    [[nodiscard]] Duration duration() const { return duration_; }

    void steer(const Aim& aim);

    /// Returns a reason when something stops the blade in this step.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits its shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;

private:
    [[nodiscard]] bool has_cut(EntityId entity) const;
    [[nodiscard]] double degrees_at(Duration elapsed, const MeleeWeapon& weapon) const;

    Grip grip_, next_grip_;
    SinCos roll_;
    Duration duration_;
    std::size_t victim_count_ = 0;
    std::array<EntityId, max_victims> victims_{};
};

}  // namespace hantei::live
