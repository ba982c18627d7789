#include "shared/world/mesh_shells.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <limits>

#include "shared/geometry/backdrop.hpp"
#include "shared/geometry/direction.hpp"
#include "shared/world/mesh_edges.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

constexpr std::uint32_t no_shell = ~std::uint32_t{0};
/// A shell that is inside out and at least this large each way may be a room, which is seen from within.
constexpr float min_room_m = 2;
/// How many primitives are tested to answer one question about a shell. It bounds the time to load any level.
constexpr int max_tests = 1024;

double twice_area(const Triangle& triangle) {
    return length(cross(triangle.b - triangle.a, triangle.c - triangle.a));
}

/// Axes with +Z along the triangle's normal and +X along its shortest edge, which for half of a rectangle is
/// a side.
Basis frame_of(const Triangle& triangle) {
    const auto& [a, b, c] = triangle;
    const Vec3 edge = std::min({b - a, c - b, a - c}, [](const Vec3& u, const Vec3& v) {
        return length_squared(u) < length_squared(v);
    });
    const Vec3 z = common_perpendicular(b - a, c - a), y = common_perpendicular(z, edge);
    return {cross(y, z), y, z};
}

}  // namespace

MeshShells::MeshShells(const LevelShapes& shapes, const SearchTree& tree)
    : first_(shapes.first_triangle()),
      shell_of_(shapes.triangles.size(), no_shell),
      is_flipped_(shapes.triangles.size()) {
    const auto neighbours = find_neighbours(shapes);
    std::vector<AlignedBox> boxes;
    std::vector<bool> turns;
    std::vector<PrimitiveId> members;
    for (std::uint32_t seed = 0; seed < shell_of_.size(); ++seed) {
        if (shell_of_[seed] != no_shell) continue;
        // A flood fill, which winds each triangle as the one that reached it.
        shell_of_[seed] = static_cast<std::uint32_t>(shells_.size());
        Shell& shell = shells_.emplace_back(Shell{first_ + seed});
        AlignedBox& box = boxes.emplace_back(shapes.bounds(first_ + seed));
        members.assign(1, first_ + seed);
        for (std::size_t next = 0; next < members.size(); ++next) {
            const std::uint32_t index = members[next] - first_;
            const auto [a, b, c] = shapes.triangle(members[next]);
            box = {glm::min(glm::min(box.min, a), glm::min(b, c)),
                   glm::max(glm::max(box.max, a), glm::max(b, c))};
            for (std::size_t side = 0; side < 3; ++side) {
                const Neighbour other = neighbours[index][side];
                if (other.triangle == Neighbour::none) {
                    shell.hole = glm::vec3(std::array{a + b, b + c, c + a}[side] * 0.5);
                } else if (shell_of_[other.triangle] == no_shell) {
                    shell_of_[other.triangle] = shell_of_[seed];
                    is_flipped_[other.triangle] = is_flipped_[index] != (other.disagrees != 0);
                    members.push_back(first_ + other.triangle);
                }
            }
        }
        shell.is_overlay = shell.hole.has_value();
        measure(shapes, members, shell);
        const glm::vec3 size = shell.high - shell.low;
        turns.push_back(!shell.hole && std::min({size.x, size.y, size.z}) < min_room_m &&
                        is_inside_out(shapes, members));
    }

    for (std::uint32_t shell = 0; shell < shells_.size(); ++shell) {
        turns[shell] = turns[shell] && !is_hollow(shapes, tree, shell, boxes);
    }
    for (std::uint32_t index = 0; index < shell_of_.size(); ++index) {
        if (turns[shell_of_[index]]) is_flipped_[index].flip();
        bool& is_overlay = shells_[shell_of_[index]].is_overlay;
        is_overlay = is_overlay && lies_on_solid(shapes, tree, shapes.triangle(first_ + index));
    }
}

void MeshShells::measure(const LevelShapes& shapes, std::span<const PrimitiveId> members, Shell& shell) {
    double largest = 0, agreeing = 0;
    for (const PrimitiveId id : members) {
        const double area = twice_area(shapes.triangle(id));
        agreeing += is_flipped_[id - first_] ? -area : area;
        if (area > largest) shell.largest = id;
        largest = std::max(largest, area);
    }
    const Triangle anchor = shapes.triangle(shell.largest);
    const Basis frame = frame_of(anchor);
    for (const PrimitiveId id : members) {
        if (agreeing < 0) is_flipped_[id - first_].flip();
        const auto [a, b, c] = shapes.triangle(id);
        for (const Vec3& corner : {a, b, c}) {
            const glm::vec3 local(frame.to_local(corner - anchor.a));
            shell.low = glm::min(shell.low, local);
            shell.high = glm::max(shell.high, local);
        }
    }
}

