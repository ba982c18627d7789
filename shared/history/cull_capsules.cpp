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

HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) {
    return hn::MulAdd(ax, bx, hn::MulAdd(ay, by, hn::Mul(az, bz)));
}

HWY_INLINE V squared(V x, V y, V z) {
    return dot(x, y, z, x, y, z);
}

HWY_INLINE void cross(V ax, V ay, V az, V bx, V by, V bz, V& x, V& y, V& z) {
    x = hn::NegMulAdd(az, by, hn::Mul(ay, bz));
    y = hn::NegMulAdd(ax, bz, hn::Mul(az, bx));
    z = hn::NegMulAdd(ay, bx, hn::Mul(ax, by));
}

/// A body's interpolated root. It is computed in integers, which leaves the SIMD units free for the capsules.
struct BlendedRoot {
    HWY_INLINE BlendedRoot(const SamplePair& body, const FixedPoint& origin) {
        const auto weight = static_cast<std::int64_t>(body.fraction * 0x1p31);
        const auto blend = [&](std::int64_t from, std::int64_t to) {
            return static_cast<float>(from * whole + ((to - from) * weight >> (31 - fine_bits)));
        };
        const FixedRotation& a = body.from->rotation;
        const FixedRotation& b = body.to->rotation;
        const std::int64_t sign = HWY_LIKELY(alignment(a, b) >= 0) ? 1 : -1;
        turn = {blend(a.x, b.x * sign), blend(a.y, b.y * sign), blend(a.z, b.z * sign),
                blend(a.w, b.w * sign)};
        const FixedPoint& p = body.from->position;
        const FixedPoint& q = body.to->position;
        offset = {blend(p.x - origin.x, q.x - origin.x), blend(p.y - origin.y, q.y - origin.y),
                  blend(p.z - origin.z, q.z - origin.z)};
    }

    /// `turn` and `offset` are fixed-point, with this many extra bits.
    static constexpr int fine_bits = 6;
    static constexpr std::int64_t whole = 1 << fine_bits;
    /// The root's rotation, as a quaternion that is not normalised.
    std::array<float, 4> turn;
    /// The root's position relative to the beam's origin.
    Triple offset;
};

/// Rotates a vector from world space to root space.
HWY_INLINE void unrotate(const BlendedRoot& root, V& x, V& y, V& z) {
    const auto [qx, qy, qz, qw] = root.turn;
    const V twice_shrink = splat(2 / ((qx * qx + qy * qy) + (qz * qz + qw * qw)));
    V cx, cy, cz, sx, sy, sz;
    cross(x, y, z, splat(qx), splat(qy), splat(qz), cx, cy, cz);
    cross(cx, cy, cz, splat(qx), splat(qy), splat(qz), sx, sy, sz);
    x = hn::MulAdd(hn::MulAdd(cx, splat(qw), sx), twice_shrink, x);
    y = hn::MulAdd(hn::MulAdd(cy, splat(qw), sy), twice_shrink, y);
    z = hn::MulAdd(hn::MulAdd(cz, splat(qw), sz), twice_shrink, z);
}

/// Whether the segment from (x, y, z) to (x - ex, y - ey, z - ez) comes within `reach` of the origin.
HWY_INLINE hn::Mask<Floats> is_within(V x, V y, V z, V ex, V ey, V ez, V reach) {
    // Everything is scaled by `span`, which saves a division. The 0.01 in it moves the nearest point by under
    // a step.
    const V span = hn::MulAdd(ex, ex, hn::MulAdd(ey, ey, hn::MulAdd(ez, ez, splat(0.01F))));
    const V along = hn::Min(hn::Max(dot(x, y, z, ex, ey, ez), hn::Zero(Floats())), span);
    const V gap =
        squared(hn::NegMulAdd(along, ex, hn::Mul(x, span)), hn::NegMulAdd(along, ey, hn::Mul(y, span)),
                hn::NegMulAdd(along, ez, hn::Mul(z, span)));
    const V limit = hn::Mul(reach, span);
    return hn::Le(gap, hn::Mul(limit, limit));
}

HWY_INLINE hn::Mask<Floats> is_on(LayerMask layers, const LayerMask* capsules) {
    const auto shared = hn::And(hn::LoadU(Uints(), capsules), hn::Set(Uints(), layers));
    return hn::RebindMask(Floats(), hn::Ne(shared, hn::Zero(Uints())));
}

}  // namespace

/// Projected along the beam, a capsule is a 2D segment with a radius, and the beam is the origin.
PartBits capsules_kernel(const Beam& beam, LayerMask layers, const SamplePair& body, const RigBounds& rig) {
    const BlendedRoot root(body, beam.origin);
    const float to_end_steps = rig.steps_per_position_step / static_cast<float>(body.from->scale);
    const V thickness = splat((beam.radius + margin_at(root.offset) / BlendedRoot::whole) * to_end_steps);

    // The line's direction, and the root as seen from the beam's origin.
    const V shrink = splat(to_end_steps / BlendedRoot::whole);
    V dx = splat(beam.direction[0]), dy = splat(beam.direction[1]), dz = splat(beam.direction[2]);
    V ox = splat(root.offset[0]), oy = splat(root.offset[1]), oz = splat(root.offset[2]);
    unrotate(root, dx, dy, dz);
    unrotate(root, ox, oy, oz);

    const V fraction = splat(static_cast<float>(body.fraction)), rest = hn::Sub(splat(1), fraction);
    const std::size_t count = rig.capsules;
    PartBits near;
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        const auto plane = [&](std::size_t index) HWY_ATTR {
            const std::size_t at = index * count + i;
            return hn::MulAdd(load_ends(Floats(), SamplePair::ends_of(*body.from) + at), rest,
                              hn::Mul(load_ends(Floats(), SamplePair::ends_of(*body.to) + at), fraction));
        };
        const V ax = plane(0), ay = plane(1), az = plane(2);
        V x, y, z, ex, ey, ez;
        cross(hn::MulAdd(ox, shrink, ax), hn::MulAdd(oy, shrink, ay), hn::MulAdd(oz, shrink, az), dx, dy, dz,
              x, y, z);
        cross(hn::Sub(ax, plane(3)), hn::Sub(ay, plane(4)), hn::Sub(az, plane(5)), dx, dy, dz, ex, ey, ez);
        const V reach = hn::Add(hn::LoadU(Floats(), &rig.radii[i]), thickness);
        const std::uint64_t bits =
            bits_of(Floats(), hn::And(is_within(x, y, z, ex, ey, ez, reach), is_on(layers, &rig.layers[i])));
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
