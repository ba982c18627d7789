#include "base/os/files.hpp"
#include "tests/support/recorded_match.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/siege.hpp"
#include "tests/tools/replay/told.hpp"
#include "tools/replay/excerpt.hpp"
#include "tools/replay/explain.hpp"
#include "tools/replay/export.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

std::string told(const AttackRecord& record) {
    return test::told(record, Siege::siege_game());
}

/// The excerpt of the attack at this place in the recording.
File cut(Bytes file, std::uint64_t index) {
    const ScratchFolder folder;
    const auto excerpt = cut_excerpt(folder.write("whole.hrec", as_text(file)),
                                     *parse_selector(std::to_string(index)), folder.path("cut.hrec"));
    REQUIRE(excerpt);
    CHECK_FALSE(excerpt->is_from_start);
    const std::string bytes = folder.read("cut.hrec");
    return {bytes.begin(), bytes.end()};
}

PartBits only(std::uint8_t part) {
    PartBits parts;
    parts.add(part);
    return parts;
}

}  // namespace

TEST_CASE("an explanation names armour and boxes, what they took, and what broke") {
    const std::vector<AttackRecord> records = records_of(record_siege());
    REQUIRE(records.size() == 10);
    const auto expect = [&](std::size_t attack, std::initializer_list<const char*> phrases) {
        for (const char* phrase : phrases) {
            CHECK_THAT(told(records[attack - 1]), ContainsSubstring(phrase));
        }
    };
    expect(1, {"blocked: armour, 25.0 damage to boxes or armour.",
               "stopped by the armour \"helmet\" of body 2 (kevlar) at (0.00, 1.70, 9.88)",
               "That took 25.0 damage. The part has 15.0 health left.", "goes on to the capsule \"head\""});
    CHECK_THAT(told(records[0]), !ContainsSubstring("parried") && !ContainsSubstring("a miss by"));
    expect(2, {"broke body 2 helmet", "That took 25.0 damage. The part broke."});
    expect(3, {"hit: body 2 head", "100.0 damage, leaving 100.0 health. The part broke."});
    expect(5, {"the box \"lid\" of body 100 (wood)", "leaving body 100 with 35.0 health. The part broke."});
    expect(7, {"the box \"body\" of body 100", "which destroyed body 100."});
    expect(8, {"rifle was stopped by the box \"shield\" of body 2 before it reached",
               "the box \"shield\" of body 2 (wood)", "That took 25.0 damage.\n"});
    expect(10,
           {"stopped by the box \"body\" of body 101", "That took 50.0 damage", "The blast reached the box"});
}

TEST_CASE("a rewound shot at a part that has broken since says so") {
    Siege siege;
    siege.run_to(100);
    for (int shot = 0; shot < 3; ++shot) {
        siege.fire_at({0, head_height_m, 10});
    }
    CHECK_THAT(told(records_of(siege.finish()).at(2)), ContainsSubstring("The part had already broken."));
}

TEST_CASE("a miss through a part that is off says since when, and measures only parts that are on") {
    SECTION("a shot, longer after the loss than the history lasts") {
        const AttackRecord record = records_of(record_siege()).at(3);
        // The top of the chest is at 1.5 m, and the shot is level at 1.7 m.
        CHECK_THAT(told(record),
                   ContainsSubstring("where the capsule \"head\" of body 2 would have been, but that "
                                     "part had been off since 1.910 s.") &&
                       ContainsSubstring("\"chest\" of body 2: a miss by 200 mm"));
    }
    SECTION("a part that goes off and on, by the time that the attack saw") {
        const std::uint8_t weapon = GENERATE(rifle, Siege::launcher);
        Siege siege;
        for (const std::int64_t until : {20, 40, 60}) {
            siege.parts_hidden = until == 40 ? only(left_leg) : PartBits{};
            siege.run_to(until);
        }
        siege.parts_hidden = only(left_leg);
        siege.run_to(100);
        // A shot is made when the leg is back, at a time when it was not.
        if (weapon == rifle) siege.parts_hidden = {};
        siege.run_to(101);
        siege.fire_at({0.5, 0.4, 10}, weapon);
        siege.run_to(1500);
        const AttackRecord record = records_of(siege.finish()).at(0);
        CHECK_THAT(told(record),
                   ContainsSubstring("\"left_leg\" of body 2 would have been, but that part had "
                                     "been off since 0.610 s."));
        CHECK(record.nearest.value().capsule == zombie_chest);
    }
    SECTION("a shot that passes beside it") {
        Siege siege;
        siege.parts_hidden = only(left_leg);
        siege.run_to(100);
        siege.fire_at({0.65, 0.4, 10});
        CHECK_THAT(told(records_of(siege.finish()).at(0)),
                   !ContainsSubstring("left_leg") && ContainsSubstring("The nearest capsule was \"chest\""));
    }
    SECTION("an excerpt, which begins after the loss") {
        CHECK_THAT(told(records_of(cut(record_siege(), 4)).at(0)), ContainsSubstring(" s or earlier."));
    }
}

