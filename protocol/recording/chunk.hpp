#pragma once

#include <array>
#include <optional>

#include "base/core/bytes.hpp"
#include "base/core/fixed_vector.hpp"
#include "base/core/recording_signature.hpp"

// The framing of a recording, which docs/recordings.md specifies. It needs no zstd, so libhantei can write
// it.

namespace hantei {

inline constexpr std::uint32_t recording_version = 1;
inline constexpr std::size_t preamble_bytes = 12;
inline constexpr std::size_t chunk_header_bytes = 32;

enum class ChunkKind : std::uint8_t {
    opening = 1,
    game = 2,
    entries = 3,
    end = 4,
    /// In place of `game`: the header of a game chunk that is stored apart. `RecordingStream` resolves it.
    game_reference = 5,
    /// A reader skips kinds from here up that it does not know, and refuses lower ones.
    first_optional = 128,
};

enum class Compression : std::uint8_t { none = 0, zstd = 1 };

/// The most that a chunk holds, before compression and after.
[[nodiscard]] constexpr std::size_t max_chunk_bytes(ChunkKind kind) {
    return std::size_t{kind == ChunkKind::game ? 256U : 4U} << 20;
}

struct Chunk {
    ChunkKind kind{};
    /// Counts a recording's chunks from 0. A chunk that is lost keeps its number, which marks the gap.
    std::uint32_t sequence = 0;
    Bytes payload;
};

struct ChunkHeader {
    ChunkKind kind{};
    Compression compression{};
    std::uint32_t sequence = 0, stored_bytes = 0, plain_bytes = 0;
    std::uint64_t checksum = 0;

    /// Whether these are the bytes that it was sealed with.
    [[nodiscard]] bool matches(Bytes stored) const;
};

using SealedHeader = std::array<std::uint8_t, chunk_header_bytes>;
using ChunkHead = FixedVector<std::uint8_t, preamble_bytes + chunk_header_bytes>;

/// The first chunk's head also has the file's signature and version.
[[nodiscard]] constexpr std::size_t head_bytes(const Chunk& chunk) {
    return (chunk.sequence == 0 ? preamble_bytes : 0) + chunk_header_bytes;
}

/// A file's signature and version.
[[nodiscard]] std::array<std::uint8_t, preamble_bytes> recording_preamble();

/// What goes in a file before `stored`, which is the chunk's payload under this compression.
[[nodiscard]] ChunkHead head_of(const Chunk& chunk, Compression compression, Bytes stored);

/// Nothing if the header's own checksum is wrong. Checksums catch accidents only: anyone can seal anything.
[[nodiscard]] std::optional<ChunkHeader> unseal(const SealedHeader& header);

}  // namespace hantei
