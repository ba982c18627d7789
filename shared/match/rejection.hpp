#pragma once

#include "shared/judge/ruling.hpp"

namespace hantei {

/// Every test that can refuse an attack or cut it short. Several share one `Reason` on the wire. Each comment
/// says what `Rejection::found` and `Rejection::limit` hold. Times and spans are seconds of match time.
enum class Rule : std::uint8_t {
    none,
    unknown_player,
    /// The attacker; how many bodies the player owns.
    not_owner,
    /// The attack's epoch; the match's.
    old_epoch,
    no_tick_yet,
    /// How long the host has been silent; how long it may be.
    host_stalled,
    host_lost,
    /// The time claimed; the floor.
    fire_below_floor,
    view_below_floor,
    /// How far ahead the fire time is; how far it may be.
    fire_in_future,
    /// The view time; the fire time.
    view_after_fire,
    /// The age or the span; the most allowed.
    view_too_old,
    pair_too_wide,
    hold_too_long,
    /// The fire time; when the cooldown ends.
    cooldown,
    /// The fire time.
    no_attacker,
    /// The fire time; the last one that the trade rule allows.
    killed,
    /// The arrival; the death.
    killed_without_trades,
    /// The time at which the samples show it dead or in another life.
    not_alive,
    /// The weapon's index; the sample's mask.
    weapon_not_held,
    /// Metres from the eye to the origin; the most allowed.
    origin_too_far,
    origin_behind_wall,
    /// Either of those two, against a sample that is stale.
    attacker_stale,
    /// The view time; the newest closed tick's.
    tick_not_closed,
    player_left,
    /// How many there are; how many there may be.
    too_many_parked,
    too_many_live,
};

/// The rule that an attack broke, with the very values that were compared.
struct Rejection {
    Rule rule = Rule::none;
    double found = 0;
    double limit = 0;

    explicit operator bool() const { return rule != Rule::none; }
    [[nodiscard]] Reason reason() const;

    [[nodiscard]] static Rejection of(Rule rule, TickRate rate, Duration found, Duration limit) {
        return {rule, rate.seconds(found), rate.seconds(limit)};
    }
    [[nodiscard]] static Rejection of(Rule rule, TickRate rate, MatchTime found, MatchTime limit = {}) {
        return of(rule, rate, found - MatchTime{}, limit - MatchTime{});
    }
    [[nodiscard]] static Rejection of(Rule rule, Nanos found, Nanos limit) {
        using Seconds = std::chrono::duration<double>;
        return {rule, Seconds(found).count(), Seconds(limit).count()};
    }
    /// For counts and ids.
    template <typename Found, typename Limit>
    [[nodiscard]] static Rejection of_numbers(Rule rule, Found found, Limit limit) {
        return {rule, static_cast<double>(found), static_cast<double>(limit)};
    }
};

}  // namespace hantei
