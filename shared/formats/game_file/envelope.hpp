#pragma once

#include <cstdint>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"
#include "shared/game/game.hpp"

// A baked game is this header, little-endian, and then one FlatBuffer:
//
//    0  "HGAME\r\n\x1a"
//    8  u32  version
//   12  u32  the FlatBuffer's size
//   16  BLAKE2b-256 of the 16 bytes above and the FlatBuffer

namespace hantei {

/// The version that is written. Every version from 1 up is read by the same code, since a field that a file
/// lacks has a default. The version keeps an older release from ignoring the fields that it does not know.
inline constexpr std::uint32_t game_file_version = 2;
inline constexpr std::size_t game_header_bytes = 48;
/// The limit on a baked file, well above the size of one with the largest level.
inline constexpr std::size_t max_game_file_bytes = std::size_t{256} << 20;

struct GamePayload {
    Bytes bytes;
    /// The first eight bytes of the checksum.
    GameHash hash;
};

/// Puts the header before a payload.
[[nodiscard]] std::vector<std::uint8_t> seal_game(Bytes payload);

/// Checks the header and the checksum. They catch accidents only: anyone can seal any payload.
[[nodiscard]] Result<GamePayload> unseal_game(Bytes file);

}  // namespace hantei
