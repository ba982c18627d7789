#include "shared/history/circle_broad_phase.hpp"

#include <bit>

#include "shared/history/cull.hpp"

namespace hantei {
namespace {

/// The fewest ticks between windows. Longer windows have wider circles; shorter ones take more cache.
constexpr std::int64_t least_stride = 4;

}  // namespace

CircleBroadPhase::CircleBroadPhase(std::size_t rings, std::size_t ticks, std::int64_t snapshot_interval)
    : blocks_((rings + CircleBlock::rings - 1) / CircleBlock::rings),
      stride_shift_(
          std::countr_zero(std::bit_ceil<std::uint64_t>(std::max(least_stride, snapshot_interval)))),
      // The ticks can start and end inside a stride, and the oldest is also in the window before its own.
      windows_(static_cast<std::int64_t>(std::bit_ceil((ticks >> stride_shift_) + 3))),
      circles_(blocks_ * windows_),
      centres_(circles_.size() * CircleBlock::rings) {}

void CircleBroadPhase::advance(Tick from, Tick to) {
    const std::int64_t last = to.number >> stride_shift_;
    for (std::int64_t window = std::max(from.number >> stride_shift_, last - windows_) + 1; window <= last;
         ++window) {
        for (std::size_t block = 0; block < blocks_; ++block) {
            circles_[first_block_of(window) + block].radius.fill(CircleBlock::nowhere);
        }
    }
}

void CircleBroadPhase::add_to_windows(std::size_t ring, Tick tick, const FixedPoint& centre, float radius) {
    const std::size_t lane = ring % CircleBlock::rings;
    const std::int64_t own = tick.number >> stride_shift_;
    for (const std::int64_t window : {own - 1, own}) {
        const std::size_t block = first_block_of(window) + ring / CircleBlock::rings;
        CircleBlock& circles = circles_[block];
        Centre& first = centres_[block * CircleBlock::rings + lane];
        if (circles.radius[lane] == CircleBlock::nowhere) {
            first = {centre.x, centre.z};
            circles.centre[0][lane] = static_cast<std::int16_t>(centre.x >> CircleBlock::unit_shift);
            circles.centre[1][lane] = static_cast<std::int16_t>(centre.z >> CircleBlock::unit_shift);
        }
        const auto x = static_cast<float>(centre.x - first.x), z = static_cast<float>(centre.z - first.z);
        const float reach = with_margin(std::sqrt(x * x + z * z) + radius);
        const std::int16_t needed = reach <= CircleBlock::max_radius
                                        ? static_cast<std::int16_t>(reach / CircleBlock::steps_per_unit + 1)
                                        : CircleBlock::everywhere;
        circles.radius[lane] = std::max(circles.radius[lane], needed);
    }
}

}  // namespace hantei
