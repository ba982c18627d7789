#include <hantei/hantei.h>

#include <utility>

#include "shared/formats/game_file/game_file.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei::test {
namespace {

/// The elbow is turned a quarter about Z at rest, so its Y axis points along -X.
const std::string arm_game = R"(
[[weapons]]
name = "rifle"
kind = "ray"
cooldown_ms = 100
[[rigs]]
name = "arm"
skeleton.bones = [
  { name = "shoulder", position_m = [0, 1.5, 0] },
  { name = "elbow", position_m = [-0.3, 1.5, 0], rotation = [0, 0, 0.70710678, 0.70710678] },
]
[[rigs.sets]]
name = "damage"
capsules = [
  { name = "rigid", bone = "elbow", from_m = [0, 0, 0], to_m = [0, 0.4, 0], radius_m = 0.05 },
  { name = "bridge", bone = "shoulder", from_m = [0, 0.1, 0], to_bone = "elbow", to_m = [0.1, 0, 0], radius_m = 0.05 },
  { name = "unity", bone = "elbow", unity = { center = [2, 20, 0], height = 30, radius = 5, scale = [0.01, 0.01, 0.01] } },
  { name = "fixed", centre_m = [0, 1, 0], radius_m = 0.2 },
]
)";

constexpr double half_root = 0.7071067811865476;

bool is_near(const hantei_vec3& given, const Vec3& wanted) {
    return length(Vec3(given.x, given.y, given.z) - wanted) < 1e-6;
}

struct Arm {
    hantei_game* game = nullptr;
    hantei_pose pose{};
    std::array<hantei_ends, 4> ends{};
    /// The elbow hangs down, so its Y axis points along -Y and its X axis along -X.
    std::array<hantei_bone, 2> bones{
        {{{0, 1.5, 0}, {0, 0, 0, 1}, {1, 1, 1}}, {{-0.3, 1.5, 0}, {0, 0, 1, 0}, {1, 1, 1}}}};

    Arm() {
        const auto source = parse_game_toml(arm_game);
        if (!source) FAIL(source.error().message);
        const std::vector<std::uint8_t> baked = encode_game(*source);
        REQUIRE(hantei_game_load(baked.data(), baked.size(), &game) == HANTEI_OK);
        REQUIRE(hantei_pose_init(&pose, sizeof pose) == HANTEI_OK);
    }
    Arm(const Arm&) = delete;
    Arm& operator=(const Arm&) = delete;
    ~Arm() { hantei_game_destroy(game); }

    hantei_status give(hantei_space space, std::uint32_t count = 2, std::uint32_t capacity = 4) {
        return hantei_pose_from_bones(&pose, game, space, bones.data(), count, ends.data(), capacity);
    }

    void check_hanging() const {
        CHECK(pose.ends == ends.data());
        CHECK(pose.end_count == 4);
        CHECK(is_near(ends[0].b, {-0.3, 1.1, 0}));
        CHECK(is_near(ends[1].a, {0, 1.6, 0}));
        CHECK(is_near(ends[1].b, {-0.4, 1.5, 0}));
        CHECK(is_near(ends[2].a, {-0.28, 1.4, 0}));
        CHECK(is_near(ends[2].b, {-0.28, 1.2, 0}));
        CHECK(is_near(ends[3].a, {0, 1, 0}));
    }

    void check_refused(hantei_status status, const std::string& message) const {
        CHECK(status == HANTEI_INVALID_ARGUMENT);
        CHECK_THAT(hantei_last_error(), ContainsSubstring(message));
        CHECK(pose.end_count == 0);
        CHECK(is_near(ends[0].a, Vec3(0)));
    }
};

std::string mistake(const std::string& from, const std::string& to) {
    std::string text = arm_game;
    const auto game = parse_game_toml(text.replace(text.find(from), from.size(), to));
    return game ? "accepted" : game.error().message;
}

}  // namespace

TEST_CASE_METHOD(Arm, "a baked rig lists its bones, and its capsules lie at rest where the bones put them") {
    std::uint32_t index = 9;
    CHECK(hantei_game_find_bone(game, 0, "elbow", &index) == HANTEI_OK);
    CHECK(index == 1);
    CHECK(hantei_game_find_bone(game, 0, "knee", &index) == HANTEI_NOT_FOUND);
    CHECK(hantei_game_find_bone(game, 1, "elbow", &index) == HANTEI_INVALID_ARGUMENT);
    const hantei_bone_info* bone = nullptr;
    CHECK(hantei_game_bone(game, 0, 2, &bone) == HANTEI_NOT_FOUND);
    REQUIRE(hantei_game_bone(game, 0, 1, &bone) == HANTEI_OK);
    CHECK(std::string(bone->name) == "elbow");
    CHECK(is_near(bone->position, {-0.3, 1.5, 0}));
    CHECK(bone->rotation.z == Approx(half_root));

    const hantei_capsule_info* capsule = nullptr;
    REQUIRE(hantei_game_capsule(game, 0, 0, &capsule) == HANTEI_OK);
    CHECK(is_near(capsule->rest.b, {-0.7, 1.5, 0}));
    REQUIRE(hantei_game_capsule(game, 0, 2, &capsule) == HANTEI_OK);
    CHECK(capsule->rest.radius == Approx(0.05));
}

TEST_CASE_METHOD(Arm, "a capsule gives the bone of each of its ends") {
    const auto bones_of = [&](std::uint32_t index) {
        const hantei_capsule_info* capsule = nullptr;
        REQUIRE(hantei_game_capsule(game, 0, index, &capsule) == HANTEI_OK);
        return std::vector{capsule->bone_a, capsule->bone_b};
    };
    CHECK(bones_of(0) == std::vector<std::uint32_t>{1, 1});
    CHECK(bones_of(1) == std::vector<std::uint32_t>{0, 1});
    CHECK(bones_of(3) == std::vector<std::uint32_t>{HANTEI_NO_INDEX, HANTEI_NO_INDEX});
}

