#pragma once

#include <vector>

#include "shared/history/history.hpp"
#include "shared/relevance/occluders.hpp"
#include "shared/relevance/top_speeds.hpp"

namespace hantei {

using RingIndex = std::uint32_t;
inline constexpr RingIndex no_ring = UINT32_MAX;

/// A limb that is this near to coming out of a wall's far side, in metres, is taken to have done so.
inline constexpr double poke_m = 0.1;

/// What relevance needs of one body in a snapshot. Lengths are in metres.
struct TickBody {
    PoseHead head;
    bool is_present = false;
    /// Neither it nor any body that it is attached to has capsules or a team: a door, or an empty lift.
    bool is_scenery = false;
    /// It changes when the ring's body appears, teleports or respawns. No two bodies have the same.
    std::uint64_t track = 0;
    Vec3 root{0};
    /// Of the root, since the last snapshot, in metres per second.
    Vec3 velocity{0};
    RingIndex parent = no_ring, first_child = no_ring, next_sibling = no_ring;
    RingIndex next_in_team = no_ring, next_in_cell = no_ring;

    // The rest is filled in only for sight.
    Vec3 eye{0};
    /// How fast it is expected to move at most, along the ground and up or down.
    double speed_mps = 0, climb_mps = 0;
    /// Where its root was when its speed was last measured for `TopSpeeds`, and when.
    Vec3 timed_root{0};
    Tick timed_at;
    /// The upright cylinder around its parts.
    Vec3 centre{0};
    double radius_m = 0, half_height_m = 0;
    /// Its outermost points that are through a wall from its centre, such as a hand.
    FixedVector<Vec3, 8> through_walls;
    /// For scenery: a hash of its pose, since when it has had that pose, and whether it hides bodies.
    std::uint64_t pose_hash = 0;
    Tick still_since;
    bool is_occluder = false;
};

/// The bodies of one snapshot, by ring, with their families, their teams and a grid of where they are. It
/// allocates only when it is made.
class TickBodies {
public:
    using Boxes = FixedVector<OrientedBox, 64>;

    /// Both pointers must outlive it. Without `occluders` it leaves out what only sight needs.
    /// `for_each_near` finds the bodies within `range_m`, or all of them.
    TickBodies(const Game& game, const Occluders* occluders, std::optional<double> range_m);

    void read(const History& history, Tick tick);

    [[nodiscard]] const TickBody& operator[](std::size_t ring) const { return bodies_[ring]; }
    [[nodiscard]] std::span<const RingIndex> present() const { return present_; }
    /// `no_ring` unless the entity is present.
    [[nodiscard]] RingIndex find(EntityId entity) const;
    [[nodiscard]] RingIndex first_in_team(std::uint8_t team) const { return teams_[team]; }
    /// Visits the bodies whose root is in range of the point, and others. It may visit one twice.
    void for_each_near(const Vec3& point, FunctionRef<void(RingIndex)> visit) const;

    /// The opaque boxes near a line, of the scenery and the props that have stood still, as many as fit.
    [[nodiscard]] Boxes boxes_near(const SightLine& line, double radius_m) const;
    /// It changes whenever one of those boxes may have moved or gone.
    [[nodiscard]] std::uint32_t boxes_version() const { return boxes_version_; }

private:
    void read_body(RingIndex ring, bool has_restarted);
    void time_speed(TickBody& body);
    [[nodiscard]] Speeds speeds_of(const TickBody& body) const;
    void measure(TickBody& entry, const PoseView& pose) const;
    void link_families();
    void find_occluders();
    [[nodiscard]] RingIndex top_of_family(RingIndex ring) const;
    [[nodiscard]] std::size_t cell_of(const Vec3& point, int step_x = 0, int step_z = 0) const;

    const Game& game_;
    const Occluders* occluders_;
    std::optional<double> range_m_;
    const History* history_ = nullptr;
    Tick tick_;
    std::int64_t settle_ticks_;
    std::vector<TickBody> bodies_;
    std::vector<RingIndex> present_;
    /// By rig.
    std::vector<TopSpeeds> top_speeds_;
    std::array<RingIndex, 256> teams_{};
    /// A hash table of square cells on the ground, each `range_m_` wide. Its size is a power of two.
    std::vector<RingIndex> cells_;
    std::uint64_t tracks_ = 0;
    PropCursor props_;
    std::uint32_t boxes_version_ = 0;
    bool has_occluders_ = false;
};

}  // namespace hantei
