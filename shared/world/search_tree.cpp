#include "shared/world/search_tree.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <limits>

#include "base/core/fixed_vector.hpp"

// Bounds are rounded to the nearest float, not outwards: the margin of a `BvhQuery` covers that too.

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
const AlignedBox inside_out{Vec3(infinity), Vec3(-infinity)};

struct Subtree {
    SearchTree::Link link;
    AlignedBox bounds;
};

AlignedBox joined(const AlignedBox& a, const AlignedBox& b) {
    return {glm::min(a.min, b.min), glm::max(a.max, b.max)};
}

/// Writes a point into one lane of three consecutive rows.
void set_lane(float* rows, std::size_t lane, const Vec3& point) {
    for (int axis = 0; axis < 3; ++axis) {
        rows[row_start(axis) + lane] = static_cast<float>(point[axis]);
    }
}

Subtree add_leaf(SearchTree& search, const LevelNode& node, const LevelShapes& shapes) {
    SearchTree::Leaf leaf{};
    AlignedBox all = inside_out;
    for (std::size_t lane = 0; lane < node.count; ++lane) {
        const PrimitiveId id = node.items[lane];
        const AlignedBox bounds = shapes.bounds(id);
        const bool is_box = id < shapes.first_triangle();
        const Triangle corners = is_box ? Triangle{bounds.min, bounds.max, bounds.max} : shapes.triangle(id);
        set_lane(leaf.corners[0].data(), lane, corners.a);
        set_lane(leaf.corners[1].data(), lane, corners.b);
        set_lane(leaf.corners[2].data(), lane, corners.c);
        leaf.primitives[lane] = id;
        (is_box ? leaf.box_lanes : leaf.triangle_lanes) |= 1U << lane;
        all = joined(all, bounds);
    }
    search.leaves.push_back(leaf);
    return {static_cast<SearchTree::Link>(search.leaves.size() - 1) | SearchTree::leaf_bit, all};
}

Subtree add_subtree(SearchTree& search, const LevelTree& tree, const LevelNode& node,
                    const LevelShapes& shapes) {
    if (node.is_leaf) return add_leaf(search, node, shapes);
    const auto link = static_cast<SearchTree::Link>(search.branches.size());
    search.branches.emplace_back();
    AlignedBox all = inside_out;
    for (std::size_t lane = 0; lane < level_tree_width; ++lane) {
        const Subtree child = lane < node.count ? add_subtree(search, tree, tree[node.items[lane]], shapes)
                                                : Subtree{0, inside_out};
        SearchTree::Branch& branch = search.branches[link];
        set_lane(&branch.bounds[row_start(0)], lane, child.bounds.min);
        set_lane(&branch.bounds[row_start(3)], lane, child.bounds.max);
        branch.children[lane] = child.link;
        all = joined(all, child.bounds);
    }
    return {link, all};
}

/// One lane of a narrow branch.
struct Child {
    SearchTree::Link link;
    std::array<float, 6> bounds;

    [[nodiscard]] bool is_leaf() const { return (link & SearchTree::leaf_bit) != 0; }
    [[nodiscard]] float half_area() const {
        const float x = bounds[3] - bounds[0], y = bounds[4] - bounds[1], z = bounds[5] - bounds[2];
        return x * y + y * z + z * x;
    }
};

using Children = FixedVector<Child, SearchTree::WideBranch::width>;

Children children_of(const SearchTree::Branch& branch) {
    Children children;
    for (std::size_t lane = 0; lane < level_tree_width; ++lane) {
        Child child{branch.children[lane], {}};
        for (std::size_t row = 0; row < child.bounds.size(); ++row) {
            child.bounds[row] = branch.bounds[row_start(row) + lane];
        }
        if (child.bounds[0] <= child.bounds[3]) children.push_back(child);
    }
    return children;
}

/// Collapses the top of a narrow subtree into one wide branch: the child with the largest area gives way to
/// its own children, for as long as there is room.
SearchTree::Link add_wide_subtree(SearchTree& search, SearchTree::Link narrow) {
    if ((narrow & SearchTree::leaf_bit) != 0) return narrow;
    Children children = children_of(search.branches[narrow]);
    const auto gain = [&](const Child& child) {
        const bool fits =
            !child.is_leaf() &&
            children.size() - 1 + children_of(search.branches[child.link]).size() <= Children::capacity();
        return fits ? child.half_area() : -1;
    };
    for (const Child* largest; gain(*(largest = std::ranges::max_element(children, {}, gain))) >= 0;) {
        const Children own = children_of(search.branches[largest->link]);
        children.erase(largest);
        children.append(own.data(), own.size());
    }

    const auto link = static_cast<SearchTree::Link>(search.wide_branches.size());
    search.wide_branches.emplace_back();
    constexpr float far = std::numeric_limits<float>::infinity();
    while (children.push_back({SearchTree::leaf_bit, {far, far, far, -far, -far, -far}})) {
    }
    for (std::size_t lane = 0; lane < children.size(); ++lane) {
        const SearchTree::Link child = add_wide_subtree(search, children[lane].link);
        SearchTree::WideBranch& branch = search.wide_branches[link];
        branch.children[lane] = child;
        for (std::size_t row = 0; row < branch.bounds.size(); ++row) {
            branch.bounds[row][lane] = children[lane].bounds[row];
        }
    }
    return link;
}

}  // namespace

SearchTree::SearchTree(const LevelTree& tree, const LevelShapes& shapes) {
    for (PrimitiveId id = 0; id < shapes.primitive_count(); ++id) {
        materials.push_back(shapes.material(id));
    }
    if (tree.empty()) return;
    const Subtree whole = add_subtree(*this, tree, tree.front(), shapes);
    const Vec3 furthest = glm::max(glm::abs(whole.bounds.min), glm::abs(whole.bounds.max));
    root = add_wide_subtree(*this, whole.link);
    extent = std::max({furthest.x, furthest.y, furthest.z});
}

}  // namespace hantei
