#pragma once

#include <array>

#include "shared/game/game.hpp"
#include "shared/geometry/trig.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei::live {

class Step;

/// The point that a blade turns about, and the rotation that takes +Z to the swing's aim.
struct BladePose {
    Vec3 origin;
    Quat rotation;
};

/// A melee attack: a capsule, the blade, that is swept along an arc.
class Swing {
public:
    Swing(const Aim& aim, const MeleeWeapon& weapon, double play_rate, TickRate rate);

    [[nodiscard]] Duration duration() const { return duration_; }

    void steer(const Aim& aim);

    /// Takes one step. If something stops the blade in it, returns what.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits the attack's shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;
    /// The blade at a fraction of the step that it has just taken.
    [[nodiscard]] Capsule blade_at(double fraction, const MeleeWeapon& weapon) const;

private:
    [[nodiscard]] bool has_hit(EntityId entity) const;
    [[nodiscard]] double degrees_at(Duration elapsed, const MeleeWeapon& weapon) const;

    BladePose last_pose_, pose_, next_pose_;
    double last_degrees_, degrees_;
    SinCos roll_;
    Duration duration_;
    std::size_t victim_count_ = 0;
    std::array<EntityId, max_victims> victims_{};
};

}  // namespace hantei::live
