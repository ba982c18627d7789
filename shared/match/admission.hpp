#pragma once

#include "shared/match/charges.hpp"
#include "shared/match/clock.hpp"
#include "shared/match/damage_layer.hpp"
#include "shared/match/former_teams.hpp"
#include "shared/match/loadouts.hpp"
#include "shared/match/player_table.hpp"

// Admission decides whether an attack may be judged, in which view, and as whom. Nothing here changes any
// state.

namespace hantei {

/// The epochs since the host's ticks last started over. Their times can be compared, so an attack from any of
/// them can be judged.
struct Timeline {
    Epoch first = Epoch::none, newest = Epoch::none;

    [[nodiscard]] bool contains(Epoch epoch) const { return epoch >= first && epoch <= newest; }
};

/// The parts of a match that admission reads.
struct MatchFacts {
    const Game& game;
    const History& history;
    const DamageLayer& damage;
    const Cooldowns& cooldowns;
    const Charges& charges;
    const Loadouts& loadouts;
    const FormerTeams& former_teams;
    const MatchClock& clock;
    Timeline timeline;
};

/// An action on its way from its arrival to the judge.
struct Admission {
    /// Whose verdict it becomes, and in whose sequence of actions it is. They differ for a credited attack.
    PlayerId player{}, sender{};
    PlayerAction action;
    MatchTime arrival;
    /// Oldest view time allowed: arrival minus the rewind limit. Older views are clamped. The host has none.
    std::optional<MatchTime> oldest_view;
    /// When the attacker's samples should show where it was at the attack.
    MatchTime shown_by;
    /// How long before the samples show it an honest player can have begun to use a new life or weapon, and
    /// how long after they show its teleport or its death it can have run on.
    Duration foresight;
    /// How much earlier than its cooldown allows the attack may be dated.
    Duration cooldown_slack;
    /// In a standalone match: the bodies that the player poses. It can predict no other vehicle.
    std::optional<OwnedEntities> posed{};
    SpreadSeed seed{};
    /// Any action but an attack takes its turn in the player's order even if it fails: a steer to flag its
    /// swing.
    RuleCheck check;

    [[nodiscard]] const Attack& attack() const { return as_attack(action); }
    [[nodiscard]] MatchTime oldest_or_any() const { return oldest_view.value_or(Floor::lowest); }
    /// What the host changed from this time on, an honest player may not have heard of when it attacked.
    [[nodiscard]] MatchTime unaware_since() const {
        const MatchTime drawn = MatchTime::at(attack().view.placement.from(attack().view.time));
        return std::max(drawn, std::min(oldest_or_any(), arrival - foresight));
    }
};

/// The first step, on arrival: applies the rules that need no samples. `player` is null for a sender that has
/// not joined.
[[nodiscard]] Admission admit(const Submit& submit, const PlayerState* player, const MatchFacts& match,
                              Instant now);

/// What the judge is given, beside the attack.
struct Accepted {
    Attacker attacker;
    /// The view that replaces the attack's own, if that reaches too far back.
    std::optional<View> clamped;
    Inexact doubt = Inexact::exact;
    /// When the weapon's cooldown starts. The host's attacks have none.
    std::optional<MatchTime> cooldown_from;
    /// For a weapon that charges: the charge that counts.
    std::optional<float> charge_ms;
};

/// A later tick may still change the answer.
struct Undecided {};

/// The second step, when the attack's turn has come: applies the rules that need samples. It is never
/// `Undecided` once `is_overdue`.
[[nodiscard]] std::variant<Undecided, Accepted, Rejection> resolve(const Admission& admission,
                                                                   const MatchFacts& match, bool is_overdue);

/// Whether the ticks up to `max_park` after the attack have closed, so that there is nothing left to wait
/// for. An owner whose pose is stale, and dead or without the weapon, is waited for until its deadline.
[[nodiscard]] bool has_waited_enough(const Admission& admission, const MatchFacts& match);

}  // namespace hantei
