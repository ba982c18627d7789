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

void explain_nearest(const AttackPhrases& of, Lines& lines) {
    if (!of.record.nearest) return lines.push_back("There was no body that it could have hit.");
    const Approach& near = *of.record.nearest;
    std::string line = "The nearest capsule was \"" + part_name(of.game, near.rig, near.capsule) + "\" of " +
                       body(near.entity);
    if (of.record.rays.size() > 1) line += fmt::format(", to pellet {}", near.pellet + 1);
    if (!of.is_instant()) line += ", after " + of.length_of(near.time - of.head.used);
    if (near.gap_m > 0) return lines.push_back(line + ": a miss by " + millimetres(near.gap_m) + '.');
    lines.push_back(line + ((near.flags & pose_flags::invulnerable) != 0
                                ? ". They overlap, but that body was invulnerable."
                                : ". They overlap, but an obstacle lay between."));
}

}  // namespace

void explain_miss(const AttackPhrases& of, Lines& lines) {
    if (of.head.outcome != Outcome::miss && of.head.outcome != Outcome::blocked) return;
    const bool met_a_body = of.head.reason == Reason::guard || of.head.reason == Reason::parry ||
                            of.head.reason == Reason::invulnerable;
    if (const auto& passed = of.record.ignored) {
        lines.push_back("It went through " + of.part(*passed) +
                        ((passed->flags & pose_flags::dead) != 0
                             ? ", which was dead."
                             : ", which is on the attacker's team; friendly fire is off."));
    }
    if (const auto& passed = of.record.through_off) lines.push_back(through_off(of, *passed));
    if (met_a_body) return;
    if (const auto& hidden = of.record.sheltered)
        lines.push_back("Behind the obstacle, its line goes on to " + of.part(*hidden) + '.');
    if (const auto& aimed = of.record.aimed_at;
        aimed && aimed->approach.gap_m > 0 && of.record.nearest &&
        (aimed->is_behind_obstacle || aimed->approach.entity != of.record.nearest->entity)) {
        lines.push_back("It seems to have been aimed at " + body(aimed->approach.entity) +
                        (aimed->is_behind_obstacle
                             ? ", which it did not reach."
                             : ", and passed it by " + distance(aimed->approach.gap_m) + '.'));
    }
    // What lies under the armour says more than the thickness of the armour would.
    if (of.head.reason != Reason::armour || !of.record.sheltered) explain_nearest(of, lines);
    const auto* projectile = std::get_if<ProjectileWeapon>(&of.weapon.kind);
    if (const auto& near = of.record.near_blast; near && projectile != nullptr && projectile->explosion) {
        const double radius_m = projectile->explosion->radius_m;
        lines.push_back("The blast reaches " + metres(radius_m) + ". Nearest to its centre was " +
                        of.part(*near) + ", at " + metres(near->gap_m) +
                        (near->gap_m > radius_m                          ? "."
                         : (near->flags & pose_flags::invulnerable) != 0 ? ", but invulnerable."
                                                                         : ", but out of its sight."));
    }
}

}  // namespace hantei
