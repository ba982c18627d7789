#pragma once

#include "tools/replay/attack_record.hpp"
#include "tools/replay/words.hpp"

namespace hantei {

/// One attack's shown verdict, and the phrases that every part of its explanation uses. It refers to its
/// arguments.
struct AttackPhrases {
    AttackPhrases(const AttackRecord& of, const Game& in);

    /// "12.345 s".
    [[nodiscard]] std::string at(MatchTime time) const;
    /// "31.2 ms".
    [[nodiscard]] std::string length_of(Duration duration) const;
    /// A body's display name or its player's. Without one, "player 3" for a player's body, and "body 7
    /// (zombie)" for another.
    [[nodiscard]] std::string who(EntityId entity) const;
    /// The attacker's player: its display name, or "player 3". For the host, the name of the body that it
    /// used.
    [[nodiscard]] std::string attacker() const;
    /// The text with a capital, unless it begins with a display name, whose spelling is its owner's.
    [[nodiscard]] std::string sentence(const std::string& text) const;
    /// `the capsule "head" of body 2`.
    [[nodiscard]] std::string part(EntityId entity, std::uint8_t rig, std::uint8_t index) const;
    [[nodiscard]] std::string part(const Approach& of) const { return part(of.entity, of.rig, of.capsule); }
    [[nodiscard]] std::string part(const Contact& of) const { return part(of.entity, of.rig, of.part); }
    /// A piece of the level, a box or armour with its material, or a body with its defence.
    [[nodiscard]] std::string obstacle(const Contact& contact) const;
    /// Why the attack does not count a body that it went through, as "a team-mate" says.
    [[nodiscard]] const char* why_ignored(const Approach& passed) const;
    [[nodiscard]] bool has_pellets() const {
        return attack.pellets.size() > 1 ||
               (attack.pellets.empty() && pellet_rules(weapon).value_or(PelletRules{}).pellets > 1);
    }
    /// `pellet 3` or `its hitbox "blade"`, for a contact's `pellet`. Empty if the attack has only one shape.
    [[nodiscard]] std::string pellet(std::uint8_t index) const;
    /// Whether a dodge that showed only after the contact is why it overlapped this body and did not hit it.
    [[nodiscard]] bool was_dodged_late(const Approach& passed) const;
    /// Whether it is judged at one instant.
    [[nodiscard]] bool is_instant() const { return !is_live(weapon); }

    const AttackRecord& record;
    const Game& game;
    const Attack& attack;
    const Weapon& weapon;
    VerdictHead head;
    /// When it was judged or launched.
    MatchTime start;
    std::vector<TimedContact> contacts;
};

// The parts of an explanation. Each line is a sentence or two.
using Lines = std::vector<std::string>;

[[nodiscard]] std::string explain_answer(const AttackPhrases& of);
/// Its times, its clamps, its updates, and its result on the attacker's screen.
void explain_times(const AttackPhrases& of, Lines& lines);
void explain_values(const AttackPhrases& of, Lines& lines);
void explain_contacts(const AttackPhrases& of, Lines& lines);
/// Why a live attack ended, where its contacts do not say.
void explain_ending(const AttackPhrases& of, Lines& lines);
/// What an attack that hit nobody passed, and passed through.
void explain_miss(const AttackPhrases& of, Lines& lines);
/// The bodies that its attacker had not been sent, and why its client could not predict it.
void explain_inexact(const AttackPhrases& of, Lines& lines);
/// Whether each victim had taken cover, dodged or blocked by the time of the verdict.
[[nodiscard]] Lines explain_victims(const AttackPhrases& of);

/// Such as "hit player 2 in the head" or "hit nobody". The record must have a result on screen.
[[nodiscard]] std::string screen_phrase(const AttackPhrases& of);
/// The order that ended the attack. Null if it ended by itself.
[[nodiscard]] const EarlyEnd* early_end_of(const AttackPhrases& of);
/// Completes "It was", as "cancelled by the host" does.
[[nodiscard]] std::string early_end_phrase(const AttackPhrases& of, const EarlyEnd& end);
/// Completes "It was refused because", without numbers or terms of art.
[[nodiscard]] const char* plain_cause(Rule rule);

}  // namespace hantei
