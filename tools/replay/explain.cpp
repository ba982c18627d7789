#include "tools/replay/explain.hpp"
#include <fmt/core.h>

#include <set>

#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

/// A blast or a fire can involve more bodies than anyone reads.
constexpr std::size_t max_labelled_bodies = 8;

void explain_bodies(const AttackPhrases& of, Lines& lines) {
    std::string line;
    const std::vector<BodyLabel>& bodies = of.record.bodies;
    for (const BodyLabel& label : std::span(bodies).first(std::min(bodies.size(), max_labelled_bodies))) {
        if (label.rig >= of.game.rigs.size()) continue;
        line += fmt::format(
            "{}{}{} has the rig \"{}\"{}", line.empty() ? "" : "; ", body(label.entity),
            label.name.empty() ? "" : " (" + label.name + ')', of.game.rigs[label.rig].name,
            label.owner ? " and belongs to " + named(label.owner_name, player(*label.owner)) : "");
    }
    if (!line.empty()) lines.push_back(capitalised(line) + '.');
}

void explain_claim(const AttackPhrases& of, Lines& lines) {
    if (const auto& claim = of.attack.claim; claim && of.head.disputed) {
        const std::string group = group_name(of.game, claim->group);
        lines.push_back("The sender claimed " +
                        (claim->victim == EntityId::none
                             ? "a miss"
                             : "a hit on " + body(claim->victim) + (group.empty() ? "" : ", " + group)) +
                        ", which the verdict does not bear out.");
    }
}

void compare_with_recording(const AttackPhrases& of, Lines& lines) {
    const std::string recorded = summarise(of.record.recorded, of.game);
    switch (agreement(of.record)) {
        case Agreement::identical: return;
        case Agreement::unfinished:
            return lines.push_back("The recording stops before this attack's final verdict.");
        case Agreement::changed:
            return lines.push_back("This replay differs from the recorded verdict, which is " + recorded +
                                   '.');
        case Agreement::unverified:
            return lines.push_back(
                "The recorded verdict is " + recorded +
                ". The replay lacks the inputs of a gap in the recording, so trust that one.");
    }
}

}  // namespace

Explanation explain(const AttackRecord& record, const Game& game) {
    const AttackPhrases of(record, game);
    const bool is_orphan = record.shown().empty() && !record.view && has_final(record.recorded);
    Explanation text;
    Lines& lines = text.lines;
    text.answer = is_orphan ? "The recording has this attack's verdict, but not the attack itself."
                            : explain_answer(of);
    const std::string whose = named(record.player_name, player(record.id.player));
    text.headline = fmt::format("Attack {}, {}, by {} of {}. {}.", to_string(record.id), of.weapon.name,
                                body(of.attack.attacker),
                                of.head.is_credited() ? "the host, in the name of " + whose : whose,
                                is_orphan ? "Not replayed" : "Verdict: " + summarise(record.shown(), game));
    if (record.shows_recorded()) {
        // The replay's reasoning is not that of the judge which gave this verdict.
        explain_contacts(of, lines);
        lines.push_back(
            "That verdict was given by another version of the judge. This release's judge would rule: " +
            summarise(record.replayed, game) + '.');
        return text;
    }
    if (!is_orphan) {
        explain_bodies(of, lines);
        explain_times(of, lines);
        explain_values(of, lines);
        explain_contacts(of, lines);
        explain_ending(of, lines);
        if (record.rejection) {
            lines.push_back((record.stepped_to ? "It was cut short. " : "") +
                            explain(*record.rejection, of.attack, game));
        }
        explain_miss(of, lines);
        explain_claim(of, lines);
        explain_inexact(of, lines);
        text.victims = explain_victims(of);
    }
    compare_with_recording(of, lines);
    return text;
}

std::string summarise(const std::vector<Verdict>& verdicts, const Game& game) {
    if (!has_final(verdicts)) return "none yet";
    const VerdictHead& head = verdicts.back().head;
    std::string text = name(head.outcome);
    std::size_t hits = 0;
    double damage = 0, solid_damage = 0;
    std::vector<std::string> broken;
    std::set<EntityId> victims;
    for (const RuledContact& ruled : contacts_of(verdicts)) {
        const Contact& contact = ruled.contact;
        const std::string touched = body(contact.entity) + ' ' + part_name(game, contact.rig, contact.part);
        if (ruled.part.has_broken()) broken.push_back(touched);
        if (damages_solid(contact)) solid_damage += contact.damage;
        if (!is_hit(contact.kind)) continue;
        if (hits++ == 0) text += ": " + touched;
        victims.insert(contact.entity);
        damage += contact.damage;
    }
    if (victims.size() > 1) {
        text += fmt::format(" and {} other {}", victims.size() - 1, victims.size() == 2 ? "body" : "bodies");
    }
    if (hits > victims.size()) text += ", " + count(hits, "hit") + " in all";
    if (hits > 0) text += fmt::format(", {:.1f} {}", std::abs(damage), damage < 0 ? "healing" : "damage");
    if (head.reason != Reason::none) text += (hits > 0 ? ", then " : ": ") + std::string(name(head.reason));
    if (solid_damage != 0)
        text += fmt::format(", {:.1f} {} to boxes or armour", std::abs(solid_damage),
                            solid_damage < 0 ? "repair" : "damage");
    if (!broken.empty()) text += ", broke " + (broken.size() == 1 ? broken[0] : count(broken.size(), "part"));
    return head.clamped ? text + " (clamped)" : text;
}

}  // namespace hantei
