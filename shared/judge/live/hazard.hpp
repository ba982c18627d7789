#pragma once

#include <array>

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/ignored.hpp"
#include "shared/judge/live/outline.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei::live {

class BodyMotion;
class Step;
class Volume;

/// The position and the orientation of a hazard's shape.
struct RootTransform {
    Vec3 position{0};
    Basis axes;
};

/// A trigger volume that stays for a while, and the bodies that are inside it.
class Hazard {
public:
    Hazard(const Attack& attack, const HazardWeapon& weapon, const Ignored& ignored, const Game& game,
           const History& history);

    [[nodiscard]] Duration duration() const { return duration_; }

    /// Takes one step. Nothing ends a hazard early, so it never returns a reason.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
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

    struct Occupant {
        EntityId entity;
        std::uint16_t life;
        /// When the body entered, as in `Contact::delay`.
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

    void follow(const Body& body);
    [[nodiscard]] Volume volume_in(const Step& step, const HazardWeapon& weapon);
    void find_entries(const Step& step, const Volume& volume, Entries& entries) const;
    void remove_invalid_occupants(const Step& step, Contacts& out);
    /// Reports the occupant's pulse, and its exit after the fraction `since`. Returns whether it is still
    /// inside.
    [[nodiscard]] bool update_occupant(const Step& step, const Volume& volume, Occupant& occupant,
                                       double since, Contacts& out) const;
    void report_left(const Occupant& occupant, Duration elapsed, Contacts& out) const;
    [[nodiscard]] std::span<const Occupant> occupants() const { return {occupants_.data(), count_}; }
    template <typename Stays>
    void keep_occupants(const Stays& stays);

    RootTransform transform_;
    std::optional<Attachment> attachment_;
    Duration duration_;
    std::size_t count_ = 0;
    /// The bodies inside, in order of entry. If the hazard spreads, each of them carries a copy of it.
    std::array<Occupant, max_victims> occupants_{};
};

}  // namespace hantei::live
