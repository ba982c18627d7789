#include <fmt/core.h>

#include "shared/game/filled_in.hpp"
#include "tools/replay/attack_phrases.hpp"
#include "tools/replay/explain.hpp"

namespace hantei {
namespace {

using namespace words;

/// Many weapons can share a slot, and a game can have thousands.
constexpr std::size_t max_listed_weapons = 12;

std::string weapons_in(std::uint32_t mask, const Game& game) {
    std::string names;
    std::size_t held = 0;
    for (std::size_t weapon = 0; weapon < game.weapons.size(); ++weapon) {
        if (holds(mask, static_cast<WeaponIndex>(weapon), game) && ++held <= max_listed_weapons)
            names += (names.empty() ? "" : ", ") + game.weapons[weapon].name;
    }
    if (held > max_listed_weapons) names += fmt::format(" and {} more", held - max_listed_weapons);
    return names.empty() ? "no weapon" : names;
}

std::string out_of_bounds(const Rejection& rejection, const std::string& whose) {
    return fmt::format("Its {} is {}, and the {} that {} is {}.", name(rejection.value),
                       figure(rejection.found), rejection.found < rejection.limit ? "least" : "most", whose,
                       figure(rejection.limit));
}

std::string outside_weapon_bounds(const Rejection& rejection, const Weapon& weapon) {
    if (own_value(weapon, rejection.value)) return out_of_bounds(rejection, weapon.name + " allows");
    return fmt::format("Its {} is {}, but {} has no such value.", name(rejection.value),
                       figure(rejection.found), weapon.name);
}

std::string below_floor(const std::string& which, double found, double limit) {
    return "Its " + which + " time, " + moment(found) + ", is " + span(limit - found) + " before " +
           moment(limit) +
           ", which the player had already reported or attacked at. A player cannot go back in time.";
}

std::string killed(const std::string& attacker, double fire, double last, const Game& game) {
    const bool has_grace = game.rules.damage.trades == Trades::grace;
    return "It was fired at " + moment(fire) + ", " + span(fire - last) + " after " + moment(last) +
           (has_grace ? ", when the grace (trade_grace_ms) after the death of " + attacker + " ran out."
                      : ", when " + attacker + " was killed.");
}

}  // namespace

std::string explain(const Rejection& rejection, const Attack& attack, const Game& game) {
    const double found = rejection.found, limit = rejection.limit;
    const std::string attacker = body(attack.attacker);
    switch (rejection.rule) {
        case Rule::unknown_player:
            return "The match does not know this player: it had not joined, had left, or found the match "
                   "full.";
        case Rule::not_owner:
            return fmt::format("The player does not own {}. Bodies that it owns: {:.0f}.", attacker, limit);
        case Rule::old_epoch:
            return fmt::format(
                "It was made in epoch {:.0f}, but the match is in epoch {:.0f}. A map change "
                "begins a new one, and so does a stall, for a client whose clock ran on through it.",
                found, limit);
        case Rule::no_tick_yet:
            return "The host had not closed a tick yet, so there were no poses to judge it against.";
        case Rule::host_lost:
            return "The host was gone for longer than reconnect_ms, so no tick would ever end it.";
        case Rule::weapon_unknown:
            return "The poses of " + attacker + " had stopped, and the last ones did not hold " +
                   weapon_name(game, attack.weapon) +
                   ". Its player may well have drawn it while its link was down.";
        case Rule::fire_below_floor: return below_floor("fire", found, limit);
        case Rule::view_below_floor: return below_floor("view", found, limit);
        case Rule::fire_in_future:
            return "Its fire time was " + span(found) + " ahead of the match, and the limit is " +
                   span(limit) + " (max_future_ms).";
        case Rule::view_after_fire:
            return "Its view time, " + moment(found) + ", is " + span(found - limit) +
                   " after its fire time, " + moment(limit) + ". Nobody sees the future.";
        case Rule::view_too_old:
            return "Its view was " + span(found) + " old on arrival, and the limit is " + span(limit) +
                   " (max_view_age_ms).";
        case Rule::pair_too_wide:
            return "Its view blends two samples " + span(found) + " apart, and the limit is " + span(limit) +
                   " (max_pair_gap_ms).";
        case Rule::hold_too_long:
            return "Its view holds a sample that is " + span(found) + " old, and the limit is " +
                   span(limit) + " (max_hold_ms).";
        case Rule::cooldown:
            return "It was fired at " + moment(found) + ", " + span(limit - found) +
                   " too soon: the cooldown of the attack before it ran until " + moment(limit) + '.';
        case Rule::no_attacker:
            return "The host gave no pose for " + attacker + " around its fire time, " + moment(found) + '.';
        case Rule::killed: return killed(attacker, found, limit, game);
        case Rule::killed_without_trades:
            return "It arrived at " + moment(found) + ", but " + attacker + " was killed at " +
                   moment(limit) + ", and this game allows no trades.";
        case Rule::not_alive:
            return "At " + moment(found) + " the samples show " + attacker +
                   " dead, or in another life than the one that attacked.";
        case Rule::weapon_not_held:
            return "From its view time until after it arrived, " + attacker + " held " +
                   weapons_in(static_cast<std::uint32_t>(limit), game) + ", and not " +
                   weapon_name(game, attack.weapon) + '.';
        case Rule::origin_too_far:
            return "Its origin is " + millimetres(found) + " from the eye of " + attacker +
                   ", at the nearest between its view time and its arrival. The limit is " +
                   millimetres(limit) + " (origin_tolerance_m).";
        case Rule::origin_behind_wall:
            return "A wall or a door lies in the " + millimetres(found) +
                   " between its origin and the eye of " + attacker + '.';
        case Rule::attacker_stale:
            return "The poses of " + attacker + " had stopped, and its origin is " + millimetres(found) +
                   " from where its eye was last. The limit is " + millimetres(limit) +
                   ", with no wall between. Its player may well have run on while its link was down.";
        case Rule::tick_not_closed:
            return fmt::format(
                "It needs the ticks around {}, and not all of them closed in time. The "
                "newest that had closed was at {}.",
                moment(found), moment(limit));
        case Rule::player_left: return "The player left while the attack waited for its ticks to close.";
        case Rule::too_many_parked:
            return fmt::format(
                "Already {:.0f} attacks were waiting for their ticks, and there is room for {:.0f}.", found,
                limit);
        case Rule::too_many_live:
            return fmt::format(
                "Already {:.0f} attacks were live, and the limit is {:.0f} (max_live_attacks, or for "
                "one player half of it).",
                found, limit);
        case Rule::outside_weapon_bounds:
            return outside_weapon_bounds(rejection, game.weapons[attack.weapon]);
        case Rule::outside_body_bounds:
            return out_of_bounds(rejection, "the host allows " + attacker) +
                   " No earlier bounds that its player can have gone by allow it either.";
        case Rule::charge_not_held:
            return "It claims a charge of " + span(found) + ", but the weapon had been charging for " +
                   span(limit) +
                   ". A charge counts from when it was begun, or from the end of the cooldown, and is lost "
                   "with a life or a change of weapon.";
        case Rule::no_ammo:
            return "The host had left " + attacker + " no round for " + weapon_name(game, attack.weapon) +
                   ", and no reload came while the attack waited.";
    }
    return {};
}

const char* plain_cause(Rule rule) {
    switch (rule) {
        case Rule::unknown_player: return "the player was not in the match";
        case Rule::not_owner: return "it came from a body that is not this player's";
        case Rule::old_epoch: return "the map changed or the server stalled";
        case Rule::no_tick_yet: return "the match had not begun";
        case Rule::host_lost: return "the game server was gone";
        case Rule::weapon_unknown:
        case Rule::attacker_stale: return "the player's movements had stopped reaching the server";
        case Rule::fire_below_floor:
        case Rule::view_below_floor: return "it was dated before what the player had already reported";
        case Rule::fire_in_future: return "it was dated too far in the future";
        case Rule::view_after_fire: return "it claimed to have seen the future";
        case Rule::view_too_old: return "it reached the server too late";
        case Rule::pair_too_wide:
        case Rule::hold_too_long: return "that screen had gone too long without news from the server";
        case Rule::cooldown: return "the weapon was not ready again yet";
        case Rule::no_attacker: return "the attacker's body was not in the world";
        case Rule::killed:
        case Rule::killed_without_trades:
        case Rule::not_alive: return "the attacker had already died or respawned";
        case Rule::weapon_not_held: return "the attacker was not holding that weapon";
        case Rule::origin_too_far: return "it started too far from where the attacker was";
        case Rule::origin_behind_wall: return "it started on the other side of a wall from the attacker";
        case Rule::tick_not_closed: return "the game server had stalled";
        case Rule::player_left: return "the player left before it could be judged";
        case Rule::too_many_parked: return "too many attacks were waiting to be judged";
        case Rule::too_many_live: return "too many attacks were already under way";
        case Rule::outside_weapon_bounds: return "it asked for a value that the weapon does not allow";
        case Rule::outside_body_bounds:
            return "it asked for a value that the game does not allow this player";
        case Rule::charge_not_held: return "the weapon had not been charged for as long as it claimed";
        case Rule::no_ammo: return "the weapon was out of ammunition";
    }
    return "it broke a rule";
}

}  // namespace hantei
