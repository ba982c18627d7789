#include "tools/replay/finding.hpp"

namespace hantei {
namespace {

/// A box that stops an attack this near to where it passes its target is that target's shield or cover.
constexpr double shield_reach_m = 1;

bool has_met_shield(const AttackRecord& record, const Approach& target) {
    return std::ranges::any_of(contacts_of(record.shown()), [&](const TimedContact& timed) {
        const Contact& contact = timed.contact;
        return contact.kind == ContactKind::stopped && contact.entity != EntityId::none &&
               contact.pellet == target.pellet &&
               (contact.entity == target.entity ||
                length(decode(contact.point) - target.on_attack) < shield_reach_m);
    });
}

}  // namespace

const char* name(Finding finding) {
    constexpr const char* names[] = {"hit", "near_miss", "miss", "blocked", "refused", "pending"};
    return names[static_cast<std::size_t>(finding)];
}

bool is_about_blast(const AttackRecord& record) {
    const auto& aimed = record.aimed_at;
    return record.near_blast &&
           (!aimed || (!aimed->is_behind_obstacle && aimed->approach.gap_m > near_miss_m));
}

Finding finding_of(const AttackRecord& record) {
    const VerdictHead head = last_head(record, record.shown());
    if (head.outcome == Outcome::hit) return Finding::hit;
    if (head.outcome == Outcome::refused) return Finding::refused;
    if (head.outcome != Outcome::miss && head.outcome != Outcome::blocked) return Finding::pending;
    // The analysis is of the replay, and says nothing of another judge's verdict.
    if (record.shows_recorded()) return head.outcome == Outcome::miss ? Finding::miss : Finding::blocked;

    const auto& aimed = record.aimed_at;
    const bool has_passed = aimed && !aimed->is_behind_obstacle && aimed->approach.gap_m > 0 &&
                            !has_met_shield(record, aimed->approach);
    if (head.outcome == Outcome::blocked) {
        const bool is_scenery = head.reason == Reason::wall || head.reason == Reason::blocker;
        // With nobody to aim at, a shot into a wall is a miss, and one into a crate has met what it was meant
        // for.
        if (!is_scenery || (aimed ? !has_passed : head.reason == Reason::blocker)) return Finding::blocked;
    }
    return has_passed && aimed->approach.gap_m <= near_miss_m ? Finding::near_miss : Finding::miss;
}

EntityId target_of(const AttackRecord& record) {
    const EntityId attacker = record.arrival.submit.attack().attacker;
    const Reason reason = last_head(record, record.shown()).reason;
    const bool met_a_defence = reason == Reason::guard || reason == Reason::parry ||
                               reason == Reason::invulnerable || reason == Reason::armour;
    EntityId found = EntityId::none;
    for (const RuledContact& ruled : contacts_of(record.shown())) {
        const Contact& contact = ruled.contact;
        if (is_hit(contact.kind) && contact.entity != attacker) return contact.entity;
        if (is_hit(contact.kind) || contact.kind == ContactKind::guarded ||
            (met_a_defence && contact.kind == ContactKind::stopped && contact.entity != EntityId::none))
            found = contact.entity;
    }
    if (found != EntityId::none || record.shows_recorded()) return found;
    const bool is_on_screen = record.on_screen && record.on_screen->hit;
    if (is_about_blast(record) && !is_on_screen) return record.near_blast->entity;
    if (record.aimed_at) return record.aimed_at->approach.entity;
    return is_on_screen ? record.on_screen->hit->entity : EntityId::none;
}

}  // namespace hantei
