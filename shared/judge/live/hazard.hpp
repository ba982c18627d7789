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

/// Where a hazard's shape is, and how it is turned.
struct Stand {
    Vec3 position{0};
    Basis axes;
};

/// A volume that lasts, and the bodies in it.
class Hazard {
public:
    Hazard(const Attack& attack, const HazardWeapon& weapon, const Ignored& ignored, const Game& game,
           const History& history);

    [[nodiscard]] Duration duration() const { return duration_; }

    /// Nothing ends a hazard early, so there is never a reason.
    [[nodiscard]] std::optional<Reason> advance(const Step& step, Contacts& out);
    /// Visits its shapes at the end of the step that it has just taken.
    void outline(const Step& step, AttackShapeVisitor visit) const;
    /// Reports everyone inside as leaving.
    void empty(Duration elapsed, Contacts& out);

private:
    /// The life of the body that the hazard follows, and its place in that body's root space.
    struct Anchor {
        EntityId entity;
        std::uint16_t life;
        Stand stand;
    };

    struct Occupant {
        EntityId entity;
        std::uint16_t life;
        /// As `Contact::delay`.
        std::uint32_t entered;
        /// How many pulses have come due, counting its entry.
        std::uint32_t pulses;
    };

    /// Each body that is not yet inside, as it first enters, soonest first.
    struct Entry {
        Contact contact;
        double share;
    };
    using Entries = FixedVector<Entry, max_victims>;

    void follow(const Body& body);
    [[nodiscard]] Volume volume_in(const Step& step, const HazardWeapon& weapon);
    void find_entries(const Step& step, const Volume& volume, Entries& entries) const;
    void drop_the_departed(const Step& step, Contacts& out);
    /// Reports the occupant's pulse and its exit after `since`. Returns whether it is still inside.
    [[nodiscard]] bool tend(const Step& step, const Volume& volume, Occupant& occupant, double since,
                            Contacts& out) const;
    void report_left(const Occupant& occupant, Duration elapsed, Contacts& out) const;
    [[nodiscard]] std::span<const Occupant> occupants() const { return {occupants_.data(), count_}; }
    template <typename Stays>
    void keep_occupants(const Stays& stays);

    Stand stand_;
    std::optional<Anchor> anchor_;
    Duration duration_;
    std::size_t count_ = 0;
    /// In order of entry. In a hazard that spreads, each of them carries it.
    std::array<Occupant, max_victims> occupants_{};
};

}  // namespace hantei::live
