// What every SIMD kernel of the history uses.
// Highway includes it once for each instruction set, so its guard toggles.
#if defined(HANTEI_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HANTEI_SIMD_INL
#undef HANTEI_SIMD_INL
#else
#define HANTEI_SIMD_INL
#endif

#include <hwy/highway.h>

#include <cstring>

#include "shared/history/cull.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, max_lanes>;
using V = hn::Vec<Floats>;

HWY_INLINE V splat(float value) {
    return hn::Set(Floats(), value);
}

template <typename Tag>
HWY_INLINE hn::Vec<Tag> load_ends(Tag floats, const std::int16_t* ends) {
    return hn::ConvertTo(floats, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(),
                                               hn::LoadU(hn::Rebind<std::int16_t, Tag>(), ends)));
}

/// A mask of up to 32 lanes, as one bit for each.
template <typename Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
    // A load that is wider than the mask's store would stall store forwarding.
    constexpr std::size_t lanes = hn::MaxLanes(Tag());
    std::uint8_t bytes[8];
    hn::StoreMaskBits(tag, mask, bytes);
    hwy::UnsignedFromSize<(lanes + 7) / 8> bits;
    std::memcpy(&bits, bytes, sizeof(bits));
    return bits;
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
