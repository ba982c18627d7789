#pragma once

#include "base/core/result.hpp"
#include "shared/match/checkpoint.hpp"
#include "shared/wire/messages.hpp"

// The tables of protocol/schema/recording.fbs as plain values.

namespace hantei {

/// What a recording says of itself.
struct Opening {
    std::uint16_t protocol = protocol_version;
    std::uint16_t judge = judge_version;
    /// Both zero where they are not known, as in an embedded match.
    MatchId match{};
    std::uint64_t began_unix_s = 0;
    /// It was cut from a longer recording.
    bool is_excerpt = false;
};

/// A call of `Match::wait` that had something to do.
struct Wait {};

/// One input of a match, or one of the verdicts that the input before it led to.
struct Entry {
    Instant at;
    std::variant<Wait, Samples, PropChanges, MatchCommand, Verdict, PlayerCheckpoint> body;
};

[[nodiscard]] std::vector<std::uint8_t> encode_opening(const Opening& opening);
/// The payload must be 8-byte aligned.
[[nodiscard]] std::optional<Opening> decode_opening(Bytes payload);

/// The most that any entry but a `PlayerCheckpoint` takes. Samples must be in parts that fit a datagram.
inline constexpr std::size_t max_entry_bytes = 4096;

/// Each adds one entry to a chunk's payload, and allocates only if that must grow.
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const Wait& wait);
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const Samples& samples);
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const PropChanges& changes);
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const MatchCommand& command);
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const Verdict& verdict);
void append_entry(std::vector<std::uint8_t>& payload, Instant at, const PlayerCheckpoint& checkpoint);

/// Takes the first entry off a chunk's payload, which must be 8-byte aligned, and checks every value in it as
/// a message's are. Its poses refer into the payload. The reason for a failure is a literal.
[[nodiscard]] Result<void, const char*> decode_entry(Bytes& payload, const Game& game, Entry& entry);

}  // namespace hantei
