#include "shared/capi/pose.hpp"

#include "shared/capi/game.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei::capi {
namespace {

using Bones = FixedVector<BoneTransform, max_bones_per_rig>;
using Ends = FixedVector<CapsuleEnds, max_capsules_per_rig>;

PartBits off_in(const hantei_pose& pose) {
    return {pose.parts_off[0], pose.parts_off[1]};
}

bool is_rotation(const Quat& q) {
    const double length_squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return length_squared > 1e-12 && length_squared < 1e12;
}

/// A game that hides a limb may scale its bones to nothing, or let them fly off.
bool is_followed_only_by(const PartBits& off, const Rig& rig, std::size_t bone) {
    if (off.empty()) return false;
    for (const std::uint8_t part : all_parts(rig) - off) {
        const bool follows = is_box(part) ? rig.boxes[part - first_box_part].anchor.bone == bone
                                          : rig.capsules[part].anchor_a.bone == bone ||
                                                rig.capsules[part].anchor_b.bone == bone;
        if (follows) return false;
    }
    return true;
}

CallResult read_bones(std::span<const hantei_bone> given, const Rig& rig, const PartBits& off, Bones& bones) {
    for (const hantei_bone& one : given) {
        const BoneTransform bone{from_c(one.position), from_c(one.rotation), from_c(one.stretch)};
        if (!bone.is_usable() && !is_followed_only_by(off, rig, bones.size())) {
            // A field that was left zeroed would shrink every capsule to a sphere without a word.
            const bool lacks_only_stretch =
                bone.stretch == Vec3(0) && BoneTransform{bone.position, bone.rotation}.is_usable();
            return invalid(lacks_only_stretch
                               ? "a bone's stretch is zero; unstretched, it is 1, 1, 1"
                               : "a bone's values must be finite, and its rotation other than zero");
        }
        bones.push_back(bone);
    }
    return {};
}

CallResult move_into_root_space(const hantei_pose& pose, Bones& bones) {
    const Transform root{from_c(pose.position), from_c(pose.rotation), pose.scale};
    if (!is_finite(root.position)) return invalid(describe(PoseProblem::bad_position));
    if (!is_rotation(root.rotation)) return invalid(describe(PoseProblem::bad_rotation));
    if (!(root.scale > 0 && std::isfinite(root.scale))) return invalid(describe(PoseProblem::bad_scale));
    for (BoneTransform& bone : bones) {
        bone = in_root_space(bone, root);
    }
    return {};
}

/// The bones in root space.
CallResult read_skeleton(const hantei_pose& pose, const Rig& rig, hantei_space space,
                         std::span<const hantei_bone> given, Bones& bones) {
    if (space > HANTEI_WORLD_SPACE)
        return invalid("the space must be HANTEI_ROOT_SPACE or HANTEI_WORLD_SPACE");
    if (given.size() != rig.bones.size()) return invalid("give one transform per bone of the pose's rig");
    if (const CallResult read = read_bones(given, rig, off_in(pose), bones); !read) return read;
    return space == HANTEI_WORLD_SPACE ? move_into_root_space(pose, bones) : CallResult{};
}

CallResult place_ends(const Rig& rig, const Bones& bones, const PartBits& off, Ends& ends) {
    while (ends.size() < posed_parts(rig)) {
        ends.push_back({});
    }
    ends_from_bones(rig, bones, ends);
    for (const std::uint8_t part : off& all_parts(rig)) {
        if (!is_box(part)) {
            ends[part] = {rig.capsules[part].a, rig.capsules[part].b};
        } else if (const std::size_t box = part - first_box_part; rig.boxes[box].follows_bone()) {
            ends[box_offset(rig, box) / values_per_capsule] = {rig.boxes[box].shape.centre, Vec3(0)};
        }
    }
    const double range_m = end_step_m(rig) * INT16_MAX;
    const auto fits = [range_m](const Vec3& end) {
        return std::abs(end.x) <= range_m && std::abs(end.y) <= range_m && std::abs(end.z) <= range_m;
    };
    if (std::ranges::all_of(ends, [&](const CapsuleEnds& part) { return fits(part.a) && fits(part.b); }))
        return {};
    return invalid("a capsule lies beyond the rig's reach; are the bones in metres, and in the space given?");
}

}  // namespace

