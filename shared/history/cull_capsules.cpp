// The mid phase: a beam's line against one body's capsules, in that body's root space.

#include "shared/history/cull.hpp"
#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/cull_capsules.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

using Uints = hn::Rebind<std::uint32_t, Floats>;

HWY_INLINE float dot(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// Two unit vectors at right angles to a unit direction and to each other, by the method of Duff and others.
HWY_INLINE std::array<Triple, 2> axes_across(const Triple& direction) {
    const auto [x, y, z] = direction;
    const float sign = std::copysign(1.0F, z), bend = -1 / (sign + z), skew = x * y * bend;
    return {{{1 + sign * x * x * bend, sign * skew, -sign * x}, {skew, sign + y * y * bend, -y}}};
}

/// A body's interpolated rotation. Normalising it would take a division, so it also stretches by `gain`.
struct BlendedTurn {
    HWY_INLINE BlendedTurn(const FixedRotation& from, const FixedRotation& to, float fraction) {
        const float rest = (1 - fraction) * 0x1p-15F;
        const float share = fraction * (HWY_LIKELY(alignment(from, to) >= 0) ? 0x1p-15F : -0x1p-15F);
        const auto blend = [&](float a, float b) { return a * rest + b * share; };
        const float x = blend(from.x, to.x), y = blend(from.y, to.y), z = blend(from.z, to.z),
                    w = blend(from.w, to.w);
        gain = (w * w + x * x) + (y * y + z * z);
        const float x2 = x + x, y2 = y + y, z2 = z + z;
        axes = {{{(w * w + x * x) - (y * y + z * z), x2 * y + z2 * w, x2 * z - y2 * w},
                 {x2 * y - z2 * w, (w * w - x * x) + (y * y - z * z), y2 * z + x2 * w},
                 {x2 * z + y2 * w, y2 * z - x2 * w, (w * w - x * x) - (y * y - z * z)}}};
    }

    /// From a half to 1.
    float gain;
    std::array<Triple, 3> axes;
};

/// A coordinate across the beam, as a function of a place in root space.
struct Across {
    [[nodiscard]] HWY_INLINE V of(V ax, V ay, V az, V start) const {
        return hn::MulAdd(az, z, hn::MulAdd(ay, y, hn::MulAdd(ax, x, start)));
    }

    V x, y, z, at_root;
};

/// Whether the segment from (x - hx, y - hy) to (x + hx, y + hy) comes within `reach` of the origin. Both
/// sides are scaled by the half's length, which saves a division. If that is zero, the answer is yes.
HWY_INLINE hn::Mask<Floats> is_within(V x, V y, V hx, V hy, V reach) {
    const V span = hn::MulAdd(hx, hx, hy * hy), aside = hn::NegMulAdd(y, hx, x * hy);
    const V beyond = hn::Max(hn::Abs(hn::MulAdd(x, hx, y * hy)) - span, splat(0));
    return hn::MulAdd(beyond, beyond, aside * aside) <= reach * reach * span;
}

HWY_INLINE hn::Mask<Floats> is_on(LayerMask layers, const LayerMask* capsules) {
    const auto shared = hn::And(hn::LoadU(Uints(), capsules), hn::Set(Uints(), layers));
    return hn::RebindMask(Floats(), hn::Ne(shared, hn::Zero(Uints())));
}

}  // namespace

/// Projected along the beam, a capsule is a 2D segment with a radius, and the beam is the origin.
PartBits capsules_kernel(const Beam& beam, LayerMask layers, const SamplePair& body, const RigBounds& rig) {
    const auto share = static_cast<float>(body.fraction);
    const BlendedTurn turn(body.from->rotation, body.to->rotation, share);
    const auto offset_of = [](const FixedPoint& to, const FixedPoint& from) {
        return to_floats(FixedPoint{to.x - from.x, to.y - from.y, to.z - from.z});
    };
    const Triple start = offset_of(body.from->position, beam.origin),
                 travel = offset_of(body.to->position, body.from->position);
    const Triple root{start[0] + travel[0] * share, start[1] + travel[1] * share,
                      start[2] + travel[2] * share};

    // Lengths are in end steps, times twice the gain: sums of two ends stand in for their middles.
    const float unit = 2 * turn.gain,
                per_position_step = rig.steps_per_position_step / static_cast<float>(body.from->scale) * unit;
    const V thickness = splat((beam.radius + margin_at(start) + margin_at(travel)) * per_position_step);
    const auto across = [&](const Triple& axis) HWY_ATTR {
        return Across{splat(dot(turn.axes[0], axis)), splat(dot(turn.axes[1], axis)),
                      splat(dot(turn.axes[2], axis)), splat(dot(root, axis) * per_position_step)};
    };
    const auto axes = axes_across(beam.direction);
    const Across u = across(axes[0]), v = across(axes[1]);

    const V fraction = splat(share), rest = splat(1 - share);
    const std::size_t count = rig.capsules;
    PartBits near;
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        const auto plane = [&](std::size_t index) HWY_ATTR {
            const std::size_t at = index * count + i;
            return hn::MulAdd(load_ends(Floats(), SamplePair::ends_of(*body.from) + at), rest,
                              load_ends(Floats(), SamplePair::ends_of(*body.to) + at) * fraction);
        };
        const V ax = plane(0), ay = plane(1), az = plane(2), bx = plane(3), by = plane(4), bz = plane(5);
        const V mx = ax + bx, my = ay + by, mz = az + bz, hx = bx - ax, hy = by - ay, hz = bz - az;
        const V reach = hn::MulAdd(hn::LoadU(Floats(), &rig.radii[i]), splat(unit), thickness);
        // A quarter of a step gives a sphere some length.
        const auto is_near = is_within(u.of(mx, my, mz, u.at_root), v.of(mx, my, mz, v.at_root),
                                       u.of(hx, hy, hz, splat(0.25F)), v.of(hx, hy, hz, splat(0)), reach);
        const std::uint64_t bits = bits_of(Floats(), hn::And(is_near, is_on(layers, &rig.layers[i])));
        near = i < 64 ? PartBits{near.low | bits << i, 0} : PartBits{near.low, near.high | bits << (i - 64)};
    }
    return near;
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(capsules_kernel);

PartBits cull_capsules(const Beam& beam, LayerMask layers, const SamplePair& body, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(capsules_kernel)(beam, layers, body, rig);
}

}  // namespace hantei
#endif
