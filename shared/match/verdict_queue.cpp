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
    if (verdict.contacts.size() < max_contacts_with_parts) return true;
    return !verdict.contacts.full() && !next.has_part_report() &&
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
    if (ruling.outcome == Outcome::pending && ruling.contacts.empty()) return;
    Verdict verdict{attack.head, {}};
    for (const Contact& contact : ruling.contacts) {
        const RuledContact ruled = damage_.deal(contact, attack.head.used, now);
        if (!has_room(verdict, ruled)) {
            verdict.head.continued = true;
            push(verdict);
            verdict.contacts.clear();
        }
        if (is_hit(contact.kind)) note_hit(attack, contact);
        verdict.contacts.push_back(ruled);
    }
    verdict.head.continued = false;
    verdict.head.outcome = ruling.outcome;
    verdict.head.reason = ruling.reason;
    verdict.head.disputed = ruling.outcome != Outcome::pending && is_disputed(attack);
    push(verdict);
}

void VerdictQueue::refuse(OpenVerdict attack, const Rejection& rejection) {
    observer_->on_rejection(attack.head, rejection);
    add(attack, {Outcome::refused, rejection.reason(), {}}, {});
}

void VerdictQueue::push(const Verdict& verdict) {
    observer_->on_verdict(verdict);
    entries_.push_back({verdict.head, verdict.contacts.size()});
    contacts_.insert(contacts_.end(), verdict.contacts.begin(), verdict.contacts.end());
}

void VerdictQueue::drain(FunctionRef<void(const Notice&)> visit) {
    const RuledContact* contacts = contacts_.data();
    for (const auto& [head, count] : entries_) {
        if (const auto* change = std::get_if<HealthChange>(&head)) {
            visit(*change);
            continue;
        }
        Notice notice;
        Verdict& verdict = std::get<Verdict>(notice);
        verdict.head = std::get<VerdictHead>(head);
        verdict.contacts.assign(contacts, count);
        contacts += count;
        visit(notice);
    }
    entries_.clear();
    contacts_.clear();
}

}  // namespace hantei
