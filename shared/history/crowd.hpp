#pragma once

#include <vector>

#include "shared/history/bounds.hpp"
#include "shared/history/time.hpp"

namespace hantei {

/// One circle on the ground for each of 64 rings. The vector code reads a quarter as much of these as of two
/// ticks' cylinders, and takes twice as many at a time.
struct alignas(64) CircleBlock {
    static constexpr std::size_t rings = 64;
    /// Lengths count in 2^7 steps of position, 1/64 m. A centre wraps every 1,024 m, which only keeps more.
    static constexpr int unit_shift = 7;
    static constexpr float steps_per_unit = 1 << unit_shift;
    /// A circle and a beam that are no larger than these, in steps, and touch, lie within half a wrap.
    static constexpr float max_radius = 50 / position_step_m, max_beam_radius = 450 / position_step_m;
    static constexpr std::int16_t nowhere = -32768, everywhere = 32767;

    /// Every x, then every z.
    std::array<std::array<std::int16_t, rings>, 2> centre;
    std::array<std::int16_t, rings> radius;
};

/// For a match of hundreds of bodies: the ground that each covers during a window of a few ticks. Each window
/// overlaps half of the next, so two ticks that are close together always share one.
class Crowd {
public:
    /// With no rings it keeps nothing, and has no windows.
    Crowd(std::size_t rings, std::size_t ticks, std::int64_t snapshot_interval);

    /// The history's newest tick moves on. Before its first tick, that is -1.
    void advance(Tick from, Tick to);
    /// The tick must be in the history. The radius is in steps.
    void add(std::size_t ring, Tick tick, const FixedPoint& centre, float radius) {
        if (blocks_ != 0) add_to_windows(ring, tick, centre, radius);
    }
    /// The circles around all samples of these two ticks of the history, or null if no window holds both.
    [[nodiscard]] const CircleBlock* around(Tick from, Tick to) const {
        const std::int64_t window = from.number >> stride_shift_;
        if (blocks_ == 0 || to.number >> stride_shift_ > window + 1) return nullptr;
        return &circles_[first_block_of(window)];
    }

private:
    struct Centre {
        std::int32_t x, z;
    };

    [[nodiscard]] std::size_t first_block_of(std::int64_t window) const {
        return static_cast<std::size_t>(window & (windows_ - 1)) * blocks_;
    }
    void add_to_windows(std::size_t ring, Tick tick, const FixedPoint& centre, float radius);

    std::size_t blocks_;
    /// Window n starts at tick n << this.
    int stride_shift_;
    /// A power of two.
    std::int64_t windows_;
    std::vector<CircleBlock> circles_;
    /// Of each circle, in whole steps and without the wrap.
    std::vector<Centre> centres_;
};

}  // namespace hantei
