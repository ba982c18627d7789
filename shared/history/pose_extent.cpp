// The bounding cylinder of a pose, which is computed once, when the pose is stored.

#include "shared/history/cull.hpp"
#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/pose_extent.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

/// Processes as many capsules at a time as `floats` has lanes. The rig must have at least that many, or none.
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

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(extent_kernel);

Extent extent_of(const std::int16_t* ends, const RigBounds& rig) {
    return HWY_DYNAMIC_DISPATCH(extent_kernel)(ends, rig);
}

}  // namespace hantei
#endif
