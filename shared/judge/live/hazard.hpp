#pragma once

#include <array>

#include "shared/game/game.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/ruling.hpp"
#include "shared/judge/targets.hpp"

namespace hantei::live {

class BodyMotion;
class Step;
class Volume;

/// Whether a body is in as many of a weapon's hazards as it can be.
using IsSaturated = FunctionRef<bool(EntityId)>;

/// The position and the orientation of a hazard's shape.
struct RootTransform {
    Vec3 position{0};
    Basis axes;
};

/// A trigger volume that stays for a while, and the bodies that are inside it.
class Hazard {
public:
    /// The weapon must be a `HazardWeapon`. `aim` is as long as the attack's range.
    Hazard(const Ray& aim, const Weapon& weapon, const Targets& targets, const Game& game);

    [[nodiscard]] Duration duration() const { return duration_; }

    [[nodiscard]] AttackPlace place() const {
        return {transform_.position, Vec3(0), attachment_ ? attachment_->entity : EntityId::none};
    }

    [[nodiscard]] const Ray& aim() const { return aim_; }
    /// For one that is held: the aim that places it from the next step on.
    void steer(const Aim& aim) { aim_ = {decode(aim.origin), decode(aim.direction), aim_.length}; }
    /// Takes one step.
    void advance(const Step& step, IsSaturated is_saturated, Contacts& out);
    /// Whether a body would have entered, had it not been saturated.
    [[nodiscard]] bool was_kept_out() const { return was_kept_out_; }
    /// Visits the attack's shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;
    /// Reports everyone inside as leaving.
    void evict_all(Duration elapsed, Contacts& out);

private:
    /// The body that the hazard follows, in one of its lives, and the hazard's transform in that body's root
    /// space.
    struct Attachment {
        EntityId entity;
        std::uint16_t life;
        RootTransform transform;
    };

    /// One life of a body that is inside, or that has left and whose next dose is not due yet.
    struct Occupant {
        EntityId entity;
        std::uint16_t life;
        bool is_inside;
        /// When the body took its first dose, as in `Contact::delay`.
        std::uint32_t entered;
        /// How many pulses have come due, counting its entry.
        std::uint32_t pulses;
    };

    /// A body entering the hazard, at this fraction of the step.
    struct Entry {
        Contact contact;
        double fraction;
    };
    using Entries = FixedVector<Entry, max_victims>;

    void place_by_aim(const Weapon& weapon, const Targets& targets, const Level& level);
    void follow(const Body& body);
    /// Starts to follow the attacker, from its eye, if `body` is the life that made the attack.
    void follow_attacker(const Body& body, const Attacker& attacker);
    [[nodiscard]] static Duration next_dose(const Step& step, const Occupant& occupant);
    /// Reports the entry, and the rest of the step for that body, unless the hazard has no room to remember
    /// it.
    void admit(const Step& step, const Volume& volume, const Entry& entry, Contacts& out);
    [[nodiscard]] std::size_t count_inside() const;
    [[nodiscard]] Volume volume_in(const Step& step, const HazardWeapon& weapon);
    void find_entries(const Step& step, const Volume& volume, IsSaturated is_saturated, Entries& entries);
    void remove_invalid_occupants(const Step& step, Contacts& out);
    /// Reports the occupant's pulse, and its exit after the fraction `since`.
    void update_occupant(const Step& step, const Volume& volume, Occupant& occupant, double since,
                         Contacts& out) const;
    void report_left(const Occupant& occupant, Duration elapsed, Contacts& out) const;
    [[nodiscard]] std::span<const Occupant> occupants() const { return {occupants_.data(), count_}; }
    [[nodiscard]] std::span<Occupant> occupants() { return {occupants_.data(), count_}; }

    Ray aim_;
    RootTransform transform_;
    std::optional<Attachment> attachment_;
    /// Whether it will follow the attacker, once the timeline shows the life that made the attack.
    bool awaits_attacker_ = false;
    Duration duration_;
    bool was_kept_out_ = false;
    /// Boxes and armour take a dose as the hazard begins, and at each of its own pulses. This many have come.
    std::uint32_t solid_pulses_ = 0;
    std::size_t count_ = 0;
    /// At most `max_victims` of them are inside. If the hazard spreads, each of those carries a copy of it.
    std::array<Occupant, max_victims + max_victims / 2> occupants_{};
};

}  // namespace hantei::live
