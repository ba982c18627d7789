#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/geometry/trig.hpp"
#include "tests/shared/geometry/scenes.hpp"
#include "tests/support/catch.hpp"

// HANTEI_TEST_EFFORT multiplies the number of cases. Catch's -s flag shows the worst errors.

namespace hantei {
namespace {

using oracle::body;
using test::Dice;
using test::Kind;
using test::Scene;

constexpr double tolerance_m = 1e-6;
constexpr double infinity = std::numeric_limits<double>::infinity();

/// A sweep that clears or cuts its target by less than this may be ruled either way.
constexpr double too_close_to_call_m = 1e-9;

int cases(int usual) {
    const char* effort = std::getenv("HANTEI_TEST_EFFORT");
    return usual * std::max(1, effort ? std::stoi(effort) : 1);
}

/// The largest error seen, and in which case.
struct Worst {
    double error = 0;
    int index = -1;

    void note(int case_index, std::initializer_list<double> errors) {
        for (const double each : errors) {
            const double size = std::isnan(each) ? infinity : std::abs(each);
            if (size > error) *this = {size, case_index};
        }
    }
};

template <typename Shape>
void check_separations(int usual) {
    for (const Kind kind : {Kind::ordinary, Kind::degenerate, Kind::nearly_parallel, Kind::far_from_origin}) {
        Dice dice(1);
        Worst distance, contact;
        int touching = 0;
        const int count = cases(usual);
        for (int i = 0; i < count; ++i) {
            Scene scene(kind, dice);
            const auto capsule = scene.shape<Capsule>();
            const auto shape = scene.shape<Shape>();
            const Separation found = separation(capsule, shape);
            const double truth = oracle::gap(body(capsule), body(shape));
            const oracle::Body just_touching = oracle::moved(body(capsule), found.normal, -truth);
            distance.note(i, {found.distance - truth});
            contact.note(
                i,
                {length(found.normal) - 1, oracle::gap_along(found.normal, just_touching, body(shape)),
                 oracle::gap(body(found.point), body(shape)), oracle::gap(body(found.point), just_touching)});
            touching += truth < 0;
        }
        CAPTURE(kind, distance.index, contact.index);
        CHECK(distance.error < tolerance_m);
        CHECK(contact.error < tolerance_m);
        CHECK((touching > count / 20 && touching < count - count / 20));
    }
}

/// The least power of ten such that stopping that much sooner touches nothing and that much later does.
double travel_error(const oracle::Body& mover, const Vec3& direction, const oracle::Body& target,
                    double travel) {
    const auto gap_after = [&](oracle::Real distance) {
        return oracle::gap(oracle::swept(mover, direction, distance), target);
    };
    for (const double error : {1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3}) {
        const oracle::Real sooner = oracle::Real{travel} - error, later = oracle::Real{travel} + error;
        if ((sooner < 0 || gap_after(sooner) > 0) && gap_after(later) <= 0) return error;
    }
    return infinity;
}

enum class Mover { ray, sphere, capsule };

template <Mover mover, typename Shape>
std::optional<RayHit> cast(const Capsule& start, const Ray& path, const Shape& shape) {
    if constexpr (mover == Mover::ray) {
        return raycast(path, shape);
    } else if constexpr (mover == Mover::sphere) {
        return sphere_cast(path, start.radius, shape);
    } else {
        return capsule_cast(start, path.direction, path.length, shape);
    }
}

Capsule centred_mover(Mover mover, Scene& scene) {
    const auto capsule = scene.shape<Capsule>();
    const Vec3 half = mover == Mover::capsule ? (capsule.b - capsule.a) * 0.5 : Vec3(0);
    return {-half, half, mover == Mover::ray ? 0 : capsule.radius};
}

template <Mover mover, typename Shape>
void check_casts(int usual) {
    for (const Kind kind :
         {Kind::ordinary, Kind::degenerate, Kind::nearly_parallel, Kind::far_from_origin, Kind::grazing}) {
        Dice dice(2);
        Worst travel, contact, wrong_verdict;
        int hits = 0, misses = 0;
        const int count = cases(usual);
        for (int i = 0; i < count; ++i) {
            Scene scene(kind, dice);
            const auto shape = scene.shape<Shape>();
            const oracle::Body target = body(shape);
            const Capsule centred = centred_mover(mover, scene);
            const Ray path = scene.path(body(centred), target);
            const Capsule start{path.origin + centred.a, path.origin + centred.b, centred.radius};

            const auto hit = cast<mover>(start, path, shape);
            const double closest =
                oracle::gap(oracle::swept(body(start), path.direction, path.length), target);
            if (std::abs(closest) < too_close_to_call_m) continue;
            ++(closest < 0 ? hits : misses);
            if (hit.has_value() != (closest < 0)) wrong_verdict.note(i, {closest});
            if (!hit) continue;

            const oracle::Body stopped = oracle::moved(body(start), path.direction, hit->distance);
            const double gap_there = oracle::gap(stopped, target);
            // Starting exactly on a surface is a hit at 0, though rounding may put the true contact later.
            if (hit->distance == 0 && gap_there < too_close_to_call_m) continue;
            travel.note(i, {travel_error(body(start), path.direction, target, hit->distance)});
            contact.note(i,
                         {gap_there, length(hit->normal) - 1, oracle::gap_along(hit->normal, stopped, target),
                          oracle::gap(body(hit->point), target), oracle::gap(body(hit->point), stopped)});
        }
        CAPTURE(kind, travel.index, contact.index, wrong_verdict.index, hits, misses);
        CHECK(wrong_verdict.error == 0);
        CHECK(travel.error <= tolerance_m);
        CHECK(contact.error < tolerance_m);
        CHECK(std::min(hits, misses) > count / 100);
    }
}

TEST_CASE("A capsule's separation from every shape is within a micrometre of the oracle") {
    SECTION("capsule") {
        check_separations<Capsule>(4000);
    }
    SECTION("plane") {
        check_separations<Plane>(1000);
    }
    SECTION("oriented box") {
        check_separations<OrientedBox>(300);
    }
    SECTION("triangle") {
        check_separations<Triangle>(2000);
    }
}

TEST_CASE("A ray's hit on every shape is within a micrometre of the oracle") {
    SECTION("sphere") {
        check_casts<Mover::ray, Sphere>(1000);
    }
    SECTION("capsule") {
        check_casts<Mover::ray, Capsule>(3000);
    }
    SECTION("plane") {
        check_casts<Mover::ray, Plane>(500);
    }
    SECTION("aligned box") {
        check_casts<Mover::ray, AlignedBox>(150);
    }
    SECTION("oriented box") {
        check_casts<Mover::ray, OrientedBox>(150);
    }
    SECTION("triangle") {
        check_casts<Mover::ray, Triangle>(1500);
    }
}

TEST_CASE("A moving sphere's hit on every shape is within a micrometre of the oracle") {
    SECTION("capsule") {
        check_casts<Mover::sphere, Capsule>(1000);
    }
    SECTION("plane") {
        check_casts<Mover::sphere, Plane>(500);
    }
    SECTION("oriented box") {
        check_casts<Mover::sphere, OrientedBox>(150);
    }
    SECTION("triangle") {
        check_casts<Mover::sphere, Triangle>(1000);
    }
}

TEST_CASE("A moving capsule's hit on every shape is within a micrometre of the oracle") {
    SECTION("capsule") {
        check_casts<Mover::capsule, Capsule>(600);
    }
    SECTION("plane") {
        check_casts<Mover::capsule, Plane>(500);
    }
    SECTION("oriented box") {
        check_casts<Mover::capsule, OrientedBox>(40);
    }
    SECTION("triangle") {
        check_casts<Mover::capsule, Triangle>(300);
    }
}

TEST_CASE("Nearly parallel axes that almost meet keep their distance and a usable normal") {
    Dice dice(3);
    Worst worst;
    for (int i = 0; i < cases(5000); ++i) {
        Scene scene(Kind::nearly_parallel, dice);
        const auto first = scene.shape<Capsule>();
        const double miss = dice.magnitude(-60, -10);
        const Vec3 meeting = lerp(first.a, first.b, 0.3) + dice.direction() * miss;
        const Vec3 half = scene.direction();
        const Capsule second{meeting - half, meeting + half, 0.1};
        const Separation found = separation(first, second);
        const double truth = oracle::gap(body(first), body(second));
        worst.note(i, {found.distance - truth, length(found.normal) - 1,
                       oracle::gap_along(found.normal, body(first), body(second)) - truth});
    }
    CAPTURE(worst.index);
    CHECK(worst.error < tolerance_m);
}

TEST_CASE("Sine and cosine match extended precision") {
    constexpr long double radians_per_degree = 3.14159265358979323846264338327950288L / 180;
    Dice dice(4);
    Worst worst;
    for (int i = 0; i < cases(20'000); ++i) {
        const double degrees = dice.between(-1080, 1080);
        const SinCos found = sin_cos_degrees(degrees);
        worst.note(i, {static_cast<double>(found.sin - std::sin(degrees * radians_per_degree)),
                       static_cast<double>(found.cos - std::cos(degrees * radians_per_degree))});
    }
    CHECK(worst.error < 3e-16);
}

// A change to this value changes verdicts, so recordings and older clients would disagree with the server.
TEST_CASE("Every compiler and CPU gives the same bits") {
    std::uint64_t hash = 0;
    const auto mix = [&hash](const auto& result) {
        for (const double value : {result.distance, result.point.x, result.point.y, result.point.z,
                                   result.normal.x, result.normal.y, result.normal.z}) {
            hash = std::rotl(hash ^ std::bit_cast<std::uint64_t>(value), 23) * 0x9e3779b97f4a7c15;
        }
    };
    Dice dice(5);
    for (int i = 0; i < 500; ++i) {
        Scene scene(Kind::ordinary, dice);
        const auto capsule = scene.shape<Capsule>();
        const Ray ray{scene.point(), scene.direction(), 3};
        const auto against = [&](const auto& shape) {
            mix(separation(capsule, shape));
            mix(raycast(ray, shape).value_or(RayHit{}));
            mix(sphere_cast(ray, 0.1, shape).value_or(RayHit{}));
            mix(capsule_cast(capsule, ray.direction, ray.length, shape).value_or(RayHit{}));
        };
        against(scene.shape<Capsule>());
        against(scene.shape<Plane>());
        against(scene.shape<OrientedBox>());
        against(scene.shape<Triangle>());
        const SinCos angle = sin_cos_degrees(dice.between(-360, 360));
        mix(RayHit{0, {angle.sin, angle.cos, 0}, {0, 0, 0}});
    }
    CHECK(hash == 0xbece03167fbe29a2U);
}

}  // namespace
}  // namespace hantei
