#pragma once

#include <bit>

#include "shared/history/bounds.hpp"

// The vector code, chosen at run time for the CPU. It works in single precision and may round differently on
// each, so every test keeps whatever rounding could bring within reach.

namespace hantei {

/// Over thirty times the worst rounding of a test, as a share of the largest length in it.
inline constexpr float relative_margin = 2e-5F;
/// Covers what rounds to whole steps, and the rounding of the largest 16-bit end.
inline constexpr float margin_steps = 4;

[[nodiscard]] inline float with_margin(float steps) {
    return steps * (1 + relative_margin) + margin_steps;
}

[[nodiscard]] inline std::array<float, 3> to_floats(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// From the rig's centre to the furthest point of a pose's capsules, in steps. Reads only the ends.
[[nodiscard]] float reach_of(const std::int16_t* ends, const RigBounds& rig);

/// A thick ray among the spheres of two ticks, in steps of position.
struct SphereQuery {
    const SphereBlock* from;
    const SphereBlock* to;
    /// From one block of a tick to its next.
    std::size_t stride;
    FixedPoint origin;
    std::array<float, 3> direction;
    float length, radius;
};

/// How many blocks one call of `spheres_near` takes.
inline constexpr std::size_t blocks_per_pass = 64;

struct NearRing {
    /// The ray meets nothing of the body before this many steps.
    float entry;
    std::uint32_t ring;
};

using NearRings = std::array<NearRing, blocks_per_pass * max_lanes>;

/// Lists the rings of the blocks from `first` to before `last` that have a sample in `from`, and whose body
/// may touch the ray anywhere between the two ticks. Returns how many.
[[nodiscard]] std::size_t spheres_near(const SphereQuery& query, std::size_t first, std::size_t last,
                                       NearRings& out);

/// A thick, endless line in root space among the blended capsules of one body, in the steps of its ends.
struct CapsuleQuery {
    /// Readable for `max_lanes` values past their last.
    const std::int16_t* from;
    const std::int16_t* to;
    float fraction;
    /// The cross product of any point of the line with its direction.
    std::array<float, 3> moment;
    std::array<float, 3> direction;
    float radius;
    LayerMask layers;
};

/// One bit for each capsule of a rig. It is its own iterator, over their indexes in rising order.
struct CapsuleBits {
    std::uint64_t low = 0, high = 0;

    [[nodiscard]] bool empty() const { return (low | high) == 0; }
    [[nodiscard]] CapsuleBits begin() const { return *this; }
    [[nodiscard]] CapsuleBits end() const { return {}; }
    std::uint8_t operator*() const {
        return static_cast<std::uint8_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high));
    }
    void operator++() {
        *this = low != 0 ? CapsuleBits{low & (low - 1), high} : CapsuleBits{0, high & (high - 1)};
    }
    friend bool operator==(const CapsuleBits&, const CapsuleBits&) = default;
};
static_assert(max_capsules_per_rig <= 128);

/// The capsules on the query's layers that may touch the line.
[[nodiscard]] CapsuleBits capsules_near(const CapsuleQuery& query, const RigBounds& rig);

}  // namespace hantei
