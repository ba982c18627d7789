#include "shared/history/reject.hpp"

#include <cstring>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/reject.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Vectors stay in plain variables: those of SVE and RVV have no size, so they cannot be members.
using Floats = hn::CappedTag<float, max_lanes>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using V = hn::Vec<Floats>;

HWY_INLINE V all(float value) {
    return hn::Set(Floats(), value);
}

template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_ends(Tag floats, const std::int16_t* ends) {
    return hn::ConvertTo(floats, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(),
                                               hn::LoadU(hn::Rebind<std::int16_t, Tag>(), ends)));
}

HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) {
    return hn::MulAdd(ax, bx, hn::MulAdd(ay, by, hn::Mul(az, bz)));
}

HWY_INLINE V squared(V x, V y, V z) {
    return dot(x, y, z, x, y, z);
}

HWY_INLINE std::uint64_t bits_of(hn::Mask<Floats> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Floats(), mask, bytes);
    if constexpr (std::endian::native == std::endian::big) std::swap(bytes[0], bytes[1]);
    std::uint16_t bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    return bits;
}

HWY_INLINE V load(const std::array<float, max_lanes>& values, std::size_t lane) {
    return hn::Load(Floats(), &values[lane]);
}

// Bodies: a beam among upright cylinders.

/// A beam's track over the ground. Its three measures of a point, `side`, `ahead` and `up`, are all zero at
/// the beam's origin, and none changes faster than the point moves.
class Track {
public:
    HWY_INLINE explicit Track(const Beam& beam)
        : x_(beam.direction[0]), z_(beam.direction[2]), climb_(beam.direction[1]), pace_(x_ * x_ + z_ * z_) {
        // A track that is shorter than 1 only keeps more, so most rays need not wait for a root.
        if (HWY_UNLIKELY(pace_ < 0.5F)) stretch();
        const Triple origin = to_floats(beam.origin);
        side_ = origin[2] * x_ - origin[0] * z_;
        ahead_ = -origin[0] * x_ - origin[2] * z_;
        height_ = origin[1];
        thickness = beam.radius + margin_at(origin);
        length = beam.length * pace_;
    }

    HWY_INLINE V side(const CylinderBlock& block, std::size_t lane) const {
        return hn::MulAdd(load(block.x, lane), all(z_),
                          hn::NegMulAdd(load(block.z, lane), all(x_), all(side_)));
    }
    HWY_INLINE V ahead(const CylinderBlock& block, std::size_t lane) const {
        return hn::MulAdd(load(block.x, lane), all(x_),
                          hn::MulAdd(load(block.z, lane), all(z_), all(ahead_)));
    }
    /// It is zero all along the ray.
    HWY_INLINE V up(const CylinderBlock& block, std::size_t lane, V ahead) const {
        return hn::NegMulAdd(ahead, all(climb_),
                             hn::MulSub(load(block.y, lane), all(pace_), all(height_ * pace_)));
    }
    /// The most that `up` differs between a cylinder's centre and its edge.
    HWY_INLINE V up_within(V radius, V half_height) const {
        return hn::MulAdd(radius, all(std::abs(climb_)), hn::Add(half_height, all(thickness)));
    }

    float thickness;
    /// How far `ahead` the ray ends.
    float length;

private:
    HWY_INLINE void stretch() {
        // Nearer to upright than this, any way over the ground is within the margin.
        constexpr float least_pace = 1e-8F;
        pace_ = std::sqrt(pace_);
        x_ = pace_ > least_pace ? x_ / pace_ : 1;
        z_ = pace_ > least_pace ? z_ / pace_ : 0;
    }

    float x_, z_, climb_;
    /// How far `ahead` the ray gets for each step that it flies.
    float pace_;
    float side_, ahead_, height_;
};

/// How far the span between two values stays from zero. It is negative when they lie on both sides.
HWY_INLINE V clearance(V a, V b) {
    return hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b)));
}

HWY_INLINE V radius_of(const Track& track, const CylinderBlock& from, const CylinderBlock& to,
                       std::size_t lane) {
    return hn::Add(hn::Max(load(from.radius, lane), load(to.radius, lane)), all(track.thickness));
}

/// Writes the blocks in which any ring comes near the upright plane through the ray, and returns how many.
/// That takes a third of the work of `test_cylinders`, and leaves few blocks of a crowd.
HWY_INLINE std::size_t blocks_near_plane(const CylinderPairs& pairs, const Track& track, std::size_t first,
                                         std::size_t last, std::size_t* out) {
    const std::size_t stride = pairs.stride;
    const CylinderBlock* from = pairs.from + first * stride;
    const CylinderBlock* to = pairs.to + first * stride;
    std::size_t kept = 0;
    for (std::size_t block = first; block < last; ++block, from += stride, to += stride) {
        std::uint64_t near = 0;
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            near |= bits_of(hn::Le(clearance(track.side(*from, lane), track.side(*to, lane)),
                                   radius_of(track, *from, *to, lane)));
        }
        out[kept] = block;
        kept += near != 0;
    }
    return kept;
}

