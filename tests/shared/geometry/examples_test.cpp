#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/geometry/segment.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/geometry/trig.hpp"
#include "shared/geometry/unity_capsule.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

const Vec3 right{1, 0, 0}, up{0, 1, 0}, forward{0, 0, 1};
const Plane ground{{0, 0, 0}, up};
const Capsule upright{{0, 0, 0}, {0, 1, 0}, 0.5};
const OrientedBox cube{{0, 0, 0}, {}, {1, 1, 1}};
const Triangle sheet{{-10, -10, 5}, {10, -10, 5}, {0, 10, 5}};

Approx about(double value) {
    return Approx(value).epsilon(0).margin(1e-9);
}

bool same(const Vec3& a, const Vec3& b) {
    return length(a - b) < 1e-9;
}

TEST_CASE("A segment that is a point is the same distance away in both argument orders") {
    const Segment segment{{0, 0, 0}, {2, 0, 0}}, point{{1, 1, 0}, {1, 1, 0}};
    CHECK(closest_points(segment, point).offset == -up);
    CHECK(closest_points(point, segment).offset == up);
    CHECK(closest_points(point, segment).second == 0.5);
}

TEST_CASE("A capsule through a plane touches it, by the depth of its lower end") {
    const Separation found = separation({{0, -1, 0}, {0, 1, 0}, 0.3}, ground);
    CHECK(found.touching());
    CHECK(found.distance == about(-1.3));
    CHECK(found.normal == up);
}

TEST_CASE("A level capsule rests on a plane at its middle") {
    CHECK(separation({{0, 1, 0}, {4, 1, 0}, 1}, ground).point == Vec3{2, 0, 0});
}

TEST_CASE("Parallel segments are as far apart as their lines") {
    CHECK(length(closest_points({{1, -2, 0}, {1, 2, 0}}, {{-1, -2, 0}, {-1, 2, 0}}).offset) == 2);
}

TEST_CASE("Crossing axes part at right angles to both") {
    const Separation found = separation({-right, right, 0.25}, Capsule{-up, up, 0.5});
    CHECK(found.distance == -0.75);
    CHECK(std::abs(found.normal.z) == 1);
}

TEST_CASE("A ray leaving a capsule's side misses it, and the reversed ray hits") {
    const Vec3 origin{0.45, 0.5, 0.45}, away = normalised({1, 0, 1});
    CHECK_FALSE(raycast({origin, away, 10}, upright));
    CHECK(raycast({origin, -away, 10}, upright).value().distance == about(0.45 * std::sqrt(2) - 0.5));
}

TEST_CASE("A ray along a capsule's axis hits the nearer cap") {
    CHECK(raycast({{0, 5, 0}, -up, 10}, upright).value().distance == 3.5);
    CHECK(raycast({{0, -5, 0}, up, 10}, upright).value().distance == 4.5);
}

TEST_CASE("A ray that starts inside or on a shape hits at once, with the normal against it") {
    const Ray ray{{0, 0.5, 0}, forward, 10};
    for (const auto& hit : {raycast(ray, upright), raycast(ray, Sphere{up, 1}), raycast(ray, cube),
                            raycast(ray, Plane{up, up}), raycast({{0, 0, 5}, forward, 1}, sheet),
                            sphere_cast(ray, 6, sheet), capsule_cast(upright, forward, 1, cube)}) {
        CHECK(hit.value().distance == 0);
        CHECK(hit.value().normal == -forward);
    }
}

TEST_CASE("A ray reaches exactly as far as its length") {
    CHECK(raycast({{0, 5, 0}, -up, 3.5}, upright));
    CHECK_FALSE(raycast({{0, 5, 0}, -up, 3.499}, upright));
    constexpr double endless = std::numeric_limits<double>::infinity();
    CHECK(raycast({{0, 0, 0}, forward, endless}, sheet).value().distance == 5);
    CHECK_FALSE(raycast({up, forward, endless}, ground));
}

TEST_CASE("A tenth of a millimetre decides a graze at 500 m") {
    const Capsule arm{{0, 0, 500}, {0, 1, 500}, 0.06};
    CHECK_FALSE(raycast({{0.0601, 0.5, 0}, forward, 1000}, arm));
    CHECK(raycast({{0.0599, 0.5, 0}, forward, 1000}, arm).value().distance ==
          about(500 - std::sqrt(0.06 * 0.06 - 0.0599 * 0.0599)));
}

TEST_CASE("A box's exit is found beyond the ray's length and from inside") {
    CHECK(exit_distance({{0, 0, -5}, forward, 1}, cube) == 6.0);
    CHECK(exit_distance({{0, 0, 0.5}, forward, 1}, cube) == 0.5);
    CHECK_FALSE(exit_distance({{0, 0, 2}, forward, 1}, cube));
    CHECK_FALSE(exit_distance({{2, 0, -5}, forward, 10}, cube));
}

