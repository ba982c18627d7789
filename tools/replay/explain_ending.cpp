// Why a live attack ended, where its contacts do not say.

#include "shared/game/filled_in.hpp"
#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

/// An attack ends just after the time of its order, and contacts round their times.
constexpr Duration time_tolerance{4};
/// A contact's distance is a float, and its point is quantised.
constexpr double length_tolerance_m = 0.01;

const TimedContact* explosion_in(const AttackPhrases& of) {
    const auto found = std::ranges::find(of.contacts, ContactKind::exploded,
                                         [](const TimedContact& timed) { return timed.contact.kind; });
    return found != of.contacts.end() ? &*found : nullptr;
}

MatchTime end_time(const AttackPhrases& of) {
    const TimedContact* explosion = explosion_in(of);
    return explosion != nullptr ? explosion->time : of.record.stepped_to.value_or(of.start);
}

/// Whether its last contact, but for its blast, is one that it could not outlast.
bool has_ended_by_touch(const AttackPhrases& of) {
    const TimedContact* touch = nullptr;
    for (const TimedContact& timed : of.contacts) {
        const ContactKind kind = timed.contact.kind;
        if (kind == ContactKind::exploded) break;
        if (kind != ContactKind::crossed) touch = &timed;
    }
    if (touch == nullptr) return false;
    const Duration step = explosion_in(of) != nullptr ? time_tolerance : Duration::ticks(1);
    return touch->contact.kind == ContactKind::stopped ||
           (touch->contact.kind == ContactKind::hit && end_time(of) - touch->time <= step);
}

const char* ender(EarlyEnd::Cause cause) {
    return cause == EarlyEnd::Cause::player ? "its player" : "the host";
}

std::string trigger_line(const AttackPhrases& of, const Trigger& trigger) {
    std::string line =
        "its trigger tripped: it had a target in sight within " + metres(trigger.radius_m) + '.';
    const auto& near = of.record.near_blast;
    if (near && near->gap_m <= trigger.radius_m + length_tolerance_m)
        line += " Nearest to it was " + of.part(*near) + ", at " + metres(std::max(near->gap_m, 0.0)) + '.';
    return line;
}

std::string projectile_ending(const AttackPhrases& of, const ProjectileWeapon& weapon) {
    const TickRate rate = of.game.rules.time.tick_rate;
    const bool cooks = of.weapon.charge && of.weapon.charge->cooks;
    const double lifetime_s = std::chrono::duration<double>(weapon.lifetime).count() -
                              (cooks ? charge_ms_of(of.weapon, of.head.values) / 1000 : 0);
    const double lag_s = weapon.catch_up ? std::clamp(rate.seconds(of.record.arrival.time - of.start), 0.0,
                                                      std::max(lifetime_s, 0.0))
                                         : 0;
    const bool is_time_up = weapon.lifetime > Millis{0} &&
                            rate.seconds(end_time(of) - of.start + time_tolerance) >= lifetime_s + lag_s;
    if (is_time_up) return weapon.explosion ? "its fuse ran out." : "its lifetime ran out.";
    const double range_m = judged_value(of.weapon, of.head.values, Varied::range_m);
    if (weapon.range_m && of.record.flown_m >= range_m * 0.999 - length_tolerance_m)
        return "it reached the end of its range, " + metres(range_m) + '.';
    if (of.record.has_left_world) return "it left the world.";
    return weapon.trigger ? trigger_line(of, *weapon.trigger) : "";
}

}  // namespace

const EarlyEnd* early_end_of(const AttackPhrases& of) {
    if (!of.head.is_final() || of.record.rejection || of.record.shows_recorded()) return nullptr;
    const Ending how = of.head.reason == Reason::cancelled     ? Ending::cancel
                       : of.head.reason == Reason::interrupted ? Ending::interrupt
                                                               : Ending::detonate;
    const EarlyEnd* first = nullptr;
    for (const EarlyEnd& end : of.record.early_ends) {
        if (end.how == how && (first == nullptr || end.time < first->time)) first = &end;
    }
    if (first == nullptr || how != Ending::detonate) return first;
    // A detonation has no reason of its own, and the attack may have ended before it.
    const bool has_touched = std::holds_alternative<ProjectileWeapon>(of.weapon.kind)
                                 ? has_ended_by_touch(of)
                                 : of.head.outcome == Outcome::blocked;
    return !has_touched && end_time(of) + time_tolerance >= first->time ? first : nullptr;
}

std::string early_end_phrase(const AttackPhrases& of, const EarlyEnd& end) {
    if (end.cause == EarlyEnd::Cause::attacker_lost)
        return end.how == Ending::cancel ? "cancelled, since its player left the match"
                                         : "interrupted, since its attacker died, left, respawned, "
                                           "teleported or put a held weapon away";
    const char* verb = end.how == Ending::cancel      ? "cancelled"
                       : end.how == Ending::interrupt ? "interrupted"
                       : explosion_of(of.weapon)      ? "detonated"
                                                      : "ended";
    return std::string(verb) + " by " + ender(end.cause);
}

void explain_ending(const AttackPhrases& of, Lines& lines) {
    if (of.is_instant() || !of.record.stepped_to || !of.head.is_final() || of.record.rejection) return;
    const Duration age = end_time(of) - of.start;
    const std::string after = "After " + of.length_of(age) + ' ';
    if (const EarlyEnd* end = early_end_of(of))
        return lines.push_back(after + "it was " + early_end_phrase(of, *end) + '.');
    if (of.head.reason == Reason::cancelled && !of.record.shows_recorded() &&
        std::holds_alternative<MeleeWeapon>(of.weapon.kind))
        return lines.push_back(after + "it was cancelled by its attacker's next swing.");
    const auto* projectile = std::get_if<ProjectileWeapon>(&of.weapon.kind);
    if (projectile != nullptr && projectile->pellets == 1 && !has_ended_by_touch(of)) {
        if (const std::string cause = projectile_ending(of, *projectile); !cause.empty())
            lines.push_back(after + cause);
    }
    const auto* hazard = std::get_if<HazardWeapon>(&of.weapon.kind);
    if (hazard == nullptr || !hazard->held) return;
    const bool is_time_up = age >= of.game.rules.time.tick_rate.duration(hazard->duration);
    lines.push_back(after + (is_time_up ? "it had been held for as long as it can be (duration_ms)."
                                        : "it went out, since its aim had stopped coming."));
}

}  // namespace hantei
