#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

namespace hantei {

using Bytes = std::span<const std::uint8_t>;
using MutableBytes = std::span<std::uint8_t>;

/// The most that one datagram carries. Nothing is fragmented.
inline constexpr std::size_t max_payload_bytes = 1200;
/// The largest datagram: a full payload, and up to 25 bytes of header and authentication tag.
inline constexpr std::size_t max_datagram_bytes = max_payload_bytes + 25;

template <std::unsigned_integral T>
[[nodiscard]] constexpr T load_little_endian(const std::uint8_t* from) {
    T value = 0;
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        value = static_cast<T>(value | (static_cast<T>(from[i]) << (8 * i)));
    }
    return value;
}

template <std::unsigned_integral T>
constexpr void store_little_endian(std::uint8_t* to, T value) {
    for (std::size_t i = 0; i < sizeof(T); ++i) {
        to[i] = static_cast<std::uint8_t>(value >> (8 * i));
    }
}

}  // namespace hantei
