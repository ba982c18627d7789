#pragma once

#include <array>
#include <tuple>

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// What the pellets of one shot have in common.
struct Shot {
    const Game& game;
    const History& history;
    const Weapon& weapon;
    const RayWeapon& ballistics;
    const Attack& attack;
};

/// The most contacts of one pellet, besides `crossed` ones: every body and wall that it can pass, and the
/// thing that ends it.
inline constexpr std::size_t max_counted_per_pellet = 2 * max_pierced + 1;
static_assert(max_pellets * max_counted_per_pellet <= Contacts::capacity());

/// One pellet's path. It keeps only what lies before the pellet's end, and meeting more can only bring that
/// end nearer, so bodies may be met in any order with the same result.
class Pellet {
public:
    Pellet(const Shot& shot, const FixedDirection& direction, std::uint8_t index)
        : shot_(shot), direction_(direction), index_(index) {}

    /// Adds its contacts to the ruling, in order, and makes it a hit or blocked if no earlier pellet did as
    /// much. Each `crossed` contact takes from `spare`.
    void fly(Ruling& ruling, std::size_t& spare);

private:
    /// A place in the order of the path: distance, entity, capsule.
    using Place = std::tuple<double, EntityId, std::uint8_t>;

    /// A wall or a box.
    struct Barrier {
        double distance;
        /// Of the weapon's `pierce_walls_m`.
        double cost;
        Contact contact;

        [[nodiscard]] Place place() const { return {distance, contact.entity, no_index}; }
    };

    /// Where the ray enters a capsule.
    struct Crossing {
        double distance;
        FixedPoint point;
        FixedNormal normal;
        std::uint8_t capsule, group;
    };

    /// A body on the path. Nothing here has a default, so one that is never met costs nothing.
    struct Victim {
        FixedRotation facing;
        EntityId entity;
        std::uint16_t life, flags;
        std::uint8_t rig;
        std::size_t count;
        std::array<std::uint8_t, max_capsules_per_rig> order;
        std::array<Crossing, max_capsules_per_rig> crossings;

        /// Nearest first.
        [[nodiscard]] const Crossing& operator[](std::size_t i) const { return crossings[order[i]]; }
        [[nodiscard]] Place place(std::size_t i = 0) const {
            return {(*this)[i].distance, entity, (*this)[i].capsule};
        }
        [[nodiscard]] bool is_invulnerable() const { return (flags & pose_flags::invulnerable) != 0; }
    };

    /// Those that a pellet can pass, the one that ends it, and a newcomer.
    static constexpr std::size_t max_kept = max_pierced + 2;

    [[nodiscard]] Ray ray() const {
        return {decode(shot_.attack.aim.origin), decode(direction_), shot_.ballistics.range_m};
    }
    /// Returns the distance beyond which no further body can be hit.
    double meet(const Candidate& candidate);
    /// After every body.
    void meet_level();
    void meet_capsules(const Candidate& candidate);
    void meet_boxes(const Body& body);
    void add_victim();
    void add_barrier(double distance, const Contact& contact, double thickness);
    [[nodiscard]] bool is_past_last_barrier(const Place& place) const;
    /// Returns why the pellet was blocked, if it was.
    Reason report(Ruling& ruling, std::size_t& spare) const;
    void report_crossing(const Victim& victim, std::size_t i, ContactKind kind, double damage,
                         Contacts& contacts) const;
    void report_victim(const Victim& victim, double share, Contacts& contacts, std::size_t& spare) const;

    const Shot& shot_;
    const FixedDirection& direction_;
    std::uint8_t index_;
    /// Whether the last victim, and the last barrier, would each end the pellet were it not for the other.
    bool ends_in_victim_ = false;
    bool ends_in_barrier_ = false;
    std::size_t victim_count_ = 0;
    /// Indexes `victims_`: first those on the path, in order, then the free ones.
    std::array<std::uint8_t, max_kept> order_{0, 1, 2, 3, 4, 5};
    static_assert(max_kept == 6);
    FixedVector<Barrier, max_kept> barriers_;
    std::array<Victim, max_kept> victims_;
};

}  // namespace hantei
