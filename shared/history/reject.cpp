#include "shared/history/reject.hpp"

#include <limits>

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
using Ints = hn::Rebind<std::int32_t, Floats>;
using Words = hn::Rebind<std::uint32_t, Floats>;
using V = hn::Vec<Floats>;
using Triple = std::array<float, 3>;

HWY_INLINE V all(float value) {
    return hn::Set(Floats(), value);
}

HWY_INLINE V load_ends(const std::int16_t* ends) {
    return hn::ConvertTo(Floats(),
                         hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::int16_t, Floats>(), ends)));
}

HWY_INLINE V dot(V ax, V ay, V az, V bx, V by, V bz) {
    return hn::MulAdd(ax, bx, hn::MulAdd(ay, by, hn::Mul(az, bz)));
}

HWY_INLINE V squared(V x, V y, V z) {
    return dot(x, y, z, x, y, z);
}

HWY_INLINE V along(const Triple& direction, V x, V y, V z) {
    return dot(x, y, z, all(direction[0]), all(direction[1]), all(direction[2]));
}

HWY_INLINE void move_back(const Triple& direction, V distance, V& x, V& y, V& z) {
    x = hn::NegMulAdd(distance, all(direction[0]), x);
    y = hn::NegMulAdd(distance, all(direction[1]), y);
    z = hn::NegMulAdd(distance, all(direction[2]), z);
}

HWY_INLINE std::uint64_t bits_of(hn::Mask<Floats> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Floats(), mask, bytes);
    return bytes[0] | std::uint64_t{bytes[1]} << 8;
}

HWY_INLINE V to_floats(const std::int32_t* values) {
    return hn::ConvertTo(Floats(), hn::Load(Ints(), values));
}

/// Subtracts in integers, so that the result is as fine far from the world's origin as near it.
HWY_INLINE V offset(const std::int32_t* values, std::int32_t origin) {
    return hn::ConvertTo(Floats(), hn::Sub(hn::Load(Ints(), values), hn::Set(Ints(), origin)));
}

/// Writes the blocks in which any ring comes near the upright plane through the ray, and returns how many.
/// That takes a third of the work of `test_spheres`, and leaves few blocks of a crowd.
HWY_INLINE std::size_t blocks_near_plane(const SphereQuery& query, std::size_t first, std::size_t last,
                                         std::size_t* out) {
    // Coordinates go to floats whole here, which at the world's edge costs under half of this.
    constexpr float whole_world_margin_steps = 1024;
    // A normal that is shorter than 1 only keeps more.
    const float normal_x = query.length > 0 ? query.direction[2] : 1;
    const float normal_z = query.length > 0 ? -query.direction[0] : 0;
    const V base =
        all(-normal_x * static_cast<float>(query.origin.x) - normal_z * static_cast<float>(query.origin.z));
    const V nx = all(normal_x), nz = all(normal_z),
            thickness = all(with_margin(query.radius) + whole_world_margin_steps);
    std::size_t kept = 0;
    for (std::size_t block = first; block < last; ++block) {
        const SphereBlock& from = query.from[block * query.stride];
        const SphereBlock& to = query.to[block * query.stride];
        V gap = all(std::numeric_limits<float>::max());
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            const V a =
                hn::MulAdd(to_floats(&from.x[lane]), nx, hn::MulAdd(to_floats(&from.z[lane]), nz, base));
            const V b = hn::MulAdd(to_floats(&to.x[lane]), nx, hn::MulAdd(to_floats(&to.z[lane]), nz, base));
            const V radius =
                hn::Max(hn::Load(Floats(), &from.radius[lane]), hn::Load(Floats(), &to.radius[lane]));
            gap = hn::Min(gap, hn::Sub(hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b))), radius));
        }
        out[kept] = block;
        kept += !hn::AllFalse(Floats(), hn::Le(gap, thickness));
    }
    return kept;
}

