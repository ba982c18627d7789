#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "shared/geometry/vector.hpp"

namespace hantei {

/// Gives points that nearly coincide one vertex, so that the triangles on both sides of an edge share it
/// exactly and no ray slips between them.
class Welder {
public:
    static constexpr double tolerance_m = 1e-4;

    /// The earliest vertex within the tolerance, or else a new one. The point must lie within the level's
    /// limits.
    [[nodiscard]] std::uint32_t vertex_at(const Vec3& point);
    [[nodiscard]] Vec3 point(std::uint32_t vertex) const;
    [[nodiscard]] const std::vector<std::array<float, 3>>& vertices() const { return vertices_; }

private:
    std::vector<std::array<float, 3>> vertices_;
    /// By the hash of a grid cell.
    std::unordered_multimap<std::uint64_t, std::uint32_t> grid_;
};

}  // namespace hantei
