#include "shared/match/verdict_queue.hpp"

namespace hantei {
namespace {

/// The queue grows only if one input leads to more contacts than this.
constexpr std::size_t reserved_contacts = 4096;

MatchObserver nobody;

void note_hit(OpenVerdict& attack, const Contact& contact) {
    attack.hit_anyone = true;
    const auto& claim = attack.claim;
    if (claim && claim->victim == contact.entity &&
        (claim->group == no_index || claim->group == contact.group))
        attack.hit_claimed = true;
}

bool has_room(const Verdict& verdict, const RuledContact& next) {
    // An attack's values take the room of one contact.
    const std::size_t taken = verdict.contacts.size() + (verdict.head.values != AttackValues{} ? 1 : 0);
    if (taken < max_contacts_with_parts) return true;
    return taken < max_contacts_per_verdict && !next.has_part_report() &&
           std::ranges::none_of(verdict.contacts, &RuledContact::has_part_report);
}

bool is_disputed(const OpenVerdict& attack) {
    if (!attack.claim) return false;
    return attack.claim->victim == EntityId::none ? attack.hit_anyone : !attack.hit_claimed;
}

}  // namespace

VerdictQueue::VerdictQueue(const Rules& rules, DamageLayer& damage) : damage_(damage), observer_(&nobody) {
    entries_.reserve(reserved_contacts / 4 + rules.max_live_attacks);
    contacts_.reserve(reserved_contacts);
}

void VerdictQueue::add(OpenVerdict& attack, const Ruling& ruling, MatchTime now) {
    if (ruling.outcome == Outcome::pending && ruling.contacts.empty() && !attack.launch) return;
    Verdict verdict{attack.head, {}};
    for (const Contact& contact : ruling.contacts) {
        const RuledContact ruled = damage_.deal(contact, attack.head.used, now);
        if (!has_room(verdict, ruled)) {
            verdict.head.continued = true;
            push(verdict, attack);
            verdict.contacts.clear();
        }
        if (is_hit(contact.kind)) note_hit(attack, contact);
        verdict.contacts.push_back(ruled);
    }
    verdict.head.continued = false;
    verdict.head.outcome = ruling.outcome;
    verdict.head.reason = ruling.reason;
    verdict.head.disputed = ruling.outcome != Outcome::pending && is_disputed(attack);
    push(verdict, attack);
}

void VerdictQueue::refuse(OpenVerdict attack, const Rejection& rejection) {
    observer_->on_rejection(attack.head, rejection);
    attack.launch.reset();
    add(attack, {Outcome::refused, rejection.reason(), {}}, {});
}

void VerdictQueue::push(const Verdict& verdict, OpenVerdict& attack) {
    if (verdict.head.is_final() || !verdict.contacts.empty()) observer_->on_verdict(verdict);
    // A full verdict has no room for the launch, which then goes ahead of it.
    if (attack.launch && !has_room(verdict, {}))
        entries_.push_back({attack.head, 0, std::exchange(attack.launch, std::nullopt)});
    entries_.push_back({verdict.head, verdict.contacts.size(), std::exchange(attack.launch, std::nullopt)});
    contacts_.insert(contacts_.end(), verdict.contacts.begin(), verdict.contacts.end());
}

void VerdictQueue::drain(FunctionRef<void(const Notice&)> visit) {
    const RuledContact* contacts = contacts_.data();
    for (const auto& [head, count, launch] : entries_) {
        if (const auto* change = std::get_if<HealthChange>(&head)) {
            visit(*change);
            continue;
        }
        Notice notice;
        Verdict& verdict = std::get<Verdict>(notice);
        verdict.head = std::get<VerdictHead>(head);
        verdict.contacts.assign(contacts, count);
        verdict.launch = launch;
        contacts += count;
        visit(notice);
    }
    entries_.clear();
    contacts_.clear();
}

}  // namespace hantei
