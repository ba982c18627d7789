#include "tools/viewer/export/table.hpp"

#include <algorithm>

namespace hantei::viewer {

void Table::put(double value, double unit) {
    constexpr double limit = INT32_MAX - 1;
    const double units = value / unit;
    values_.push_back(std::isnan(units) ? 0 : round_to<std::int32_t>(std::clamp(units, -limit, limit)));
}

void Table::put(const Vec3& value, double unit) {
    put(value.x, unit);
    put(value.y, unit);
    put(value.z, unit);
}

void Table::put(const OrientedBox& box) {
    put(box.centre);
    put(box.axes.x * box.half_size.x);
    put(box.axes.y * box.half_size.y);
    put(box.axes.z * box.half_size.z);
}

void Table::pack(std::vector<std::uint8_t>& out) const {
    for (std::size_t column = 0; column < columns_; ++column) {
        std::uint32_t before = 0;
        for (std::size_t row = 0; row < rows(); ++row) {
            const auto value = static_cast<std::uint32_t>(at(row, column));
            const std::uint32_t step = value - before;
            before = value;
            std::uint32_t zigzag = (step << 1) ^ (0 - (step >> 31));
            for (; zigzag > 0x7F; zigzag >>= 7) {
                out.push_back(static_cast<std::uint8_t>(zigzag | 0x80));
            }
            out.push_back(static_cast<std::uint8_t>(zigzag));
        }
    }
}

}  // namespace hantei::viewer
