#pragma once

#include "base/core/result.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// The value of a `Rule`: its reason in the low byte, and above that its place among the rules that share it.
[[nodiscard]] constexpr std::uint16_t refuses_as(Reason reason, int place = 0) {
    return static_cast<std::uint16_t>(place << 8 | static_cast<int>(reason));
}

/// Every test that can refuse an attack or cut it short. Several share one `Reason` on the wire. Each comment
/// says what `Rejection::found` and `Rejection::limit` hold. Times and spans are seconds of match time.
enum class Rule : std::uint16_t {
    unknown_player = refuses_as(Reason::not_owner),
    /// The attacker; how many bodies the player owns.
    not_owner = refuses_as(Reason::not_owner, 1),
    /// The attack's epoch; the match's.
    old_epoch = refuses_as(Reason::old_epoch),
    no_tick_yet = refuses_as(Reason::no_pose),
    /// The weapon's index; the weapons held. The attacker's poses had stopped, so it may have drawn another.
    weapon_unknown = refuses_as(Reason::no_pose, 1),
    host_lost = refuses_as(Reason::no_pose, 2),
    /// The time claimed; the floor.
    fire_below_floor = refuses_as(Reason::fire_below_floor),
    view_below_floor = refuses_as(Reason::view_below_floor),
    /// How far ahead the fire time is; how far it may be.
    fire_in_future = refuses_as(Reason::fire_in_future),
    /// The view time; the fire time.
    view_after_fire = refuses_as(Reason::view_after_fire),
    /// The age or the span; the most allowed.
    view_too_old = refuses_as(Reason::view_too_old),
    pair_too_wide = refuses_as(Reason::bad_view),
    hold_too_long = refuses_as(Reason::bad_view, 1),
    /// The fire time; when the cooldown ends.
    cooldown = refuses_as(Reason::cooldown),
    /// The fire time.
    no_attacker = refuses_as(Reason::no_attacker),
    /// The fire time; the last one that the trade rule allows.
    killed = refuses_as(Reason::dead),
    /// The arrival; the death.
    killed_without_trades = refuses_as(Reason::dead, 1),
    /// The time at which the samples show it dead or in another life.
    not_alive = refuses_as(Reason::dead, 2),
    /// The weapon's index; the mask of the weapons held along the attacker's path.
    weapon_not_held = refuses_as(Reason::weapon_not_held),
    /// Metres from the path of the eye to the origin; the most allowed.
    origin_too_far = refuses_as(Reason::origin_too_far),
    origin_behind_wall = refuses_as(Reason::origin_behind_wall),
    /// Either of those two, where the attacker's samples are stale or missing.
    attacker_stale = refuses_as(Reason::no_pose, 3),
    /// The time that the attack needs; the newest closed tick's.
    tick_not_closed = refuses_as(Reason::no_pose, 4),
    player_left = refuses_as(Reason::no_pose, 5),
    /// How many there are; how many there may be.
    too_many_parked = refuses_as(Reason::too_many_parked),
    too_many_live = refuses_as(Reason::too_many_live),
    /// The attack's `Rejection::value`; the end of the weapon's bounds, or of its body's, that it has passed.
    outside_weapon_bounds = refuses_as(Reason::out_of_bounds),
    outside_body_bounds = refuses_as(Reason::out_of_bounds, 1),
    /// The charge claimed; the time for which it was held.
    charge_not_held = refuses_as(Reason::charge_not_held),
    no_ammo = refuses_as(Reason::no_ammo),
};

/// The rule that an attack broke, with the very values that were compared.
struct Rejection {
    Rule rule{};
    double found = 0;
    double limit = 0;
    Varied value{};

    [[nodiscard]] Reason reason() const {
        return static_cast<Reason>(static_cast<std::uint16_t>(rule) & 0xFF);
    }
    /// Whether the fault lies in where the attack came from. That ends a swing, where other faults of a steer
    /// only drop the steer.
    [[nodiscard]] bool is_about_origin() const {
        return rule == Rule::origin_too_far || rule == Rule::origin_behind_wall ||
               rule == Rule::attacker_stale;
    }

    [[nodiscard]] static Rejection of(Rule rule, TickRate rate, Duration found, Duration limit) {
        return {rule, rate.seconds(found), rate.seconds(limit)};
    }
    [[nodiscard]] static Rejection of(Rule rule, TickRate rate, MatchTime found, MatchTime limit = {}) {
        return of(rule, rate, found - MatchTime{}, limit - MatchTime{});
    }
    /// For counts and ids.
    template <typename Found, typename Limit>
    [[nodiscard]] static Rejection of_numbers(Rule rule, Found found, Limit limit) {
        return {rule, static_cast<double>(found), static_cast<double>(limit)};
    }
};

/// True if the rules were passed.
using RuleCheck = Result<void, Rejection>;

}  // namespace hantei
