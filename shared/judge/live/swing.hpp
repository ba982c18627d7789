#pragma once

#include "shared/judge/live/outline.hpp"
#include "shared/judge/live/stroke.hpp"

namespace hantei::live {

/// How far above its attacker's root a move is taken to come from.
[[nodiscard]] double pivot_height_m(const Attacker& attacker, const Game& game);

/// A melee attack: an arc, or a move with hitboxes.
class Swing {
public:
    /// `pose_lead` is how much later than the attack's timeline the attacker's samples show the move.
    Swing(const Aim& aim, const Attacker& attacker, const MeleeWeapon& weapon, double play_rate,
          Duration pose_lead, const Game& game);

    /// It grows with each hit-stop.
    [[nodiscard]] Duration duration() const { return length_ + paused_; }
    [[nodiscard]] Duration pose_lead() const { return pose_lead_; }
    /// `guard` or `parry` if a victim has turned the blade aside without ending the swing.
    [[nodiscard]] Reason turned_by() const { return turned_by_; }

    void steer(const Aim& aim);

    /// Takes one step. If something stops the blade in it, returns what.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits the hitboxes that were active in the step that it has just taken, where they last were.
    void outline(const Step& step, AttackShapeVisitor visit) const;
    /// An arc's blade, or the first hitbox that was active, at a fraction of the step that it has just taken.
    [[nodiscard]] std::optional<Capsule> blade_at(double fraction, const MeleeWeapon& weapon) const;
    /// Visits the strokes of the step that it has just taken.
    void retrace(const Step& step, FunctionRef<void(const Stroke&)> visit) const;
    /// The tip of that blade, or while there is none the origin.
    [[nodiscard]] AttackPlace place(const MeleeWeapon& weapon) const;

private:
    class Cutter;

    /// A body that one of the swing's hits has touched. A box that it has passed through counts apart.
    struct Touched {
        EntityId entity;
        std::uint8_t hit;
        bool is_solid;
        /// When, as in `Contact::delay`.
        std::uint32_t delay;
    };

    /// A hitbox at the start and the end of its part of the last step.
    struct Shown {
        std::uint8_t hitbox;
        Capsule first, last;
    };

    /// Where steering and root motion take the origin by the end of the step.
    [[nodiscard]] BladePose next_pose(const Step& step, const MeleeWeapon& weapon, double played);

    BladePose last_pose_, pose_;
    /// From the last steer. The rotation stays until the swing has turned that far.
    std::optional<Vec3> steered_origin_;
    Quat steered_rotation_;
    bool is_move_;
    double last_played_ = 0, played_ = 0;
    double scale_, pivot_m_;
    /// Without hit-stops; the sum of those so far; and how much of that is still to come.
    Duration length_, paused_, pause_left_;
    Duration pose_lead_;
    std::uint8_t hit_stops_ = 0;
    Reason turned_by_ = Reason::none;
    FixedVector<Shown, max_hitboxes> shown_;
    FixedVector<Touched, 2 * max_victims> touched_;
};

}  // namespace hantei::live
