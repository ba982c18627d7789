#pragma once

#include <array>
#include <cstdint>

namespace hantei {

/// The first bytes of a recording. They are here so that whatever writes a file can avoid replacing one.
inline constexpr std::array<std::uint8_t, 8> recording_signature{'H', 'R', 'E', 'C', '\r', '\n', 0x1A, '\n'};

}  // namespace hantei
