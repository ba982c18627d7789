#include <fmt/core.h>

#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

std::string through_off(const AttackPhrases& of, const Approach& passed) {
    const std::string line = "It went through where " + of.part(passed) + " would have been, but that part ";
    const auto& since = of.record.off_since;
    if (!since) return line + "was off.";
    return line + "had been off since " + of.at(MatchTime::at(since->tick)) +
           (since->is_exact ? "." : " or earlier.");
}

std::string why_no_hit(const AttackPhrases& of, const Approach& near) {
    if ((near.flags & pose_flags::invulnerable) != 0) return "that body was invulnerable";
    const bool has_bounced = std::ranges::any_of(of.contacts, [&](const TimedContact& timed) {
        return timed.contact.kind == ContactKind::bounced && timed.contact.entity == near.entity &&
               timed.time <= near.time;
    });
    if (of.was_dodged_late(near)) return "that body dodged in time on its own screen (defence_ms)";
    if (has_bounced) return "it had already bounced off that body";
    return of.head.inexact.cause() == Inexact::max_stacks
               ? "that body was in too many of these already, or an obstacle lay between"
               : "an obstacle lay between";
}

void explain_nearest(const AttackPhrases& of, Lines& lines) {
    if (!of.record.nearest && is_move(of.weapon))
        return lines.push_back("There was no body that it could have hit while a hitbox was active.");
    if (!of.record.nearest) return lines.push_back("There was no body that it could have hit.");
    const Approach& near = *of.record.nearest;
    std::string line = "The nearest capsule was \"" + part_name(of.game, near.rig, near.capsule) + "\" of " +
                       body(near.entity);
    if (const std::string pellet = of.pellet(near.pellet); !pellet.empty()) line += ", to " + pellet;
    if (!of.is_instant()) line += ", after " + of.length_of(near.time - of.start);
    lines.push_back(line +
                    (near.gap_m > 0 ? ": a miss by " + millimetres(near.gap_m)
                                    : ". They overlap, but " + why_no_hit(of, near)) +
                    '.');
}

std::string went_through(const AttackPhrases& of, const Approach& passed) {
    const std::string line = "It went through " + of.part(passed);
    if ((passed.flags & pose_flags::dead) != 0) return line + ", which was dead.";
    if (of.weapon.targets == TargetRule::allies)
        return line + ", which is not on the attacker's team; this weapon is for allies.";
    return line + ", which is on the attacker's team; " +
           (of.weapon.targets ? "this weapon is for enemies." : "friendly fire is off.");
}

void explain_aim(const AttackPhrases& of, Lines& lines) {
    const auto& aimed = of.record.aimed_at;
    if (!aimed || aimed->approach.gap_m <= 0 || !of.record.nearest) return;
    const std::string line = "It seems to have been aimed at " + body(aimed->approach.entity);
    if (aimed->is_behind_obstacle) return lines.push_back(line + ", which it did not reach.");
    if (aimed->approach.entity != of.record.nearest->entity)
        lines.push_back(line + ", and passed it by " + distance(aimed->approach.gap_m) + '.');
}

void explain_reach(const AttackPhrases& of, Lines& lines) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&of.weapon.kind);
    if (const auto& near = of.record.near_trigger; near && projectile != nullptr && projectile->trigger) {
        lines.push_back("Its trigger reaches " + metres(projectile->trigger->radius_m) +
                        ". While it lay armed, the nearest to come was " + of.part(*near) + ", after " +
                        of.length_of(near->time - of.start) + ", at " + metres(std::max(near->gap_m, 0.0)) +
                        '.');
    }
    const auto explosion = explosion_of(of.weapon);
    const auto& near = of.record.near_blast;
    if (!explosion || !near) return;
    lines.push_back("The blast reaches " + metres(explosion->radius_m) + ". Nearest to its centre was " +
                    of.part(*near) + ", at " + metres(std::max(near->gap_m, 0.0)) +
                    (near->gap_m > explosion->radius_m               ? "."
                     : (near->flags & pose_flags::invulnerable) != 0 ? ", but invulnerable."
                                                                     : ", but out of its sight."));
}

}  // namespace

void explain_miss(const AttackPhrases& of, Lines& lines) {
    const AttackRecord& record = of.record;
    const Reason reason = of.head.reason;
    if (of.head.outcome != Outcome::miss && of.head.outcome != Outcome::blocked) return;
    if (record.ignored) lines.push_back(went_through(of, *record.ignored));
    if (record.through_off) lines.push_back(through_off(of, *record.through_off));
    if (reason == Reason::guard || reason == Reason::parry || reason == Reason::invulnerable) return;
    if (record.sheltered)
        lines.push_back("Behind the obstacle, its line goes on to " + of.part(*record.sheltered) + '.');
    explain_aim(of, lines);
    // What lies under the armour says more than the thickness of the armour would.
    const bool is_under_armour = reason == Reason::armour && record.sheltered;
    const bool has_path =
        !std::holds_alternative<ExplosionWeapon>(of.weapon.kind) && record.stepped_to != of.start;
    if (!is_under_armour && has_path) explain_nearest(of, lines);
    explain_reach(of, lines);
}

}  // namespace hantei
