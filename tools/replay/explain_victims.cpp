// The answers to a victim's three complaints: "I was behind cover", "I dodged" and "I blocked".

#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

/// A body that has moved less than this has stood still.
constexpr double least_move_m = 0.005;

/// Such as "Ada had been guarding since 1.200 s", for the state "guarding".
std::string state_phrase(const AttackPhrases& of, const VictimState& victim, const std::string& state,
                         const Since& since) {
    const std::string who = of.sentence(of.who(victim.hit.entity));
    const std::string text =
        since.time > victim.ruled
            ? who + " was not yet " + state + ", and was so only from " + of.at(since.time)
            : who + " had been " + state + " since " + of.at(since.time);
    if (since.time > victim.judged)
        return text + ", " + of.length_of(since.time - victim.judged) + " after the hit";
    return text + (since.is_exact ? "" : " or earlier");
}

std::string cover(const AttackPhrases& of, const VictimState& victim, const std::string& who) {
    const std::string source =
        victim.is_from_blast ? "the centre of the blast" : "where the attack came from";
    if (!victim.covered) return "Cover: no. Some of " + who + " was still in sight of " + source + '.';
    const std::string hidden = state_phrase(of, victim, "out of sight of " + source, *victim.covered);
    if (victim.is_late(victim.covered)) return "Cover: too late. " + hidden + '.';
    const bool has_pierced = std::ranges::any_of(of.contacts, [&](const RuledContact& ruled) {
        return ruled.contact.kind == ContactKind::pierced && ruled.contact.pellet == victim.hit.pellet;
    });
    return "Cover: it did not help. " + hidden +
           (has_pierced ? ", but the attack pierces."
                        : ", but the attack did not need a clear line from there to all of it.");
}

std::string dodge(const AttackPhrases& of, const VictimState& victim, const std::string& who) {
    const std::string moved =
        victim.moved_m < least_move_m
            ? "had not moved"
            : (victim.has_teleported ? "had teleported " : "had moved ") + distance(victim.moved_m);
    if (!victim.invulnerable)
        return "Dodge: no. " + of.sentence(who) + " was not invulnerable, and " + moved +
               " from where it was hit.";
    const std::string state = state_phrase(of, victim, "invulnerable", *victim.invulnerable);
    if (victim.is_late(victim.invulnerable)) return "Dodge: too late. " + state + '.';
    return "Dodge: too late. " + state +
           ", but the sample that placed it for this attack is from before that.";
}

std::string block(const AttackPhrases& of, const VictimState& victim, const std::string& who) {
    if (!victim.blocking) return "Block: no. " + of.sentence(who) + " was not guarding.";
    const std::string state = state_phrase(of, victim, "guarding", *victim.blocking);
    const auto* melee = std::get_if<MeleeWeapon>(&of.weapon.kind);
    if (melee == nullptr) return "Block: it did not help. " + state + ", but a guard stops only swings.";
    if (melee->guard_degrees == 0)
        return "Block: it did not help. " + state + ", but nothing guards against this weapon.";
    if ((victim.hit.flags & pose_flags::blocking) == 0) return "Block: too late. " + state + '.';
    return "Block: it did not help. " + state + ", but the attack came from more than " +
           number_text(melee->guard_degrees) + " degrees aside of where it faced.";
}

}  // namespace

Lines explain_victims(const AttackPhrases& of) {
    Lines lines;
    for (const VictimState& victim : of.record.victims) {
        const std::string who = of.who(victim.hit.entity);
        const bool is_as_seen =
            of.record.arrival.earliest && !of.head.clamped && !of.record.was_withheld(victim.hit.entity);
        const std::string line = "The hit on " + who + " counts at " + of.at(victim.judged) +
                                 (is_as_seen ? ", the moment that the attacker saw" : "") + ". By " +
                                 of.at(victim.ruled) + ", when the server ruled";
        if (!victim.is_present) {
            lines.push_back(line + ", that life of its body was over.");
            continue;
        }
        lines.push_back(line + ':');
        lines.push_back(cover(of, victim, who));
        lines.push_back(dodge(of, victim, who));
        lines.push_back(block(of, victim, who));
        if (of.weapon.defence > Millis{0}) {
            lines.push_back("A dodge counts for as long after the hit as its player lags, up to " +
                            std::to_string(of.weapon.defence.count()) +
                            " ms (defence_ms). That time was over when the server ruled.");
        } else if (victim.is_late(victim.covered) || victim.is_late(victim.invulnerable)) {
            lines.emplace_back(
                "Nothing after the hit undoes it. The news of a hit takes time to reach its victim, whose "
                "own screen can show it safe by then.");
        }
    }
    return lines;
}

}  // namespace hantei
