#include <cstdio>

#include "tests/shared/relevance/walkers.hpp"
#include "tests/shared/world/embree_level.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"
#include "tests/support/test_data.hpp"

namespace hantei::test {
namespace {

/// When a client draws a snapshot, its own eye is this many ahead: 125 ms, for 80 of RTT and 50 of
/// interpolation.
constexpr std::size_t eye_lead = 4;

struct Tally {
    /// Counts of (player, enemy, snapshot).
    std::size_t pairs = 0, hidden = 0, out_of_sight = 0, reveals = 0, pop_ins = 0;

    [[nodiscard]] double share(std::size_t count) const {
        return static_cast<double>(count) / static_cast<double>(pairs);
    }
    void print(const char* level) const {
        std::printf("%s: %.1f %% hidden of %.1f %% out of sight, %zu pop-ins in %zu reveals\n", level,
                    100 * share(hidden), 100 * share(out_of_sight), pop_ins, reveals);
    }
};

/// The oracle: Embree's rays from the eye to a point on the surface of each end of each of the body's
/// capsules.
class TrueSight {
public:
    explicit TrueSight(const LevelShapes& mesh) : level_(mesh) {
        Dice dice(1);
        for (const RigCapsule& capsule : humanoid().capsules) {
            for (const Vec3& end : {capsule.a, capsule.b}) {
                points_.push_back(end + dice.direction() * capsule.radius_m);
            }
        }
        points_.emplace_back(0, head_height_m + 0.1, 0);
    }

    [[nodiscard]] bool sees(const Transform& viewer, const Transform& target) const {
        const Vec3 eye = viewer.position + Vec3{0, head_height_m, 0};
        const Basis axes = basis_of(target.rotation);
        return std::ranges::any_of(points_, [&](const Vec3& point) {
            const Vec3 offset = target.position + axes.to_world(point) - eye;
            return !level_.cast({eye, normalised(offset), length(offset)});
        });
    }

private:
    EmbreeLevel level_;
    std::vector<Vec3> points_;
};

/// `mesh` is the same level as `shapes`, in triangles alone. A reveal is a pop-in unless the body is in both
/// of the snapshots that the client draws between. So is a body that is dropped while it is in sight.
void play(const LevelShapes& shapes, const LevelShapes& mesh, std::size_t walkers, std::size_t seconds,
          const Habits& habits, Dice& dice, Tally& tally) {
    const Walks walks = walk(mesh, walkers, seconds * walker_hz + eye_lead, habits, dice);
    const Game game = walker_game(shapes, walkers);
    const TrueSight oracle(mesh);
    WalkerMatch match(game, walkers);
    struct Last {
        bool seen = false, sent = false, popped = false;
    };
    std::vector<Last> lasts(walkers * walkers);
    std::size_t allocations = 0;
    for (std::size_t now = 0; now + eye_lead < walks.size(); ++now) {
        match.store(walks[now]);
        allocations -= allocation_count();
        match.decide();
        allocations += allocation_count();
        for (std::size_t pair = 0; pair < lasts.size(); ++pair) {
            const std::size_t viewer = pair / walkers, target = pair % walkers;
            if (viewer == target) continue;
            const bool seen = oracle.sees(walks[now + eye_lead][viewer], walks[now][target]);
            const bool sent = match.is_sent(viewer, target);
            Last& last = lasts[pair];
            const bool popped = seen && !(sent && (last.sent || now == 0));
            ++tally.pairs;
            tally.hidden += sent ? 0 : 1;
            tally.out_of_sight += seen ? 0 : 1;
            tally.reveals += seen && !last.seen && now > 0 ? 1 : 0;
            tally.pop_ins += popped && !last.popped ? 1 : 0;
            last = {seen, sent, popped};
        }
    }
    CHECK(allocations == 0);
}

enum class Walls : std::uint8_t { boxes, closed_meshes, sheets };

/// A grid of rooms under a roof. Each wall is whole, or has a doorway, a slit or a window.
struct Rooms {
    static constexpr int count = 5;
    static constexpr double width_m = 8, height_m = 4;

