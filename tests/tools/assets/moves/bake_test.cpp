#include "tests/tools/assets/moves/workshop.hpp"

namespace hantei::test {
namespace {

const std::string clip = "clip = { rig = 'hero', name = 'move0' }\n";

std::string hitbox(const std::string& keys, const std::string& window = "from_ms = 100, to_ms = 400") {
    return "hitboxes = [{ " + keys + ", " + window + " }]\n";
}

/// How far the farthest key of a track from 100 to 400 ms is from the blade of `blade_keys`.
double key_error_m(const MeleeWeapon& melee, double scale = 1) {
    const std::vector<Hitbox::Key>& track = melee.hitboxes.at(0).track;
    REQUIRE(track.size() > 1);
    double most_m = 0;
    for (std::size_t i = 0; i < track.size(); ++i) {
        const double time_s = 0.1 + 0.3 * static_cast<double>(i) / static_cast<double>(track.size() - 1);
        most_m = std::max({most_m, length(track[i].a - along_forearm(0.25, time_s) * scale),
                           length(track[i].b - along_forearm(0.25 + 1 / scale, time_s) * scale)});
    }
    return most_m;
}

}  // namespace

TEST_CASE("A hitbox on a bone is baked in metres and in root space, however the file holds the model") {
    Figure figure;
    if (GENERATE(false, true)) {
        figure.units_per_m = 100;
        figure.bone_scale = 7;
        figure.feet = {4, 1, 0};
    }
    Workshop workshop(figure);
    workshop.rig_keys = "skeleton.bones = [{ name = 'hips', position_m = [0, 0.9, 0] }]";
    const MeleeWeapon melee = workshop.bake(clip + hitbox(blade_keys));
    CHECK(key_error_m(melee) < 1e-5);
    // The tip turns through 54 degrees at a radius of 1.25 m, and a chord of 7.9 degrees is 3 mm off.
    CHECK(melee.hitboxes[0].track.size() == 8);
    CHECK(melee.duration == Millis{1000});
    CHECK(melee.root_motion.empty());
}

TEST_CASE("A model is scaled to its rig, and the offsets on a bone stay in metres") {
    Workshop workshop;
    workshop.rig_keys =
        "skeleton.bones = [{ name = 'hips', position_m = [0, 1.8, 0] }, "
        "{ name = 'head', position_m = [0, 3.08, 0] }]";
    CHECK(key_error_m(workshop.bake(clip + hitbox(blade_keys)), 2) < 1e-5);
}

TEST_CASE("A move is not baked from a model whose skeleton is no longer the rig's") {
    Workshop workshop;
    const auto with_hand_at = [&](const std::string& x) {
        workshop.rig_keys =
            "skeleton.bones = [{ name = 'hips', position_m = [0, 0.9, 0] }, "
            "{ name = 'head', position_m = [0, 1.54, 0] }, { name = 'hand.L', position_m = [" +
            x + ", 1.45, 0] }]";
        return workshop.read(clip + hitbox(blade_keys));
    };
    CHECK(with_hand_at("0.75"));
    const auto stale = with_hand_at("0.45");
    REQUIRE_FALSE(stale);
    CHECK_THAT(stale.error().message, ContainsSubstring("hero.gltf no longer matches its rig: the bone"));
}

TEST_CASE("A clip may come from a file that the rig's model lists") {
    Workshop workshop({.clips = 0});
    const ScratchFolder other;
    workshop.model_keys += "\nclips = ['" + write_figure(other, {.clips = 1}) + "']";
    CHECK(key_error_m(workshop.bake("clip = { rig = 'hero', name = 'hero' }\n" + hitbox(blade_keys))) < 1e-3);
}

TEST_CASE("A hitbox may join two bones, or lie along a mesh") {
    const Workshop workshop;
    const std::string window = "from_ms = 0, to_ms = 500";
    const Hitbox arm = workshop
                           .bake(clip + hitbox("name = 'arm', bone = 'upperarm.L', from_m = [0, 0, 0], "
                                               "to_bone = 'hand.L', to_m = [0, 0, 0]",
                                               window))
                           .hitboxes.at(0);
    CHECK(length(arm.track.back().a - Vec3(0.2, 1.45, 0)) < 1e-5);
    CHECK(length(arm.track.back().b - Vec3(0.5, 1.45, 0.25)) < 1e-5);

    const Hitbox torch =
        workshop.bake(clip + hitbox("name = 'torch', mesh = 'Torch'", window)).hitboxes.at(0);
    const Hitbox by_hand = workshop
                               .bake(clip + hitbox("name = 'torch', bone = 'hand.R', from_m = [-0.1, 0, 0], "
                                                   "to_m = [-0.1, 0, 1]",
                                                   window))
                               .hitboxes.at(0);
    CHECK(length(torch.track.front().b - Vec3(-0.85, 1.45, 1)) < 0.005);
    CHECK(length(torch.track.back().a - by_hand.track.back().a) < 0.005);
    CHECK(length(torch.track.back().b - by_hand.track.back().b) < 0.005);
}

TEST_CASE("A root bone's level travel goes from the tracks into the root motion") {
    const MeleeWeapon melee = Workshop().bake(
        "clip = { rig = 'hero', name = 'move0', root_bone = 'hand.L' }\n"
        "duration_ms = 500\n" +
        hitbox(blade_keys));
    CHECK(melee.duration == Millis{500});
    REQUIRE(melee.root_motion.size() > 2);
    CHECK(melee.root_motion.front() == Vec3(0));
    CHECK(length(melee.root_motion.back() - Vec3(-0.25, 0, 0.25)) < 1e-5);
    for (const Hitbox::Key& key : melee.hitboxes.at(0).track) {
        CHECK(length(key.a - Vec3(0.75, 1.45, 0)) <= 0.003);
    }

    // The shin rises as it swings, and the root must not.
    const MeleeWeapon kick = Workshop().bake(
        "clip = { rig = 'hero', name = 'move0', root_bone = 'shin.L' }\n" + hitbox(blade_keys));
    CHECK(std::ranges::max(kick.root_motion, {}, [](const Vec3& key) { return key.z; }).z > 0.3);
    CHECK(std::ranges::all_of(kick.root_motion, [](const Vec3& key) { return key.y == 0; }));
}

TEST_CASE("A clip that is one pose lasts until its last hitbox ends") {
    const MeleeWeapon melee = Workshop({.zero_length_clips = true}).bake(clip + hitbox(blade_keys));
    CHECK(melee.duration == Millis{400});
    CHECK(length(melee.hitboxes.at(0).track.at(1).b - along_forearm(1.25, 0.5)) < 1e-5);
}

TEST_CASE("A mistake in a move names its key, and the name that is near") {
    const Workshop workshop;
    const std::string blade = hitbox(blade_keys), ends = ", from_m = [0, 0, 0], to_m = [1, 0, 0]";
    const std::vector<std::array<std::string, 3>> mistakes{
        {"clip = { rig = 'heor', name = 'move0' }\n" + blade, "clip.rig", R"(did you mean "hero"?)"},
        {"clip = { rig = 'hero', name = 'Move0' }\n" + blade, "clip.name", R"(did you mean "move0"?)"},
        {"clip = { rig = 'hero' }\n" + blade, "clip.name", "is missing"},
        {"clip = { rig = 'hero', name = 'move0', root_bone = 'hip' }\n" + blade, "clip.root_bone",
         R"(did you mean "hips"?)"},
        {"clip = { rig = 'hero', name = 'move0', root_bone = 'hips' }\nroot_motion = [[0, 0, 0]]\n" + blade,
         "clip.root_bone", "does not go with root_motion"},
        {clip + hitbox("name = 'a', bone = 'hand_L'" + ends), "hitboxes[0].bone",
         R"(did you mean "hand.L"?)"},
        {clip + hitbox("name = 'a', bones = 'hand.L'" + ends), "hitboxes[0].bones",
         R"(did you mean "bone"?)"},
        {clip + hitbox("name = 'a', bone = 'hand.L', from_m = [0, 0, 0]"), "hitboxes[0].to_m", "is missing"},
        {clip + hitbox("name = 'a', mesh = 'Torche'"), "hitboxes[0].mesh", R"(did you mean "Torch"?)"},
        {clip + hitbox("name = 'a', mesh = 'Torch'" + ends), "hitboxes[0].from_m", "goes only with bone"},
        {clip + hitbox(blade_keys + ", capsule = 'head'"), "hitboxes[0]", "give a hitbox one of"},
        {clip + hitbox(blade_keys, "from_ms = 400, to_ms = 400"), "hitboxes[0].to_ms", "401"},
        {clip + hitbox(blade_keys, "from_ms = 400, to_ms = 1001"), "hitboxes[0].to_ms", "duration_ms, 1000"},
        {clip + "duration_ms = 0\n" + blade, "duration_ms", "must be"},
        {clip, "hitboxes", "is missing"},
        {blade, "hitboxes[0].bone", "needs the weapon to name a clip"}};
    for (const auto& [keys, key, advice] : mistakes) {
        INFO(keys);
        const auto source = workshop.read(keys);
        REQUIRE_FALSE(source);
        CHECK_THAT(source.error().message, ContainsSubstring("weapons[0]." + key + ": "));
        CHECK_THAT(source.error().message, ContainsSubstring(advice));
    }
}

TEST_CASE("A clip is refused with the cause if its model cannot give it") {
    Workshop workshop({.clips = 0});
    const auto problem = [&](const ClipImporter& clips) {
        const auto source = workshop.read(clip + hitbox(blade_keys), clips);
        return source ? "" : source.error().message;
    };
    CHECK_THAT(problem({}), ContainsSubstring("clip.rig: this program imports no models"));
    CHECK_THAT(problem(import_clips), ContainsSubstring("hero.gltf has no clips"));
    workshop.model_keys = "file = 'gone.glb'";
    CHECK_THAT(problem(import_clips), ContainsSubstring("gone.glb"));
    workshop.model_keys = "";
    CHECK_THAT(problem(import_clips), ContainsSubstring("names no model"));
}

}  // namespace hantei::test
