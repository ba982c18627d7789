#pragma once

#include <span>

#include "base/core/fixed_vector.hpp"
#include "base/core/result.hpp"
#include "shared/rig/fixed_point.hpp"
#include "shared/rig/rig.hpp"

namespace hantei {

/// The game's own number for a body. Zero means no body.
enum class EntityId : std::uint32_t { none = 0 };

/// The state that is rewound with a pose. The high eight bits are the game's own.
namespace pose_flags {
/// Attacks pass through a dead body, and it cannot attack.
inline constexpr std::uint16_t dead = 1;
/// The body guards against melee attacks from the front.
inline constexpr std::uint16_t blocking = 2;
/// The body stops attacks and takes no hit.
inline constexpr std::uint16_t invulnerable = 4;
/// The pose repeats an older one, because none has come from the body's player since.
inline constexpr std::uint16_t stale = 8;
}  // namespace pose_flags

inline constexpr std::uint16_t unit_scale = 1024;

/// All of a pose but the ends of its capsules. The wire carries this same layout.
struct PoseHead {
    EntityId entity = EntityId::none;
    /// The lift or vehicle that this body rides, or the body that carries this shield. An attack ignores
    /// its attacker's ancestors and descendants.
    EntityId parent = EntityId::none;
    FixedPoint position{};
    FixedRotation rotation{0, 0, 0, 32767};
    /// One bit per weapon that the body holds.
    std::uint32_t weapons = 0;
    /// A counter that changes at a respawn.
    std::uint16_t life = 0;
    /// The uniform scale of the ends, the radii and the boxes, in 1024ths.
    std::uint16_t scale = unit_scale;
    std::uint16_t flags = 0;
    /// A counter that changes at a teleport.
    std::uint8_t discontinuity = 0;
    /// Index into the game's rigs.
    std::uint8_t rig = 0;
    /// The body's team. Zero means none.
    std::uint8_t team = 0;
    std::uint8_t reserved[3] = {};

    friend bool operator==(const PoseHead&, const PoseHead&) = default;
};

/// The ends of n capsules are six planes of n values (every a.x, every a.y, ... every b.z), so that vector
/// code reads them in place. They are in root space, before the scale, in steps of the rig's `end_step_m`.
inline constexpr std::size_t values_per_capsule = 6;

/// A pose whose ends are borrowed, from a datagram or from the history.
struct PoseView {
    PoseHead head;
    std::span<const std::int16_t> ends;
};

struct Pose {
    PoseHead head;
    FixedVector<std::int16_t, values_per_capsule * max_capsules_per_rig> ends;

    [[nodiscard]] PoseView view() const { return {head, ends}; }
};

/// Why a pose is refused.
enum class PoseProblem : std::uint8_t {
    no_entity,
    unknown_rig,
    wrong_capsule_count,
    bad_position,
    bad_rotation,
    bad_scale,
    end_out_of_range,
    /// The pose's tick has left the history, or is closed.
    too_old,
    /// The entity already has a sample at this tick.
    duplicate,
    too_many_bodies,
};

/// The problem in words, with what would be right.
[[nodiscard]] const char* describe(PoseProblem problem);

/// The unit of a rig's capsule ends, in metres: `position_step_m`, doubled until 16 bits span the rig's
/// reach.
[[nodiscard]] double end_step_m(const Rig& rig);

/// Checks a pose from outside against the game's rigs.
[[nodiscard]] Result<void, PoseProblem> check(const PoseView& pose, std::span<const Rig> rigs);

struct CapsuleEnds {
    Vec3 a, b;
};

/// Where a body is, as a game gives it.
struct Transform {
    Vec3 position{0};
    Quat rotation;
    double scale = 1;
};

/// Quantises a pose. `state` gives everything in the head but the transform. `ends` are in root space before
/// the scale, one per capsule; none at all means the rig's rest pose.
[[nodiscard]] Result<Pose, PoseProblem> quantise(const PoseHead& state, const Transform& root,
                                                 std::span<const CapsuleEnds> ends,
                                                 std::span<const Rig> rigs);

/// One capsule's ends, in root space before the scale.
[[nodiscard]] CapsuleEnds decode_ends(const PoseView& pose, const Rig& rig, std::size_t capsule);

/// Whether a body's position and rotation are blended from one sample to the other. A teleport and a respawn
/// are never blended across.
[[nodiscard]] inline bool is_root_continuous(const PoseHead& from, const PoseHead& to) {
    return from.life == to.life && from.discontinuity == to.discontinuity;
}

/// Whether its scale and its capsules' ends are blended too. At a change of rig they hold the earlier sample.
[[nodiscard]] inline bool is_continuous(const PoseHead& from, const PoseHead& to) {
    return is_root_continuous(from, to) && from.rig == to.rig;
}

}  // namespace hantei
