#pragma once

#include <array>
#include <tuple>

#include "shared/judge/resolver.hpp"

namespace hantei {

/// What the pellets of one shot have in common.
struct Shot {
    const Game& game;
    const History& history;
    const Weapon& weapon;
    const RayWeapon& ballistics;
    const Attack& attack;
    Ignored ignored;
    HitRules rules;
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
    Pellet(const Shot& shot, const FixedDirection& direction, std::uint8_t index)
        : shot_(shot), direction_(direction), index_(index) {}

    /// Appends the pellet's contacts to the ruling, and raises its outcome from miss to blocked to hit.
    /// `spare` is how many more `crossed` contacts fit.
    void trace(Ruling& ruling, std::size_t& spare);

private:
    /// The order along the path: distance in metres, entity, capsule.
    using SortKey = std::tuple<double, EntityId, std::uint8_t>;

    /// A wall or a box on the path.
    struct Obstacle {
        HitTarget target;
        Crossing crossing;
        /// Its `HitRules::pierce_cost_m`.
        double cost_m;

        [[nodiscard]] SortKey key() const { return {crossing.distance_m, target.entity, no_index}; }
    };

    /// A body on the path, with the `count` capsules that the ray enters, nearest first.
    struct Victim {
        HitTarget target;
        std::size_t count;
        std::array<Crossing, max_capsules_per_rig> crossings;

        [[nodiscard]] SortKey key(std::size_t i = 0) const {
            return {crossings[i].distance_m, target.entity, crossings[i].capsule};
        }
    };

    /// Room for all that a pellet can pierce, the one that ends it, and one that is being inserted.
    static constexpr std::size_t max_kept = max_pierced + 2;

    [[nodiscard]] Ray ray() const {
        return {decode(shot_.attack.aim.origin), decode(direction_), shot_.ballistics.range_m};
    }
    /// Returns the distance in metres beyond which no further body can be hit.
    double test_body(const Candidate& candidate);
    void test_capsules(const Candidate& candidate);
    void test_boxes(const Body& body);
    /// Call it after every body has been tested.
    void test_level();
    void add_victim();
    void add_obstacle(const HitTarget& target, const Crossing& crossing, double thickness_m);
    [[nodiscard]] bool is_past_last_obstacle(const SortKey& key) const;
    void resolve(Ruling& ruling, std::size_t& spare) const;

    const Shot& shot_;
    const FixedDirection& direction_;
    std::uint8_t index_;
    /// Whether the last victim, and the last obstacle, would each end the pellet were it not for the other.
    bool ends_in_victim_ = false;
    bool ends_in_obstacle_ = false;
    std::size_t victim_count_ = 0;
    /// Indexes `victims_`: first those on the path, in order, then the free ones.
    std::array<std::uint8_t, max_kept> order_{0, 1, 2, 3, 4, 5};
    static_assert(max_kept == 6);
    FixedVector<Obstacle, max_kept> obstacles_;
    std::array<Victim, max_kept> victims_;
};

}  // namespace hantei