TEST_CASE_METHOD(Arm, "a baked rig gives its model's turn and shift, which by default are none") {
    const hantei_rig_info* rig = nullptr;
    REQUIRE(hantei_game_rig(game, 0, &rig) == HANTEI_OK);
    CHECK(is_near(rig->model_position, Vec3(0)));
    CHECK(rig->model_rotation.w == 1);

    std::string text = arm_game;
    text.insert(text.find("skeleton.bones"),
                "skeleton.model_position_m = [1, 2, 3]\nskeleton.model_rotation = [0, 1, 0, 0]\n");
    const auto source = parse_game_toml(text);
    REQUIRE(source);
    const std::vector<std::uint8_t> baked = encode_game(*source);
    hantei_game_destroy(std::exchange(game, nullptr));
    REQUIRE(hantei_game_load(baked.data(), baked.size(), &game) == HANTEI_OK);
    REQUIRE(hantei_game_rig(game, 0, &rig) == HANTEI_OK);
    CHECK(is_near(rig->model_position, {1, 2, 3}));
    CHECK(rig->model_rotation.y == 1);
    CHECK(rig->model_rotation.w == 0);
    CHECK_THAT(mistake("skeleton.bones", "skeleton.model_rotation = [0, 0, 0, 0]\nskeleton.bones"),
               ContainsSubstring("model_rotation") && ContainsSubstring("must have length 1"));
}

TEST_CASE_METHOD(Arm,
                 "bones in root space give the ends, whatever the root and however long the quaternion") {
    pose.position = {100, 0, 0};
    bones[1].rotation = {0, 0, -3, 0};
    const std::size_t before = allocation_count();
    const hantei_status status = give(HANTEI_ROOT_SPACE);
    CHECK(allocation_count() == before);
    REQUIRE(status == HANTEI_OK);
    check_hanging();
}

TEST_CASE_METHOD(Arm, "bones in the world give the same ends under a root that is moved, turned and scaled") {
    // A quarter turn about Y takes -X to +Z.
    pose.position = {5000, 20, -300};
    pose.rotation = {0, half_root, 0, half_root};
    pose.scale = 2;
    bones = {{{{5000, 23, -300}, pose.rotation, {1, 1, 1}},
              {{5000, 23, -299.4}, {half_root, 0, half_root, 0}, {1, 1, 1}}}};
    REQUIRE(give(HANTEI_WORLD_SPACE) == HANTEI_OK);
    check_hanging();
}

TEST_CASE_METHOD(Arm, "a stretched bone moves ends along its own axes") {
    bones[1].stretch = {3, 1.5, 1};
    REQUIRE(give(HANTEI_ROOT_SPACE) == HANTEI_OK);
    CHECK(is_near(ends[0].b, {-0.3, 0.9, 0}));
    CHECK(is_near(ends[1].b, {-0.6, 1.5, 0}));
}

TEST_CASE_METHOD(Arm, "bad bones are refused by name and change nothing") {
    check_refused(give(HANTEI_ROOT_SPACE, 1), "one transform per bone");
    check_refused(give(HANTEI_ROOT_SPACE, 2, 3), "room for each capsule");
    check_refused(give(2), "the space must be");
    pose.scale = 0;
    check_refused(give(HANTEI_WORLD_SPACE), "scale");
    bones[0].position.y = 150;
    check_refused(give(HANTEI_ROOT_SPACE), "in metres");
    bones[1].stretch = {};
    check_refused(give(HANTEI_ROOT_SPACE), "stretch is zero");
    bones[1].rotation = {};
    check_refused(give(HANTEI_ROOT_SPACE), "other than zero");
    bones[0].position.x = NAN;
    check_refused(give(HANTEI_ROOT_SPACE), "finite");
    pose.rig = 1;
    check_refused(give(HANTEI_ROOT_SPACE), "no rig");
}

TEST_CASE("a mistake about a bone names its line and key") {
    CHECK_THAT(mistake(R"(bone = "elbow")", R"(bone = "elbo")"),
               ContainsSubstring("game.toml:15: rigs[0].sets[0].capsules[0].bone"));
    CHECK_THAT(mistake(R"(bone = "shoulder", )", ""), ContainsSubstring("to_bone: goes only with bone"));
    CHECK_THAT(mistake("\n]", "\n  { name = \"elbow\" },\n]"),
               ContainsSubstring("game.toml:11: rigs[0].skeleton.bones[2].name"));
}

TEST_CASE("a baked game whose anchors are wrong is refused") {
    const auto refusal = [](void (*spoil)(Rig&)) {
        Game game = *parse_game_toml(arm_game);
        spoil(game.rigs[0]);
        const auto loaded = decode_game(encode_game(game));
        return loaded ? "accepted" : loaded.error().message;
    };
    CHECK(refusal([](Rig&) {}) == "accepted");
    CHECK_THAT(refusal([](Rig& rig) { rig.capsules[0].anchor_b.bone = 2; }),
               ContainsSubstring("capsules[0].bone"));
    CHECK_THAT(refusal([](Rig& rig) { rig.capsules[0].anchor_a.offset_m.x = NAN; }),
               ContainsSubstring("where its bone puts it"));
    CHECK_THAT(refusal([](Rig& rig) { rig.bones[0].rotation.w = 0; }),
               ContainsSubstring("bones[0].rotation"));
}

}  // namespace hantei::test
