// The broad phase of a large match: a beam against 16-bit ground circles first, and then the cylinders.

#include "shared/history/cull.hpp"
#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/scan_circles.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/scan_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

/// The strip of ground under a beam, in the units of a `CircleBlock`. Its ends are cut square to whichever of
/// x and z it runs more along, which saves two products.
class BeamFootprint {
public:
    /// Half the beam's length plus its radius must be at most `CircleBlock::max_beam_radius`.
    HWY_INLINE explicit BeamFootprint(const Beam& beam)
        : main_(std::abs(beam.direction[2]) > std::abs(beam.direction[0])) {
        // Truncating two centres, the direction and two products to 16 bits moves a result by under 5 units.
        constexpr float rounding = 6, min_ground_speed = 1e-8F;
        const std::array<std::int32_t, 2> origin{beam.origin.x, beam.origin.z};
        const std::array<float, 2> heading{beam.direction[0], beam.direction[2]};
        const float ground_speed = std::sqrt(heading[0] * heading[0] + heading[1] * heading[1]),
                    half = beam.length / 2;
        for (const std::size_t i : {0, 1}) {
            const std::size_t axis = main_ ^ i;
            const std::int32_t middle = origin[axis] + static_cast<std::int32_t>(heading[axis] * half);
            middle_[i] = static_cast<std::int16_t>(middle >> CircleBlock::unit_shift);
            heading_[i] = static_cast<std::int16_t>(
                ground_speed > min_ground_speed ? heading[axis] * (32767 / ground_speed) : 0);
        }
        const float width = beam.radius / CircleBlock::steps_per_unit + rounding;
        half_width_ = static_cast<std::int16_t>(width);
        half_length_ =
            static_cast<std::int16_t>(width + half * std::abs(heading[main_]) / CircleBlock::steps_per_unit);
    }

    /// One bit for each circle that may touch the strip. Only a circle that is far away can overflow 16 bits.
    HWY_INLINE std::uint64_t touches(const CircleBlock& circles) const {
        const hn::CappedTag<std::int16_t, 32> shorts;
        const auto set = [&](std::int16_t value) HWY_ATTR { return hn::Set(shorts, value); };
        std::uint64_t beyond = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < CircleBlock::rings; lane += hn::Lanes(shorts)) {
            const auto along = hn::Sub(hn::Load(shorts, &circles.centre[main_][lane]), set(middle_[0]));
            const auto across = hn::Sub(hn::Load(shorts, &circles.centre[main_ ^ 1][lane]), set(middle_[1]));
            const auto side = hn::Sub(hn::MulFixedPoint15(along, set(heading_[1])),
                                      hn::MulFixedPoint15(across, set(heading_[0])));
            const auto gap =
                hn::Max(hn::Sub(hn::Abs(side), set(half_width_)), hn::Sub(hn::Abs(along), set(half_length_)));
            beyond |= bits_of(shorts, hn::Gt(gap, hn::Load(shorts, &circles.radius[lane]))) << lane;
        }
        return ~beyond;
    }

private:
    /// The axis that the beam runs more along: 0 for x, and 1 for z.
    std::size_t main_;
    /// The strip's centre and heading, main axis first. The heading is 32767 long, or zero for a vertical
    /// beam.
    std::array<std::int16_t, 2> middle_, heading_;
    std::int16_t half_width_, half_length_;
};

}  // namespace

std::size_t circles_kernel(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                           NearRings& out) {
    const GroundTrack track(beam);
    const BeamFootprint footprint(beam);
    const auto coarse = [&](std::size_t block, std::size_t end) HWY_ATTR {
        // A ring that has been released can still have a circle, so those past the last block are masked.
        return footprint.touches(pairs.circles[block / blocks_per_word]) &
               ~std::uint64_t{0} >> (64 - (end - block) * max_lanes);
    };
    const auto overlaps = [&](const auto& from, const auto& to, std::size_t lane, float& entry) HWY_ATTR {
        const bool is_near = track.near_plane(from, to, lane),
                   is_overlap = track.overlaps(from, to, lane, entry);
        return is_near && is_overlap;
    };
    return gather(pairs, first, last, out, coarse, overlaps);
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(circles_kernel);

std::size_t scan_circles(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                         NearRings& out) {
    return HWY_DYNAMIC_DISPATCH(circles_kernel)(beam, pairs, first, last, out);
}

}  // namespace hantei
#endif
