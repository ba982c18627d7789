#pragma once

#include <bit>
#include <cstdint>

namespace hantei {

/// Every capsule and box of a rig is a part. Capsule i is part i, and box j is part `first_box_part` + j.
inline constexpr std::uint8_t first_box_part = 96;

/// The index that names no rig, part, hit group or material.
inline constexpr std::uint8_t no_index = 255;

[[nodiscard]] constexpr bool is_box(std::uint8_t part) {
    return part >= first_box_part && part != no_index;
}

[[nodiscard]] constexpr std::uint8_t box_part(std::size_t box) {
    return static_cast<std::uint8_t>(first_box_part + box);
}

/// The part's index among the rig's capsules, or `no_index` for a box.
[[nodiscard]] constexpr std::uint8_t capsule_index(std::uint8_t part) {
    return part < first_box_part ? part : no_index;
}

/// A set of a rig's parts, one bit each. It is its own iterator, over their indexes in rising order.
struct PartBits {
    std::uint64_t low = 0, high = 0;

    [[nodiscard]] bool empty() const { return (low | high) == 0; }
    /// For these two, `part` must be below 128.
    [[nodiscard]] bool has(std::size_t part) const {
        return ((part < 64 ? low : high) >> part % 64 & 1) != 0;
    }
    void add(std::size_t part) { (part < 64 ? low : high) |= std::uint64_t{1} << part % 64; }

    friend PartBits operator|(const PartBits& a, const PartBits& b) {
        return {a.low | b.low, a.high | b.high};
    }
    friend PartBits operator&(const PartBits& a, const PartBits& b) {
        return {a.low & b.low, a.high & b.high};
    }
    /// The set difference.
    friend PartBits operator-(const PartBits& a, const PartBits& b) {
        return {a.low & ~b.low, a.high & ~b.high};
    }
    friend bool operator==(const PartBits&, const PartBits&) = default;

    [[nodiscard]] PartBits begin() const { return *this; }
    [[nodiscard]] PartBits end() const { return {}; }
    std::uint8_t operator*() const {
        return static_cast<std::uint8_t>(low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high));
    }
    void operator++() { *this = low != 0 ? PartBits{low & (low - 1), high} : PartBits{0, high & (high - 1)}; }
};

}  // namespace hantei