bool MeshShells::is_inside_out(const LevelShapes& shapes, std::span<const PrimitiveId> members) const {
    // Six times the signed volume, by the divergence theorem.
    const Vec3 apex = shapes.triangle(members.front()).a;
    double volume = 0;
    for (const PrimitiveId id : members) {
        volume += dot(shapes.triangle(id).a - apex, outward(shapes, id));
    }
    return volume < 0;
}

bool MeshShells::is_hollow(const LevelShapes& shapes, const SearchTree& tree, std::uint32_t shell,
                           std::span<const AlignedBox> boxes) const {
    // The winding number of a point on the shell, along a ray that is parallel to nothing an artist would
    // draw.
    const auto [a, b, c] = shapes.triangle(shells_[shell].largest);
    const Ray ray{(a + b + c) / 3.0, normalised({0.3713, 0.8291, 0.4177}),
                  std::numeric_limits<double>::infinity()};
    const ShearedRay sheared(ray);
    int winding = 0, tests = 0;
    search(shapes, tree, {ray, Vec3(0), 0}, sheared, [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
        if constexpr (std::is_same_v<Shape, Triangle>) {
            const AlignedBox &inner = boxes[shell], &outer = boxes[shell_of(id)];
            const bool surrounds = glm::all(glm::lessThan(outer.min, inner.min)) &&
                                   glm::all(glm::lessThan(inner.max, outer.max));
            if (surrounds && is_closed(id) && sheared.distance_to(shape))
                winding += dot(outward(shapes, id), ray.direction) > 0 ? 1 : -1;
        }
        return ++tests < max_tests ? ray.length : stop_search;
    });
    return winding > 0 || tests >= max_tests;
}

bool MeshShells::lies_on_solid(const LevelShapes& shapes, const SearchTree& tree,
                               const Triangle& triangle) const {
    const auto& [a, b, c] = triangle;
    const Vec3 normal = common_perpendicular(b - a, c - a);
    const Ray ray{(a + b + c) / 3.0 - normal * flush_m, normal, 2 * flush_m};
    const ShearedRay sheared(ray);
    bool found = false;
    int tests = 0;
    search(shapes, tree, {ray, Vec3(0), 0}, sheared, [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
        if constexpr (std::is_same_v<Shape, Triangle>)
            found = is_closed(id) && sheared.distance_to(shape).value_or(HUGE_VAL) <= ray.length;
        return found || ++tests >= max_tests ? stop_search : ray.length;
    });
    return found;
}

std::optional<Vec3> MeshShells::hole_in(PrimitiveId id) const {
    const auto& hole = shells_[shell_of(id)].hole;
    return hole ? std::optional(Vec3(*hole)) : std::nullopt;
}

Vec3 MeshShells::outward(const LevelShapes& shapes, PrimitiveId id) const {
    const auto [a, b, c] = shapes.triangle(id);
    return is_flipped_[id - first_] ? cross(c - a, b - a) : cross(b - a, c - a);
}

OrientedBox MeshShells::bounds(const LevelShapes& shapes, PrimitiveId id) const {
    const Shell& shell = shells_[shell_of(id)];
    const Triangle anchor = shapes.triangle(shell.largest);
    const Basis frame = frame_of(anchor);
    const Vec3 low(shell.low), high(shell.high);
    return {anchor.a + frame.to_world((low + high) * 0.5), frame, (high - low) * 0.5};
}

std::optional<Vec3> find_hole(const Level& level, std::size_t first, std::size_t count,
                              FunctionRef<bool(MaterialIndex)> wanted) {
    const LevelShapes& shapes = level.shapes();
    for (std::size_t index = first; index < first + count; ++index) {
        const auto id = static_cast<PrimitiveId>(shapes.first_triangle() + index);
        const MeshShells& shells = level.shells();
        if (!shells.is_closed(id) && !shells.is_overlay(id) && wanted(shapes.material(id)))
            return shells.hole_in(id);
    }
    return std::nullopt;
}

}  // namespace hantei
