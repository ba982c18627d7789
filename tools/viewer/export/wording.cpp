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

/// A ghost that has moved less than this lies within its body.
constexpr double least_captioned_move_m = 0.05;

/// Only a body with capsules stands for its player: a shield or a door does not.
bool is_player(const BodyLabel& label, const Game& game) {
    return label.owner && (label.rig >= game.rigs.size() || !game.rigs[label.rig].capsules.empty());
}

const std::string& display_name(const BodyLabel& label, const Game& game) {
    return label.name.empty() && is_player(label, game) ? label.owner_name : label.name;
}

std::string short_name(const BodyLabel& label, const Game& game) {
    if (const std::string& name = display_name(label, game); !name.empty()) return name;
    return is_player(label, game) ? words::player(*label.owner) : body(label.entity);
}

std::string name_part(EntityId entity, std::uint8_t rig, std::uint8_t part, const PageAttack& attack,
                      const Game& game) {
    const auto label = std::ranges::find(attack.bodies, entity, &BodyLabel::entity);
    const std::string name = words::part_name(game, rig, part);
    return (label != attack.bodies.end() ? short_name(*label, game) : body(entity)) +
           (name.empty() ? "" : ", " + name);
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
        if (hurt.empty()) first = what_was_touched(timed.contact, attack, game);
        hurt.insert(timed.contact.entity);
    }
    return hurt.size() > 1 ? fmt::format("{}, and {} other {}", first, hurt.size() - 1,
                                         hurt.size() == 2 ? "body" : "bodies")
                           : first;
}

/// What an attack that hit nobody passed. Empty if nothing was near.
std::string instead_of_a_hit(const PageAttack& attack, const Game& game) {
    if (const auto& off = attack.through_off)
        return "through " + name_part(off->entity, off->rig, off->capsule, attack, game) + ", which was off";
    const auto& miss = attack.near_miss;
    return miss ? distance(miss->gap_m) + " from " +
                      name_part(miss->entity, miss->rig, miss->capsule, attack, game)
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
            if (solid != attack.contacts.end()) return "by " + what_was_touched(solid->contact, attack, game);
            return spaced(attack.head.reason) + (detail.empty() ? "" : ", " + detail);
        case Finding::refused: return spaced(attack.head.reason);
        default: return "the recording stops first";
    }
}

std::vector<std::string> marks(const VerdictHead& head, const AttackRecord& record) {
    std::vector<std::string> list;
    if (finding_of(record) == Finding::near_miss) list.emplace_back("near miss");
    if (head.clamped) list.emplace_back("clamped");
    if (inexact_cause(record) != Inexact::exact) list.emplace_back("inexact");
    if (record.was_withheld(target_of(record))) list.emplace_back("withheld");
    if (const VictimState* victim = record.state_of(target_of(record))) {
        if (victim->has_run_to_cover_late()) list.emplace_back("late cover");
        if (victim->is_late(victim->invulnerable)) list.emplace_back("late dodge");
    }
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

/// Says when the ghost is of, and what had changed by then that its player will complain of. Empty if nothing
/// had.
std::string ghost_caption(const PageAttack& attack, const AttackRecord& record, const Game& game) {
    if (attack.subjects.empty() || !attack.subjects[0].ghost) return {};
    const Subject& subject = attack.subjects[0];
    const bool is_shot = !is_live(game.weapons[attack.head.weapon]);
    std::string caption = caption_of(record.label_of(subject.seen.entity), game) +
                          (is_shot ? " when the shot arrived" : " on the server by then");
    const VictimState* victim = record.state_of(subject.seen.entity);
    std::string if_apart = subject.ghost->moved_m >= least_captioned_move_m ? caption : "";
    if (victim == nullptr) return if_apart;
    const double later_s = subject.ghost->track.from_s - subject.seen.from_s;
    const auto shows = [&](const std::optional<Since>& since) {
        return victim->is_late(since) &&
               game.rules.time.tick_rate.seconds(since->time - victim->judged) <= later_s + time_unit_s;
    };
    if (shows(victim->invulnerable)) return caption + ": dodging";
    return shows(victim->covered) ? caption + ": behind cover" : if_apart;
}

}  // namespace

std::string what_was_touched(const Contact& contact, const PageAttack& attack, const Game& game) {
    std::string material = words::material_name(game, contact.material);
    if (contact.entity == EntityId::none)
        return material.empty() ? "" : words::surface(contact) + " (" + material + ')';
    return name_part(contact.entity, contact.rig, contact.part, attack, game) +
           (material.empty() ? "" : " (" + material + ')');
}

std::string caption_of(const BodyLabel& label, const Game& game) {
    const std::string name = short_name(label, game);
    return display_name(label, game).empty() ? words::capitalised(name) : name;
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
        const BodyLabel label = record.label_of(victim);
        if (label.owner) text.victims.push_back(words::title(label.owner_name, words::player(*label.owner)));
        if (!label.owner || !label.name.empty())
            text.victims.push_back(words::title(label.name, body(victim)));
    }
    text.who = record.id.player == PlayerId::host
                   ? "Host"
                   : words::title(record.player_name, words::player(record.id.player));
    text.ghost = ghost_caption(attack, record, game);
    const std::chrono::duration<double> rtt = record.arrival.submit.rtt();
    if (record.arrival.earliest) text.facts.emplace_back("Ping", words::span(rtt.count()));
    if (record.view) text.facts.emplace_back("Rewound", words::span(attack.arrival_s - attack.used_s));
    if (const Weapon& weapon = game.weapons[attack.head.weapon]; weapon.charge && record.view)
        text.facts.emplace_back("Charge", words::span(charge_ms_of(weapon, attack.head.values) / 1000));
    if (attack.head.tag != 0) text.facts.emplace_back("Tag", std::to_string(attack.head.tag));
    // The answers for a victim say how far it had moved.
    if (text.for_victim.empty() && !attack.subjects.empty() && attack.subjects[0].ghost) {
        text.facts.emplace_back("Target moved", distance(attack.subjects[0].ghost->moved_m));
    }
    return text;
}

}  // namespace hantei::viewer
