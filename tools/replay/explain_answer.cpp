// The one sentence that an explanation leads with: what the attacker saw, what was ruled, and why they
// differ.

#include <fmt/core.h>

#include <set>

#include "tools/replay/attack_phrases.hpp"
#include "tools/replay/finding.hpp"

namespace hantei {
namespace {

using namespace words;

std::string hit_on(const AttackPhrases& of, const Contact& hit) {
    const std::string whom = hit.entity == of.attack.attacker ? "its own attacker" : of.who(hit.entity);
    if (hit.damage < 0) return "healed " + whom;
    if (hit.kind == ContactKind::splashed) return "caught " + whom + " in its blast";
    std::string part = hit.kind == ContactKind::hit ? part_name(of.game, hit.rig, hit.part) : "";
    std::ranges::replace(part, '_', ' ');
    return "hit " + whom + (part.empty() ? "" : " in the " + part);
}

const Contact* first_hit_on(const AttackPhrases& of, EntityId entity) {
    const auto found = std::ranges::find_if(of.contacts, [entity](const RuledContact& ruled) {
        return is_hit(ruled.contact.kind) && ruled.contact.entity == entity;
    });
    return found != of.contacts.end() ? &found->contact : nullptr;
}

std::string hit_phrase(const AttackPhrases& of) {
    const EntityId target = target_of(of.record);
    const Contact* worst = first_hit_on(of, target);
    if (worst == nullptr) return "hit";
    std::set<EntityId> others;
    double damage = 0;
    bool has_killed = false;
    for (const RuledContact& ruled : of.contacts) {
        if (!is_hit(ruled.contact.kind)) continue;
        if (ruled.contact.entity != target) {
            others.insert(ruled.contact.entity);
            continue;
        }
        // A grenade can bump a body before its blast does the harm.
        if (std::abs(ruled.contact.damage) > std::abs(worst->damage)) worst = &ruled.contact;
        damage += ruled.contact.damage;
        has_killed = has_killed || (ruled.dealt > 0 && ruled.health == 0);
    }
    std::string text = hit_on(of, *worst) + (damage < 0 ? fmt::format(" by up to {:.1f}", -damage)
                                                        : fmt::format(" for {:.1f} damage", damage));
    if (has_killed) text += of.game.rigs[worst->rig].is_prop ? " (destroyed)" : " (a kill)";
    if (others.empty()) return text;
    return text + " and reached " +
           (others.size() == 1 ? of.who(*others.begin()) + " too"
                               : fmt::format("{} other bodies", others.size()));
}

std::string blocked_phrase(const AttackPhrases& of) {
    const EntityId target = target_of(of.record);
    const std::string whom = target == EntityId::none ? "its target" : of.who(target);
    switch (of.head.reason) {
        case Reason::guard: return "was stopped by the guard of " + whom;
        case Reason::parry: return "was parried by " + whom;
        case Reason::invulnerable: return "met " + whom + " while that body was invulnerable";
        case Reason::armour: return "was stopped by the armour of " + whom;
        default: break;
    }
    const auto stop = std::ranges::find_if(of.contacts, [&](const RuledContact& ruled) {
        const auto& aimed = of.record.aimed_at;
        return ruled.contact.kind == ContactKind::stopped &&
               (!aimed || aimed->approach.pellet == ruled.contact.pellet);
    });
    const std::string what = stop == of.contacts.end()                ? "an obstacle"
                             : stop->contact.entity == EntityId::none ? surface(stop->contact)
                             : stop->contact.entity == target         ? of.part(stop->contact)
                                                                      : of.who(stop->contact.entity);
    return "was stopped by " + what + (target == EntityId::none ? "" : " before it reached " + whom);
}

std::string blast_phrase(const AttackPhrases& of, const Approach& near) {
    const double radius_m = explosion_of(of.weapon).value_or(Explosion{}).radius_m;
    return "exploded " + metres(std::max(near.gap_m, 0.0)) + " from " + of.who(near.entity) +
           (near.gap_m > radius_m ? ", who was beyond its reach of " + metres(radius_m)
            : (near.flags & pose_flags::invulnerable) != 0 ? ", who was invulnerable"
                                                           : ", who was behind cover");
}

std::string miss_phrase(const AttackPhrases& of) {
    const AttackRecord& record = of.record;
    if (record.shows_recorded()) return "hit nobody";
    std::string through;
    if (const auto& passed = record.ignored) {
        through = "went through " + of.who(passed->entity) + ", " + of.why_ignored(*passed) + ", and ";
    } else if (const auto& off = record.through_off) {
        through = "went through the missing " + part_name(of.game, off->rig, off->capsule) + " of " +
                  of.who(off->entity) + " and ";
    }
    if (is_about_blast(record)) return through + blast_phrase(of, *record.near_blast);
    const auto& aimed = record.aimed_at;
    if (aimed && of.was_dodged_late(aimed->approach))
        return through + "was dodged by " + of.who(aimed->approach.entity) +
               ", in time on that player's screen";
    if (!aimed || aimed->is_behind_obstacle || aimed->approach.gap_m <= 0) return through + "hit nobody";
    return through + "missed " + of.who(aimed->approach.entity) + " by " + distance(aimed->approach.gap_m);
}

std::string ruled_phrase(const AttackPhrases& of) {
    switch (finding_of(of.record)) {
        case Finding::hit: return hit_phrase(of);
        case Finding::blocked: return blocked_phrase(of);
        case Finding::near_miss:
        case Finding::miss: return miss_phrase(of);
        case Finding::pending: return "was still under way where the recording stops";
        case Finding::refused: break;
    }
    const AttackRecord& record = of.record;
    if (!record.rejection || record.shows_recorded())
        return fmt::format("was refused ({})", name(of.head.reason));
    return std::string(record.stepped_to ? "was cut short" : "was refused") + " because " +
           plain_cause(record.rejection->rule);
}

std::string clamp_phrase(const AttackPhrases& of, const Clamp& clamp) {
    const std::string behind = "that screen was " + of.length_of(clamp.found) + " behind the server";
    switch (clamp.cause) {
        case ClampCause::rewind_cap:
            return behind + ", and the game makes up for " + of.length_of(clamp.limit) + " at most";
        case ClampCause::rewind_limit:
            return behind + ", and the player's ping accounts for only " + of.length_of(clamp.limit);
        case ClampCause::rewind_off: return "lag compensation is off for this player";
        case ClampCause::old_sample:
            return "that screen showed a body at an outdated place, for want of newer data";
        case ClampCause::late_update: return "the player's later input for it reached the server too late";
        case ClampCause::refused_update: return "the player's later input for it broke a rule";
        case ClampCause::silent_attacker: break;
    }
    return "the player's connection fell silent while it was under way";
}

/// Whether the screen and the verdict agree on who was hit first, and where.
bool screen_agrees(const AttackPhrases& of) {
    const auto& seen = of.record.on_screen->hit;
    if (!seen) return of.head.outcome != Outcome::hit;
    const Contact* ruled = first_hit_on(of, seen->entity);
    return ruled != nullptr && (seen->kind != ContactKind::hit || ruled->group == seen->group);
}

/// It says whose word that is, since a client's can be false.
std::string withheld_phrase(const AttackPhrases& of, EntityId target) {
    const std::string unseen = of.who(target) + " was not on the attacker's screen";
    if (std::ranges::count(of.record.arrival.submit.withheld, target) == 0)
        return unseen + ", as the attacker's game reported";
    return unseen + (of.is_instant() ? "" : " when it began") + ", since the server had withheld that body";
}

std::string screen_and_verdict(const AttackPhrases& of) {
    const AttackRecord& record = of.record;
    const std::string subject = of.head.is_credited()
                                    ? "the host's " + of.weapon.name + ", credited to " + of.attacker() + ','
                                    : of.attacker() + "'s " + of.weapon.name;
    const EarlyEnd* end = early_end_of(of);
    const std::string ruled = end == nullptr ? ruled_phrase(of)
                              : end->how == Ending::detonate
                                  ? "was " + early_end_phrase(of, *end) + " and " + ruled_phrase(of)
                                  : ruled_phrase(of) + " before it was " + early_end_phrase(of, *end);
    std::string plain = of.sentence(subject) + ' ' + ruled;
    if (record.shows_recorded()) return plain + ", as an earlier or later release ruled";
    const std::string seen =
        record.on_screen ? std::string(record.on_screen->is_rough ? "As far as can be told, on" : "On") +
                               " the attacker's screen " + subject + ' ' + screen_phrase(of)
                         : "";
    if (of.head.outcome == Outcome::refused) return seen.empty() ? plain : seen + ", but it " + ruled;
    if (const EntityId target = target_of(record); record.was_withheld(target))
        return plain + "; " + withheld_phrase(of, target);
    if (!record.clamps.empty()) {
        const std::string cause = clamp_phrase(of, record.clamps.front());
        if (seen.empty()) return plain + "; it was not judged as on the attacker's screen, because " + cause;
        if (screen_agrees(of)) {
            return plain +
                   (record.on_screen->hit ? "; it hit on the attacker's screen too"
                                          : "; it hit nobody on the attacker's screen either") +
                   ", although " + cause;
        }
        return seen + ", but on the server it " + ruled + ", because " + cause;
    }
    if (!record.view || !record.arrival.earliest || end != nullptr || !of.head.is_final()) return plain;
    if (of.head.disputed) return plain + ", although the attacker's game claimed otherwise";
    if (inexact_cause(record) != Inexact::exact)
        return plain + ", which the attacker's screen may have shown otherwise";
    return plain + (of.is_instant() ? ", in" : ", starting from") + " the world as the attacker saw it";
}

/// What the target of a hit did after it, which is what it will complain of. Empty if it did nothing.
std::string too_late(const AttackPhrases& of) {
    const VictimState* victim = of.record.state_of(target_of(of.record));
    if (victim == nullptr) return {};
    const auto did = [&](const char* what, const Since& since) {
        return "; " + of.who(victim->hit.entity) + what + "too late, " +
               of.length_of(since.time - victim->judged) + " after the hit";
    };
    if (victim->is_late(victim->invulnerable)) return did(" dodged ", *victim->invulnerable);
    return victim->has_run_to_cover_late() ? did(" reached cover ", *victim->covered) : "";
}

}  // namespace

std::string screen_phrase(const AttackPhrases& of) {
    const ScreenResult& screen = *of.record.on_screen;
    if (screen.hit) return hit_on(of, *screen.hit);
    return screen.outcome == Outcome::pending ? "hit nobody in its first " + of.length_of(screen.followed)
                                              : "hit nobody";
}

std::string explain_answer(const AttackPhrases& of) {
    return screen_and_verdict(of) + (of.record.shows_recorded() ? "" : too_late(of)) + '.';
}

}  // namespace hantei