    Rooms(Walls walls, Dice& dice) : walls_(walls) {
        constexpr double side_m = count * width_m;
        for (LevelShapes* each : {&shapes, &mesh}) {
            add_sheet(*each, {0, 0, 0}, {0, 0, side_m}, {side_m, 0, 0});
            add_sheet(*each, {0, height_m, 0}, {side_m, 0, 0}, {0, 0, side_m});
        }
        for (int line = 0; line <= count; ++line) {
            for (int cell = 0; cell < count; ++cell) {
                const bool is_outer = line == 0 || line == count;
                add_wall({cell * width_m, 0, line * width_m}, {1, 0, 0}, is_outer ? 0 : dice.below(6), dice);
                add_wall({line * width_m, 0, cell * width_m}, {0, 0, 1}, is_outer ? 0 : dice.below(6), dice);
            }
        }
    }

    LevelShapes shapes, mesh;

private:
    static void add_sheet(LevelShapes& to, const Vec3& corner, const Vec3& u, const Vec3& v) {
        add_triangle(to, {corner, corner + u, corner + u + v});
        add_triangle(to, {corner, corner + u + v, corner + v});
    }

    void add_wall(const Vec3& corner, const Vec3& along, std::uint32_t kind, Dice& dice) {
        const auto piece = [&](double from_m, double to_m, double low_m, double high_m) {
            if (high_m <= low_m) return;
            const Vec3 start = corner + along * from_m + Vec3{0, low_m, 0};
            const Vec3 u = along * (to_m - from_m), v{0, high_m - low_m, 0},
                       half{along.z * 0.1, 0, along.x * 0.1};
            const AlignedBox box{start - half, start + u + v + half};
            for (LevelShapes* each : {&shapes, &mesh}) {
                if (walls_ == Walls::sheets) {
                    add_sheet(*each, start, u, v);
                } else if (walls_ == Walls::boxes && each == &shapes) {
                    each->boxes.push_back({{(box.min + box.max) * 0.5, {}, (box.max - box.min) * 0.5}});
                } else {
                    add_mesh_box(*each, box);
                }
            }
        };
        if (kind < 2) return piece(0, width_m, 0, height_m);
        // A doorway, an upright slit, a level slit and a small window.
        const double wide_m =
            std::array{1.6, dice.between(0.03, 0.2), 3.0, dice.between(0.15, 0.6)}[kind - 2];
        const double tall_m =
            std::array{3.0, height_m, dice.between(0.04, 0.2), dice.between(0.15, 0.6)}[kind - 2];
        const double left_m = dice.between(0.5, width_m - wide_m - 0.5),
                     sill_m = kind < 4 ? 0 : dice.between(0.4, 2.4);
        piece(0, left_m, 0, height_m);
        piece(left_m + wide_m, width_m, 0, height_m);
        piece(left_m, left_m + wide_m, 0, sill_m);
        piece(left_m, left_m + wide_m, sill_m + tall_m, height_m);
    }

    Walls walls_;
};

TEST_CASE("Enemies do not pop in through doorways, slits and windows, whatever the walls are made of") {
    Tally tally;
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        Dice dice(seed);
        const Rooms rooms(static_cast<Walls>(seed % 3), dice);
        play(rooms.shapes, rooms.mesh, 20, 10, {.jumps = true}, dice, tally);
    }
    tally.print("rooms");
    CHECK(tally.reveals > 500);
    CHECK(tally.pop_ins * 1000 <= tally.reveals);
    CHECK(tally.share(tally.hidden) > 0.8);
}

TEST_CASE("Enemies do not pop in over hills") {
    Tally tally;
    Dice dice(1);
    const LevelShapes hills = terrain(72);
    play(hills, hills, 20, 10, {.jumps = true}, dice, tally);
    tally.print("hills");
    CHECK(tally.reveals > 300);
    CHECK(tally.pop_ins * 1000 <= tally.reveals);
    CHECK(tally.share(tally.hidden) > 0.2);
}

TEST_CASE("Most enemies in real levels are hidden, and at most one in a thousand pops in", "[data]") {
    const bool is_dungeon = GENERATE(true, false);
    const char* name = is_dungeon ? "levels/dungeon.obj" : "levels/nav_test.obj";
    const auto path = data_file(name);
    if (!path) return;
    const LevelShapes level = read_obj(*path);
    Tally tally;
    for (std::uint64_t seed = 0; seed < (is_dungeon ? 8 : 2); ++seed) {
        Dice dice(seed);
        play(level, level, 32, 8, {.starts_indoors = is_dungeon}, dice, tally);
    }
    tally.print(name);
    CHECK(tally.reveals > 2000);
    CHECK(tally.pop_ins * 1000 <= tally.reveals);
    CHECK(tally.share(tally.hidden) >= (is_dungeon ? 0.65 : 0.25));
}

}  // namespace
}  // namespace hantei::test