/// Tests all that lies between each ring's two cylinders, which covers every fraction, holds and teleports
/// alike. A second cylinder that has no sample is a stale one, which only keeps more.
HWY_INLINE std::uint64_t test_cylinders(const Track& track, const CylinderBlock& from,
                                        const CylinderBlock& to, std::size_t lane, float* entries) {
    const V radius = radius_of(track, from, to, lane);
    const V half_height = hn::Max(load(from.half_height, lane), load(to.half_height, lane));
    const V from_ahead = track.ahead(from, lane), to_ahead = track.ahead(to, lane);
    const V entry = hn::Sub(hn::Min(from_ahead, to_ahead), radius);
    hn::Store(entry, Floats(), entries);

    const V beside = clearance(track.side(from, lane), track.side(to, lane));
    const V behind = hn::Neg(hn::Max(from_ahead, to_ahead));
    const V above = clearance(track.up(from, lane, from_ahead), track.up(to, lane, to_ahead));
    const auto is_there = hn::Ge(load(from.radius, lane), hn::Zero(Floats()));
    const auto is_on_track =
        hn::And(hn::Le(hn::Max(beside, behind), radius), hn::Le(entry, all(track.length)));
    const auto is_level = hn::Le(above, track.up_within(radius, half_height));
    return bits_of(hn::And(hn::And(is_there, is_level), is_on_track));
}

/// How many blocks share one word of results.
constexpr std::size_t blocks_per_word = 64 / max_lanes;

/// Tests several blocks before it looks at any result: which of them holds a candidate is nothing that a CPU
/// can predict. `block_at` gives their indexes.
template <typename BlockAt>
HWY_INLINE NearRing* add_near_rings(const CylinderPairs& pairs, const Track& track, BlockAt block_at,
                                    std::size_t count, NearRing* out) {
    alignas(64) float entries[blocks_per_word * max_lanes];
    std::uint64_t near = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const CylinderBlock& from = pairs.from[block_at(i) * pairs.stride];
        const CylinderBlock& to = pairs.to[block_at(i) * pairs.stride];
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            const std::size_t bit = i * max_lanes + lane;
            near |= test_cylinders(track, from, to, lane, entries + bit) << bit;
        }
    }
    for (; near != 0; near &= near - 1) {
        const std::size_t bit = std::countr_zero(near);
        *out++ = {entries[bit],
                  static_cast<std::uint32_t>(block_at(bit / max_lanes) * max_lanes + bit % max_lanes)};
    }
    return out;
}

HWY_NOINLINE NearRing* add_from_crowd(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                                      std::size_t last, NearRing* out) {
    const Track track(beam);
    std::size_t blocks[blocks_per_pass];
    const std::size_t kept = blocks_near_plane(pairs, track, first, last, blocks);
    for (std::size_t done = 0; done < kept; done += blocks_per_word) {
        const auto block_at = [&](std::size_t i) { return blocks[done + i]; };
        out = add_near_rings(pairs, track, block_at, std::min(kept - done, blocks_per_word), out);
    }
    return out;
}

// Capsules: a beam's line in one body's root space.

HWY_INLINE void cross(V ax, V ay, V az, V bx, V by, V bz, V& x, V& y, V& z) {
    x = hn::NegMulAdd(az, by, hn::Mul(ay, bz));
    y = hn::NegMulAdd(ax, bz, hn::Mul(az, bx));
    z = hn::NegMulAdd(ay, bx, hn::Mul(ax, by));
}

