#include "shared/world/level_checks.hpp"

#include <algorithm>
#include <span>
#include <string>
#include <tuple>

// Every comparison is written so that NaN fails it.

namespace hantei {
namespace {

using std::to_string;

/// Wide enough for unit vectors that were stored as floats.
constexpr double unit_tolerance = 1e-6;

Error fault(const char* what, std::size_t index, const std::string& problem) {
    return {std::string("level ") + what + " " + to_string(index) + ": " + problem};
}

std::string coordinate_limit() {
    return to_string(static_cast<int>(max_level_coordinate_m)) + " m";
}

std::string out_of_range() {
    return "each coordinate must be a number within " + coordinate_limit() + " of 0";
}

bool in_range(const Vec3& v) {
    return std::abs(v.x) <= max_level_coordinate_m && std::abs(v.y) <= max_level_coordinate_m &&
           std::abs(v.z) <= max_level_coordinate_m;
}

bool is_unit(const Vec3& v) {
    return std::abs(length(v) - 1) <= unit_tolerance;
}

bool is_orthonormal(const Basis& axes) {
    const auto square = [](const Vec3& a, const Vec3& b) { return std::abs(dot(a, b)) <= unit_tolerance; };
    return is_unit(axes.x) && is_unit(axes.y) && is_unit(axes.z) && square(axes.x, axes.y) &&
           square(axes.y, axes.z) && square(axes.z, axes.x);
}

Result<void> check_counts(const LevelShapes& shapes) {
    for (const auto& [what, count, limit] :
         {std::tuple{"planes", shapes.planes.size(), max_level_planes},
          std::tuple{"boxes", shapes.boxes.size(), max_level_boxes},
          std::tuple{"triangles", shapes.triangles.size(), max_level_triangles},
          std::tuple{"vertices", shapes.vertices.size(), max_level_vertices}}) {
        if (count > limit) {
            return Error{"the level has " + to_string(count) + " " + what + "; the limit is " +
                         to_string(limit)};
        }
    }
    return {};
}

Result<void> check_solids(const LevelShapes& shapes) {
    for (std::size_t i = 0; i < shapes.planes.size(); ++i) {
        const Plane& plane = shapes.planes[i].plane;
        if (!in_range(plane.point)) return fault("plane", i, out_of_range());
        if (!is_unit(plane.normal)) return fault("plane", i, "the normal must have length 1");
    }
    for (std::size_t i = 0; i < shapes.boxes.size(); ++i) {
        const auto& [centre, axes, half_size] = shapes.boxes[i].box;
        if (!in_range(centre)) return fault("box", i, out_of_range());
        if (!in_range(half_size) || std::min({half_size.x, half_size.y, half_size.z}) < 0) {
            return fault("box", i, "each half size must be from 0 to " + coordinate_limit());
        }
        if (!is_orthonormal(axes))
            return fault("box", i, "the axes must have length 1 and meet at right angles");
    }
    return {};
}

Result<void> check_mesh(const LevelShapes& shapes) {
    for (std::size_t i = 0; i < shapes.vertices.size(); ++i) {
        const auto [x, y, z] = shapes.vertices[i];
        if (!in_range({x, y, z})) return fault("vertex", i, out_of_range());
    }
    for (std::size_t i = 0; i < shapes.triangles.size(); ++i) {
        for (const std::uint32_t vertex : shapes.triangles[i].vertices) {
            if (vertex < shapes.vertices.size()) continue;
            return fault("triangle", i,
                         "uses vertex " + to_string(vertex) + ", but there are only " +
                             to_string(shapes.vertices.size()));
        }
    }
    return {};
}

/// Walks the nodes in order. A parent precedes its children, which rules out cycles.
class TreeChecker {
public:
    TreeChecker(const LevelTree& tree, const LevelShapes& shapes)
        : first_box_(shapes.first_box()), depths_(tree.size()), placed_(shapes.primitive_count()) {
        if (!tree.empty()) depths_[0] = 1;
    }

    Result<void, const char*> check(const LevelNode& node, std::size_t index) {
        if (depths_[index] == 0) return "no earlier node refers to it";
        if (depths_[index] > max_level_tree_depth) return "it is too deep";
        if (node.is_leaf > 1) return "it is neither a leaf nor a branch";
        if (node.count == 0 || node.count > level_tree_width) return "it has no items or too many";
        for (const std::uint32_t item : std::span(node.items).first(node.count)) {
            if (auto added = node.is_leaf ? place(item) : adopt(item, index); !added) return added;
        }
        return {};
    }

    [[nodiscard]] bool all_placed() const {
        return std::find(placed_.begin() + first_box_, placed_.end(), false) == placed_.end();
    }

private:
    Result<void, const char*> place(PrimitiveId id) {
        if (id < first_box_ || id >= placed_.size()) return "an item is not a box or a triangle";
        if (placed_[id]) return "an item is in the tree twice";
        placed_[id] = true;
        return {};
    }

    Result<void, const char*> adopt(std::size_t child, std::size_t parent) {
        if (child <= parent || child >= depths_.size()) return "a child is not a later node";
        if (depths_[child] != 0) return "a child has two parents";
        depths_[child] = depths_[parent] + 1;
        return {};
    }

    PrimitiveId first_box_;
    /// Each node's depth, or 0 until a parent claims it.
    std::vector<std::size_t> depths_;
    std::vector<bool> placed_;
};

}  // namespace

Result<void> check(const LevelShapes& shapes) {
    if (auto counts = check_counts(shapes); !counts) return counts;
    if (auto solids = check_solids(shapes); !solids) return solids;
    return check_mesh(shapes);
}

Result<void> check(const LevelTree& tree, const LevelShapes& shapes) {
    const std::string advice = "; bake the game again";
    if (tree.size() > std::size_t{2} * shapes.primitive_count()) {
        return Error{"the level tree has more than two nodes for each shape" + advice};
    }
    TreeChecker checker(tree, shapes);
    for (std::size_t i = 0; i < tree.size(); ++i) {
        const auto node = checker.check(tree[i], i);
        if (!node) return fault("tree node", i, node.error() + advice);
    }
    if (!checker.all_placed()) return Error{"the level tree leaves out a box or a triangle" + advice};
    return {};
}

}  // namespace hantei
