#include "tools/replay/attack_phrases.hpp"
#include <fmt/core.h>

#include "shared/rig/parts.hpp"

namespace hantei {

using namespace words;

AttackPhrases::AttackPhrases(const AttackRecord& of, const Game& in)
    : record(of),
      game(in),
      attack(of.arrival.submit.attack()),
      weapon(in.weapons[attack.weapon]),
      head(last_head(of, of.shown())),
      start(start_of(of)),
      contacts(contacts_of(of.shown())) {}

std::string AttackPhrases::at(MatchTime time) const {
    return moment(game.rules.time.tick_rate.seconds(time - MatchTime{}));
}

std::string AttackPhrases::length_of(Duration duration) const {
    return span(game.rules.time.tick_rate.seconds(duration));
}

std::string AttackPhrases::who(EntityId entity) const {
    const BodyLabel label = record.label_of(entity);
    const bool has_rig = label.rig < game.rigs.size();
    if (!label.name.empty()) return label.name;
    // A player's shield or door is not that player.
    if (label.owner && (!has_rig || !game.rigs[label.rig].capsules.empty()))
        return label.owner_name.empty() ? player(*label.owner) : label.owner_name;
    return has_rig ? body(entity) + " (" + game.rigs[label.rig].name + ')' : body(entity);
}

std::string AttackPhrases::attacker() const {
    std::string own_name = record.label_of(attack.attacker).name;
    if (record.id.player == PlayerId::host && !own_name.empty()) return own_name;
    return record.player_name.empty() ? player(record.id.player) : record.player_name;
}

std::string AttackPhrases::sentence(const std::string& text) const {
    const auto begins = [&](const std::string& name) { return !name.empty() && text.starts_with(name); };
    const bool has_name =
        begins(record.player_name) || std::ranges::any_of(record.bodies, [&](const BodyLabel& label) {
            return begins(label.name) || begins(label.owner_name);
        });
    return has_name ? text : capitalised(text);
}

std::string AttackPhrases::part(EntityId entity, std::uint8_t rig, std::uint8_t index) const {
    if (part_name(game, rig, index).empty()) return body(entity);
    const Part found = part_of(game.rigs[rig], index);
    if (found.name.empty()) return "a box of " + body(entity);
    const char* kind = is_box(index) ? "box" : found.is_solid() ? "armour" : "capsule";
    return fmt::format("the {} \"{}\" of {}", kind, found.name, body(entity));
}

std::string AttackPhrases::pellet(std::uint8_t index) const {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    if (melee != nullptr && index < melee->hitboxes.size())
        return fmt::format("its hitbox \"{}\"", melee->hitboxes[index].name);
    return has_pellets() ? fmt::format("pellet {}", index + 1) : "";
}

bool AttackPhrases::was_dodged_late(const Approach& passed) const {
    return passed.gap_m <= 0 && (passed.flags & pose_flags::invulnerable) == 0 &&
           head.inexact.cause() == Inexact::late_defence;
}

const char* AttackPhrases::why_ignored(const Approach& passed) const {
    if ((passed.flags & pose_flags::dead) != 0) return "a dead body";
    return weapon.targets == TargetRule::allies ? "who is no ally" : "a team-mate";
}

std::string AttackPhrases::obstacle(const Contact& contact) const {
    const std::string material = material_name(game, contact.material);
    const std::string made = material.empty() ? "" : " (" + material + ')';
    if (contact.entity == EntityId::none) return surface(contact) + made;
    if (contact.material != no_index) return part(contact) + made;
    if ((contact.flags & pose_flags::invulnerable) != 0) return part(contact) + ", which was invulnerable,";
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    if (melee == nullptr || head.reason == Reason::invulnerable)
        return part(contact) + ", which dodged in time on its own screen,";
    if ((contact.flags & pose_flags::blocking) != 0) return part(contact) + ", which was guarding,";
    const bool is_parry = melee->parry_hold > Millis{0} && head.reason != Reason::guard;
    return part(contact) +
           (is_parry ? ", which parried in time," : ", which guarded in time on its own screen,");
}

}  // namespace hantei