/// Tests the sphere around each ring's two spheres, which covers every fraction, holds and teleports alike.
HWY_INLINE hn::Mask<Floats> test_spheres(const SphereQuery& query, const SphereBlock& from,
                                         const SphereBlock& to, std::size_t lane, V& entry) {
    const V zero = hn::Zero(Floats()), half = all(0.5F);
    const V from_radius = hn::Load(Floats(), &from.radius[lane]);
    const V to_radius = hn::Load(Floats(), &to.radius[lane]);
    const auto moves = hn::Ge(to_radius, zero);

    V x = offset(&from.x[lane], query.origin.x);
    V y = offset(&from.y[lane], query.origin.y);
    V z = offset(&from.z[lane], query.origin.z);
    const V dx = hn::IfThenElseZero(moves, hn::Sub(offset(&to.x[lane], query.origin.x), x));
    const V dy = hn::IfThenElseZero(moves, hn::Sub(offset(&to.y[lane], query.origin.y), y));
    const V dz = hn::IfThenElseZero(moves, hn::Sub(offset(&to.z[lane], query.origin.z), z));
    x = hn::MulAdd(dx, half, x);
    y = hn::MulAdd(dy, half, y);
    z = hn::MulAdd(dz, half, z);
    const V travel = hn::Add(hn::Add(hn::Abs(dx), hn::Abs(dy)), hn::Abs(dz));
    const V radius = hn::MulAdd(travel, half, hn::Add(hn::Max(from_radius, to_radius), all(query.radius)));

    const V depth = along(query.direction, x, y, z);
    const V nearest = hn::Min(hn::Max(depth, zero), all(query.length));
    const V reach = hn::MulAdd(hn::Add(radius, nearest), all(relative_margin), radius);
    move_back(query.direction, nearest, x, y, z);
    entry = hn::Sub(depth, reach);
    return hn::And(hn::Ge(from_radius, zero), hn::Le(squared(x, y, z), hn::Mul(reach, reach)));
}

/// How many blocks share one word of results.
constexpr std::size_t blocks_per_word = 64 / max_lanes;

/// Tests several blocks before it looks at any result: which of them holds a candidate is nothing that a CPU
/// can predict.
HWY_INLINE NearRing* add_near_rings(const SphereQuery& query, const std::size_t* blocks, std::size_t count,
                                    NearRing* out) {
    alignas(64) float entries[blocks_per_word * max_lanes];
    std::uint64_t near = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const SphereBlock& from = query.from[blocks[i] * query.stride];
        const SphereBlock& to = query.to[blocks[i] * query.stride];
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            V entry;
            near |= bits_of(test_spheres(query, from, to, lane, entry)) << (i * max_lanes + lane);
            hn::Store(entry, Floats(), entries + i * max_lanes + lane);
        }
    }
    for (; near != 0; near &= near - 1) {
        const std::size_t bit = std::countr_zero(near);
        *out++ = {entries[bit],
                  static_cast<std::uint32_t>(blocks[bit / max_lanes] * max_lanes + bit % max_lanes)};
    }
    return out;
}

HWY_INLINE V blended(const CapsuleQuery& query, std::size_t at) {
    return hn::MulAdd(load_ends(query.from + at), all(1 - query.fraction),
                      hn::Mul(load_ends(query.to + at), all(query.fraction)));
}

/// The cross product with the direction, less the moment: flattens a point onto the plane across a line.
HWY_INLINE void flatten(const Triple& direction, const Triple& moment, V& x, V& y, V& z) {
    const V dx = all(direction[0]), dy = all(direction[1]), dz = all(direction[2]);
    const V flat_x = hn::NegMulAdd(z, dy, hn::MulSub(y, dz, all(moment[0])));
    const V flat_y = hn::NegMulAdd(x, dz, hn::MulSub(z, dx, all(moment[1])));
    z = hn::NegMulAdd(y, dx, hn::MulSub(x, dy, all(moment[2])));
    x = flat_x;
    y = flat_y;
}

