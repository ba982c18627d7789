#include "tests/shared/judge/range.hpp"
#include "tests/shared/world/sample_levels.hpp"

namespace hantei::test {
namespace {

constexpr std::uint8_t brick = 2;

/// A range with a head at z 10, and walls across it.
struct WalledRange : Range {
    WalledRange() {
        game.materials.push_back({"brick", 3.0});
        store_tick(history, 0, {head(0)});
    }

    void add_box(double from_z, double to_z, std::uint8_t material = wood, double x = 0) {
        shapes.boxes.push_back({{{x, 2, (from_z + to_z) / 2}, {}, {2, 2, (to_z - from_z) / 2}}, material});
        game.level = *Level::from(shapes);
    }

    /// Whether the head is hit through exactly `walls` walls with a little more than this budget, and not
    /// with a little less. `joined` more boxes of bodies lie within those walls, and have contacts.
    [[nodiscard]] bool costs(double cost_m, int walls,
                             const Attack& attack = attack_of(view_at(0), {0, 1.7, 0}), int joined = 0) {
        ballistics().pierce_walls_m = cost_m - 0.002;
        if (judge(attack).outcome != Outcome::blocked) return false;
        ballistics().pierce_walls_m = cost_m + 0.002;
        const Ruling ruling = judge(attack);
        return ruling.contacts.size() == static_cast<std::size_t>(walls + joined) + 1 &&
               ruling.contacts.back().damage == std::ldexp(100, -walls);
    }

