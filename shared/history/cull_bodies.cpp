// The broad phase: a beam against every body's bounding cylinders.

#include "shared/history/cull.hpp"
#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/history/cull_bodies.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

HWY_INLINE V load(const std::array<float, max_lanes>& values, std::size_t lane) {
    return hn::Load(Floats(), &values[lane]);
}

/// A beam projected onto the ground. It gives a point three coordinates, `side`, `ahead` and `up`, in
/// position steps. All are zero at the beam's origin, and none changes faster than the point moves.
class GroundTrack {
public:
    HWY_INLINE explicit GroundTrack(const Beam& beam)
        : x_(beam.direction[0]),
          z_(beam.direction[2]),
          climb_(beam.direction[1]),
          ground_speed_(x_ * x_ + z_ * z_) {
        // A direction that is shorter than 1 only culls less, so most rays can skip the square root.
        if (HWY_UNLIKELY(ground_speed_ < 0.5F)) normalise();
        const Triple origin = to_floats(beam.origin);
        side_ = origin[2] * x_ - origin[0] * z_;
        ahead_ = -origin[0] * x_ - origin[2] * z_;
        height_ = origin[1];
        thickness_ = beam.radius + margin_at(origin);
        length_ = beam.length * ground_speed_;
    }

    /// One bit for each ring of a block that comes near the vertical plane through the ray, anywhere between
    /// its two cylinders. That covers every interpolation fraction, held samples and teleports. A second
    /// cylinder without a sample holds old values, which can only cause false positives.
    HWY_INLINE std::uint64_t near_plane(const CylinderBlock& from, const CylinderBlock& to) const {
        std::uint64_t near = 0;
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(Floats())) {
            const auto side = [&](const CylinderBlock& block) HWY_ATTR {
                return hn::MulAdd(load(block.x, lane), splat(z_),
                                  hn::NegMulAdd(load(block.z, lane), splat(x_), splat(side_)));
            };
            const V a = side(from), b = side(to);
            const V clearance = hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b)));
            const V radius = hn::Max(load(from.radius, lane), load(to.radius, lane));
            near |= bits_of(Floats(), hn::Le(clearance, hn::Add(radius, splat(thickness_)))) << lane;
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
    HWY_INLINE bool overlaps(const CylinderBlock& from, const CylinderBlock& to, std::size_t lane,
                             float& entry) const {
        const auto ahead = [&](const CylinderBlock& of) {
            return of.x[lane] * x_ + (of.z[lane] * z_ + ahead_);
        };
        // `up` is zero all along the ray.
        const auto up = [&](const CylinderBlock& of) {
            return (of.y[lane] - height_) * ground_speed_ - ahead(of) * climb_;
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
    HWY_INLINE void normalise() {
        // For a ray that is nearer to vertical than this, any heading is within the margin.
        constexpr float min_ground_speed = 1e-8F;
        ground_speed_ = std::sqrt(ground_speed_);
        x_ = ground_speed_ > min_ground_speed ? x_ / ground_speed_ : 1;
        z_ = ground_speed_ > min_ground_speed ? z_ / ground_speed_ : 0;
    }

    float x_, z_, climb_;
    /// How far `ahead` the ray gets for each step of its length.
    float ground_speed_;
    float side_, ahead_, height_;
    float thickness_;
    /// How far `ahead` the ray ends.
    float length_;
};

constexpr std::size_t blocks_per_word = 64 / max_lanes;
static_assert(CircleBlock::rings == 64 && blocks_per_pass % blocks_per_word == 0);

/// The loop of a scan. `coarse` gives one bit for each ring in a run of blocks that may be near the beam, and
/// `overlaps` tests each of those. Returns how many rings it wrote to `out`.
template <typename Sift, typename Meets>
HWY_INLINE std::size_t gather(const CylinderPairs& pairs, std::size_t first, std::size_t last, NearRings& out,
                              Sift coarse, Meets overlaps) {
    // Every block is tested before any result is looked at, which keeps the scan free of mispredictions.
    std::uint64_t words[blocks_per_pass / blocks_per_word], busy_words = 0;
    for (std::size_t word = 0, block = first; block < last; ++word, block += blocks_per_word) {
        words[word] = coarse(block, std::min(block + blocks_per_word, last));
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
        const bool is_overlap = overlaps(pairs.from[at], pairs.to[at], ring % max_lanes, out[count].entry);
        count += is_overlap;
    }
    return count;
}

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

/// The scan of a large match: the 16-bit circles first, and the cylinders only of the rings that pass.
HWY_NOINLINE std::size_t scan_circles(const Beam& beam, const CylinderPairs& pairs, std::size_t first,
                                      std::size_t last, NearRings& out) {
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

}  // namespace

std::size_t bodies_kernel(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                          NearRings& out) {
    if (pairs.circles != nullptr && beam.length / 2 + beam.radius <= CircleBlock::max_beam_radius) {
        return scan_circles(beam, pairs, first, last, out);
    }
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

HWY_EXPORT(bodies_kernel);

std::size_t cull_bodies(const Beam& beam, const CylinderPairs& pairs, std::size_t first, std::size_t last,
                        NearRings& out) {
    return HWY_DYNAMIC_DISPATCH(bodies_kernel)(beam, pairs, first, last, out);
}

}  // namespace hantei
#endif
