#pragma once

#include <array>
#include <tuple>

#include "shared/judge/launch.hpp"
#include "shared/judge/walls.hpp"

namespace hantei {

/// What the pellets of one shot have in common.
struct Shot {
    const Game& game;
    const History& history;
    const Weapon& weapon;
    const View& view;
    const Ignored& ignored;
    FixedPoint origin;
    double range_m, radius_m;
    HitRules rules;
    /// The bodies whose soft capsules a projectile has been through already.
    std::span<const EntityId> passed{};

    [[nodiscard]] Targets targets() const { return {ignored, view, history}; }
    [[nodiscard]] EntityId attacker() const { return ignored.attacker().entity; }
};

/// The most contacts of one pellet, besides `crossed` ones: every body and wall that it can pass, and the
/// thing that ends it.
inline constexpr std::size_t max_counted_per_pellet = 2 * max_pierced + 1;
static_assert(max_pellets * max_counted_per_pellet <= Contacts::capacity());

/// The hitscan of one pellet: it collects crossings, and hands them to a `HitResolver` in path order. It
/// keeps only what lies before the pellet's end. Testing more can only bring that end nearer, so the result
/// does not depend on the order in which bodies are tested.
class Pellet {
public:
    Pellet(const Shot& shot, const FixedDirection& direction)
        : shot_(shot), direction_(direction), length_m_(shot.range_m), walls_(shot.rules) {}

    /// Appends the pellet's contacts to the ruling, and raises its outcome from miss to blocked to hit.
    /// `spare` is how many more `crossed` contacts fit.
    void trace(std::uint8_t index, Ruling& ruling, std::size_t& spare);
    /// For a projectile that has just touched something: resolves only what the pellet enters within
    /// `near_m`, and what it enters before it is through that. Returns the distance at which it is.
    double trace_first_run(double near_m, HitResolver& resolver, Contacts& out, std::size_t& spare);

private:
    /// The order along the path: distance in metres, entity, part.
    using SortKey = std::tuple<double, EntityId, std::uint8_t>;

    /// A body on the path, with the `count` soft capsules that the ray enters, nearest first.
    struct Victim {
        HitTarget target;
        std::size_t count;
        std::array<Crossing, max_capsules_per_rig> crossings;

        [[nodiscard]] SortKey key(std::size_t i = 0) const {
            return {crossings[i].distance_m, target.entity, crossings[i].part};
        }
    };

    /// Room for all that a pellet can pierce, the one that ends it, and one that is being inserted.
    static constexpr std::size_t max_kept = max_pierced + 2;

    [[nodiscard]] Ray ray() const { return {decode(shot_.origin), decode(direction_), length_m_}; }
    /// The distance in metres beyond which no further body can be hit.
    [[nodiscard]] double horizon_m() const;
    /// Returns the horizon. `IsShifted` moves the body by the attacker's `vehicle_shift`.
    template <bool IsShifted>
    double test_body(const Candidate& candidate);
    /// Tests every body, when those aboard the attacker's vehicle are shifted.
    void test_with_shift(const Beam& beam);
    template <bool IsShifted>
    [[nodiscard]] Body place(const Candidate& candidate) const;
    template <bool IsShifted>
    std::span<const Crossing> test_capsules(const Candidate& candidate, PartBits soft);
    /// For a body that has boxes or armour, or that may have been passed.
    template <bool IsShifted>
    void test_with_solids(const Candidate& candidate);
    /// Call it after every other body has been tested.
    void test_props(const Beam& beam);
    /// The distance in metres of the last capsule that the pellet enters.
    [[nodiscard]] double last_crossing_m() const;
    /// The radius of a thick pellet against the body's capsules: 0 if it starts in them and is leaving.
    template <bool IsShifted>
    [[nodiscard]] double radius_against(const Candidate& candidate) const;
    void collect();
    void find_backdrop();
    /// Call it after every body has been tested.
    void test_level();
    void add_victim();
    [[nodiscard]] bool enters_capsule(double from_m, double to_m) const;
    /// `out` is the resolver's.
    void resolve(HitResolver& resolver, Contacts& out, std::size_t& spare) const;

    const Shot& shot_;
    const FixedDirection& direction_;
    /// Nothing further along than this is tested.
    double length_m_;
    /// Whether the last victim would end the pellet, were it not for the walls.
    bool ends_in_victim_ = false;
    std::size_t victim_count_ = 0;
    /// Indexes `victims_`: first those on the path, in order, then the free ones.
    std::array<std::uint8_t, max_kept> order_{0, 1, 2, 3, 4, 5};
    static_assert(max_kept == 6);
    Backdrop backdrop_;
    WallPieces walls_;
    std::array<Victim, max_kept> victims_;
};

}  // namespace hantei
