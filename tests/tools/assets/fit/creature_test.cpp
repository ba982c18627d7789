#include <fmt/core.h>

#include <numbers>

#include "tests/support/test_data.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/fit/anatomy.hpp"
#include "tools/assets/fit/fit.hpp"
#include "tools/assets/fit/measure.hpp"

namespace hantei::test {
namespace {

/// A skinned model of tubes, one for each bone.
class Creature {
public:
    /// Without names, bone n is called "Bone.n".
    explicit Creature(bool is_named) : is_named_(is_named) {
        model_.nodes.push_back({"Armature"});
        model_.meshes.emplace_back();
        model_.instances.emplace_back();
        joints_.emplace_back(0);
    }

    /// Adds a bone from each point to the next, and returns the last.
    std::uint32_t chain(const std::string& name, std::uint32_t parent, const std::vector<Vec3>& points,
                        double radius) {
        for (std::size_t i = 1; i < points.size(); ++i) {
            const auto node = static_cast<std::uint32_t>(model_.nodes.size());
            const LocalTransform rest{points[i - 1] - joints_[parent]};
            const std::string label = points.size() == 2 ? name : fmt::format("{}{}", name, i);
            model_.nodes.push_back(
                {is_named_ ? label : fmt::format("Bone.{}", node), parent, rest, affine_of(rest)});
            labels_[label] = node;
            joints_.push_back(points[i - 1]);
            add_tube(node, points[i - 1], points[i], radius);
            parent = node;
        }
        return parent;
    }

    /// The chain on the left, named with ".L", and its mirror image.
    void pair(const std::string& name, std::uint32_t parent, std::vector<Vec3> points, double radius) {
        chain(name + ".L", parent, points, radius);
        for (Vec3& point : points) {
            point.x = -point.x;
        }
        chain(name + ".R", parent, points, radius);
    }

    [[nodiscard]] Character character(const CharacterOptions& options = {}) const {
        return needed(character_of(model_, options));
    }

    /// The parts that these bones move, by the names that they have in a named creature.
    [[nodiscard]] std::string parts(const std::vector<std::string>& bones,
                                    const CharacterOptions& options = {}) const {
        const Anatomy anatomy = guess_anatomy(character(options));
        std::string names;
        for (const std::string& bone : bones) {
            names += (names.empty() ? "" : " ") + anatomy.part_at(labels_.at(bone)).name;
        }
        return names;
    }

private:
    void add_tube(std::uint32_t node, const Vec3& from, const Vec3& to, double radius) {
        constexpr std::uint32_t sides = 6;
        ModelMesh& mesh = model_.meshes[0];
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size()),
                   joint = static_cast<std::uint32_t>(mesh.joints.size());
        mesh.joints.push_back({node, {{}, -from}});
        const Vec3 axis = normalised(to - from), u = normalised(cross(axis, {0.3, 0.5, 0.7})),
                   v = cross(axis, u);
        for (std::uint32_t i = 0; i < sides; ++i) {
            const double angle = 2 * std::numbers::pi * i / sides;
            for (const Vec3& end : {from, to}) {
                mesh.vertices.push_back(
                    {end + (u * std::cos(angle) + v * std::sin(angle)) * radius, {joint}, {1}});
            }
            const std::uint32_t a = first + 2 * i, b = first + 2 * ((i + 1) % sides);
            mesh.triangles.insert(
                mesh.triangles.end(),
                {{a, b, a + 1}, {b, b + 1, a + 1}, {first, b, a}, {first + 1, a + 1, b + 1}});
        }
    }

    bool is_named_;
    Model model_;
    std::vector<Vec3> joints_;
    std::map<std::string, std::uint32_t> labels_;
};

/// Four legs, two wings, and a tail that curls to the left and down to the ground.
Creature dragon(bool is_named) {
    Creature body(is_named);
    const auto hips = body.chain("Hips", 0, {{0, 1, -0.6}, {0, 1, 0}}, 0.3);
    const auto chest = body.chain("Chest", hips, {{0, 1, 0}, {0, 1, 0.6}}, 0.3);
    body.chain("Head", body.chain("Neck", chest, {{0, 1, 0.6}, {0, 1.2, 1.1}}, 0.14),
               {{0, 1.2, 1.1}, {0, 1.15, 1.5}}, 0.15);
    body.pair("FrontLeg", chest, {{0.25, 0.9, 0.5}, {0.25, 0.45, 0.5}, {0.25, 0.1, 0.5}, {0.25, 0.05, 0.65}},
              0.07);
    body.pair("BackLeg", hips,
              {{0.25, 0.9, -0.5}, {0.25, 0.45, -0.5}, {0.25, 0.1, -0.5}, {0.25, 0.05, -0.35}}, 0.08);
    body.pair("Wing", chest, {{0.25, 1.2, 0.2}, {1, 1.6, 0.2}, {1.9, 1.5, 0}}, 0.08);
    body.chain("Tail", hips, {{0, 1, -0.6}, {0.2, 0.7, -1.1}, {0.6, 0.3, -1.5}, {1, 0.08, -1.6}}, 0.08);
    return body;
}

Creature spider(bool is_named) {
    Creature body(is_named);
    const auto thorax = body.chain("Thorax", 0, {{0, 0.4, -0.3}, {0, 0.4, 0.3}}, 0.2);
    body.chain("Head", thorax, {{0, 0.4, 0.3}, {0, 0.4, 0.5}}, 0.12);
    body.chain("Abdomen", thorax, {{0, 0.45, -0.3}, {0, 0.5, -0.9}}, 0.3);
    for (int i = 0; i < 4; ++i) {
        const double z = 0.24 - 0.16 * i;
        body.pair(fmt::format("Leg{}", i), thorax,
                  {{0.2, 0.4, z}, {0.6, 0.7, 2 * z}, {0.9, 0.3, 3 * z}, {1, 0, 3.3 * z}}, 0.03);
    }
    return body;
}

/// A robot whose gun is part of its one mesh, on a bone of its own.
Creature gunner(const std::string& gun) {
    Creature body(true);
    const auto torso = body.chain("Body", 0, {{0, 0.8, 0}, {0, 1.3, 0}}, 0.25);
    body.chain("Head", torso, {{0, 1.3, 0}, {0, 1.6, 0}}, 0.12);
    body.chain("Barrel", body.chain(gun, torso, {{0, 1.4, 0.1}, {0, 1.4, 0.7}}, 0.1),
               {{0, 1.4, 0.7}, {0, 1.4, 1.2}}, 0.04);
    body.pair("Leg", torso, {{0.15, 0.8, 0}, {0.15, 0.4, 0}, {0.15, 0.1, 0}}, 0.07);
    // Feet that hang from the root, as targets of inverse kinematics.
    body.pair("Foot", 0, {{0.15, 0.05, -0.05}, {0.15, 0.05, 0.2}}, 0.05);
    return body;
}

double front_of(const Character& character) {
    const std::vector<Vec3> points = skin(character, place_nodes(character, rest_pose(character)));
    return std::max_element(points.begin(), points.end(),
                            [](const Vec3& a, const Vec3& b) { return a.z < b.z; })
        ->z;
}

void check_covered(const Character& character, const FittedRig& fitted, double least) {
    for (const FitScore& part :
         needed(measure_fit(needed(RiggedCharacter::from(character, fitted.rig)), fitted.groups)).parts) {
        CAPTURE(part.name);
        CHECK(part.coverage > least);
    }
}

}  // namespace

