#include "tests/system/chaos/audit.hpp"

namespace hantei::test {

Process Audit::start(PlayerId player) {
    lives_[++last_process_].player = player;
    if (player == PlayerId::host) host_ = last_process_;
    return last_process_;
}

void Audit::end(Process process) {
    lives_.erase(process);
    std::erase_if(last_shared_, [&](const auto& item) {
        return item.first.first == process || item.first.second == process;
    });
}

void Audit::lose_conversation(Process process, Instant now) {
    lives_.at(process).lost_at = now;
    for (auto& [id, entry] : entries_) {
        if (entry.host == process) entry.host = 0;
        entry.witnesses.erase(process);
    }
}

bool Audit::has_attack_at(PlayerId player, MatchTime view) const {
    return entries_.lower_bound({player, view, 0}) != entries_.lower_bound({player, view + Duration{1}, 0});
}

void Audit::made(Process sender, const VerdictHead& head, MatchTime fire, Instant now) {
    const Id id{head.player, head.asked, head.number};
    const bool is_host_listening = host_ != 0 && !has_lost_conversation(host_);
    Entry& entry = entries_[id] = {sender, is_host_listening ? host_ : 0, now, fire};
    for (const auto& [process, life] : lives_) {
        if (process != sender && process != host_ && life.is_connected && !life.lost_at)
            entry.witnesses.insert(process);
    }
}

void Audit::heard(Process listener, const Event& event) {
    const VerdictHead& head = event.head;
    const Id id{head.player, head.asked, head.number};
    const auto found = entries_.find(id);
    if (found == entries_.end()) fail(id, "has a verdict, but nobody made it");
    Entry& entry = found->second;
    if (entry.heard.contains(listener)) fail(id, "has a verdict after its final one");
    Life& life = lives_.at(listener);
    const bool is_its_first = !std::exchange(life.has_heard, true);
    if (!head.is_final()) return;
    entry.heard[listener] = ++hearings_;

    if (listener == entry.sender) {
        ++seen[name(head.outcome)];
        seen["clamped"] += head.clamped ? 1 : 0;
        seen["inexact"] += head.inexact ? 1 : 0;
    }
    if (head.outcome == Outcome::unanswered) {
        if (listener == entry.sender && !life.lost_at)
            fail(id, "is unanswered, but its match is still there");
        entry.unplaced.insert(listener);
        return;
    }
    check_ruling(id, entry, event);
    bool is_victim = false;
    for (const RuledContact& ruled : event.contacts) {
        // With the audience `involved`, a victim hears only its own part of a long ruling.
        if (event.contacts.size() <= max_contacts_per_verdict) entry.touched.insert(ruled.contact.entity);
        is_victim = is_victim || ruled.contact.entity == EntityId{static_cast<std::uint32_t>(life.player)};
    }
    entry.urgency[listener] = life.player == PlayerId::host || life.player == head.player ? Urgency::own
                              : is_victim                                                 ? Urgency::victim
                                          : Urgency::bystander;
    // A process that takes over a seat can begin with the tail of a long ruling, which does not show whether
    // the ruling touched its body.
    if (is_its_first && event.contacts.size() < entry.most_contacts) {
        entry.unplaced.insert(listener);
    } else {
        check_order(listener, id, entry);
    }
    entry.most_contacts = std::max(entry.most_contacts, event.contacts.size());
    if ((listener == entry.sender || listener == host_) && life.lost_at && entry.made > *life.lost_at)
        life.lost_at.reset();
    if (listener == entry.sender && head.outcome != Outcome::refused)
        life.newest_judged = std::max(life.newest_judged, entry.made);
}

void Audit::check_ruling(const Id& id, Entry& entry, const Event& event) const {
    const VerdictHead& head = event.head;
    if (!entry.ruling) entry.ruling = head;
    if (std::tie(head.outcome, head.reason, head.used) !=
        std::tie(entry.ruling->outcome, entry.ruling->reason, entry.ruling->used)) {
        fail(id, "has two different verdicts");
    }
    if (head.outcome == Outcome::refused) return;
    if (event.differs && !head.clamped && !head.inexact)
        fail(id, "of weapon " + std::to_string(head.weapon) + " differs from its exact prediction");
    // An attack is accepted only if it arrives no more than `max_future` before its fire time.
    if (entry.fire - head.used > rules_.tick_rate.duration(rules_.max_rewind + rules_.max_future))
        fail(id, "was rewound beyond the cap");
}

void Audit::check_order(Process listener, const Id& id, const Entry& entry) {
    for (const auto& [other, when] : entry.heard) {
        if (other == listener || !lives_.contains(other) || entry.unplaced.contains(other)) continue;
        const Urgency here = entry.urgency.at(listener), there = entry.urgency.at(other);
        auto& shared = last_shared_[{listener, other}];
        for (const auto& [earlier, last] : shared) {
            if (when >= last) continue;
            // This listener heard the earlier verdict first, and the other heard this one first.
            if (earlier.first <= here && there <= earlier.second)
                fail(id, "was heard in one order by one listener, and in another by another");
            ++seen["overtaking"];
        }
        shared[{here, there}] = std::max(shared[{here, there}], when);
        last_shared_[{other, listener}][{there, here}] = hearings_;
    }
}

bool Audit::was_judged_since(Process sender, Instant since) const {
    return lives_.at(sender).newest_judged >= since;
}

const char* Audit::creditor(const Entry& entry) const {
    const auto is_owed = [&](Process process) {
        return lives_.contains(process) && !entry.heard.contains(process);
    };
    if (is_owed(entry.sender)) return "its sender";
    if (!entry.ruling) return nullptr;
    if (is_owed(entry.host)) return "the host";
    if (entry.ruling->outcome == Outcome::refused || audience_ == Audience::host) return nullptr;
    for (const Process witness : entry.witnesses) {
        if (!is_owed(witness)) continue;
        if (entry.touched.contains(EntityId{static_cast<std::uint32_t>(lives_.at(witness).player)}))
            return "its victim";
        if (audience_ == Audience::everyone) return "a bystander";
    }
    return nullptr;
}

bool Audit::owes_nothing() const {
    return std::none_of(entries_.begin(), entries_.end(),
                        [&](const auto& item) { return creditor(item.second) != nullptr; });
}

void Audit::close_before(Instant limit) {
    std::erase_if(entries_, [&](const auto& item) {
        if (item.second.made >= limit) return false;
        if (const char* who = creditor(item.second))
            fail(item.first, std::string("got no verdict at ") + who);
        return true;
    });
}

void Audit::fail(const Id& id, const std::string& what) {
    throw Violation("attack " + std::to_string(std::get<AttackNumber>(id)) + " of player " +
                    std::to_string(static_cast<std::uint32_t>(std::get<PlayerId>(id))) + " " + what);
}

}  // namespace hantei::test
