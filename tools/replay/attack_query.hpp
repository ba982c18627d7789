#pragma once

#include "base/core/result.hpp"
#include "shared/game/game.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// A time as a person gives it.
struct QueryTime {
    double seconds = 0;
    /// Whether `seconds` count from 1970, and not from the match's tick 0.
    bool is_wall_clock = false;
};

/// Reads seconds of match time, a time of day in UTC as HH:MM or HH:MM:SS, or that after YYYY-MM-DD and a `T`
/// or a space. A time of day alone is the one from 6 hours before `began_unix_s` to 18 hours after it.
[[nodiscard]] Result<QueryTime> parse_time(std::string_view text, std::uint64_t began_unix_s);

/// The words that `has_trait` knows: the findings, the verdict's flags, and `withheld` for its target.
[[nodiscard]] std::span<const std::string_view> attack_traits();
/// A near miss is a `miss` too. The record needs its analysis.
[[nodiscard]] bool has_trait(const AttackRecord& record, std::string_view trait);

/// The bodies that an attack hit, or else the one that it was aimed at.
[[nodiscard]] std::vector<EntityId> victims_of(const AttackRecord& record);

/// Chooses attacks. All that is set must hold.
struct AttackQuery {
    /// Each is a player's number, a display name with its ASCII letters in either case, or empty. The
    /// victim's name can be that of a body.
    std::string player{}, victim{};
    std::optional<EntityId> victim_body;
    std::optional<std::size_t> weapon;
    /// The arrival or any later contact must lie between them.
    std::optional<QueryTime> from, to;
    std::vector<std::string> traits;

    [[nodiscard]] bool needs_analysis() const { return !victim.empty() || victim_body || !traits.empty(); }
    /// By what is known on arrival, which spares the others their analysis.
    [[nodiscard]] bool may_match(const AttackRecord& record, const Game& game) const;
    [[nodiscard]] bool matches(const AttackRecord& record, const Game& game) const;
};

}  // namespace hantei
