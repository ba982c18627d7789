#include "shared/history/reject.hpp"

#include "shared/history/highway_options.hpp"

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

/// For up to 32 lanes.
template <typename Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(tag, mask, bytes);
    return bytes[0] | std::uint32_t{bytes[1]} << 8 | std::uint32_t{bytes[2]} << 16 |
           std::uint32_t{bytes[3]} << 24;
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
        thickness_ = beam.radius + margin_at(origin);
        length_ = beam.length * pace_;
    }

    /// One bit for each ring of a block that comes near the upright plane through the ray, anywhere between
    /// its two cylinders. That covers every fraction, holds and teleports alike. A second cylinder that has
    /// no sample is a stale one, which only keeps more.
    HWY_INLINE std::uint64_t near_plane(const CylinderBlock& from, const CylinderBlock& to) const {
        std::uint64_t near = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            const auto side = [&](const CylinderBlock& block) HWY_ATTR {
                return hn::MulAdd(load(block.x, lane), all(z_),
                                  hn::NegMulAdd(load(block.z, lane), all(x_), all(side_)));
            };
            const V a = side(from), b = side(to);
            const V clearance = hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b)));
            const V radius = hn::Max(load(from.radius, lane), load(to.radius, lane));
            near |= bits_of(Floats(), hn::Le(clearance, hn::Add(radius, all(thickness_)))) << lane;
        }
        return near;
    }

    /// The same for one ring.
    HWY_INLINE bool near_plane(const CylinderBlock& from, const CylinderBlock& to, std::size_t lane) const {
        const auto side = [&](const CylinderBlock& of) {
            return of.x[lane] * z_ + (side_ - of.z[lane] * x_);
        };
        const float clearance = std::max(std::min(side(from), side(to)), -std::max(side(from), side(to)));
        return clearance <= std::max(from.radius[lane], to.radius[lane]) + thickness_;
    }

    /// Whether a ring that is near the plane is near the ray too. It is worked out without a branch, since no
    /// CPU could predict one.
    HWY_INLINE bool meets(const CylinderBlock& from, const CylinderBlock& to, std::size_t lane,
                          float& entry) const {
        const auto ahead = [&](const CylinderBlock& of) {
            return of.x[lane] * x_ + (of.z[lane] * z_ + ahead_);
        };
        // It is zero all along the ray.
        const auto up = [&](const CylinderBlock& of) {
            return (of.y[lane] - height_) * pace_ - ahead(of) * climb_;
        };
        const float radius = std::max(from.radius[lane], to.radius[lane]) + thickness_;
        const float half_height = std::max(from.half_height[lane], to.half_height[lane]) + thickness_;
        const float above = std::max(std::min(up(from), up(to)), -std::max(up(from), up(to)));
        const float exit = std::max(ahead(from), ahead(to)) + radius;
        entry = std::min(ahead(from), ahead(to)) - radius;
        return std::min({from.radius[lane], exit, length_ - entry,
                         radius * std::abs(climb_) + half_height - above}) >= 0;
    }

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
    float thickness_;
    /// How far `ahead` the ray ends.
    float length_;
};

/// The strip of ground under a beam, in the units of a `CircleBlock`. Its ends are cut square to whichever of
/// x and z it runs more along, which saves two products.
class Footprint {
public:
    HWY_INLINE static bool fits(const Beam& beam) {
        return beam.length / 2 + beam.radius <= CircleBlock::max_beam_radius;
    }

    /// The beam must fit.
    HWY_INLINE explicit Footprint(const Beam& beam)
        : main_(std::abs(beam.direction[2]) > std::abs(beam.direction[0])) {
        // Cutting two centres and the direction to 16 bits, and two products, moves a measure by under 5.
        constexpr float rounding = 6, least_pace = 1e-8F;
        const std::array<std::int32_t, 2> origin{beam.origin.x, beam.origin.z};
        const std::array<float, 2> way{beam.direction[0], beam.direction[2]};
        const float pace = std::sqrt(way[0] * way[0] + way[1] * way[1]), half = beam.length / 2;
        for (const std::size_t i : {0, 1}) {
            const std::size_t axis = main_ ^ i;
            const std::int32_t middle = origin[axis] + static_cast<std::int32_t>(way[axis] * half);
            middle_[i] = static_cast<std::int16_t>(middle >> CircleBlock::unit_shift);
            way_[i] = static_cast<std::int16_t>(pace > least_pace ? way[axis] * (32767 / pace) : 0);
        }
        const float width = beam.radius / CircleBlock::steps_per_unit + rounding;
        half_width_ = static_cast<std::int16_t>(width);
        half_length_ =
            static_cast<std::int16_t>(width + half * std::abs(way[main_]) / CircleBlock::steps_per_unit);
    }

