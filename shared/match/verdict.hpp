#pragma once

#include <cmath>
#include <variant>

#include "shared/judge/inexact.hpp"
#include "shared/judge/ruling.hpp"
#include "shared/match/player.hpp"

namespace hantei {

/// Health as the wire carries it. One float is precise enough unless the health is in the tens of thousands.
struct WireHealth {
    float rounded = 0, remainder = 0;

    [[nodiscard]] static WireHealth of(double health) {
        const auto rounded = static_cast<float>(health);
        return {rounded, std::abs(health - rounded) < 1e-3 ? 0 : static_cast<float>(health - rounded)};
    }
    [[nodiscard]] double sum() const { return double{rounded} + remainder; }
};

/// What a part that has health lost to a contact, and what it has left.
struct PartDamage {
    float dealt = 0, health = 0;

    [[nodiscard]] bool has_broken() const { return dealt > 0 && health == 0; }
    friend bool operator==(const PartDamage&, const PartDamage&) = default;
};

/// A contact, and what the damage layer made of it.
struct RuledContact {
    Contact contact;
    /// What the victim lost and what it has left. Both are zero without the damage layer.
    float dealt = 0;
    double health = 0;
    PartDamage part{};

    /// Whether the wire needs more than a `Contact` for it.
    [[nodiscard]] bool has_part_report() const { return is_box(contact.part) || part != PartDamage{}; }
    friend bool operator==(const RuledContact&, const RuledContact&) = default;
};

/// A verdict without its contacts.
struct VerdictHead {
    /// With the player, it names the attack.
    AttackNumber number = 0;
    /// The view time that the attack asked for, and the one that it was judged at.
    MatchTime asked, used;
    PlayerId player{};
    EntityId attacker = EntityId::none;
    WeaponIndex weapon = 0;
    Outcome outcome = Outcome::pending;
    Reason reason = Reason::none;
    bool clamped = false;
    /// No client could have predicted it exactly.
    InexactFlag inexact;
    /// The attack's claim was wrong.
    bool disputed = false;
    /// The next verdict holds more contacts of the same ruling.
    bool continued = false;
    /// Its reader is a bystander, and is told only a summary of each contact.
    bool is_summary = false;
    /// The attack's own, with the charge that admission found.
    AttackValues values{};
    std::uint64_t tag = 0;

    [[nodiscard]] bool is_credited() const { return (number & credited_bit) != 0; }
    [[nodiscard]] bool is_final() const { return outcome != Outcome::pending; }
    friend bool operator==(const VerdictHead&, const VerdictHead&) = default;
};

/// A ruling with more contacts is split, so that each verdict fits one datagram.
inline constexpr std::size_t max_contacts_per_verdict = 12;
/// The same for a verdict in which any contact `has_part_report`.
inline constexpr std::size_t max_contacts_with_parts = 9;

/// An attack gets any number that are `pending`, then exactly one that is final.
struct Verdict {
    VerdictHead head;
    FixedVector<RuledContact, max_contacts_per_verdict> contacts;
    /// The first verdict of an attack that was accepted says where it started. Recordings leave this out.
    std::optional<Aim> launch{};

    /// Whether it only announces a live attack.
    [[nodiscard]] bool is_only_launch() const { return launch && !head.is_final() && contacts.empty(); }
    friend bool operator==(const Verdict&, const Verdict&) = default;
};

/// A standalone match has refused a pose that a player gave.
struct PoseRefusal {
    PlayerId player{};
    EntityId entity = EntityId::none;
    /// The time that the pose was dated.
    MatchTime time;
    Reason reason = Reason::none;

    friend bool operator==(const PoseRefusal&, const PoseRefusal&) = default;
};

/// The host has set the health of a body, or of one of its parts.
struct HealthChange {
    EntityId entity = EntityId::none;
    /// `no_index` for the body's own.
    std::uint8_t part = no_index;
    double health = 0;
    /// It is for the life that the entity has in this tick.
    Tick tick;

    friend bool operator==(const HealthChange&, const HealthChange&) = default;
};

/// What a match tells its peers, in one numbered sequence.
using Notice = std::variant<Verdict, PoseRefusal, HealthChange>;

/// The form that a refused pose has on the wire and in the C API: a verdict with number 0.
[[nodiscard]] VerdictHead head_of(const PoseRefusal& refusal);
/// The head of an attack that has not been judged yet.
[[nodiscard]] VerdictHead head_of(PlayerId player, const Attack& attack);

/// What a client or a host says of an attack whose match is gone.
[[nodiscard]] Verdict unanswered(const VerdictHead& attack);

[[nodiscard]] inline bool matches(const AttackFilter& filter, const VerdictHead& attack) {
    return filter.attacker.value_or(attack.attacker) == attack.attacker &&
           filter.weapon.value_or(attack.weapon) == attack.weapon &&
           filter.number.value_or(attack.number) == attack.number;
}

/// The enumerator's own spelling, or "unknown".
[[nodiscard]] const char* name(Outcome outcome);

/// Counts of final verdicts and of refused poses.
struct Tally {
    std::uint64_t attacks = 0, hits = 0, clamped = 0, disputed = 0;
    std::uint64_t reasons[reason_limit] = {};

    void add(const VerdictHead& verdict);
    void add(const PoseRefusal& refusal) { ++reasons[static_cast<std::size_t>(refusal.reason)]; }
};

}  // namespace hantei
