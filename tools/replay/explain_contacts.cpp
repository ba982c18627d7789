#include <fmt/core.h>

#include <map>

#include "shared/rig/parts.hpp"
#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

/// A shotgun or a long fire has more contacts than anyone reads.
constexpr std::size_t max_contact_lines = 24;
/// A grenade that rolls bounces dozens of times.
constexpr std::size_t max_bounce_lines = 4;

std::string effect_on_body(const AttackPhrases& of, const RuledContact& ruled) {
    const std::string whom = is_hit(ruled.contact.kind) ? "" : body(ruled.contact.entity);
    const std::string restored =
        ruled.contact.damage < 0 ? fmt::format(", of which {:.1f} was needed", std::abs(ruled.dealt)) : "";
    if (ruled.health > 0)
        return fmt::format("{}, leaving {}{:.1f} health.", restored, whom.empty() ? "" : whom + " with ",
                           ruled.health);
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
    const std::string amount = fmt::format("{:.1f} {}", std::abs(contact.damage),
                                           contact.damage >= 0 ? "damage"
                                           : is_soft           ? "healing"
                                                               : "repair");
    const std::string text =
        is_soft ? " Hit group " + group_name(of.game, contact.group) + ", " + amount : " That took " + amount;
    if (!of.game.rules.damage.enabled) return text + '.';
    const Rig& rig = of.game.rigs[contact.rig];
    const bool is_breakable = part_of(rig, contact.part).rules.health.has_value();
    const bool hurts_body = is_soft || body_share_of(rig, contact.part) > 0;
    if (!is_breakable && !hurts_body) return text + '.';
    if (ruled.dealt == 0 && ruled.health == 0) return text + ", but that life had already ended.";
    return text + (hurts_body ? effect_on_body(of, ruled) : ".") +
           (is_breakable ? effect_on_part(ruled) : "");
}

/// What a projectile bounced off or stayed on. A soft capsule is no obstacle, and has no defence to name.
std::string support(const AttackPhrases& of, const Contact& contact) {
    if (contact.entity == EntityId::none || contact.material != no_index) return of.obstacle(contact);
    return of.part(contact) +
           ((contact.flags & pose_flags::invulnerable) != 0 ? ", which was invulnerable," : "");
}

std::string sentence(const AttackPhrases& of, const TimedContact& timed) {
    const Contact& contact = timed.contact;
    const std::string when = of.is_instant() ? "" : "After " + of.length_of(timed.time - of.start) + ' ';
    const std::string pellet = of.pellet(contact.pellet),
                      it = capitalised(when + (pellet.empty() ? "it" : pellet));
    const char* pierced =
        std::holds_alternative<MeleeWeapon>(of.weapon.kind) ? " passed through " : " pierced ";
    const std::string what = of.part(contact), effect = damage(of, timed);
    const std::string where = " at " + place(decode(contact.point));
    const std::string how_far = where + ", " + metres(contact.distance_m) + " out.";
    switch (contact.kind) {
        case ContactKind::hit: return it + " hit " + what + how_far + effect;
        case ContactKind::crossed: return it + " also crossed " + what + ", which does not count.";
        case ContactKind::stopped: return it + " was stopped by " + of.obstacle(contact) + how_far + effect;
        case ContactKind::pierced: return it + pierced + of.obstacle(contact) + how_far + effect;
        case ContactKind::guarded:
            return it + " was turned aside by " + of.obstacle(contact) + where + ", and went on.";
        case ContactKind::exploded: return it + " exploded" + where + '.';
        case ContactKind::splashed:
            return "The blast reached " + what + ", " + metres(contact.distance_m) + " from its centre." +
                   effect;
        case ContactKind::entered: return when + what + " entered it." + effect;
        case ContactKind::stayed: return when + what + " was still in it." + effect;
        case ContactKind::absorbed:
            return (explosion_of(of.weapon) ? "The blast" : it) + " reached " + of.obstacle(contact) + '.' +
                   effect;
        case ContactKind::bounced: return it + " bounced off " + support(of, contact) + where + '.';
        case ContactKind::stuck: return it + " stuck to " + support(of, contact) + where + '.';
        case ContactKind::rested: return it + " came to rest on " + support(of, contact) + where + '.';
        case ContactKind::left: break;
    }
    return when + body(contact.entity) + " left it.";
}

/// Zero for the contacts that are listed first when there is not room for all.
int rank_of(const TimedContact& timed) {
    const ContactKind kind = timed.contact.kind;
    const bool is_decisive = timed.part.has_broken() || (timed.dealt > 0 && timed.health == 0) ||
                             kind == ContactKind::exploded || kind == ContactKind::stuck ||
                             kind == ContactKind::rested;
    return is_decisive ? 0 : is_hit(kind) ? 1 : kind == ContactKind::stopped ? 2 : 3;
}

}  // namespace

void explain_contacts(const AttackPhrases& of, Lines& lines) {
    std::vector<const TimedContact*> listed;
    std::size_t bounces = 0;
    std::map<ContactKind, std::size_t> left_out;
    for (const TimedContact& timed : of.contacts) {
        if (timed.contact.kind == ContactKind::bounced && ++bounces > max_bounce_lines) {
            ++left_out[ContactKind::bounced];
        } else {
            listed.push_back(&timed);
        }
    }
    std::ranges::stable_sort(listed, {}, [](const TimedContact* timed) { return rank_of(*timed); });
    for (; listed.size() > max_contact_lines; listed.pop_back()) {
        ++left_out[listed.back()->contact.kind];
    }
    std::ranges::sort(listed);
    for (const TimedContact* timed : listed) {
        lines.push_back(sentence(of, *timed));
    }
    std::string rest;
    for (const auto& [kind, number] : left_out) {
        rest += fmt::format("{}{} {}", rest.empty() ? "" : ", ", number, name(kind));
    }
    if (!rest.empty()) lines.push_back("Its other contacts are not listed: " + rest + '.');
}

}  // namespace hantei
