// The broad phase of a small match: a beam against every body's bounding cylinders.

#include "shared/history/cull.hpp"
#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/scan_cylinders.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/scan_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {

std::size_t cylinders_kernel(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                             std::size_t last, NearRings& out) {
    const GroundTrack track(beam);
    const auto coarse = [&](std::size_t block, std::size_t end) HWY_ATTR {
        std::uint64_t near = 0;
        for (std::size_t bit = 0; block < end; bit += max_lanes, ++block) {
            near |= track.near_plane(pairs.from[block * pairs.stride], pairs.to[block * pairs.stride]) << bit;
        }
        return near;
    };
    const auto overlaps = [&](const auto& from, const auto& to, std::size_t lane, float& entry)
                              HWY_ATTR { return track.overlaps(from, to, lane, entry); };
    return gather(pairs, first, last, out, coarse, overlaps);
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(cylinders_kernel);

std::size_t scan_cylinders(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                           NearRings& out) {
    return HWY_DYNAMIC_DISPATCH(cylinders_kernel)(beam, pairs, first, last, out);
}

}  // namespace hantei
#endif
