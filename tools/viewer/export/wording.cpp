#include "tools/viewer/export/wording.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "shared/game/filled_in.hpp"
#include "tools/replay/attack_query.hpp"
#include "tools/replay/explain.hpp"
#include "tools/replay/words.hpp"

namespace hantei::viewer {
namespace {

using words::body;
using words::distance;

std::string name_part(EntityId entity, std::uint8_t rig, std::uint8_t part, const Game& game) {
    const std::string name = words::part_name(game, rig, part);
    return body(entity) + (name.empty() ? "" : ", " + name);
}

std::string spaced(Reason reason) {
    std::string text = name(reason);
    std::replace(text.begin(), text.end(), '_', ' ');
    return text;
}

std::string victims(const PageAttack& attack, const Game& game) {
    std::set<EntityId> hurt;
    std::string first;
    for (const PageContact& timed : attack.contacts) {
        if (!is_hit(timed.contact.kind)) continue;
        if (hurt.empty()) first = what_was_touched(timed.contact, game);
        hurt.insert(timed.contact.entity);
    }
    return hurt.size() > 1 ? fmt::format("{}, and {} other {}", first, hurt.size() - 1,
                                         hurt.size() == 2 ? "body" : "bodies")
                           : first;
}

/// What an attack that hit nobody passed. Empty if nothing was near.
std::string instead_of_a_hit(const PageAttack& attack, const Game& game) {
    if (const auto& off = attack.through_off)
        return "through " + name_part(off->entity, off->rig, off->capsule, game) + ", which was off";
    const auto& miss = attack.near_miss;
    return miss ? distance(miss->gap_m) + " from " + name_part(miss->entity, miss->rig, miss->capsule, game)
                : "";
}

std::string summary(const PageAttack& attack, const Game& game) {
    const std::string detail = instead_of_a_hit(attack, game);
    const auto solid = std::ranges::find_if(attack.contacts, [](const PageContact& timed) {
        const Contact& contact = timed.contact;
        return contact.kind == ContactKind::stopped && contact.entity != EntityId::none &&
               contact.material != no_index;
    });
    switch (attack.finding) {
        case Finding::hit: return victims(attack, game);
        case Finding::near_miss:
        case Finding::miss: return detail.empty() ? "touched nobody" : detail;
        case Finding::blocked:
            if (solid != attack.contacts.end()) return "by " + what_was_touched(solid->contact, game);
            return spaced(attack.head.reason) + (detail.empty() ? "" : ", " + detail);
        case Finding::refused: return spaced(attack.head.reason);
        default: return "the recording stops first";
    }
}

std::vector<std::string> marks(const VerdictHead& head, const AttackRecord& record) {
    std::vector<std::string> list;
    if (finding_of(record) == Finding::near_miss) list.emplace_back("near miss");
    if (head.clamped) list.emplace_back("clamped");
    if (head.inexact) list.emplace_back("inexact");
    if (head.reason == Reason::cancelled || head.reason == Reason::interrupted)
        list.emplace_back(name(head.reason));
    if (head.is_credited()) list.emplace_back("by the host");
    if (head.disputed) list.emplace_back("disputed");
    const std::vector<TimedContact> contacts = contacts_of(record.shown());
    if (std::ranges::any_of(contacts, [](const RuledContact& ruled) { return ruled.part.has_broken(); }))
        list.emplace_back("broke a part");
    if (agreement(record) != Agreement::identical) list.emplace_back(name(agreement(record)));
    return list;
}

}  // namespace

std::string what_was_touched(const Contact& contact, const Game& game) {
    std::string material = words::material_name(game, contact.material);
    if (contact.entity == EntityId::none)
        return material.empty() ? "" : words::surface(contact) + " (" + material + ')';
    return name_part(contact.entity, contact.rig, contact.part, game) +
           (material.empty() ? "" : " (" + material + ')');
}

std::string name_of(const BodyLabel& label) {
    return words::capitalised(label.owner ? words::player(*label.owner) : body(label.entity));
}

std::string effect_of(const PageContact& timed, const Game& game) {
    std::string part =
        timed.broke_part ? words::part_name(game, timed.contact.rig, timed.contact.part) + " broke" : "";
    if (!timed.ended_life) return part;
    return (part.empty() ? "" : part + ", ") +
           (game.rigs[timed.contact.rig].is_prop ? "destroyed" : "killed");
}

AttackWords words_for(const PageAttack& attack, const AttackRecord& record, const Game& game) {
    Explanation told = explain(record, game);
    AttackWords text{summary(attack, game), std::move(told.answer), marks(attack.head, record),
                     std::move(told.lines), std::move(told.victims)};
    for (const EntityId victim : victims_of(record)) {
        text.victims.push_back(name_of(record.label_of(victim)));
    }
    const std::chrono::duration<double> rtt = record.arrival.submit.rtt();
    if (record.arrival.earliest) text.facts.emplace_back("Round trip", words::span(rtt.count()));
    if (record.view) text.facts.emplace_back("Rewound", words::span(attack.arrival_s - attack.used_s));
    if (const Weapon& weapon = game.weapons[attack.head.weapon]; weapon.charge && record.view)
        text.facts.emplace_back("Charge", words::span(charge_ms_of(weapon, attack.head.values) / 1000));
    if (attack.head.tag != 0) text.facts.emplace_back("Tag", std::to_string(attack.head.tag));
    if (!attack.subjects.empty() && attack.subjects[0].ghost) {
        text.facts.emplace_back("Target moved", distance(attack.subjects[0].ghost->moved_m));
    }
    return text;
}

}  // namespace hantei::viewer