TEST_CASE("legs, wings and a tail are found from their names, and from the shape alone") {
    const bool is_named = GENERATE(true, false);
    CAPTURE(is_named);
    CHECK(dragon(is_named).parts({"Head", "Neck", "FrontLeg.L1", "FrontLeg.R3", "BackLeg.R2", "Wing.L2",
                                  "Wing.R1", "Tail1", "Tail3"}) ==
          "head torso left_front_leg right_front_foot right_hind_leg left_wing right_wing tail tail");
    CHECK(spider(is_named).parts({"Head", "Abdomen", "Leg0.L1", "Leg1.L2", "Leg3.R1", "Leg2.R3"}) ==
          "head torso left_leg1 left_leg2 right_leg4 right_foot3");
    CHECK(!dragon(is_named).character().stands_on_z);
}

TEST_CASE("a creature with more limbs gets more capsules, and every part is covered") {
    const Character character = dragon(true).character();
    const FittedRig fitted = needed(fit_rig(character));
    CHECK(fitted.rig.sets[0].count > 19);
    CHECK(fitted.groups == std::vector<std::string>{"head", "torso", "arm", "leg", "wing", "tail"});
    check_covered(character, fitted, 0.85);
}

TEST_CASE("a prop on a bone of its own is no part of the body") {
    CHECK(gunner("Gun").parts({"Head", "Leg.L2", "Foot.L", "Foot.R"}) ==
          "head left_leg left_foot right_foot");
    CHECK(gunner("Gun").character().left_out == std::vector<std::string>{"Gun"});
    CHECK(front_of(gunner("Gun").character()) < 0.3);
    CHECK(front_of(gunner("Gun").character({.keep = {"gun"}})) == Approx(1.2));
    CHECK(front_of(gunner("Thing").character()) == Approx(1.2));
    CHECK(front_of(gunner("Thing").character({.leave_out = {"Thi*"}})) < 0.3);
}

TEST_CASE("the user's groups overrule the names, and reach down to the end of the part") {
    const CharacterOptions options{
        .groups = {{"sting", "Tail2"}, {"arm", "FrontLeg.*1"}, {"head", "Neck"}, {"heart", "Chest"}}};
    CHECK(dragon(true).parts({"Tail1", "Tail3", "FrontLeg.L2", "BackLeg.L1", "Neck", "Chest", "Wing.L1"},
                             options) == "tail sting left_arm left_leg head heart left_wing");
    const FittedRig fitted =
        needed(fit_rig(dragon(true).character(options), {.capsules = 12, .inflate = {{"sting", 2}}}));
    const auto sting =
        std::find_if(fitted.rig.capsules.begin(), fitted.rig.capsules.end(),
                     [](const RigCapsule& capsule) { return capsule.name.starts_with("sting"); });
    REQUIRE(sting != fitted.rig.capsules.end());
    CHECK(fitted.groups[sting->group] == "sting");
    CHECK(sting->radius_m > 0.13);
}

TEST_CASE("a real snake has a tail, and a real spider has every foot covered and no sliver", "[data]") {
    const auto path = data_file("import/snake.glb");
    if (!path) return;
    const Character snake = needed(import_character(*path)),
                    spider = needed(import_character(*data_file("import/spider.glb")));
    const Anatomy anatomy = guess_anatomy(snake);
    CHECK(anatomy.parts.size() == 3);
    CHECK(anatomy.part_at(node_named(snake, "Tail2")).name == "tail");
    check_covered(spider, needed(fit_rig(spider)), 0.85);
    for (const RigCapsule& capsule : needed(fit_rig(spider, {.capsules = 64})).rig.capsules) {
        CHECK(capsule.radius_m > 0.01);
    }
}

}  // namespace hantei::test
