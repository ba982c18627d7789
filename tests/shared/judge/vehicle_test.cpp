#include "tests/shared/judge/range.hpp"

namespace hantei::test {
namespace {

Pose riding(Pose pose, std::uint32_t parent) {
    pose.head.parent = EntityId{parent};
    return pose;
}

/// In a row along the shot: a gunner (2) on a turret (3) on a hull (4), its driver (5), a hatch (6) and an
/// enemy (1).
struct Tank : Range {
    Tank() {
        store_tick(history, 0,
                   {riding(head(0, 1, 2), 3), riding(pose_of(game, 3, door_rig, {{0, 0, 2}}), 4),
                    pose_of(game, 4, door_rig, {{0, 0, 3}}), riding(head(0, 4, 5), 4),
                    riding(pose_of(game, 6, door_rig, {{0, 0, 5}}), 4), head(0)});
    }

    [[nodiscard]] EntityId first_met(std::uint32_t attacker, double from_z) const {
        return judge(attack_of(view_at(0), {0, 1.7, from_z}, {0, 0, 1}, rifle, attacker)).contacts[0].entity;
    }
};

}  // namespace

TEST_CASE_METHOD(Tank, "a shot passes the attacker's ancestors and descendants, but not its fellow riders") {
    CHECK(first_met(2, 0) == EntityId{5});
    CHECK(first_met(2, 4.5) == EntityId{6});
    CHECK(first_met(4, 0) == EntityId{1});
}

TEST_CASE_METHOD(Tank,
                 "a weapon that hits its own vehicle passes only the boxes of the attacker's descendants") {
    game.weapons[rifle].hits_own_vehicle = true;
    CHECK(first_met(2, 0) == EntityId{3});
    CHECK(first_met(4, 0) == EntityId{2});
    CHECK(first_met(4, 4.5) == EntityId{1});
}

TEST_CASE_METHOD(Range, "an attacker's ancestors are listed parent first, and a cycle ends the list") {
    store_tick(
        history, 0,
        {riding(head(0, 0, 1), 2), riding(head(0, 0, 2), 3), riding(head(0, 0, 3), GENERATE(0, 1, 2, 3))});
    const Attacker attacker =
        attacker_at(history.sample(Tick{0}, EntityId{1}).value().head, Tick{0}, history);
    CHECK(attacker.ancestors == decltype(attacker.ancestors){EntityId{2}, EntityId{3}});
}

TEST_CASE_METHOD(Range, "an attacker that the view does not show yet still has its team") {
    Pose mate = head(0, 5, 2);
    mate.head.team = 1;
    store_tick(history, 0, {mate, head(0)});
    const Ruling ruling =
        judge_shot(attack_of(view_at(0), {0, 1.7, 0}), {EntityId{100}, 0, 1}, {}, game, history);
    CHECK(ruling.contacts[0].entity == EntityId{1});
}

TEST_CASE_METHOD(Range, "a driver's passenger is where the driver predicts their vehicle") {
    store_tick(history, 0,
               {pose_of(game, 2, door_rig, {{0, -3, 0}}), riding(head(0, 0, 100), 2),
                riding(head(0, 1, 3), 2), head(0, -10)});
    const Attacker driver{.entity = EntityId{100}, .ancestors = {EntityId{2}}, .vehicle_shift = {{0, 0, 3}}};
    const auto shoot = [&](double z) {
        return judge_shot(attack_of(view_at(0), {0, 1.7, 3}, {0, 0, z}), driver, {}, game, history)
            .contacts[0];
    };
    CHECK(shoot(-1).entity == EntityId{1});
    CHECK(shoot(1).entity == EntityId{3});
    CHECK(shoot(1).distance_m == metres(0.9));
}

}  // namespace hantei::test