/// Seen along the line, a capsule is a segment with a radius, and the line is the origin.
HWY_INLINE std::uint64_t test_capsules(const CapsuleQuery& query, const RigBounds& rig, std::size_t i) {
    const std::size_t plane = rig.capsules;
    V x = blended(query, i), y = blended(query, i + plane), z = blended(query, i + 2 * plane);
    V ex = hn::Sub(x, blended(query, i + 3 * plane));
    V ey = hn::Sub(y, blended(query, i + 4 * plane));
    V ez = hn::Sub(z, blended(query, i + 5 * plane));
    flatten(query.direction, query.moment, x, y, z);
    flatten(query.direction, {}, ex, ey, ez);

    // Keeps a capsule seen end-on from dividing by zero. It moves the nearest point by under a step.
    const V span = hn::Max(squared(ex, ey, ez), all(0.01F));
    const V t = hn::Min(hn::Max(hn::Div(dot(x, y, z, ex, ey, ez), span), hn::Zero(Floats())), all(1));
    const V gap = squared(hn::NegMulAdd(t, ex, x), hn::NegMulAdd(t, ey, y), hn::NegMulAdd(t, ez, z));

    const auto shared_layers = hn::And(hn::LoadU(Words(), &rig.layers[i]), hn::Set(Words(), query.layers));
    const auto off_layer = hn::RebindMask(Floats(), hn::Eq(shared_layers, hn::Zero(Words())));
    const V reach = hn::Add(hn::LoadU(Floats(), &rig.radii[i]), all(query.radius));
    return bits_of(hn::Le(gap, hn::IfThenElse(off_layer, all(-1), hn::Mul(reach, reach))));
}

HWY_INLINE V squared_reach(const std::int16_t* x, const RigBounds& rig) {
    return squared(load_ends(x), hn::Sub(load_ends(x + rig.capsules), all(rig.height)),
                   load_ends(x + 2 * rig.capsules));
}

float reach_of_few(const std::int16_t* ends, const RigBounds& rig) {
    const std::size_t count = rig.capsules;
    const auto squared_end = [&](std::size_t at) {
        const float x = ends[at], y = static_cast<float>(ends[at + count]) - rig.height,
                    z = ends[at + 2 * count];
        return x * x + y * y + z * z;
    };
    float reach = 0;
    for (std::size_t i = 0; i < count; ++i) {
        reach =
            std::max(reach, std::sqrt(std::max(squared_end(i), squared_end(i + 3 * count))) + rig.radii[i]);
    }
    return reach;
}

}  // namespace

float reach_kernel(const std::int16_t* ends, const RigBounds& rig) {
    const std::size_t lanes = hn::Lanes(Floats()), count = rig.capsules;
    if (count < lanes) return reach_of_few(ends, rig);
    V reach = hn::Zero(Floats());
    for (std::size_t next = 0; next < count; next += lanes) {
        // The last vector overlaps the one before, so nothing past the pose is read.
        const std::size_t i = std::min(next, count - lanes);
        const V furthest = hn::Max(squared_reach(ends + i, rig), squared_reach(ends + i + 3 * count, rig));
        reach = hn::Max(reach, hn::Add(hn::Sqrt(furthest), hn::LoadU(Floats(), &rig.radii[i])));
    }
    return hn::GetLane(hn::MaxOfLanes(Floats(), reach));
}

std::size_t spheres_kernel(const SphereQuery& query, std::size_t first, std::size_t last, NearRings& out) {
    if (last - first <= blocks_per_word) {
        const std::size_t blocks[blocks_per_word] = {first, first + 1, first + 2, first + 3};
        return add_near_rings(query, blocks, last - first, out.data()) - out.data();
    }
    std::size_t blocks[blocks_per_pass];
    const std::size_t kept = blocks_near_plane(query, first, last, blocks);
    NearRing* end = out.data();
    for (std::size_t i = 0; i < kept; i += blocks_per_word) {
        end = add_near_rings(query, blocks + i, std::min(kept - i, blocks_per_word), end);
    }
    return end - out.data();
}

CapsuleBits capsules_kernel(const CapsuleQuery& query, const RigBounds& rig) {
    CapsuleBits near;
    for (std::size_t i = 0; i < rig.capsules; i += hn::Lanes(Floats())) {
        const std::uint64_t bits = test_capsules(query, rig, i) << i % 64;
        near.low |= i < 64 ? bits : 0;
        near.high |= i < 64 ? 0 : bits;
    }
    return near;
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(reach_kernel);
HWY_EXPORT(spheres_kernel);
HWY_EXPORT(capsules_kernel);

float reach_of(const std::int16_t* ends, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(reach_kernel)(ends, rig);
}

std::size_t spheres_near(const SphereQuery& query, std::size_t first, std::size_t last, NearRings& out) {
    return HWY_DYNAMIC_DISPATCH(spheres_kernel)(query, first, last, out);
}

CapsuleBits capsules_near(const CapsuleQuery& query, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(capsules_kernel)(query, rig);
}

}  // namespace hantei
#endif
