#include "tools/viewer/export/wording.hpp"
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tools/replay/explain.hpp"
#include "tools/replay/words.hpp"

namespace hantei::viewer {
namespace {

using words::body;

std::string distance(double length_m) {
    return length_m < 1 ? words::millimetres(length_m) : words::metres(length_m);
}

std::string capsule_of(EntityId entity, std::uint8_t rig, std::uint8_t capsule, const Game& game) {
    return body(entity) + ", " + words::capsule_name(game, rig, capsule);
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
    return hurt.size() > 1 ? fmt::format("{}, and {} more", first, hurt.size() - 1) : first;
}

std::string summary(const PageAttack& attack, const Game& game) {
    const auto& miss = attack.near_miss;
    const std::string gap =
        miss ? distance(miss->gap_m) + " from " + capsule_of(miss->entity, miss->rig, miss->capsule, game)
             : "";
    switch (attack.head.outcome) {
        case Outcome::hit: return victims(attack, game);
        case Outcome::miss: return miss ? gap : "touched nobody";
        case Outcome::blocked: return spaced(attack.head.reason) + (miss ? ", " + gap : "");
        case Outcome::refused: return spaced(attack.head.reason);
        default: return "the recording stops first";
    }
}

std::vector<std::string> marks(const VerdictHead& head, const AttackRecord& record) {
    std::vector<std::string> list;
    if (head.clamped) list.emplace_back("clamped");
    if (head.inexact) list.emplace_back("inexact");
    if (head.disputed) list.emplace_back("disputed");
    if (agreement(record) != Agreement::identical) list.emplace_back(name(agreement(record)));
    return list;
}

}  // namespace

std::string what_was_touched(const Contact& contact, const Game& game) {
    if (contact.group != no_index) return capsule_of(contact.entity, contact.rig, contact.part, game);
    std::string material = words::material_name(game, contact.material);
    if (contact.entity == EntityId::none) return material;
    return body(contact.entity) + (material.empty() ? "" : ", " + material);
}

AttackWords words_for(const PageAttack& attack, const AttackRecord& record, const Game& game) {
    AttackWords text{summary(attack, game), marks(attack.head, record), explain(record, game).lines, {}};
    const std::chrono::duration<double> rtt = record.arrival.submit.rtt();
    text.facts.emplace_back("Round trip", words::span(rtt.count()));
    if (record.view) text.facts.emplace_back("Rewound", words::span(attack.arrival_s - attack.used_s));
    if (!attack.subjects.empty() && attack.subjects[0].ghost) {
        text.facts.emplace_back("Target moved", distance(attack.subjects[0].ghost->moved_m));
    }
    return text;
}

}  // namespace hantei::viewer
