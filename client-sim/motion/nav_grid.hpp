#pragma once

#include <array>
#include <optional>
#include <vector>

#include "client-sim/dice.hpp"
#include "shared/world/level.hpp"

namespace hantei::sim {

class Ground;

/// A navigation grid over a level's floors, with any number of storeys. It keeps one connected region, and a
/// flow field to each of some goals that are spread over it.
class NavGrid {
public:
    NavGrid(const Ground& ground, const AlignedBox& bounds, double body_height_m);

    /// The places of the region that have floor all round them.
    [[nodiscard]] std::vector<Vec3> open_places() const;
    /// The nearest of a few goals drawn by chance. Routes between goals anywhere would crowd the level's
    /// middle.
    [[nodiscard]] std::size_t goal_near(const Vec3& place, Dice& dice) const;
    /// Where to make for next, on the way from a place on the floor to a goal. Nothing at the goal, or away
    /// from the region.
    [[nodiscard]] std::optional<Vec3> waypoint(const Vec3& place, std::size_t goal) const;

private:
    using Index = std::uint32_t;
    static constexpr Index none = UINT32_MAX;
    static constexpr std::size_t goal_count = 32;

    struct Cell {
        Vec3 place;
        /// The cells that a body can walk to, straight or diagonally.
        std::vector<Index> links{};
        Index region = none;

        [[nodiscard]] bool is_open() const { return links.size() == 8; }
    };

    /// The range of `cells_` at one point of the grid, from the top down. It is empty outside the grid.
    [[nodiscard]] std::pair<Index, Index> column(int x, int z) const;
    void link(const Ground& ground, double body_height_m);
    /// Returns the size of each.
    std::vector<std::size_t> label_regions();
    void choose_region();
    void place_goals();
    /// For each cell of the region, the next one on the way to the goal.
    [[nodiscard]] std::vector<Index> flow_to(Index goal) const;

    Vec3 corner_;
    double spacing_m_;
    int width_, depth_;
    std::vector<Cell> cells_;
    /// Where each column begins in `cells_`, and then where the last ends.
    std::vector<Index> columns_;
    Index region_ = none;
    std::array<Vec3, goal_count> goals_{};
    std::array<std::vector<Index>, goal_count> flows_;
};

}  // namespace hantei::sim
