#pragma once

#include <array>
#include <span>

#include "base/core/bytes.hpp"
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
/// Only in a contact: its reader is not told where this body is.
inline constexpr std::uint16_t hidden = 16;
}  // namespace pose_flags

inline constexpr std::uint16_t unit_scale = 1024;

/// What a pose's values are. Whichever it has, a history stores its ends too, and only those are judged.
enum class PoseForm : std::uint8_t {
    /// The ends of its parts, as described at `values_per_capsule`.
    ends,
    /// None, since every part is at rest.
    rest,
    /// Three for each bone's turn from rest, relative to its parent's. Then three for each bone's offset from
    /// where its parent has it at rest.
    bones,
    /// The same, and then three for each bone's stretch.
    stretched_bones,
};

/// All of a pose but its values. The wire carries this same layout.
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
    /// 1 if the pose's values end with a mask of the parts that are off, and otherwise 0.
    std::uint8_t has_parts_off = 0;
    PoseForm form = PoseForm::ends;
    /// Only in a history's samples, whose form is `ends`: the form that they came in.
    PoseForm source = PoseForm::ends;

    friend bool operator==(const PoseHead&, const PoseHead&) = default;
};

/// In the form `ends`, a pose's values begin with the ends of its n capsules, as six planes of n (every a.x,
/// every a.y, ... every b.z), so that vector code reads them in place. They are in root space, before the
/// scale, in steps of the rig's `end_step_m`. Each box that follows a bone has six more: its centre, then its
/// turn. In every form, if any part is off, the last six are the mask: five for the capsules and one for the
/// boxes.
inline constexpr std::size_t values_per_capsule = 6;
inline constexpr std::size_t max_values_per_pose = values_per_capsule * (max_capsules_per_rig + 1);

/// How many capsules, and boxes that follow a bone, a rig has.
[[nodiscard]] inline std::size_t posed_parts(const Rig& rig) {
    std::size_t count = rig.capsules.size();
    for (const RigBox& box : rig.boxes) {
        count += box.follows_bone() ? 1 : 0;
    }
    return count;
}

[[nodiscard]] inline std::size_t value_count(const Rig& rig, const PoseHead& head) {
    const std::size_t mask = head.has_parts_off != 0 ? values_per_capsule : 0;
    if (head.form == PoseForm::ends) return values_per_capsule * posed_parts(rig) + mask;
    const std::size_t per_bone = head.form == PoseForm::rest ? 0 : head.form == PoseForm::bones ? 6 : 9;
    return per_bone * rig.bones.size() + mask;
}

/// A prop always has ends, and bones must fit one datagram as ends do.
[[nodiscard]] bool can_have_form(const Rig& rig, PoseForm form);

/// The most that `value_count` can be for any of these rigs, in this form or an earlier one.
[[nodiscard]] std::size_t most_values_per_pose(std::span<const Rig> rigs, PoseForm form = PoseForm::ends);

/// A pose whose values are borrowed, from a datagram or from the history.
struct PoseView {
    PoseHead head;
    std::span<const std::int16_t> ends;

    friend bool operator==(const PoseView& a, const PoseView& b) {
        return a.head == b.head && std::ranges::equal(a.ends, b.ends);
    }
};

struct Pose {
    PoseHead head;
    FixedVector<std::int16_t, max_values_per_pose> ends;

    [[nodiscard]] static Pose copy_of(const PoseView& view) {
        Pose pose{view.head, {}};
        pose.ends.assign(view.ends.data(), view.ends.size());
        return pose;
    }
    [[nodiscard]] PoseView view() const { return {head, ends}; }
};

/// Poses of any rigs, back to back. It does not own its memory.
struct PoseList {
    std::span<const PoseHead> heads;
    /// The values of each pose in turn.
    std::span<const std::int16_t> ends;
    /// If not empty, a message carries these bits of the pose codec in place of the two above.
    Bytes packed{};

    /// The list must have been checked against these rigs.
    template <typename Visit>
    void for_each(std::span<const Rig> rigs, Visit visit) const {
        std::size_t offset = 0;
        for (const PoseHead& head : heads) {
            const std::size_t count = value_count(rigs[head.rig], head);
            visit(PoseView{head, ends.subspan(offset, count)});
            offset += count;
        }
    }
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
    no_such_part,
    /// A prop's rig among the poses of a tick, or another rig among props.
    prop_or_not,
    no_such_prop,
    too_many_props,
    too_many_prop_changes,
};

/// The problem in words, with what would be right.
[[nodiscard]] const char* describe(PoseProblem problem);

/// The unit of a rig's capsule ends, in metres: `position_step_m`, doubled until 16 bits span the rig's
/// reach.
[[nodiscard]] double end_step_m(const Rig& rig);

/// Checks a pose from outside against the game's rigs.
[[nodiscard]] Result<void, PoseProblem> check(const PoseView& pose, std::span<const Rig> rigs);

/// A capsule's ends. For a box that follows a bone, `a` is its centre, and `b` the x, y and z of the unit
/// quaternion, with w not negative, by which it has turned from rest.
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
/// the scale: one for each capsule, then one for each box that follows a bone. Without the boxes', or with
/// none at all, the rest are at rest. So are the parts that are off, whatever their ends.
[[nodiscard]] Result<Pose, PoseProblem> quantise(const PoseHead& state, const Transform& root,
                                                 std::span<const CapsuleEnds> ends, std::span<const Rig> rigs,
                                                 const PartBits& off = {});

/// `values` are the ends of a pose whose head `has_parts_off`.
[[nodiscard]] PartBits decode_parts_off(const std::int16_t* values, const Rig& rig);
[[nodiscard]] PartBits parts_off(const PoseView& pose, const Rig& rig);
void set_parts_off(Pose& pose, const Rig& rig, const PartBits& off);

/// Where the values of a box that follows a bone begin.
[[nodiscard]] std::size_t box_offset(const Rig& rig, std::size_t box);
/// A turn as modified Rodrigues parameters, times `steps`. Any three values are a rotation.
[[nodiscard]] std::array<std::int16_t, 3> quantise_turn(const Quat& turn, double steps = finest_turn_steps);
[[nodiscard]] Quat decode_turn(const std::int16_t* values, double steps = finest_turn_steps);

/// One capsule's ends, in root space before the scale. The form must be `ends`.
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
