#include "shared/world/level_tree.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <limits>
#include <optional>
#include <span>

#include "shared/world/level_checks.hpp"

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr std::size_t bin_count = 32;

/// From this depth groups are split evenly, which takes any level to its leaves within the depth limit.
constexpr std::size_t even_split_depth = max_level_tree_depth - 12;
static_assert(max_level_boxes + max_level_triangles <= std::size_t{1} << (2 * 12));

struct Item {
    PrimitiveId id;
    AlignedBox bounds;

    [[nodiscard]] double centre(int axis) const { return (bounds.min[axis] + bounds.max[axis]) / 2; }
};

using Group = std::span<Item>;

/// The bounds and the count of some items, for the binned surface area heuristic (SAH).
struct SahBin {
    AlignedBox bounds{Vec3(infinity), Vec3(-infinity)};
    std::size_t count = 0;

    void add(const SahBin& other) {
        bounds = {glm::min(bounds.min, other.bounds.min), glm::max(bounds.max, other.bounds.max)};
        count += other.count;
    }
    [[nodiscard]] double half_area() const {
        const Vec3 size = bounds.max - bounds.min;
        return size.x * size.y + size.y * size.z + size.z * size.x;
    }
    /// A leaf costs the same however many of its lanes are in use.
    [[nodiscard]] double cost() const {
        const std::size_t leaves = (count + level_tree_width - 1) / level_tree_width;
        return half_area() * static_cast<double>(leaves);
    }
};

/// Equal slices of the range that a group's centres cover on one axis.
struct Bins {
    int axis;
    double start, size;

    [[nodiscard]] std::size_t of(const Item& item) const {
        const double position = (item.centre(axis) - start) / size * bin_count;
        return std::min(static_cast<std::size_t>(position), bin_count - 1);
    }
};

struct Cut {
    Bins bins;
    std::size_t first_right_bin;
    double cost;
};

std::optional<Cut> cheapest_cut(Group group, int axis) {
    const auto [low, high] =
        std::minmax_element(group.begin(), group.end(),
                            [axis](const Item& a, const Item& b) { return a.centre(axis) < b.centre(axis); });
    const Bins bins{axis, low->centre(axis), high->centre(axis) - low->centre(axis)};
    if (bins.size == 0) return std::nullopt;

    std::array<SahBin, bin_count> in_bin;
    for (const Item& item : group) {
        in_bin[bins.of(item)].add({item.bounds, 1});
    }
    std::array<SahBin, bin_count> from_bin = in_bin;
    for (std::size_t bin = bin_count - 1; bin > 0; --bin) {
        from_bin[bin - 1].add(from_bin[bin]);
    }

    // The first and the last bin each hold an extreme, so neither side of a cut is empty.
    Cut best{bins, 1, infinity};
    SahBin left;
    for (std::size_t bin = 1; bin < bin_count; ++bin) {
        left.add(in_bin[bin - 1]);
        const double cost = left.cost() + from_bin[bin].cost();
        if (cost < best.cost) best = {bins, bin, cost};
    }
    return best;
}

/// Reorders the group into two parts and returns the size of the first.
std::size_t split_by_area(Group group) {
    std::optional<Cut> best;
    for (int axis = 0; axis < 3; ++axis) {
        const auto cut = cheapest_cut(group, axis);
        if (cut && (!best || cut->cost < best->cost)) best = cut;
    }
    if (!best) return group.size() / 2;
    // The stable partition has one result in every standard library, so a bake has one hash.
    const auto right = std::stable_partition(group.begin(), group.end(), [&](const Item& item) {
        return best->bins.of(item) < best->first_right_bin;
    });
    return static_cast<std::size_t>(right - group.begin());
}

double half_area_of(Group group) {
    SahBin all;
    for (const Item& item : group) {
        all.add({item.bounds, 1});
    }
    return all.half_area();
}

/// Keeps splitting the biggest part until there is one for each lane, or all of them fit in leaves.
std::vector<Group> split_for_node(Group group, bool evenly) {
    const auto bulk = [evenly](Group part) {
        if (part.size() <= level_tree_width) return -1.0;
        return evenly ? static_cast<double>(part.size()) : half_area_of(part);
    };
    std::vector<Group> parts{group};
    while (parts.size() < level_tree_width) {
        const auto biggest =
            std::max_element(parts.begin(), parts.end(), [&](Group a, Group b) { return bulk(a) < bulk(b); });
        const Group whole = *biggest;
        if (whole.size() <= level_tree_width) break;
        const std::size_t left = evenly ? whole.size() / 2 : split_by_area(whole);
        *biggest = whole.first(left);
        parts.push_back(whole.subspan(left));
    }
    return parts;
}

std::uint32_t add_subtree(LevelTree& tree, Group group, std::size_t depth) {
    const auto index = static_cast<std::uint32_t>(tree.size());
    tree.emplace_back();
    LevelNode node;
    if (group.size() <= level_tree_width) {
        node.is_leaf = 1;
        for (const Item& item : group) {
            node.items[node.count++] = item.id;
        }
    } else {
        for (const Group part : split_for_node(group, depth >= even_split_depth)) {
            node.items[node.count++] = add_subtree(tree, part, depth + 1);
        }
    }
    tree[index] = node;
    return index;
}

}  // namespace

Result<LevelTree> build_level_tree(const LevelShapes& shapes) {
    if (const auto valid = check(shapes); !valid) return valid.error();
    std::vector<Item> items;
    for (PrimitiveId id = shapes.first_box(); id < shapes.primitive_count(); ++id) {
        items.push_back({id, shapes.bounds(id)});
    }
    LevelTree tree;
    if (!items.empty()) add_subtree(tree, items, 1);
    return tree;
}

}  // namespace hantei
