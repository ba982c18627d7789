#pragma once

#include <cstdint>
#include <vector>

#include "shared/geometry/shapes.hpp"
#include "shared/rig/fixed_point.hpp"

namespace hantei::viewer {

// The units of a table's columns. src/data/format.ts has the same.
inline constexpr double length_unit_m = position_step_m;
inline constexpr double time_unit_s = 1e-5;
inline constexpr double share_unit = 1.0 / 16384;

/// Rows of integers, which is how a page holds numbers in bulk. It is filled row by row.
class Table {
public:
    explicit Table(std::size_t columns) : columns_(columns) {}

    /// Rounded to a whole number of units, and to the nearest that 32 bits hold.
    void put(double value, double unit = 1);
    void put(const Vec3& value, double unit = length_unit_m);
    /// Its centre, then from there to three of its faces.
    void put(const OrientedBox& box);

    [[nodiscard]] std::size_t columns() const { return columns_; }
    [[nodiscard]] std::size_t rows() const { return columns_ == 0 ? 0 : values_.size() / columns_; }
    [[nodiscard]] std::size_t size() const { return values_.size(); }
    [[nodiscard]] std::int32_t at(std::size_t row, std::size_t column) const {
        return values_[row * columns_ + column];
    }

    /// Column by column, as the differences between rows, in zigzag varints. Motion then takes about a byte
    /// a value.
    void pack(std::vector<std::uint8_t>& out) const;

private:
    std::size_t columns_;
    std::vector<std::int32_t> values_;
};

}  // namespace hantei::viewer