    LevelShapes shapes;
};

void flip(LevelTriangle& triangle) {
    std::swap(triangle.vertices[0], triangle.vertices[1]);
}

/// Adds a box of twelve triangles, with one of the slips that artists make, or none.
void add_careless_mesh(LevelShapes& shapes, const AlignedBox& box, std::uint8_t material, Dice& dice) {
    auto& triangles = shapes.triangles;
    const std::size_t first = triangles.size();
    add_mesh_box(shapes, box, material);
    const std::size_t face = first + std::size_t{2} * dice.below(6);
    const std::uint32_t slip = dice.below(8);
    if (slip == 3 || slip == 4) add_mesh_box(shapes, box, material);
    if (slip == 5 || slip == 6) triangles.insert(triangles.end(), {triangles[face], triangles[face + 1]});
    const auto flip_from = [&](std::size_t index, std::size_t count) {
        std::for_each_n(triangles.begin() + static_cast<std::ptrdiff_t>(index), count, flip);
    };
    if (slip == 1) flip_from(first, 12);
    if (slip == 2) flip_from(face, 2);
    if (slip == 4) flip_from(first + 12, 12);
    if (slip == 6) flip_from(first + 12, 2);
}

}  // namespace

TEST_CASE("a wall costs the union of its solids, however they overlap and however their faces are wound") {
    // Slabs fill whole cells of 1/64 m, so the cost and the walls can be counted cell by cell.
    constexpr double cell_m = 1.0 / 64;
    for (std::uint64_t seed = 0; seed < 3000; ++seed) {
        Dice dice(seed);
        WalledRange range;
        range.ballistics().radius_m = dice.chance(0.7) ? 0 : 0.004;
        std::array<double, 12> cells{};
        for (std::size_t slabs = 1 + dice.below(4); slabs > 0; --slabs) {
            const std::uint32_t from = dice.below(8), to = from + 1 + dice.below(4);
            const std::uint8_t material = dice.chance(0.7) ? wood : brick;
            for (std::uint32_t cell = from; cell < to; ++cell) {
                cells[cell] = std::max(cells[cell], material == wood ? 1.0 : 3.0);
            }
            const double from_z = 5 + from * cell_m, to_z = 5 + to * cell_m;
            if (dice.chance(0.2)) {
                range.add_box(from_z, to_z, material);
            } else {
                add_careless_mesh(range.shapes, {{-2, 0, from_z}, {2, 4, to_z}}, material, dice);
            }
        }
        range.game.level = *Level::from(range.shapes);
        // One shot passes through the diagonals of the faces.
        const Vec3 origin = dice.chance(0.3) ? Vec3(0, 2.3, 0.0625) : dice.point(1) + Vec3(0, 2, 0);
        const Vec3 aim = normalised(Vec3(0, 1.7, 10) - origin);
        double cost_m = 0, previous = 0;
        int walls = 0;
        for (const double cell : cells) {
            cost_m += cell * cell_m / aim.z;
            walls += cell > 0 && previous == 0 ? 1 : 0;
            previous = cell;
        }
        INFO("seed " << seed);
        REQUIRE(range.costs(cost_m, walls, attack_of(view_at(0), origin, aim)));
    }
}

TEST_CASE_METHOD(WalledRange, "a shot along the joint of two boxes, thin or thick, passes one wall") {
    ballistics().radius_m = GENERATE(0.0, 0.1);
    add_box(5, 5.1, wood, -2);
    add_box(5, 5.1, wood, 2);
    CHECK(costs(0.1, 1));
}

TEST_CASE_METHOD(WalledRange, "a door that overlaps a wall, or another door, is one wall with it") {
    add_box(4.95, 5.05);
    store_tick(history, 1,
               {head(0), pose_of(game, 2, door_rig, {{0, 0, 5}}), pose_of(game, 3, door_rig, {{0, 0, 5.1}})});
    CHECK(costs(0.25, 1, attack_of(view_at(1), {0, 1.7, 0}), 2));
}

TEST_CASE_METHOD(WalledRange,
                 "a shot stops at the front of too many layers, or at a plate of stone within them") {
    ballistics().pierce_walls_m = 0.15;
    add_box(5, 5.1);
    const std::uint8_t second = GENERATE(wood, stone);
    add_box(5.1, 5.2, second);
    const Ruling ruling = fire(view_at(0));
    REQUIRE(ruling.contacts.size() == (second == wood ? 1 : 2));
    CHECK(ruling.contacts.back().kind == ContactKind::stopped);
    CHECK(ruling.contacts.back().distance_m == metres(second == wood ? 5 : 5.1));
}

TEST_CASE_METHOD(WalledRange, "a thick shot that skims a fence hits a body before the wall at its end") {
    ballistics() = {.radius_m = 0.2, .pierce_bodies = 1, .pierce_walls_m = 0.1};
    add_box(2, 20, wood, 2.1);
    add_box(20, 21);
    CHECK(fire(view_at(0)).outcome == Outcome::hit);
}

TEST_CASE_METHOD(WalledRange,
                 "a thick shot leaves the wall that it starts in, in any number of pieces, but enters none") {
    ballistics() = {.radius_m = 0.2, .pierce_walls_m = GENERATE(0.0, 0.01)};
    const int kind = GENERATE(0, 1, 2);
    for (std::uint32_t i = 0; i < 6; ++i) {
        const double z = 2.0 * i - 1;
        if (kind == 0) add_box(z, z + 2, stone, 2.1);
        if (kind == 1) add_mesh_box(shapes, {{0.1, 0, z}, {1, 4, z + 2}}, stone);
        if (kind == 2) store(history, 1, pose_of(game, 2 + i, door_rig, {{0.1, 0, z + 1}, yaw(90)}));
    }
    game.level = *Level::from(shapes);
    store_tick(history, 1, {head(0)});
    const auto shoot = [&](double drift) { return judge(attack_of(view_at(1), {0, 1.7, 0}, {drift, 0, 1})); };
    CHECK(shoot(0).contacts[0].damage == 100);
    CHECK(shoot(-0.02).contacts[0].damage == 100);
    CHECK(shoot(0.002).contacts[0].distance_m == 0);
    add_box(6, 7, stone, -2.15);
    CHECK(shoot(0).reason == Reason::wall);
}

TEST_CASE_METHOD(Range, "a thick shot leaves the body at its back, and hits the one that it is fired into") {
    ballistics().radius_m = 0.4;
    store_tick(history, 0, {head(0), pose_of(game, 2, humanoid_rig, {{0, 0, -0.3}})});
    CHECK(fire(view_at(0)).contacts[0].entity == EntityId{1});
    CHECK(judge(attack_of(view_at(0), {0, 1.7, 0}, {1, 0, -0.2})).contacts[0].entity == EntityId{2});
    CHECK(judge(attack_of(view_at(0), {0, 1.7, -0.25})).contacts[0].entity == EntityId{2});
}

}  // namespace hantei::test