TEST_CASE("An axis through a box's corner is pushed across the edge, not out of a face") {
    const Separation found = separation({{-1.2, 3, 0}, {3, -1.2, 0}, 0}, cube);
    CHECK(found.distance == about(-0.2 / std::sqrt(2)));
    CHECK(same(found.normal, normalised({1, 1, 0})));
}

TEST_CASE("An axis through a triangle is pushed the shorter way, off it or past an edge") {
    CHECK(separation({{0, 0, 4.75}, {0, 0, 9}, 0.5}, sheet).distance == about(-0.75));
    const Separation sideways = separation({{0, -9.9, 0}, {0, -9.9, 10}, 0.5}, sheet);
    CHECK(sideways.distance == about(-0.6));
    CHECK(same(sideways.normal, -up));
}

TEST_CASE("A ray in a triangle's plane does not hit it from afar") {
    const Triangle slanted{{0.1, 0.2, 0.3}, {1.3, 0.7, -0.9}, {-0.7, 1.1, 0.4}};
    const Vec3 edge = slanted.b - slanted.a, across = slanted.c - slanted.a;
    for (int i = 1; i <= 500; ++i) {
        CHECK_FALSE(raycast({slanted.a - across * (0.01 * i) - edge * 3.0, normalised(edge), 20}, slanted));
    }
}

TEST_CASE("A thin fast mover does not tunnel through a sheet") {
    CHECK(sphere_cast({{0, 0, -5000}, forward, 1e6}, 0.001, sheet).value().distance == about(5004.999));
    CHECK(capsule_cast({-right, right, 0}, forward, 1e6, sheet).value().distance == about(5));
    CHECK(capsule_cast({-right, right, 0}, forward, 1e6, sheet).value().normal == -forward);
}

TEST_CASE("A sphere cast without radius is a ray cast") {
    const Ray ray{{0.1, 0.7, -3}, normalised({0.01, -0.1, 1}), 20};
    const auto check = [&](const auto& shape) {
        const RayHit thick = sphere_cast(ray, 0, shape).value(), thin = raycast(ray, shape).value();
        CHECK((thick.distance == thin.distance && thick.point == thin.point && thick.normal == thin.normal));
    };
    check(upright);
    check(ground);
    check(cube);
    check(sheet);
}

TEST_CASE("Sine and cosine are exact at right angles, however many turns away") {
    for (const double turns : {0.0, 1.0, -1.0, -7.0, 1e12}) {
        const auto at = [&](double degrees) {
            const SinCos found = sin_cos_degrees(turns * 360 + degrees);
            return Vec3{found.cos, found.sin, 0};
        };
        CHECK((at(0) == right && at(90) == up && at(180) == -right && at(270) == -up));
    }
    CHECK(std::isnan(sin_cos_degrees(std::numeric_limits<double>::infinity()).sin));
}

TEST_CASE("A Unity capsule's height includes its caps") {
    const Capsule found = world_capsule({up, Axis::y, 2, 0.5}, {});
    CHECK((found.a == up * 0.5 && found.b == up * 1.5 && found.radius == 0.5));
}

TEST_CASE("A Unity capsule's radius takes the larger scale across its axis, whatever the sign") {
    const UnityTransform uneven{{0, 0, 0}, {}, {2, -3, 0.5}};
    const auto along = [&](Axis axis) { return world_capsule({{0, 0, 0}, axis, 10, 0.5}, uneven); };
    CHECK((along(Axis::x).radius == 1.5 && along(Axis::x).b == right * 8.5));
    CHECK((along(Axis::y).radius == 1 && along(Axis::y).b == up * 14.0));
    CHECK((along(Axis::z).radius == 1.5 && along(Axis::z).b == forward));
}

TEST_CASE("A Unity capsule's centre is scaled, then turned, then moved") {
    const Quat quarter_turn_about_z{0, 0, std::sqrt(0.5), std::sqrt(0.5)};
    const Capsule found =
        world_capsule({right, Axis::y, 4, 0.5}, {{10, 0, 0}, quarter_turn_about_z, {-2, 1, 1}});
    CHECK(same(found.a, {11, -2, 0}));
    CHECK(same(found.b, {9, -2, 0}));
}

TEST_CASE("A Unity capsule squashed below its diameter is a sphere") {
    const Capsule found = world_capsule({{0, 0, 0}, Axis::y, 2, 0.5}, {up, {}, {4, 1, 1}});
    CHECK((found.a == up && found.b == up && found.radius == 2));
}

}  // namespace
}  // namespace hantei