    /// One bit for each circle that may touch it. Only one that is far away can overflow a measure.
    HWY_INLINE std::uint64_t touches(const CircleBlock& circles) const {
        const hn::CappedTag<std::int16_t, 32> shorts;
        const auto set = [&](std::int16_t value) HWY_ATTR { return hn::Set(shorts, value); };
        std::uint64_t beyond = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < CircleBlock::rings; lane += hn::Lanes(shorts)) {
            const auto along = hn::Sub(hn::Load(shorts, &circles.centre[main_][lane]), set(middle_[0]));
            const auto across = hn::Sub(hn::Load(shorts, &circles.centre[main_ ^ 1][lane]), set(middle_[1]));
            const auto side =
                hn::Sub(hn::MulFixedPoint15(along, set(way_[1])), hn::MulFixedPoint15(across, set(way_[0])));
            const auto gap =
                hn::Max(hn::Sub(hn::Abs(side), set(half_width_)), hn::Sub(hn::Abs(along), set(half_length_)));
            beyond |= bits_of(shorts, hn::Gt(gap, hn::Load(shorts, &circles.radius[lane]))) << lane;
        }
        return ~beyond;
    }

private:
    /// 0 for x, and 1 for z.
    std::size_t main_;
    /// On the main axis, then on the other. The way is 32767 long, or zero for an upright beam.
    std::array<std::int16_t, 2> middle_, way_;
    std::int16_t half_width_, half_length_;
};

constexpr std::size_t blocks_per_word = 64 / max_lanes;
static_assert(CircleBlock::rings == 64 && blocks_per_pass % blocks_per_word == 0);

/// `sift` gives one bit for each ring of a run of blocks that may be near, and `meets` decides on each of
/// those.
template <typename Sift, typename Meets>
HWY_INLINE std::size_t gather(const CylinderPairs& pairs, std::size_t first, std::size_t last, NearRings& out,
                              Sift sift, Meets meets) {
    // Every block is tested before any result is looked at, which keeps the scan free of mispredictions.
    std::uint64_t words[blocks_per_pass / blocks_per_word], busy_words = 0;
    for (std::size_t word = 0, block = first; block < last; ++word, block += blocks_per_word) {
        words[word] = sift(block, std::min(block + blocks_per_word, last));
        busy_words |= std::uint64_t{words[word] != 0} << word;
    }

    std::size_t count = 0;
    while (busy_words != 0) {
        const std::size_t word = std::countr_zero(busy_words);
        const std::size_t ring = first * max_lanes + word * 64 + std::countr_zero(words[word]);
        words[word] &= words[word] - 1;
        busy_words &= busy_words - (words[word] == 0);
        const std::size_t at = ring / max_lanes * pairs.stride;
        out[count].ring = static_cast<std::uint32_t>(ring);
        const bool is_met = meets(pairs.from[at], pairs.to[at], ring % max_lanes, out[count].entry);
        count += is_met;
    }
    return count;
}

HWY_NOINLINE std::size_t gather_by_circles(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                                           std::size_t last, NearRings& out) {
    const Track track(beam);
    const Footprint footprint(beam);
    const auto sift = [&](std::size_t block, std::size_t end) HWY_ATTR {
        // A ring that has been given up can still have a circle, beyond the cylinders in use.
        return footprint.touches(pairs.circles[block / blocks_per_word]) &
               ~std::uint64_t{0} >> (64 - (end - block) * max_lanes);
    };
    const auto meets = [&](const auto& from, const auto& to, std::size_t lane, float& entry) HWY_ATTR {
        const bool is_near = track.near_plane(from, to, lane), is_met = track.meets(from, to, lane, entry);
        return is_near && is_met;
    };
    return gather(pairs, first, last, out, sift, meets);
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
    if (pairs.circles != nullptr && Footprint::fits(beam))
        return gather_by_circles(beam, pairs, first, last, out);
    const Track track(beam);
    const auto sift = [&](std::size_t block, std::size_t end) HWY_ATTR {
        std::uint64_t near = 0;
        for (std::size_t bit = 0; block < end; bit += max_lanes, ++block) {
            near |= track.near_plane(pairs.from[block * pairs.stride], pairs.to[block * pairs.stride]) << bit;
        }
        return near;
    };
    const auto meets = [&](const auto& from, const auto& to, std::size_t lane, float& entry)
                           HWY_ATTR { return track.meets(from, to, lane, entry); };
    return gather(pairs, first, last, out, sift, meets);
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
            bits_of(Floats(), hn::And(is_within(x, y, z, ex, ey, ez, reach), is_on(layers, &rig.layers[i])));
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