/// A body's root between its samples. It is blended in integers, which leaves the vector units to the rest.
struct Root {
    HWY_INLINE Root(const SamplePair& body, const FixedPoint& origin) {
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

    /// Both members count in these parts of a step.
    static constexpr int fine_bits = 6;
    static constexpr std::int64_t whole = 1 << fine_bits;
    /// A quaternion, not normalised.
    std::array<float, 4> turn;
    /// From the beam's origin.
    Triple offset;
};

/// From world space to root space.
HWY_INLINE void unrotate(const Root& root, V& x, V& y, V& z) {
    const auto [qx, qy, qz, qw] = root.turn;
    const V twice_shrink = all(2 / ((qx * qx + qy * qy) + (qz * qz + qw * qw)));
    V cx, cy, cz, sx, sy, sz;
    cross(x, y, z, all(qx), all(qy), all(qz), cx, cy, cz);
    cross(cx, cy, cz, all(qx), all(qy), all(qz), sx, sy, sz);
    x = hn::MulAdd(hn::MulAdd(cx, all(qw), sx), twice_shrink, x);
    y = hn::MulAdd(hn::MulAdd(cy, all(qw), sy), twice_shrink, y);
    z = hn::MulAdd(hn::MulAdd(cz, all(qw), sz), twice_shrink, z);
}

/// Whether a segment, from a point to that point less `e`, comes within `reach` of the origin.
HWY_INLINE hn::Mask<Floats> is_within(V x, V y, V z, V ex, V ey, V ez, V reach) {
    // All is scaled by the span, which saves a division. Its floor moves the nearest point by under a step.
    const V span = hn::MulAdd(ex, ex, hn::MulAdd(ey, ey, hn::MulAdd(ez, ez, all(0.01F))));
    const V along = hn::Min(hn::Max(dot(x, y, z, ex, ey, ez), hn::Zero(Floats())), span);
    const V gap =
        squared(hn::NegMulAdd(along, ex, hn::Mul(x, span)), hn::NegMulAdd(along, ey, hn::Mul(y, span)),
                hn::NegMulAdd(along, ez, hn::Mul(z, span)));
    const V limit = hn::Mul(reach, span);
    return hn::Le(gap, hn::Mul(limit, limit));
}

HWY_INLINE hn::Mask<Floats> is_on(LayerMask layers, const LayerMask* capsules) {
    const auto shared = hn::And(hn::LoadU(Words(), capsules), hn::Set(Words(), layers));
    return hn::RebindMask(Floats(), hn::Ne(shared, hn::Zero(Words())));
}

// Storing: the cylinder around a pose.

/// Takes as many capsules at a time as `floats` has lanes. The rig must have that many, or none.
template <typename Tag>
HWY_INLINE Extent extent_in(Tag floats, const std::int16_t* ends, const RigBounds& rig) {
    const std::size_t lanes = hn::Lanes(floats), count = rig.capsules;
    const auto height = hn::Set(floats, rig.height);
    auto radius = hn::Set(floats, rig.boxes.radius), half_height = hn::Set(floats, rig.boxes.half_height);
    for (std::size_t next = 0; next < count; next += lanes) {
        // The last vector overlaps the one before, so nothing past the pose is read.
        const std::size_t i = std::min(next, count - lanes);
        const auto plane = [&](std::size_t index)
                               HWY_ATTR { return load_ends(floats, ends + index * count + i); };
        const auto ax = plane(0), az = plane(2), bx = plane(3), bz = plane(5);
        const auto out =
            hn::Sqrt(hn::Max(hn::MulAdd(ax, ax, hn::Mul(az, az)), hn::MulAdd(bx, bx, hn::Mul(bz, bz))));
        const auto up = hn::Max(hn::AbsDiff(plane(1), height), hn::AbsDiff(plane(4), height));
        const auto radii = hn::LoadU(floats, &rig.radii[i]);
        radius = hn::Max(radius, hn::Add(out, radii));
        half_height = hn::Max(half_height, hn::Add(up, radii));
    }
    return {hn::GetLane(hn::MaxOfLanes(floats, radius)), hn::GetLane(hn::MaxOfLanes(floats, half_height))};
}

}  // namespace

Extent extent_kernel(const std::int16_t* ends, const RigBounds& rig) {
    return rig.capsules < hn::Lanes(Floats()) ? extent_in(hn::CappedTag<float, 1>(), ends, rig)
                                              : extent_in(Floats(), ends, rig);
}

std::size_t cylinders_kernel(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                             std::size_t last, NearRings& out) {
    if (last - first > blocks_per_word) {
        return add_from_crowd(beam, pairs, first, last, out.data()) - out.data();
    }
    const auto block_at = [&](std::size_t i) { return first + i; };
    return add_near_rings(pairs, Track(beam), block_at, last - first, out.data()) - out.data();
}

/// Seen along the line, a capsule is a segment with a radius, and the line is the origin.
CapsuleBits capsules_kernel(const Beam& beam, LayerMask layers, const SamplePair& body,
                            const RigBounds& rig) {
    const Root root(body, beam.origin);
    const float to_end_steps = rig.steps_per_position_step / static_cast<float>(body.from->scale);
    const V thickness = all((beam.radius + margin_at(root.offset) / Root::whole) * to_end_steps);

    // The line's direction, and the root as seen from the beam's origin.
    const V shrink = all(to_end_steps / Root::whole);
    V dx = all(beam.direction[0]), dy = all(beam.direction[1]), dz = all(beam.direction[2]);
    V ox = all(root.offset[0]), oy = all(root.offset[1]), oz = all(root.offset[2]);
    unrotate(root, dx, dy, dz);
    unrotate(root, ox, oy, oz);

    const V fraction = all(static_cast<float>(body.fraction)), rest = hn::Sub(all(1), fraction);
    const std::size_t count = rig.capsules;
    CapsuleBits near;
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
            bits_of(hn::And(is_within(x, y, z, ex, ey, ez, reach), is_on(layers, &rig.layers[i])));
        near = i < 64 ? CapsuleBits{near.low | bits << i, 0}
                      : CapsuleBits{near.low, near.high | bits << (i - 64)};
    }
    return near;
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(extent_kernel);
HWY_EXPORT(cylinders_kernel);
HWY_EXPORT(capsules_kernel);

Extent extent_of(const std::int16_t* ends, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(extent_kernel)(ends, rig);
}

std::size_t cylinders_near(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                           NearRings& out) {
    return HWY_DYNAMIC_DISPATCH(cylinders_kernel)(beam, pairs, first, last, out);
}

CapsuleBits capsules_near(const Beam& beam, LayerMask layers, const SamplePair& body, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(capsules_kernel)(beam, layers, body, rig);
}

}  // namespace hantei
#endif