static_assert(HANTEI_POSE_DEAD == pose_flags::dead && HANTEI_POSE_BLOCKING == pose_flags::blocking &&
              HANTEI_POSE_INVULNERABLE == pose_flags::invulnerable &&
              HANTEI_POSE_STALE == pose_flags::stale && HANTEI_POSE_HIDDEN == pose_flags::hidden);

Result<Pose, Failure> checked(const hantei_pose* given, const Game& game) {
    const auto read = read_def(given);
    if (!read) return read.error();
    const hantei_pose& pose = *read;
    if (pose.rig >= game.rigs.size()) return invalid(describe(PoseProblem::unknown_rig));
    if (pose.end_count > max_capsules_per_rig || (pose.end_count > 0 && pose.ends == nullptr)) {
        return invalid(describe(PoseProblem::wrong_capsule_count));
    }
    constexpr unsigned reserved_flags = 0xF0;
    if ((pose.flags & reserved_flags) != 0)
        return Failure{Failure::Code::not_allowed, "flags 4 to 7 are reserved; the game's own are 8 to 15"};
    const Rig& rig = game.rigs[pose.rig];
    Ends ends;
    Bones bones;
    if (pose.bone_count > 0) {
        if (pose.end_count > 0) return invalid("give a pose its ends or its bones, not both");
        if (pose.bones == nullptr) return invalid("the pose has a bone_count, but its bones are null");
        if (const CallResult done =
                read_skeleton(pose, rig, pose.bone_space, {pose.bones, pose.bone_count}, bones);
            !done)
            return done.error();
        if (const CallResult done = place_ends(rig, bones, off_in(pose), ends); !done) return done.error();
    }
    for (const hantei_ends& pair : std::span(pose.ends, pose.end_count)) {
        ends.push_back({from_c(pair.a), from_c(pair.b)});
    }
    const PoseHead state{.entity = EntityId{pose.entity},
                         .parent = EntityId{pose.parent},
                         .weapons = pose.weapons,
                         .life = pose.life,
                         .flags = pose.flags,
                         .discontinuity = pose.discontinuity,
                         .rig = static_cast<std::uint8_t>(pose.rig),
                         .team = pose.team};
    auto quantised = quantise(state, {from_c(pose.position), from_c(pose.rotation), pose.scale}, ends,
                              game.rigs, off_in(pose));
    if (!quantised) return invalid(describe(quantised.error()));
    if (rig.is_prop) return *quantised;
    if (!bones.empty()) {
        set_bones(*quantised, rig, bones);
    } else if (ends.empty()) {
        set_at_rest(*quantised, rig);
    } else {
        round_ends(*quantised, rig);
    }
    return *quantised;
}

}  // namespace hantei::capi

using namespace hantei;
using namespace hantei::capi;

hantei_status hantei_pose_init(hantei_pose* pose, size_t size) {
    return call(__func__, {pose}, [&]() -> CallResult { return initialise(pose, size); });
}

hantei_status hantei_pose_from_bones(hantei_pose* pose, const hantei_game* game, hantei_space space,
                                     const hantei_bone* bones, uint32_t bone_count, hantei_ends* ends,
                                     uint32_t end_capacity) {
    return call(__func__, game, {pose, bones, ends}, [&](const GameParts& self) -> CallResult {
        const auto read = read_def(pose);
        if (!read) return read.error();
        if (pose->rig >= self.game->rigs.size()) return invalid(describe(PoseProblem::unknown_rig));
        const Rig& rig = self.game->rigs[pose->rig];
        Bones placed;
        if (const CallResult done = read_skeleton(*read, rig, space, {bones, bone_count}, placed); !done)
            return done;
        if (end_capacity < posed_parts(rig))
            return invalid(
                "ends must have room for each capsule of the rig, and each box that follows a bone");
        Ends parts;
        if (const CallResult done = place_ends(rig, placed, off_in(*read), parts); !done) return done;
        std::ranges::transform(parts, ends, [](const CapsuleEnds& part) {
            return hantei_ends{to_c(part.a), to_c(part.b)};
        });
        pose->ends = ends;
        pose->end_count = static_cast<std::uint32_t>(posed_parts(rig));
        return {};
    });
}
