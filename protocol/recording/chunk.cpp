#include "protocol/recording/chunk.hpp"

#include <sodium.h>

#include <algorithm>

#include "protocol/base/crypto.hpp"

namespace hantei {
namespace {

constexpr std::size_t kind_at = 0, compression_at = 1, sequence_at = 4, stored_at = 8, plain_at = 12;
constexpr std::size_t checksum_at = 16, own_checksum_at = 32;

using Checksum = decltype(ChunkHeader::checksum);

Checksum checksum_of(Bytes bytes) {
    ensure_crypto();
    Checksum checksum{};
    crypto_generichash(checksum.data(), checksum.size(), bytes.data(), bytes.size(), nullptr, 0);
    return checksum;
}

/// The header has a checksum of its own, or a damaged size would pass for a file that is cut short.
std::uint64_t own_checksum_of(const SealedHeader& header) {
    return load_little_endian<std::uint64_t>(checksum_of({header.data(), own_checksum_at}).data());
}

}  // namespace

bool ChunkHeader::matches(Bytes stored) const {
    return checksum_of(stored) == checksum;
}

ChunkHead head_of(const Chunk& chunk, Compression compression, Bytes stored) {
    SealedHeader header{};
    header[kind_at] = static_cast<std::uint8_t>(chunk.kind);
    header[compression_at] = static_cast<std::uint8_t>(compression);
    store_little_endian(&header[sequence_at], chunk.sequence);
    store_little_endian(&header[stored_at], static_cast<std::uint32_t>(stored.size()));
    store_little_endian(&header[plain_at], static_cast<std::uint32_t>(chunk.payload.size()));
    const Checksum checksum = checksum_of(stored);
    std::copy(checksum.begin(), checksum.end(), &header[checksum_at]);
    store_little_endian(&header[own_checksum_at], own_checksum_of(header));

    std::array<std::uint8_t, preamble_bytes> preamble{};
    std::copy(recording_signature.begin(), recording_signature.end(), preamble.begin());
    store_little_endian(&preamble[recording_signature.size()], recording_version);
    ChunkHead head;
    head.append(preamble.data(), head_bytes(chunk) - chunk_header_bytes);
    head.append(header.data(), header.size());
    return head;
}

std::optional<ChunkHeader> unseal(const SealedHeader& header) {
    if (load_little_endian<std::uint64_t>(&header[own_checksum_at]) != own_checksum_of(header))
        return std::nullopt;
    ChunkHeader fields{ChunkKind{header[kind_at]}, Compression{header[compression_at]},
                       load_little_endian<std::uint32_t>(&header[sequence_at]),
                       load_little_endian<std::uint32_t>(&header[stored_at]),
                       load_little_endian<std::uint32_t>(&header[plain_at])};
    std::copy_n(&header[checksum_at], fields.checksum.size(), fields.checksum.begin());
    return fields;
}

}  // namespace hantei
