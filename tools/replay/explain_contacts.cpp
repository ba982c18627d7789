#include <fmt/core.h>

#include "shared/rig/parts.hpp"
#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

/// A shotgun or a long fire has more contacts than anyone reads.
constexpr std::size_t max_contact_lines = 24;

std::string effect_on_body(const AttackPhrases& of, const RuledContact& ruled) {
    const std::string whom = is_hit(ruled.contact.kind) ? "" : body(ruled.contact.entity);
    if (ruled.health > 0)
        return fmt::format(", leaving {}{:.1f} health.", whom.empty() ? "" : whom + " with ", ruled.health);
    return fmt::format(", which {} {}.", of.game.rigs[ruled.contact.rig].is_prop ? "destroyed" : "killed",
                       whom.empty() ? "it" : whom);
}

std::string effect_on_part(const RuledContact& ruled) {
    if (ruled.part.has_broken()) return " The part broke.";
    if (ruled.part.health == 0) return " The part had already broken.";
    return fmt::format(" The part has {:.1f} health left.", ruled.part.health);
}

/// What the contact did to a part and its body. Empty if it could do nothing.
std::string damage(const AttackPhrases& of, const RuledContact& ruled) {
    const Contact& contact = ruled.contact;
    const bool is_soft = is_hit(contact.kind);
    if (!is_soft && !damages_solid(contact)) return {};
    const std::string text = is_soft ? fmt::format(" Hit group {}, {:.1f} damage",
                                                   group_name(of.game, contact.group), contact.damage)
                                     : fmt::format(" That took {:.1f} damage", contact.damage);
    if (!of.game.rules.damage.enabled) return text + '.';
    const Rig& rig = of.game.rigs[contact.rig];
    const bool is_breakable = part_of(rig, contact.part).rules.health.has_value();
    const bool hurts_body = is_soft || body_share_of(rig, contact.part) > 0;
    if (!is_breakable && !hurts_body) return text + '.';
    if (ruled.dealt == 0 && ruled.health == 0) return text + ", but that life had already ended.";
    return text + (hurts_body ? effect_on_body(of, ruled) : ".") +
           (is_breakable ? effect_on_part(ruled) : "");
}

std::string sentence(const AttackPhrases& of, const RuledContact& ruled) {
    const Contact& contact = ruled.contact;
    const std::string when = of.is_instant() ? "" : "After " + of.length_of(Duration{contact.delay}) + ' ';
    const std::string it = of.record.rays.size() > 1 ? fmt::format("Pellet {}", contact.pellet + 1)
                           : when.empty()            ? "It"
                                                     : when + "it";
    const std::string what = of.part(contact);
    const std::string where = " at " + place(decode(contact.point));
    const std::string how_far = where + ", " + metres(contact.distance_m) + " out.";
    switch (contact.kind) {
        case ContactKind::hit: return it + " hit " + what + how_far + damage(of, ruled);
        case ContactKind::crossed: return it + " also crossed " + what + ", which does not count.";
        case ContactKind::stopped:
            return it + " was stopped by " + of.obstacle(contact) + how_far + damage(of, ruled);
        case ContactKind::pierced:
            return it + " pierced " + of.obstacle(contact) + how_far + damage(of, ruled);
        case ContactKind::exploded: return it + " exploded" + where + '.';
        case ContactKind::splashed:
            return "The blast reached " + what + ", " + metres(contact.distance_m) + " from its centre." +
                   damage(of, ruled);
        case ContactKind::entered: return when + what + " entered it." + damage(of, ruled);
        case ContactKind::stayed: return when + what + " was still in it." + damage(of, ruled);
        case ContactKind::absorbed:
            return (std::holds_alternative<ProjectileWeapon>(of.weapon.kind) ? "The blast" : it) +
                   " reached " + of.obstacle(contact) + '.' + damage(of, ruled);
        case ContactKind::left: break;
    }
    return when + body(contact.entity) + " left it.";
}

}  // namespace

void explain_contacts(const AttackPhrases& of, Lines& lines) {
    // Hits, and parts that broke, come first when there are too many to list.
    std::vector<RuledContact> listed = of.contacts;
    if (listed.size() > max_contact_lines) {
        std::stable_partition(listed.begin(), listed.end(), [](const RuledContact& ruled) {
            return is_hit(ruled.contact.kind) || ruled.part.has_broken();
        });
        listed.resize(max_contact_lines);
    }
    for (const RuledContact& ruled : listed) {
        lines.push_back(sentence(of, ruled));
    }
    if (listed.size() < of.contacts.size())
        lines.push_back("And " + count(of.contacts.size() - listed.size(), "more contact") + '.');
}

}  // namespace hantei
