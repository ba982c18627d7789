#pragma once

#include <span>

#include "base/core/payload.hpp"

// Forward error correction: a systematic Reed-Solomon erasure code over GF(256), with a Cauchy matrix. Any n
// parity rows of a group of payloads rebuild any n of those payloads, padded with zeros to the longest.

namespace hantei {

inline constexpr std::size_t max_parity_group = 64;
inline constexpr std::size_t max_parity_rows = 8;
/// The largest payload that parity covers. A row is as long, and must leave room for a header of its own.
inline constexpr std::size_t max_parity_bytes = max_payload_bytes - 96;

/// One parity row of the payloads numbered from `first`. It does not own its bytes.
struct Parity {
    std::uint64_t first = 0;
    /// How many payloads the group has: 1 to `max_parity_group`.
    std::uint8_t count = 0;
    /// Below `max_parity_rows`.
    std::uint8_t row = 0;
    Bytes bytes;
};

/// A parity row, or what is left of it once some of its group's payloads have been taken out.
struct ParitySum {
    std::uint8_t row = 0;
    Payload bytes;

    /// Adds the group's payload number `column`. Adding it a second time takes it out again.
    void add(std::size_t column, Bytes payload);
};

/// Solves for the lost payloads by Gauss-Jordan elimination. `sums` are distinct rows, one for each of the
/// `lost` columns, with every other payload taken out. Afterward `sums[i].bytes` is payload `lost[i]`.
void rebuild(std::span<ParitySum> sums, std::span<const std::size_t> lost);

/// How many rows leave at most one group in 1,000 unrepaired, if each datagram is lost with the chance
/// `loss`. It is never more than 2 and a quarter of the group.
[[nodiscard]] std::size_t parity_rows_for(std::size_t group, double loss);

}  // namespace hantei
