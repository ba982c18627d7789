#pragma once

#include <span>
#include <unordered_map>

#include "base/core/instant.hpp"
#include "base/core/result.hpp"
#include "shared/wire/token_claims.hpp"

namespace hantei {

/// Chooses the shard that a match's tokens name, and remembers it for as long as any of them can be used.
class MatchPlacer {
public:
    /// What a shard said of itself.
    struct ShardState {
        /// How many more matches it would begin.
        std::size_t free_rooms = 0;
        /// Whether it runs the match that is being placed.
        bool has_match = false;
    };

    enum class Refusal : std::uint8_t {
        all_shards_full,
        /// Earlier tokens of the match name a shard that other matches have filled since.
        own_shard_full,
        too_many_remembered,
    };

    static constexpr std::size_t max_remembered = 1 << 16;

    /// `token_life` is how long a token can take to be used.
    explicit MatchPlacer(Nanos token_life) : token_life_(token_life) {}

    /// The shard for a token minted now: that of the running match, or else that of its earlier tokens. A new
    /// match gets the shard of its number modulo the count if that has a room which no token is on its way
    /// to, and otherwise the one with most such rooms. `shards` were read no earlier than `now`.
    [[nodiscard]] Result<std::size_t, Refusal> place(MatchId match, std::span<const ShardState> shards,
                                                     Instant now);
    /// From now on the match is in its shard's own count of rooms.
    void on_match_began(MatchId match, Instant now);

private:
    struct Placement {
        std::size_t shard = 0;
        Instant expires_at;
        /// `Instant::max()` while the match has not begun.
        Instant began_at;
    };

    [[nodiscard]] std::size_t choose(MatchId match, std::span<const ShardState> shards, Instant now) const;

    Nanos token_life_;
    std::unordered_map<MatchId, Placement> placements_;
};

}  // namespace hantei
