#pragma once

#include <bit>

#include "shared/history/circle_broad_phase.hpp"

// SIMD culling of bodies (the broad phase) and of their capsules (the mid phase), dispatched at run time for
// the CPU. It works in floats and may round differently on each CPU, so every test has a margin and can only
// err by keeping too much.

namespace hantei {

/// A margin relative to the largest length in a test. It is over thirty times the test's worst rounding
/// error.
inline constexpr float relative_margin = 2e-5F;
/// An absolute margin. It covers rounding to whole steps, and the float error of the largest 16-bit end.
inline constexpr float margin_steps = 4;

[[nodiscard]] inline float with_margin(float steps) {
    return steps * (1 + relative_margin) + margin_steps;
}

using Triple = std::array<float, 3>;

template <typename Vector>
[[nodiscard]] Triple to_floats(const Vector& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// The margin for converting a world position to floats, in the position's own unit. It is over twice the
/// rounding error: 2 mm at a kilometre from the world's origin.
[[nodiscard]] inline float margin_at(const Triple& place) {
    return 2e-6F * (std::abs(place[0]) + std::abs(place[1]) + std::abs(place[2]));
}

/// The cylinder around a pose's capsules and its rig's fixed boxes, in end steps. It reads nothing past the
/// ends.
[[nodiscard]] Extent extent_of(const std::int16_t* ends, const RigBounds& rig);

/// A ray with a radius, prepared for culling. Its lengths are in position steps and include the margin.
struct Beam {
    /// With a length of zero the ray is a point, and its direction may be zero too.
    Beam(const Ray& ray, double radius_m);
    Beam(const FixedPoint& from, const FixedDirection& way, double length_m, double radius_m)
        : origin(from),
          direction{unit(way.x), unit(way.y), unit(way.z)},
          length(steps(length_m)),
          radius(steps(radius_m)) {}

    FixedPoint origin;
    Triple direction;
    float length, radius;

private:
    static float unit(std::int32_t component) { return static_cast<float>(component) * 0x1p-30F; }
    /// Lengths beyond any in the world are cut, so that their squares fit a float.
    static float steps(double metres) {
        constexpr double longest_m = 1e9;
        return with_margin(static_cast<float>(std::min(metres, longest_m) * (1 / position_step_m)));
    }
};

inline Beam::Beam(const Ray& ray, double radius_m)
    : origin(saturate_point(ray.origin)),
      direction(to_floats(ray.length > 0 ? ray.direction : Vec3{0, 0, 1})),
      length(steps(ray.length)),
      radius(steps(radius_m)) {
    // An origin outside the world has moved onto its edge, so the ray thickens by as much.
    const auto sum_of = [](const Vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
    if (sum_of(ray.origin) > world_limit_m) radius = steps(radius_m + sum_of(ray.origin - decode(origin)));
}

/// The cylinders of two ticks.
struct CylinderPairs {
    const CylinderBlock* from;
    const CylinderBlock* to;
    /// The distance from one block of a tick to its next, in blocks.
    std::size_t stride;
    /// The circles around both ticks' cylinders, or null if there are none.
    const CircleBlock* circles;
};

/// How many blocks one call of `cull_bodies` takes.
inline constexpr std::size_t blocks_per_pass = 64;

struct NearRing {
    /// The ray cannot touch the body within this many position steps of its origin.
    float entry;
    std::uint32_t ring;
};

using NearRings = std::array<NearRing, blocks_per_pass * max_lanes>;

/// The broad phase over the blocks from `first` to before `last`. Lists the rings that have a sample in
/// `pairs.from` and whose body may touch the beam anywhere between the two ticks. Returns how many.
[[nodiscard]] std::size_t cull_bodies(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                                      std::size_t last, NearRings& out);

/// One body's two samples, where they lie in a ring. A held sample is given twice.
struct SamplePair {
    /// A sample is its head, then its ends, which are readable for `max_lanes` values past their last.
    [[nodiscard]] static const std::int16_t* ends_of(const PoseHead& head) {
        return reinterpret_cast<const std::int16_t*>(&head + 1);
    }

    /// Whether the rig or the scale changes between the samples. The SIMD culling cannot bound such a blend.
    [[nodiscard]] bool reshapes() const { return from->scale != to->scale || from->rig != to->rig; }

    const PoseHead* from;
    const PoseHead* to;
    double fraction;
};

/// The mid phase: the body's capsules on these layers that may touch the beam's infinite line. The body
/// must not reshape.
[[nodiscard]] PartBits cull_capsules(const Beam& beam, LayerMask layers, const SamplePair& body,
                                     const RigBounds& rig);

}  // namespace hantei
