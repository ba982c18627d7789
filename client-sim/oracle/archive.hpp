#pragma once

#include <algorithm>
#include <bitset>
#include <deque>
#include <memory>

#include "client-sim/motion/puppet.hpp"
#include "client-sim/motion/rigid_transform.hpp"
#include "hantei/pose.h"

namespace hantei::sim {

/// One bit for each part of a body, numbered as in `hantei_pose.parts_off`: a capsule by its index.
using PartMask = std::bitset<128>;

[[nodiscard]] constexpr std::size_t part_of_box(std::size_t index) {
    return 96 + index;
}

/// All of a body's state that does not blend.
struct Status {
    std::uint16_t life = 0;
    std::uint16_t flags = 0;
    std::uint8_t discontinuity = 0;
    std::uint8_t team = 0;
    PartMask parts_off{};

    [[nodiscard]] bool has(int flag) const { return (flags & flag) != 0; }
    /// Whether no respawn or teleport lies between the two.
    [[nodiscard]] bool continues(const Status& other) const {
        return life == other.life && discontinuity == other.discontinuity;
    }

    friend bool operator==(const Status&, const Status&) = default;
};

inline constexpr std::uint32_t all_weapons = UINT32_MAX;

/// One body at one tick. In the archive its ends and boxes are those that the library made of the game's
/// pose.
struct Sample {
    hantei_entity entity = 0;
    std::uint32_t rig = 0;
    Status status;
    Vec3 position{0};
    Rotation rotation{1, 0, 0, 0};
    /// In root space, before the scale.
    std::vector<Ends> ends;
    double scale = 1;
    /// What it rides, or 0.
    hantei_entity parent = 0;
    /// One bit for each weapon that it holds.
    std::uint32_t weapons = all_weapons;
    /// What the game gives the library in place of the ends, if its rig has any. In the same space.
    std::vector<BoneTransform> bones{};
    /// Each box's centre and axes, in the same space. Empty if none of them follows a bone.
    std::vector<RigidTransform> boxes{};

    void place(const RigidTransform& root) {
        position = root.position;
        rotation = root.rotation;
    }
};

/// A tick that is sent to the players.
struct Snapshot {
    std::int64_t tick = 0;
    /// In rising order of entity.
    std::vector<Sample> bodies;

    [[nodiscard]] const Sample* find(hantei_entity entity) const {
        const auto found =
            std::lower_bound(bodies.begin(), bodies.end(), entity,
                             [](const Sample& body, hantei_entity id) { return body.entity < id; });
        return found != bodies.end() && found->entity == entity ? &*found : nullptr;
    }
};

/// Snapshots in order of tick, with or without holes.
class Archive {
public:
    /// One that is already there is ignored.
    void add(std::shared_ptr<const Snapshot> snapshot) {
        if (find(snapshot->tick) != nullptr) return;
        const auto place = first_after(snapshot->tick);
        snapshots_.insert(place, std::move(snapshot));
    }

    void forget_before(std::int64_t tick) { snapshots_.erase(snapshots_.begin(), first_after(tick - 1)); }

    [[nodiscard]] const Snapshot* at_or_before(std::int64_t tick) const {
        const auto next = first_after(tick);
        return next == snapshots_.begin() ? nullptr : std::prev(next)->get();
    }
    [[nodiscard]] const Snapshot* after(std::int64_t tick) const {
        const auto next = first_after(tick);
        return next == snapshots_.end() ? nullptr : next->get();
    }
    [[nodiscard]] const Snapshot* find(std::int64_t tick) const {
        const Snapshot* found = at_or_before(tick);
        return found != nullptr && found->tick == tick ? found : nullptr;
    }
    /// Negative while there is none.
    [[nodiscard]] std::int64_t newest_tick() const {
        return snapshots_.empty() ? -1 : snapshots_.back()->tick;
    }

private:
    using Snapshots = std::deque<std::shared_ptr<const Snapshot>>;

    [[nodiscard]] Snapshots::const_iterator first_after(std::int64_t tick) const {
        return std::upper_bound(snapshots_.begin(), snapshots_.end(), tick,
                                [](std::int64_t at, const auto& snapshot) { return at < snapshot->tick; });
    }

    Snapshots snapshots_;
};

}  // namespace hantei::sim
