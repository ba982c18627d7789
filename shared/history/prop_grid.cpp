#include "shared/history/prop_grid.hpp"

namespace hantei {
namespace {

/// Each level's cells are four times as wide as the one before. The last level's span the world.
constexpr double cell_m(std::size_t level) {
    return 4.0 * (1 << 2 * level);
}

/// `floor` without a call into the maths library, for values from -2^20 to 2^20.
std::int32_t round_down(double value) {
    constexpr std::int32_t bias = 1 << 20;
    return static_cast<std::int32_t>(value + bias) - bias;
}

}  // namespace

/// A beam in metres, prepared for slab tests.
class PropGrid::Probe {
public:
    explicit Probe(const Beam& beam)
        : origin(decode(beam.origin)),
          length_m(std::min(beam.length * position_step_m, 4 * world_limit_m)),
          // The second term covers the rounding of the beam's direction to floats.
          radius_m(beam.radius * position_step_m + 1e-6 * length_m) {
        for (int axis = 0; axis < 3; ++axis) {
            constexpr double least = 1e-12;
            const double along = beam.direction[axis];
            direction[axis] = std::abs(along) < least ? least : along;
            inverse[axis] = 1 / direction[axis];
        }
    }

    /// The stretch of the beam, up to `end_m`, that touches a box. It is empty if `first` > `second`.
    [[nodiscard]] std::pair<double, double> clip(const Triple& min, const Triple& max, double end_m) const {
        double start_m = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const double a = (min[axis] - radius_m - origin[axis]) * inverse[axis];
            const double b = (max[axis] + radius_m - origin[axis]) * inverse[axis];
            start_m = std::max(start_m, std::min(a, b));
            end_m = std::min(end_m, std::max(a, b));
        }
        return {start_m, end_m};
    }
    [[nodiscard]] bool touches(const Entry& entry, double end_m) const {
        const auto [from_m, to_m] = clip(entry.min, entry.max, end_m);
        return from_m <= to_m;
    }

    Vec3 origin, direction{}, inverse{};
    double length_m, radius_m;
};

PropGrid::PropGrid(std::size_t capacity)
    : shift_((static_cast<int>(std::bit_width(capacity)) + 3) / 2),
      mask_((1 << shift_) - 1),
      buckets_(std::size_t{1} << 2 * shift_, no_slot) {
    entries_.reserve(capacity);
}

void PropGrid::place(std::uint16_t slot, const AlignedBox& bounds) {
    remove(slot);
    if (slot >= entries_.size()) entries_.resize(slot + 1);
    Entry& entry = entries_[slot];
    const double margin_m = 0.001 + margin_at(to_floats(bounds.min)) + margin_at(to_floats(bounds.max));
    entry.min = to_floats(bounds.min - margin_m);
    entry.max = to_floats(bounds.max + margin_m);

    const Vec3 centre = lerp(bounds.min, bounds.max, 0.5), size = bounds.max - bounds.min + 3 * margin_m;
    const double width_m = std::max(size.x, size.z);
    for (entry.level = 0; entry.level + 1U < levels_.size() && cell_m(entry.level) < width_m;) {
        ++entry.level;
    }
    entry.cell = {static_cast<std::int16_t>(round_down(centre.x / cell_m(entry.level))),
                  static_cast<std::int16_t>(round_down(centre.z / cell_m(entry.level)))};
    entry.next = std::exchange(buckets_[bucket_of(entry.cell[0], entry.cell[1])], slot);

    Level& level = levels_[entry.level];
    if (level.entries++ == 0) level = {1, entry.min, entry.max};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        level.min[axis] = std::min(level.min[axis], entry.min[axis]);
        level.max[axis] = std::max(level.max[axis], entry.max[axis]);
    }
    level.half_width_m = std::max(level.half_width_m, width_m / 2);
    used_levels_ |= 1U << entry.level;
}

void PropGrid::remove(std::uint16_t slot) {
    if (slot >= entries_.size() || entries_[slot].level == no_level) return;
    Entry& entry = entries_[slot];
    std::uint16_t* link = &buckets_[bucket_of(entry.cell[0], entry.cell[1])];
    while (*link != slot) {
        link = &entries_[*link].next;
    }
    *link = entry.next;
    if (--levels_[entry.level].entries == 0) used_levels_ &= ~(1U << entry.level);
    entry.level = no_level;
}

void PropGrid::clear() {
    std::ranges::fill(buckets_, no_slot);
    entries_.clear();
    levels_ = {};
    used_levels_ = 0;
}

void PropGrid::for_each_along(const Beam& beam, const double& horizon_m,
                              FunctionRef<void(std::uint16_t)> visit) const {
    const Probe probe(beam);
    for (unsigned levels = used_levels_; levels != 0; levels &= levels - 1) {
        walk(probe, static_cast<std::uint8_t>(std::countr_zero(levels)), horizon_m, visit);
    }
}

/// Goes column by column along whichever of x and z the beam runs more along.
void PropGrid::walk(const Probe& probe, std::uint8_t level, const double& horizon_m,
                    FunctionRef<void(std::uint16_t)> visit) const {
    const Level& grid = levels_[level];
    const auto [start_m, end_m] = probe.clip(grid.min, grid.max, std::min(probe.length_m, horizon_m));
    if (start_m > end_m) return;

    const int main = std::abs(probe.direction.z) > std::abs(probe.direction.x) ? 2 : 0, side = 2 - main;
    const double width_m = cell_m(level), per_m = 1 / width_m, pad_m = probe.radius_m + grid.half_width_m;
    const double across = 2 * pad_m * per_m + 2, along = (end_m - start_m) * per_m + across;
    if (along * across > static_cast<double>(entries_.size())) {
        // There are fewer entries than cells to look in.
        for (std::size_t slot = 0; slot < entries_.size(); ++slot) {
            if (entries_[slot].level == level && probe.touches(entries_[slot], std::min(end_m, horizon_m)))
                visit(static_cast<std::uint16_t>(slot));
        }
        return;
    }

    const std::int32_t step = probe.direction[main] > 0 ? 1 : -1;
    const auto cell_at = [&](int axis, double distance_m, double offset_m) {
        return round_down((probe.origin[axis] + probe.direction[axis] * distance_m + offset_m) * per_m);
    };
    const std::int32_t last = cell_at(main, end_m, step * pad_m);
    const double half_span_m = (width_m / 2 + pad_m) * std::abs(probe.inverse[main]);
    for (std::int32_t column = cell_at(main, start_m, -step * pad_m); column != last + step; column += step) {
        const double middle_m = ((column + 0.5) * width_m - probe.origin[main]) * probe.inverse[main];
        double from_m = std::clamp(middle_m - half_span_m, start_m, end_m);
        double to_m = std::clamp(middle_m + half_span_m, start_m, end_m);
        if (from_m > horizon_m) return;
        if (probe.direction[side] < 0) std::swap(from_m, to_m);
        for (std::int32_t row = cell_at(side, from_m, -pad_m), top = cell_at(side, to_m, pad_m); row <= top;
             ++row) {
            const std::int32_t x = main == 0 ? column : row, z = main == 0 ? row : column;
            for (std::uint16_t slot = buckets_[bucket_of(x, z)]; slot != no_slot;
                 slot = entries_[slot].next) {
                const Entry& entry = entries_[slot];
                if (probe.touches(entry, std::min(end_m, horizon_m)) && entry.level == level &&
                    entry.cell[0] == x && entry.cell[1] == z)
                    visit(slot);
            }
        }
    }
}

}  // namespace hantei
