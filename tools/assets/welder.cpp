#include "tools/assets/welder.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// Cells are much larger than the tolerance, and centred on round numbers, so most points touch only one.
std::int64_t cell_of(double coordinate) {
    constexpr double cells_per_m = 200;
    return static_cast<std::int64_t>(std::floor(coordinate * cells_per_m + 0.5));
}

std::uint64_t hash_of(std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    constexpr std::uint64_t odd = 0x9E37'79B9'7F4A'7C15;
    return (x * odd + y) * odd + z;
}

}  // namespace

Vec3 Welder::point(std::uint32_t vertex) const {
    return {vertices_[vertex][0], vertices_[vertex][1], vertices_[vertex][2]};
}

std::uint32_t Welder::vertex_at(const Vec3& point) {
    const auto stored = [](double coordinate) { return static_cast<float>(coordinate) + 0.0F; };
    const auto fresh = static_cast<std::uint32_t>(vertices_.size());
    vertices_.push_back({stored(point.x), stored(point.y), stored(point.z)});
    const Vec3 at = this->point(fresh), low = at - tolerance_m, high = at + tolerance_m;

    std::uint32_t earliest = fresh;
    const auto search = [&](std::uint64_t cell) {
        for (auto [entry, end] = grid_.equal_range(cell); entry != end; ++entry) {
            if (length(this->point(entry->second) - at) <= tolerance_m)
                earliest = std::min(earliest, entry->second);
        }
    };
    for (std::int64_t x = cell_of(low.x); x <= cell_of(high.x); ++x) {
        for (std::int64_t y = cell_of(low.y); y <= cell_of(high.y); ++y) {
            for (std::int64_t z = cell_of(low.z); z <= cell_of(high.z); ++z) {
                search(hash_of(x, y, z));
            }
        }
    }
    if (earliest == fresh) {
        grid_.emplace(hash_of(cell_of(at.x), cell_of(at.y), cell_of(at.z)), fresh);
    } else {
        vertices_.pop_back();
    }
    return earliest;
}

}  // namespace hantei
