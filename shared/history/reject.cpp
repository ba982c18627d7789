#include "shared/history/reject.hpp"

#include <bit>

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

HWY_INLINE unsigned bits_of(hn::Mask<Floats> mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Floats(), mask, bytes);
    return bytes[0] | static_cast<unsigned>(bytes[1]) << 8;
}

/// Subtracts in integers, so that the result is as fine far from the world's origin as near it.
HWY_INLINE V offset(const std::int32_t* values, std::int32_t origin) {
    return hn::ConvertTo(Floats(), hn::Sub(hn::Load(Ints(), values), hn::Set(Ints(), origin)));
}

/// Tests the sphere around each ring's two spheres, which covers every fraction, holds and teleports alike.
HWY_INLINE unsigned test_spheres(const SphereQuery& query, const SphereBlock& from, const SphereBlock& to,
                                 std::size_t lane, V& entry) {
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
    return bits_of(hn::And(hn::Ge(from_radius, zero), hn::Le(squared(x, y, z), hn::Mul(reach, reach))));
}

/// One blended end, relative to the line and flattened onto the plane across it.
HWY_INLINE void project_end(const CapsuleQuery& query, std::size_t at, std::size_t plane, V& x, V& y, V& z) {
    const V fraction = all(query.fraction), rest = all(1 - query.fraction);
    x = hn::MulAdd(load_ends(query.from + at), rest, all(-query.point[0]));
    y = hn::MulAdd(load_ends(query.from + at + plane), rest, all(-query.point[1]));
    z = hn::MulAdd(load_ends(query.from + at + 2 * plane), rest, all(-query.point[2]));
    x = hn::MulAdd(load_ends(query.to + at), fraction, x);
    y = hn::MulAdd(load_ends(query.to + at + plane), fraction, y);
    z = hn::MulAdd(load_ends(query.to + at + 2 * plane), fraction, z);
    move_back(query.direction, along(query.direction, x, y, z), x, y, z);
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

std::size_t spheres_kernel(const SphereQuery& given, std::size_t first, std::size_t last, NearRing* out) {
    const SphereQuery query = given;  // A copy cannot alias `out`, so it stays in registers.
    std::size_t found = 0;
    for (std::size_t block = first; block < last; ++block) {
        const SphereBlock& from = query.from[block * query.stride];
        const SphereBlock& to = query.to[block * query.stride];
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            V entry;
            unsigned bits = test_spheres(query, from, to, lane, entry);
            if (bits == 0) continue;
            alignas(64) float entries[max_lanes];
            hn::Store(entry, Floats(), entries);
            for (; bits != 0; bits &= bits - 1) {
                const int bit = std::countr_zero(bits);
                out[found++] = {entries[bit], static_cast<std::uint32_t>(block * max_lanes + lane + bit)};
            }
        }
    }
    return found;
}

void capsules_kernel(const CapsuleQuery& query, const RigBounds& rig, CapsuleList& out) {
    // Keeps a capsule seen end-on from dividing by zero. It moves the nearest point by under a step.
    constexpr float least_squared_length = 0.01F;
    const std::size_t count = rig.capsules;
    for (std::size_t i = 0; i < count; i += hn::Lanes(Floats())) {
        V x, y, z, bx, by, bz;
        project_end(query, i, count, x, y, z);
        project_end(query, i + 3 * count, count, bx, by, bz);
        const V ex = hn::Sub(x, bx), ey = hn::Sub(y, by), ez = hn::Sub(z, bz);
        const V best =
            hn::Div(dot(x, y, z, ex, ey, ez), hn::Max(squared(ex, ey, ez), all(least_squared_length)));
        const V t = hn::Min(hn::Max(best, hn::Zero(Floats())), all(1));
        const V gap = squared(hn::NegMulAdd(t, ex, x), hn::NegMulAdd(t, ey, y), hn::NegMulAdd(t, ez, z));

        const V reach = hn::Add(hn::LoadU(Floats(), &rig.radii[i]), all(query.radius));
        const auto shared_layers =
            hn::And(hn::LoadU(Words(), &rig.layers[i]), hn::Set(Words(), query.layers));
        const auto off_layer = hn::RebindMask(Floats(), hn::Eq(shared_layers, hn::Zero(Words())));
        unsigned bits = bits_of(hn::AndNot(off_layer, hn::Le(gap, hn::Mul(reach, reach))));
        for (; bits != 0; bits &= bits - 1) {
            out.push_back(static_cast<std::uint8_t>(i + std::countr_zero(bits)));
        }
    }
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

std::size_t spheres_near(const SphereQuery& query, std::size_t first, std::size_t last, NearRing* out) {
    return HWY_DYNAMIC_DISPATCH(spheres_kernel)(query, first, last, out);
}

void capsules_near(const CapsuleQuery& query, const RigBounds& rig, CapsuleList& out) {
    HWY_DYNAMIC_DISPATCH(capsules_kernel)(query, rig, out);
}

}  // namespace hantei
#endif
