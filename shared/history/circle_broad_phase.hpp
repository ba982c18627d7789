#pragma once

#include <vector>

#include "shared/history/bounds.hpp"
#include "shared/history/time.hpp"

namespace hantei {

/// One bounding circle on the ground for each of 64 rings, in 16 bits. A scan reads a quarter as many bytes
/// of these as of two ticks' cylinders, and tests twice as many at a time.
struct alignas(64) CircleBlock {
    static constexpr std::size_t rings = 64;
    /// Lengths are in units of 2^7 position steps, 1/64 m. A centre wraps every 1,024 m, which can only cause
    /// false positives.
    static constexpr int unit_shift = 7;
    static constexpr float steps_per_unit = 1 << unit_shift;
    /// The largest circle and beam, in position steps, that are sure to lie within half a wrap when they
    /// touch.
    static constexpr float max_radius = 50 / position_step_m, max_beam_radius = 450 / position_step_m;
    static constexpr std::int16_t nowhere = -32768, everywhere = 32767;

    /// Every x, then every z.
    std::array<std::array<std::int16_t, rings>, 2> centre;
    std::array<std::int16_t, rings> radius;
};

/// A coarser first level of the broad phase, for a match of hundreds of bodies: a circle around the ground
/// that each covers during a window of a few ticks. Each window overlaps half of the next, so two ticks that
/// are close together always share one.
class CircleBroadPhase {
public:
    /// With zero `rings` the broad phase is off, and `around` always gives null.
    CircleBroadPhase(std::size_t rings, std::size_t ticks, std::int64_t snapshot_interval);

    /// Empties the windows that open as the history's newest tick moves on. `from` is -1 before its first
    /// tick.
    void advance(Tick from, Tick to);
    /// Grows the ring's circles to hold a sample. The tick must be in the history. `radius` is in position
    /// steps.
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
    /// How many windows are kept: a power of two.
    std::int64_t windows_;
    std::vector<CircleBlock> circles_;
    /// The centre of each circle, in position steps and without the wrap.
    std::vector<Centre> centres_;
};

}  // namespace hantei
