#include "tools/assets/fit/boxes.hpp"

#include "shared/history/body.hpp"
#include "shared/match/plausibility.hpp"
#include "tests/support/test_data.hpp"
#include "tests/tools/assets/fit/shell.hpp"
#include "tests/tools/assets/poses.hpp"
#include "tools/assets/character/import.hpp"

namespace hantei::test {
namespace {

/// How far the mesh that `keep` names ever strays from where it lies at first within the rig's first box, as
/// the judge places that from a game's bones. A match must admit each pose.
double most_drift_m(const std::string& rig_path, const std::string& keep) {
    const RigFile file = needed(read_rig_file(rig_path));
    const Rig& rig = file.rig;
    const Character mesh = needed(import_character(file.model, {.leave_out = {"*"}, .keep = {keep}}));
    const auto rigged =
        needed(RiggedCharacter::from(needed(import_character(file.model, file.options)), rig));
    const Character& body = rigged.character();
    const NodePose rest = place_nodes(body, rest_pose(body));
    std::vector<Vec3> at_first;
    double most_m = 0;
    int refused = 0;
    for (const AnimationClip& clip : body.clips) {
        std::optional<Pose> last;
        for (int tick = 0; tick <= clip.length_s * 32; ++tick) {
            const NodePose nodes = place_nodes(body, sample(body, clip, tick / 32.0));
            std::vector<BoneTransform> bones;
            for (const std::uint32_t node : rigged.nodes()) {
                bones.push_back(bone_transform(nodes[node], rest[node]));
            }
            std::vector<CapsuleEnds> ends(posed_parts(rig));
            ends_from_bones(rig, bones, ends);
            const Pose pose = *quantise({.entity = EntityId{1}}, {}, ends, {&rig, 1});
            refused += !check_shape(pose.view(), rig) ||
                       (last && !check_motion(last->view(), pose.view(), 1.0 / 32, rig));
            last = pose;
            const OrientedBox box = Body(rig, pose.view(), pose.view(), 0).box(0);
            const std::vector<Vec3> points = skin(mesh, nodes);
            for (std::size_t i = 0; i < points.size(); ++i) {
                const Vec3 in_box = box.axes.to_local(points[i] - box.centre);
                if (i == at_first.size()) at_first.push_back(in_box);
                most_m = std::max(most_m, length(in_box - at_first[i]));
            }
        }
    }
    CHECK(refused == 0);
    return most_m;
}

/// A figure of the first box in a report.
double box_figure(const Shell& shell, const std::string& key) {
    const std::string text = shell.folder.read("report.json");
    shell.folder.write("boxes.json", text.substr(text.find("\"boxes\"")));
    return shell.figure("boxes.json", key);
}

std::array<double, 3> sorted_sides(const RigBox& box) {
    std::array sides{2 * box.shape.half_size.x, 2 * box.shape.half_size.y, 2 * box.shape.half_size.z};
    std::ranges::sort(sides);
    return sides;
}

}  // namespace

TEST_CASE("the box of a plate is the plate, however it lies and though it has a spike") {
    const Quat turn =
        GENERATE(Quat{}, Quat{0.2, 0.5, -0.3, 0.7}, Quat{0.7, 0.1, 0.1, 0.7}, Quat{-0.4, 0.8, 0.3, 0.1});
    const Vec3 centre{0.1, 0.2, 0.3}, size{0.6, 0.9, 0.04};
    const auto corner = [&](int bits) {
        return centre + basis_of(turn).to_world((Vec3(bits & 1, bits >> 1 & 1, bits >> 2) - 0.5) * size);
    };
    std::vector<TriangleCorners> plate;
    for (const auto& [u, v, w] : {std::array{1, 2, 4}, {2, 4, 1}, {4, 1, 2}}) {
        for (const int face : {0, w}) {
            plate.push_back({corner(face), corner(face + u), corner(face + v)});
            plate.push_back({corner(face + u + v), corner(face + u), corner(face + v)});
        }
    }
    // An enclosing box would be six times as thick for the sake of this spike.
    if (GENERATE(false, true))
        plate.push_back({centre, centre + basis_of(turn).x * 0.02, centre + basis_of(turn).z * 0.22});
    const BoxShape box = fit_box_shape(plate);
    const auto [thickness, width, height] = sorted_sides({box.box()});
    CHECK(length(Vec3(width, height, thickness) - size) < 0.02);
    CHECK(length(box.centre_m - centre) < 0.01);
}

TEST_CASE_METHOD(Shell, "--box makes a held mesh a box that follows it in every clip") {
    const auto [figure, mesh] = GENERATE(
        std::pair{Figure{.props = true}, "Torch"},
        std::pair{Figure{.units_per_m = 100, .z_up = true, .turns = 1, .bone_scale = 0.5, .props = true},
                  "tor*"});
    write_figure(folder, figure);
    REQUIRE(run(std::string("hantei rig fit hero.gltf --capsules 3 --report report.json --box 'torch=") +
                mesh + "'") == 0);
    CHECK_THAT(folder.read("out"), ContainsSubstring("and 1 box on") && ContainsSubstring("\nbox torch "));
    const Rig rig = needed(read_rig_file(folder.path("rig.toml"))).rig;
    REQUIRE(rig.boxes.size() == 1);
    CHECK(rig.bones.at(rig.boxes[0].anchor.bone).name == "hand.R");
    // The torch is 1 m long and 0.04 m thick.
    CHECK(length(rig.boxes[0].shape.centre - Vec3(-0.85, 1.45, 0.5)) < 0.003);
    CHECK(sorted_sides(rig.boxes[0])[1] < 0.041);
    CHECK(sorted_sides(rig.boxes[0])[2] == Approx(1).epsilon(0.02));
    CHECK(most_drift_m(folder.path("rig.toml"), "Torch") < 0.001);
    CHECK(box_figure(*this, "coverage") > 0.95);
    CHECK(box_figure(*this, "iou") > 0.7);
}

TEST_CASE_METHOD(Shell, "--box takes a bone, whose skin then needs no capsule") {
    REQUIRE(run("hantei rig fit hero.gltf --capsules 15 --box gauntlet=hand.L\nhantei rig check rig.toml") ==
            0);
    const Rig rig = needed(read_rig_file(folder.path("rig.toml"))).rig;
    CHECK(rig.bones.at(rig.boxes.at(0).anchor.bone).name == "hand.L");
    CHECK(rig.boxes[0].shape.centre.x > 0.75);
    CHECK(find_part(rig, "right_hand"));
    CHECK_FALSE(find_part(rig, "left_hand"));
}

TEST_CASE_METHOD(Shell, "a refit repeats --box, and keeps the keys of parts that were added by hand") {
    REQUIRE(run(R"(hantei rig fit hero.gltf --capsules 7 --report plain.json
        hantei rig fit --box torch=Torch
        sed -i -e 's/^name = "torch"/&\nmaterial = "oak"\ngroup = "gear"\nhealth = 30\nremovable = true/' \
          -e 's/^eye = /health = 250\n&/' -e 's/{ name = "left_leg",/& health = 20, body_share = 0.5,/' \
          -e 's/^  { name = "head", group/{ name = "helmet", material = "steel", bone = "head", centre_m = [0, 0.1, 0], radius_m = 0.5 },\n&/' rig.toml
        hantei rig check rig.toml --report armoured.json)") == 0);
    CHECK_THAT(folder.read("out"), ContainsSubstring("Armour, which the figures leave out: helmet"));
    // Counted as a soft capsule, that helmet would be mostly air.
    CHECK(figure("armoured.json", "air") == Approx(figure("plain.json", "air")).margin(0.02));

    write_figure(folder, {.units_per_m = 1.3, .root_undoes = false, .props = true});
    REQUIRE(run("hantei rig fit\ncp rig.toml second.toml\nhantei rig fit\nhantei rig check rig.toml") == 0);
    CHECK(folder.read("rig.toml") == folder.read("second.toml"));
    CHECK_THAT(folder.read("out"),
               ContainsSubstring("--box torch=Torch") && ContainsSubstring("torch.material"));
    const RigFile file = needed(read_rig_file(folder.path("rig.toml")));
    const RigBox& box = file.rig.boxes.at(0);
    CHECK(sorted_sides(box)[2] == Approx(1.3).epsilon(0.02));
    CHECK(file.materials.at(box.material) == "oak");
    CHECK(file.groups.at(box.group) == "gear");
    CHECK(box.rules == PartRules{.health = 30, .removable = true});
    CHECK(file.rig.health == 250);
    CHECK(part_of(file.rig, find_part(file.rig, "left_leg").value()).rules == PartRules{20, 0.5});
    CHECK(file.materials.at(part_of(file.rig, find_part(file.rig, "helmet").value()).material) == "steel");
}

TEST_CASE_METHOD(Shell, "a box goes when it or its flag is deleted, and one that was added by hand stays") {
    REQUIRE(run("hantei rig fit hero.gltf --capsules 1 --box torch=Torch") == 0);
    const auto boxes_after = [&](const std::string& edit) {
        REQUIRE(run("cp rig.toml edited.toml\n" + edit + "\nhantei rig fit -o edited.toml") == 0);
        return needed(read_rig_file(folder.path("edited.toml"))).rig.boxes;
    };
    CHECK(boxes_after("sed -i '/mesh = \"Torch\"/d' edited.toml").empty());
    CHECK(boxes_after("sed -i '/^..boxes..$/,/^roll_degrees/d' edited.toml").empty());
    CHECK(boxes_after("printf '[[boxes]]\\ncentre_m = [0, 1, 0]\\nsize_m = [1, 1, 1]\\n' >>edited.toml")
              .size() == 2);
}

TEST_CASE_METHOD(Shell,
                 "check fails when the mesh of a box has moved, and --box says what is wrong with it") {
    REQUIRE(run("hantei rig fit hero.gltf --capsules 1 --box torch=Torch") == 0);
    CHECK(
        run(R"(sed -i 's/"name":"Torch"/&,"translation":[0,0.2,0]/' hero.gltf; hantei rig check rig.toml)") ==
        1);
    CHECK_THAT(folder.read("err"),
               ContainsSubstring("the mesh of the box \"torch\" has moved or changed its size, by 0.200 m"));

    check_refused("hero.gltf --box Torch", "--box: must be a name");
    check_refused("hero.gltf --box torch=Torhc", "Torhc");
    check_refused("hero.gltf --force --capsules 7 --box head=Torch", "already has a part \"head\"");
}

TEST_CASE_METHOD(Shell, "a real knight's shield gets a box that follows it in every clip", "[data]") {
    const auto path = data_file("models/Knight.glb");
    if (!path) return;
    const std::string shield = GENERATE("Round_Shield", "Rectangle_Shield");
    REQUIRE(run("hantei rig fit '" + *path + "' --capsules 4 --report report.json --box shield=" + shield) ==
            0);
    CHECK(most_drift_m(folder.path("rig.toml"), shield) < 0.001);
    CHECK(box_figure(*this, "coverage") > 0.95);
    // The box that encloses the round shield, with its boss and handle, gets 0.53.
    CHECK(box_figure(*this, "iou") > 0.75);
}

}  // namespace hantei::test
