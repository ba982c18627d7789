#include "client-sim/motion/nav_grid.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <queue>

#include "client-sim/motion/ground.hpp"

namespace hantei::sim {
namespace {

/// A large level gets a wider spacing, which keeps it to this many columns.
constexpr double least_spacing_m = 0.5, most_columns = 250'000;
/// A link is walked in steps of about this length.
constexpr double link_step_m = 0.125;
/// A step onto a cell at the region's edge costs this many times its length, so routes keep off the walls.
constexpr double edge_cost = 3;
/// How far above or below a place its cell may be, besides the spacing.
constexpr double reach_m = 0.5;
constexpr std::size_t goals_drawn = 4;

/// The floor's height at the end of a straight walk, unless something is in the way.
std::optional<double> walk_straight(const Ground& ground, Vec3 place, const Vec3& span, double height_m) {
    const int steps = static_cast<int>(std::ceil(glm::length(span) / link_step_m));
    for (int step = 0; step < steps; ++step) {
        place += span / static_cast<double>(steps);
        const auto floor = ground.floor_near(place, height_m);
        if (!floor) return std::nullopt;
        place.y = *floor;
    }
    return place.y;
}

}  // namespace

NavGrid::NavGrid(const Ground& ground, const AlignedBox& bounds, double body_height_m) : corner_(bounds.min) {
    const Vec3 size = bounds.max - bounds.min;
    spacing_m_ = std::max(least_spacing_m, std::sqrt(size.x * size.z / most_columns));
    width_ = static_cast<int>(size.x / spacing_m_) + 1;
    depth_ = static_cast<int>(size.z / spacing_m_) + 1;
    for (int z = 0; z < depth_; ++z) {
        for (int x = 0; x < width_; ++x) {
            columns_.push_back(static_cast<Index>(cells_.size()));
            for (const Vec3& place : ground.floors_at(corner_ + Vec3(x, 0, z) * spacing_m_, body_height_m)) {
                cells_.push_back({place});
            }
        }
    }
    columns_.push_back(static_cast<Index>(cells_.size()));
    link(ground, body_height_m);
    choose_region();

    place_goals();
}

/// By farthest-point sampling, so that every wing of the level has its share, as it has of a game's pickups.
void NavGrid::place_goals() {
    std::vector<Index> open;
    for (Index i = 0; i < cells_.size(); ++i) {
        if (cells_[i].region == region_ && cells_[i].is_open()) open.push_back(i);
    }
    std::vector<double> to_nearest_goal_m(cells_.size(), HUGE_VAL);
    for (std::size_t goal = 0; goal < goal_count && !open.empty(); ++goal) {
        const Index cell = std::ranges::max(open, {}, [&](Index i) { return to_nearest_goal_m[i]; });
        goals_[goal] = cells_[cell].place;
        flows_[goal] = flow_to(cell);
        for (const Index i : open) {
            to_nearest_goal_m[i] =
                std::min(to_nearest_goal_m[i], glm::distance(cells_[i].place, goals_[goal]));
        }
    }
}

std::pair<NavGrid::Index, NavGrid::Index> NavGrid::column(int x, int z) const {
    if (x < 0 || z < 0 || x >= width_ || z >= depth_) return {};
    const std::size_t index = static_cast<std::size_t>(z) * width_ + x;
    return {columns_[index], columns_[index + 1]};
}

void NavGrid::link(const Ground& ground, double body_height_m) {
    for (Index from = 0; from < cells_.size(); ++from) {
        const Vec3 at = glm::round((cells_[from].place - corner_) / spacing_m_);
        for (const auto& [x, z] : {std::pair(1, 0), std::pair(1, 1), std::pair(0, 1), std::pair(-1, 1)}) {
            const auto [first, end] = column(static_cast<int>(at.x) + x, static_cast<int>(at.z) + z);
            if (first == end) continue;
            const auto floor =
                walk_straight(ground, cells_[from].place, Vec3(x, 0, z) * spacing_m_, body_height_m);
            for (Index to = first; floor && to < end; ++to) {
                if (std::abs(cells_[to].place.y - *floor) > reach_m) continue;
                cells_[from].links.push_back(to);
                cells_[to].links.push_back(from);
            }
        }
    }
}

/// By flood fill.
std::vector<std::size_t> NavGrid::label_regions() {
    std::vector<std::size_t> sizes;
    for (Index seed = 0; seed < cells_.size(); ++seed) {
        if (cells_[seed].region != none) continue;
        const auto region = cells_[seed].region = static_cast<Index>(sizes.size());
        std::vector<Index> found{seed};
        for (std::size_t i = 0; i < found.size(); ++i) {
            for (const Index next : cells_[found[i]].links) {
                if (std::exchange(cells_[next].region, region) == none) found.push_back(next);
            }
        }
        sizes.push_back(found.size());
    }
    return sizes;
}

/// The largest, unless that is a roof: then the region with the most floor under it, if that is over a third.
void NavGrid::choose_region() {
    const std::vector<std::size_t> sizes = label_regions();
    if (sizes.empty()) return;
    region_ = static_cast<Index>(std::ranges::max_element(sizes) - sizes.begin());
    std::vector<std::size_t> covered(sizes.size());
    for (std::size_t i = 0; i + 1 < columns_.size(); ++i) {
        if (columns_[i] == columns_[i + 1] || cells_[columns_[i]].region != region_) continue;
        for (Index below = columns_[i] + 1; below < columns_[i + 1]; ++below) {
            if (cells_[below].region != region_) ++covered[cells_[below].region];
        }
    }
    const auto most = std::ranges::max_element(covered);
    if (3 * *most > sizes[region_]) region_ = static_cast<Index>(most - covered.begin());
}

/// Dijkstra's algorithm, outward from the goal.
std::vector<NavGrid::Index> NavGrid::flow_to(Index goal) const {
    using Visit = std::pair<double, Index>;
    std::vector<Index> next(cells_.size(), none);
    std::vector<double> costs(cells_.size(), HUGE_VAL);
    std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
    for (queue.emplace(costs[goal] = 0, goal); !queue.empty();) {
        const auto [cost, to] = queue.top();
        queue.pop();
        if (cost > costs[to]) continue;
        const Cell& cell = cells_[to];
        for (const Index from : cell.links) {
            const double total =
                cost + glm::distance(cells_[from].place, cell.place) * (cell.is_open() ? 1 : edge_cost);
            if (total >= costs[from]) continue;
            next[from] = to;
            queue.emplace(costs[from] = total, from);
        }
    }
    return next;
}

std::vector<Vec3> NavGrid::open_places() const {
    std::vector<Vec3> places;
    for (const Cell& cell : cells_) {
        if (cell.region == region_ && cell.is_open()) places.push_back(cell.place);
    }
    return places;
}

std::size_t NavGrid::goal_near(const Vec3& place, Dice& dice) const {
    std::array<std::size_t, goals_drawn> drawn{};
    std::ranges::generate(drawn, [&] { return dice.index(goal_count); });
    return std::ranges::min(drawn, {}, [&](std::size_t goal) { return glm::distance(goals_[goal], place); });
}

std::optional<Vec3> NavGrid::waypoint(const Vec3& place, std::size_t goal) const {
    const Vec3 at = glm::floor((place - corner_) / spacing_m_);
    Index nearest = none;
    double least_m = 1.5 * spacing_m_ + reach_m;
    for (int corner = 0; corner < 4; ++corner) {
        const auto [first, end] =
            column(static_cast<int>(at.x) + corner % 2, static_cast<int>(at.z) + corner / 2);
        for (Index i = first; i < end; ++i) {
            const double distance_m = glm::distance(cells_[i].place, place);
            if (cells_[i].region != region_ || distance_m >= least_m) continue;
            nearest = i;
            least_m = distance_m;
        }
    }
    if (nearest == none || flows_[goal].empty() || flows_[goal][nearest] == none) return std::nullopt;
    // Looking two cells ahead smooths the route, where there is room to cut a corner.
    const Index next = flows_[goal][nearest], after = flows_[goal][next];
    return cells_[after != none && cells_[next].is_open() ? after : next].place;
}

}  // namespace hantei::sim
