#include "protocol/recording/chunk.hpp"

#include <sodium.h>

#include <algorithm>

namespace hantei {
namespace {

constexpr std::size_t kind_at = 0, compression_at = 1, sequence_at = 4, stored_at = 8, plain_at = 12;
constexpr std::size_t checksum_at = 16, own_checksum_at = 24;

/// SipHash-2-4 under a key of zeros. It takes a fifth of BLAKE2b's time, which would be a third of a
/// recording's cost.
std::uint64_t checksum_of(Bytes bytes) {
    constexpr std::array<std::uint8_t, crypto_shorthash_siphash24_KEYBYTES> key{};
    std::array<std::uint8_t, crypto_shorthash_siphash24_BYTES> sum{};
    // An empty span may point nowhere, which libsodium does not allow.
    crypto_shorthash_siphash24(sum.data(), bytes.empty() ? key.data() : bytes.data(), bytes.size(),
                               key.data());
    return load_little_endian<std::uint64_t>(sum.data());
}

/// The header has a checksum of its own, or a damaged size would pass for a file that is cut short.
std::uint64_t own_checksum_of(const SealedHeader& header) {
    return checksum_of({header.data(), own_checksum_at});
}

}  // namespace

bool ChunkHeader::matches(Bytes stored) const {
    return checksum_of(stored) == checksum;
}

std::array<std::uint8_t, preamble_bytes> recording_preamble() {
    std::array<std::uint8_t, preamble_bytes> preamble{};
    std::copy(recording_signature.begin(), recording_signature.end(), preamble.begin());
    store_little_endian(&preamble[recording_signature.size()], recording_version);
    return preamble;
}

ChunkHead head_of(const Chunk& chunk, Compression compression, Bytes stored) {
    SealedHeader header{};
    header[kind_at] = static_cast<std::uint8_t>(chunk.kind);
    header[compression_at] = static_cast<std::uint8_t>(compression);
    store_little_endian(&header[sequence_at], chunk.sequence);
    store_little_endian(&header[stored_at], static_cast<std::uint32_t>(stored.size()));
    store_little_endian(&header[plain_at], static_cast<std::uint32_t>(chunk.payload.size()));
    store_little_endian(&header[checksum_at], checksum_of(stored));
    store_little_endian(&header[own_checksum_at], own_checksum_of(header));

    ChunkHead head;
    head.append(recording_preamble().data(), head_bytes(chunk) - chunk_header_bytes);
    head.append(header.data(), header.size());
    return head;
}

std::optional<ChunkHeader> unseal(const SealedHeader& header) {
    if (load_little_endian<std::uint64_t>(&header[own_checksum_at]) != own_checksum_of(header))
        return std::nullopt;
    return ChunkHeader{ChunkKind{header[kind_at]},
                       Compression{header[compression_at]},
                       load_little_endian<std::uint32_t>(&header[sequence_at]),
                       load_little_endian<std::uint32_t>(&header[stored_at]),
                       load_little_endian<std::uint32_t>(&header[plain_at]),
                       load_little_endian<std::uint64_t>(&header[checksum_at])};
}

}  // namespace hantei