TEST_CASE("the exports name the part, and give what boxes and armour took") {
    const Game game = Siege::siege_game();
    const std::vector<AttackRecord> records = records_of(record_siege());
    CHECK_THAT(csv_header(), ContainsSubstring(",solid_damage,solid_entity,solid_part,parts_broken,"));
    CHECK_THAT(csv_row(records[0], {game, game}), ContainsSubstring(",25.0,2,\"helmet\",0,"));
    CHECK_THAT(csv_row(records[2], {game, game}), ContainsSubstring(",0.0,,,1,"));
    CHECK_THAT(csv_row(records[4], {game, game}), ContainsSubstring(",25.0,100,\"lid\",1,"));
    CHECK_THAT(json_line(records[0], {game, game}),
               ContainsSubstring(R"("hits":0,"damage":0.0,)") &&
                   ContainsSubstring(R"("part_dealt":25.0,"part_health":15.0,"broke":false)"));
    CHECK_THAT(json_line(records[4], {game, game}),
               ContainsSubstring(R"("capsule":null,"part":"lid","group":null,"material":"wood")") &&
                   ContainsSubstring(
                       R"("dealt":25.0,"health":35.0,"part_dealt":20.0,"part_health":0.0,"broke":true)"));
}

TEST_CASE("an excerpt keeps the props and the health of parts, and replays to the same verdict") {
    const File whole = record_siege(GENERATE(0, 500));
    for (const AttackRecord& record : records_of(whole)) {
        CAPTURE(record.index);
        const std::vector<AttackRecord> alone = records_of(cut(whole, record.index));
        REQUIRE(alone.size() == 1);
        CHECK(alone[0].replayed == record.recorded);
    }
}

TEST_CASE("an excerpt from just after a map change has the new map's props") {
    Siege siege;
    siege.put_crate(target_crate, {-2, 0, 9});
    siege.run_to(20);
    siege.change_map();
    siege.put_crate(late_crate, {-2, 0, 9});
    siege.run_to(30);
    siege.fire_at({-2, 0.5, 9});
    siege.run_to(40);
    CHECK_THAT(told(records_of(cut(siege.finish(), 1)).at(0)), ContainsSubstring("of body 102 (wood)"));
}

TEST_CASE("an excerpt keeps the wounds of thousands of props") {
    Game game = Siege::siege_game();
    game.weapons[rifle].damage = 5;
    game.weapons[rifle].kind = RayWeapon{.range_m = 1000};
    Siege siege(game);
    constexpr std::uint32_t crates = 2000;
    const auto root_of = [&](std::uint32_t i) { return basis_of(yaw(0.18 * i)).to_world({0, 0, 600}); };
    for (std::uint32_t i = 0; i < crates; ++i) {
        siege.put_crate(first_idle_crate + i, root_of(i));
    }
    siege.run_to(10);
    for (std::uint32_t i = 1; i <= crates; ++i) {
        siege.fire_at(root_of(i % crates) + Vec3(0, 1.05, 0));
    }
    siege.run_to(200);
    siege.fire_at(root_of(500) + Vec3(0, 1.05, 0));
    siege.run_to(210);
    const std::vector<AttackRecord> alone = records_of(cut(siege.finish(), crates + 1));
    CHECK_THAT(told(alone.at(0), game),
               ContainsSubstring("leaving body 1500 with 50.0 health. The part has 10.0 health left."));
}

TEST_CASE("another game may change what parts are made of, but not which parts there are") {
    const File whole = record_siege();
    Game other = Siege::siege_game();
    Rig &zombie = other.rigs[zombie_rig], &crate = other.rigs[crate_rig];
    SECTION("a stronger helmet") {
        zombie.capsules[helmet].rules.health = 60;
        const Replayed result = replay(whole, &other);
        CHECK(result.summary.changed == 2);
        CHECK_THAT(told(result.records.at(1), other), ContainsSubstring("The part has 10.0 health left.") &&
                                                          ContainsSubstring("armour, broke body 2 helmet."));
    }
    SECTION("a helmet without health, in an excerpt that holds its wounds") {
        zombie.capsules[helmet].rules.health.reset();
        CHECK(replay(cut(whole, 2), &other).summary.changed == 1);
    }
    SECTION("another skeleton, rest pose and precision leave the recorded ends where they were") {
        zombie.bones.insert(zombie.bones.begin(), {"hips", {0, 1, 0}});
        zombie.bones[1].parent = 0;
        zombie.boxes[0].anchor.bone = 1;
        RigCapsule& eye = other.rigs[humanoid_rig].capsules[other.rigs[humanoid_rig].eye];
        eye.a.y = eye.b.y = 0.2;
        set_precision(zombie, other.rules.snapshots.precision_m = 0.1);
        const Replayed result = replay(whole, &other);
        CHECK(result.summary.verdicts == std::size(siege_ticks));
        CHECK(result.summary.is_identical());
    }
    SECTION("boxes in another order") {
        std::swap(crate.boxes[0], crate.boxes[1]);
        CHECK_THAT(replay(whole, &other).error, ContainsSubstring("box 1 is \"lid\", but \"body\""));
    }
    SECTION("fewer boxes") {
        crate.boxes.pop_back();
        CHECK_THAT(replay(whole, &other).error, ContainsSubstring("it has 1 box, but 2"));
    }
    SECTION("less room for props") {
        other.rules.max_props = 1;
        CHECK_THAT(replay(whole, &other).error, ContainsSubstring("max_props is 1"));
    }
}
