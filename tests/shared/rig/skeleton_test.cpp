#include "tests/support/skeleton.hpp"

#include <glm/gtc/quaternion.hpp>

#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

constexpr PoseHead state{.entity = EntityId{1}};

/// Where the game has a point of a bone, by GLM's arithmetic.
Vec3 carried(const BoneTransform& bone, const Vec3& offset_m) {
    const auto [x, y, z, w] = bone.rotation;
    return bone.position + glm::normalize(glm::dquat(w, x, y, z)) * (offset_m * bone.stretch);
}

double worst_error_m(const Pose& pose, const Rig& rig, const std::vector<BoneTransform>& bones) {
    const Pose judged = with_ends(pose.view(), rig);
    double worst_m = 0;
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        const RigCapsule& capsule = rig.capsules[i];
        const CapsuleEnds ends = decode_ends(judged.view(), rig, i);
        worst_m = std::max(
            {worst_m, length(ends.a - carried(bones[capsule.anchor_a.bone], capsule.anchor_a.offset_m)),
             length(ends.b - carried(bones[capsule.anchor_b.bone], capsule.anchor_b.offset_m))});
    }
    const Body body(rig, judged.view(), judged.view(), 0);
    const OrientedBox box = body.local_box(0);
    const Vec3 corner = basis_of(rig.bones[8].rotation).to_local(rig.boxes[0].shape.half_size);
    return std::max(worst_m, length(box.centre + box.axes.to_world(box.half_size) -
                                    carried({bones[8].position, bones[8].rotation}, corner)));
}

}  // namespace

TEST_CASE("every end that is rebuilt from bones is within the game's precision, whatever the body's size") {
    const double precision_m = GENERATE(0.003, 0.01, 0.05), size = GENERATE(0.2, 1.0, 6.0);
    const std::vector rigs{jointed_rig(precision_m * std::max(size, 1.0), size)};
    Dice dice(1);
    double worst_m = 0;
    for (int i = 0; i < 2000; ++i) {
        auto bones = bent_bones(rigs[0], dice, dice.magnitude(-6, 6), i % 3 == 0 ? 0.05 * size : 0);
        if (i % 5 == 0) bones[dice.below(bones.size())].stretch = dice.point(0.3) + 1.0;
        const Pose pose = pose_by_bones(rigs, state, {}, bones);
        if (i % 5 != 0 && pose.head.form != PoseForm::bones) FAIL("pose " << i << " lost its bones");
        worst_m = std::max(worst_m, worst_error_m(pose, rigs[0], bones));
    }
    CHECK(worst_m <= rigs[0].precision_m);
    CHECK(worst_m > 0.1 * rigs[0].precision_m * std::min(size, 1.0) * 0.003 / precision_m);
}

TEST_CASE("a rigid joint's offset is mostly zero, and a skeleton at rest is all zeros") {
    const std::vector rigs{jointed_rig()};
    Dice dice(2);
    CHECK(std::ranges::count(pose_by_bones(rigs, state, {}, bent_bones(rigs[0], dice, 0)).ends, 0) == 54);
    std::size_t moved = 0;
    for (int i = 0; i < 100; ++i) {
        const Pose pose = pose_by_bones(rigs, state, {}, bent_bones(rigs[0], dice, 0.5));
        moved += std::ranges::count_if(std::span(pose.ends).last(27), [](int value) { return value != 0; });
    }
    CHECK(moved < 2700 / 10);
}

TEST_CASE("a pose gives its bones back, with their stretch") {
    const std::vector rigs{jointed_rig()};
    Dice dice(3);
    auto bones = bent_bones(rigs[0], dice, 1);
    bones[5].stretch = {1, 0.75, 1.25};
    const Pose pose = pose_by_bones(rigs, state, {}, bones);
    REQUIRE(pose.head.form == PoseForm::stretched_bones);
    std::vector<BoneTransform> placed(bones.size());
    place_bones(pose.view(), rigs[0], placed);
    for (std::size_t i = 0; i < bones.size(); ++i) {
        CHECK(length(carried(placed[i], Vec3(0.1)) - carried(bones[i], Vec3(0.1))) < 0.01);
        CHECK(placed[i].stretch == bones[i].stretch);
    }
}

TEST_CASE("a skeleton that is too large for a datagram is sent as its ends") {
    std::vector rigs{jointed_rig()};
    rigs[0].bones.resize(GENERATE(80, 81), {.parent = 0});
    Dice dice(4);
    const auto bones = bent_bones(rigs[0], dice, 0.3);
    const Pose pose = pose_by_bones(rigs, state, {}, bones);
    CHECK(pose.head.form == (bones.size() == 80 ? PoseForm::bones : PoseForm::ends));
    CHECK(worst_error_m(pose, rigs[0], bones) <= 0.01);
}

TEST_CASE("a severed limb stays where it was on its parent, wherever the game puts its bones") {
    const std::vector rigs{jointed_rig()};
    Dice dice(5);
    auto bones = bent_bones(rigs[0], dice, 0.5);
    const Pose whole = pose_by_bones(rigs, state, {}, bones);
    bones[4] = {{0, 1, 0}, {}, Vec3(0)};
    bones[5].position = Vec3(NAN);
    Pose cut = pose_by_bones(rigs, state, {}, bones, {0b11'0000});
    REQUIRE(cut.head.form == PoseForm::bones);
    hold_parts_off(cut, whole.view(), rigs[0]);
    const Pose before = with_ends(whole.view(), rigs[0]), after = with_ends(cut.view(), rigs[0]);
    CHECK(std::ranges::equal(before.ends, std::span(after.ends).first(before.ends.size())));
    CHECK(parts_off(after.view(), rigs[0]) == PartBits{0b11'0000});
}

TEST_CASE("blended bones turn the short way, even across a half turn") {
    const std::vector rigs{jointed_rig()};
    const auto turned = [&](double degrees) {
        std::vector<BoneTransform> bones;
        for (const RigBone& bone : rigs[0].bones) {
            bones.push_back(
                {basis_of(yaw(degrees)).to_world(bone.position), product(yaw(degrees), bone.rotation)});
        }
        return bones;
    };
    const Pose from = pose_by_bones(rigs, state, {}, turned(170)),
               to = pose_by_bones(rigs, state, {}, turned(190));
    CHECK(worst_error_m(blend_bones(from.view(), to.view(), 0.5, rigs[0]), rigs[0], turned(180)) < 0.01);
}

TEST_CASE("a history judges a pose by its ends, and gives it back in the form that it came in") {
    const std::vector rigs{jointed_rig()};
    History history(rigs, {.ticks = 4, .bodies = 3});
    Dice dice(6);
    const PartBits off{GENERATE(0U, 2U)};
    std::vector poses(3, pose_by_bones(rigs, state, {}, bent_bones(rigs[0], dice, 1), off));
    poses[1] = with_ends(poses[1].view(), rigs[0]);
    set_at_rest(poses[2], rigs[0]);
    for (std::uint32_t i = 0; i < poses.size(); ++i) {
        poses[i].head.entity = EntityId{i + 1};
        store(history, 1, poses[i]);
    }
    for (const Pose& pose : poses) {
        CHECK(history.source(Tick{1}, pose.head.entity) == pose.view());
        CHECK(std::ranges::equal(history.sample(Tick{1}, pose.head.entity).value().ends,
                                 with_ends(pose.view(), rigs[0]).ends));
    }
    CHECK(std::ranges::equal(history.sample(Tick{1}, EntityId{3}).value().ends,
                             quantise(state, {}, {}, rigs, off)->ends));
}

}  // namespace hantei::test
