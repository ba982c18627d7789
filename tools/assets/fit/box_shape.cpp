#include "tools/assets/fit/box_shape.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>
#include <utility>

#include "tools/assets/character/bounds.hpp"

namespace hantei {
namespace {

/// A sheet without thickness gets this much, which is more than a rig file's rounding.
constexpr double min_side_m = 0.002;
constexpr int hull_directions = 512;
/// Each search takes its first step until that gains nothing, then halves it, so many times.
constexpr int halvings = 9;
constexpr int grid_degrees = 15;
constexpr int views = 64, pixels_per_side = 24;
constexpr double miss_weight = 4;

/// A Fibonacci lattice, which covers the sphere evenly from the top down.
Vec3 spread_direction(int index, int count) {
    const double y = 1 - (2 * index + 1.0) / count, ring = std::sqrt(1 - y * y);
    const double turn = 2 * std::numbers::pi * std::numbers::phi * index;
    return {ring * std::cos(turn), y, ring * std::sin(turn)};
}

/// The furthest point in each of many directions, which bounds the work of the search.
std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
    if (points.size() <= hull_directions) return points;
    std::vector<Vec3> hull;
    for (int i = 0; i < hull_directions; ++i) {
        const Vec3 way = spread_direction(i, hull_directions);
        hull.push_back(
            *std::ranges::max_element(points, {}, [&](const Vec3& point) { return dot(point, way); }));
    }
    return hull;
}

/// Rolled about Z, then pitched about X, then turned about Y, as in a rig file.
Basis axes_of(const Vec3& degrees) {
    const Vec3 radians = glm::radians(degrees);
    const glm::dquat turn = glm::angleAxis(radians.x, Vec3(0, 1, 0)) *
                            glm::angleAxis(radians.y, Vec3(1, 0, 0)) *
                            glm::angleAxis(radians.z, Vec3(0, 0, 1));
    return basis_of({turn.x, turn.y, turn.z, turn.w});
}

AlignedBox extent_along(const Basis& axes, std::vector<Vec3> points) {
    for (Vec3& point : points) {
        point = axes.to_local(point);
    }
    return box_around(points);
}

/// The turn of the enclosing box that has the least surface.
Vec3 tightest_turn(const std::vector<Vec3>& points) {
    Vec3 best{0};
    double least_m2 = HUGE_VAL;
    const auto improves = [&](const Vec3& degrees) {
        const AlignedBox box = extent_along(axes_of(degrees), points);
        const Vec3 sides = box.max - box.min;
        const double area_m2 = sides.x * sides.y + sides.y * sides.z + sides.z * sides.x;
        // A gain that is only rounding error must not turn a box that suits its bone as it is.
        if (area_m2 >= least_m2 * (1 - 1e-6)) return false;
        least_m2 = area_m2;
        best = degrees;
        return true;
    };
    improves(Vec3(0));
    // By a box's symmetry, these ranges hold every way in which it can lie.
    for (int yaw = -90; yaw < 90; yaw += grid_degrees) {
        for (int pitch = -45; pitch <= 45; pitch += grid_degrees) {
            for (int roll = -45; roll < 45; roll += grid_degrees) {
                improves(Vec3(yaw, pitch, roll));
            }
        }
    }
    for (int halved = 1; halved <= halvings;) {
        const Vec3 from = best;
        bool has_moved = false;
        for (int i = 0; i < 27; ++i) {
            const glm::ivec3 neighbour = glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1;
            has_moved |= improves(from + Vec3(neighbour) * std::ldexp(grid_degrees, -halved));
        }
        halved += has_moved ? 0 : 1;
    }
    return best;
}

/// The mesh's silhouette from one direction: a point on each line of a grid that meets it.
struct Outline {
    Vec3 direction;
    double pixel_m2;
    std::vector<Vec3> pixels;
};

Outline outline_of(std::span<const TriangleCorners> triangles, const std::vector<Vec3>& points, int index) {
    // Opposite directions give the same lines, so half of the sphere is enough.
    const Vec3 direction = spread_direction(index, 2 * views);
    // Each view has its lines elsewhere in their pixels, or the rim of the mesh would never be sampled.
    const Vec3 offset = glm::fract(Vec3(std::numbers::sqrt2, std::numbers::sqrt3, 0) * (index + 0.5));
    const Vec3 side = normalised(cross(direction, Vec3(0, 1, 0)));
    const Basis view{side, cross(direction, side), direction};
    const AlignedBox extent = extent_along(view, points);
    const Vec3 pixel = glm::max(extent.max - extent.min, min_side_m) / double{pixels_per_side};
    // In these units the line of each pixel has whole coordinates.
    const auto in_pixels = [&](const Vec3& point) {
        return (view.to_local(point) - extent.min) / pixel - offset;
    };
    std::array<std::array<bool, pixels_per_side>, pixels_per_side> is_met{};
    Outline outline{direction, pixel.x * pixel.y, {}};
    for (const TriangleCorners& corners : triangles) {
        const Vec3 a = in_pixels(corners[0]), b = in_pixels(corners[1]), c = in_pixels(corners[2]);
        const glm::ivec3 first(glm::ceil(glm::min(a, glm::min(b, c)))),
            last(glm::floor(glm::max(a, glm::max(b, c))));
        for (int y = std::max(first.y, 0); y <= std::min(last.y, pixels_per_side - 1); ++y) {
            for (int x = std::max(first.x, 0); x <= std::min(last.x, pixels_per_side - 1); ++x) {
                const Vec3 at(x, y, 0);
                const auto is_left = [&](const Vec3& from, const Vec3& to) {
                    return cross(to - from, at - from).z > 0;
                };
                if (is_left(a, b) == is_left(b, c) && is_left(b, c) == is_left(c, a) &&
                    !std::exchange(is_met[y][x], true))
                    outline.pixels.push_back(view.to_world(extent.min + (at + offset) * pixel));
            }
        }
    }
    return outline;
}

/// The weighted area of the rays that box and mesh disagree on, but for a constant.
double cost_m2(const BoxShape& shape, const std::vector<Outline>& outlines) {
    const Basis axes = axes_of(shape.degrees);
    const Vec3 half = shape.size_m / 2.0;
    double cost = 0;
    for (const Outline& outline : outlines) {
        const Vec3 way = axes.to_local(outline.direction), slant = glm::abs(way);
        // A line misses a box if one of the three cross products of its direction and an edge separates them.
        const Vec3 reach{half.y * slant.z + half.z * slant.y, half.z * slant.x + half.x * slant.z,
                         half.x * slant.y + half.y * slant.x};
        const auto missed = std::ranges::count_if(outline.pixels, [&](const Vec3& pixel) {
            return glm::any(
                glm::greaterThan(glm::abs(cross(axes.to_local(pixel - shape.centre_m), way)), reach));
        });
        // The air is the box's shadow, less the mesh's, plus what the box misses.
        cost += 2 * dot(half, reach) + (miss_weight + 1) * outline.pixel_m2 * static_cast<double>(missed);
    }
    return cost;
}

/// A pattern search that moves one face, or changes one angle, at a time.
BoxShape trimmed(BoxShape shape, const std::vector<Outline>& outlines) {
    double least_m2 = cost_m2(shape, outlines);
    for (int halved = 2; halved <= halvings;) {
        const double before_m2 = least_m2;
        const auto consider = [&](const BoxShape& other) {
            const double other_m2 = cost_m2(other, outlines);
            // A smaller gain is the grid's noise.
            if (other_m2 >= least_m2 * (1 - 1e-4)) return;
            least_m2 = other_m2;
            shape = other;
        };
        for (int axis = 0; axis < 3; ++axis) {
            for (const double share : {std::ldexp(-1, -halved), std::ldexp(1, -halved)}) {
                for (const double face : {-0.5, 0.5}) {
                    Vec3 growth{0};
                    growth[axis] = std::max(share * shape.size_m[axis], min_side_m - shape.size_m[axis]);
                    consider({shape.centre_m + axes_of(shape.degrees).to_world(growth * face),
                              shape.size_m + growth, shape.degrees});
                }
                BoxShape turned = shape;
                turned.degrees[axis] += 2 * grid_degrees * share;
                consider(turned);
            }
        }
        halved += least_m2 < before_m2 ? 0 : 1;
    }
    return shape;
}

}  // namespace

OrientedBox BoxShape::box() const {
    return {centre_m, axes_of(degrees), size_m / 2.0};
}

BoxShape fit_box_shape(std::span<const TriangleCorners> triangles) {
    std::vector<Vec3> points;
    for (const TriangleCorners& corners : triangles) {
        points.insert(points.end(), corners.begin(), corners.end());
    }
    std::vector<Outline> outlines;
    outlines.reserve(views);
    for (int i = 0; i < views; ++i) {
        outlines.push_back(outline_of(triangles, points, i));
    }
    const auto starting_at = [&](const Vec3& degrees) {
        const auto [low, high] = extent_along(axes_of(degrees), points);
        return trimmed(
            {axes_of(degrees).to_world((low + high) / 2.0), glm::max(high - low, min_side_m), degrees},
            outlines);
    };
    // A box along the mesh's own axes is easier to edit, so it wins a near tie.
    const BoxShape upright = starting_at(Vec3(0)), turned = starting_at(tightest_turn(outermost(points)));
    return cost_m2(upright, outlines) <= 1.01 * cost_m2(turned, outlines) ? upright : turned;
}

}  // namespace hantei
