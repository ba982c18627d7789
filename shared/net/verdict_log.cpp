#include "shared/net/verdict_log.hpp"

#include <utility>

namespace hantei {
namespace {

/// What one attack is expected to add to the log.
struct Yield {
    double verdicts, contacts;
};

Yield yield_of(const Weapon& weapon) {
    // The bodies that a blast, a blade or a hazard is expected to reach.
    constexpr double victims = 4;
    if (const auto* ray = std::get_if<RayWeapon>(&weapon.kind)) {
        // A pellet hits one capsule of each body, crosses another, and ends in a wall.
        const double contacts = ray->pellets * (3 + 2.0 * ray->pierce_bodies);
        return {1 + contacts / max_contacts_per_verdict, contacts};
    }
    if (const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind)) {
        const auto reports = static_cast<double>(2 + hazard->duration / std::max(hazard->pulse, Millis(1)));
        return {1 + reports, victims * reports};
    }
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    const double touches =
        projectile == nullptr ? 1 : projectile->pellets * (projectile->can_rest() ? 10 : 1);
    return {2 + touches, touches + victims};
}

std::size_t contact_count(const Notice& notice) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    return verdict != nullptr ? verdict->contacts.size() : 0;
}

}  // namespace

VerdictLog::Limits verdict_log_limits(const Game& game) {
    using Seconds = std::chrono::duration<double>;
    const TimeRules& time = game.rules.time;
    const Nanos tick = time.tick_rate.nanos(Duration::ticks(1));
    std::vector<Yield> by_group(game.cooldown_groups.size());
    for (const Weapon& weapon : game.weapons) {
        const double interval_s = Seconds(std::max<Nanos>(weapon.cooldown, tick)).count();
        const Yield each = yield_of(weapon);
        Yield& most = by_group.at(weapon.cooldown_group);
        most = {std::max(most.verdicts, each.verdicts / interval_s),
                std::max(most.contacts, each.contacts / interval_s)};
    }
    Yield per_second{};
    for (const Yield& most : by_group) {
        per_second = {per_second.verdicts + most.verdicts, per_second.contacts + most.contacts};
    }
    const double player_seconds = game.rules.max_players * Seconds(time.reconnect).count();
    const auto room = [&](double rate, double least, double most) {
        return static_cast<std::size_t>(std::clamp(rate * player_seconds, least, most));
    };
    const std::size_t verdicts = room(per_second.verdicts, 1 << 14, 1 << 18);
    // Enough for this many peers to be away for all of that time.
    constexpr std::size_t absent_peers = 8;
    return {verdicts, room(per_second.contacts, 1 << 15, 1 << 20), absent_peers * verdicts};
}

template <typename T, std::size_t Near>
VerdictLog::Link VerdictLog::Pool<T, Near>::add(const T& value, Link link) {
    if (free_ == no_link) {
        if (!near_.push_back({value, link})) far_.push_back({value, link});
        return static_cast<Link>(size_++);
    }
    ++size_;
    const Link at = std::exchange(free_, (*this)[free_].link);
    (*this)[at] = {value, link};
    return at;
}

template <typename T, std::size_t Near>
void VerdictLog::Pool<T, Near>::remove(Link first, Link last, std::size_t count) {
    if (count == 0) return;
    size_ -= count;
    (*this)[last].link = std::exchange(free_, first);
    if (size_ > 0) return;
    // After a backlog the free list is in no order, so an empty pool starts over with its near nodes.
    free_ = no_link;
    near_.clear();
    far_.clear();
}

void VerdictLog::reserve() {
    records_.reserve(limits_.verdicts);
    contacts_.reserve(limits_.contacts);
    entries_.reserve(limits_.entries);
}

bool VerdictLog::has_room(const Notice& notice, std::size_t entries) const {
    return records_.size() < limits_.verdicts &&
           contacts_.size() + contact_count(notice) <= limits_.contacts &&
           entries_.size() + entries <= limits_.entries;
}

VerdictLog::Link VerdictLog::add(const Notice& notice, Instant now) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    if (const auto* change = std::get_if<HealthChange>(&notice))
        return records_.add({*change, next_serial_++, now, no_link, 0, 0}, no_link);
    if (verdict == nullptr)
        return records_.add({std::get<PoseRefusal>(notice), next_serial_++, now, no_link, 0, 0}, no_link);
    Link first = no_link, last = no_link;
    for (std::size_t i = verdict->contacts.size(); i-- > 0;) {
        first = contacts_.add(verdict->contacts[i], first);
        if (last == no_link) last = first;
    }
    const auto count = static_cast<std::uint8_t>(verdict->contacts.size());
    return records_.add({verdict->head, next_serial_++, now, last, 0, count, verdict->launch}, first);
}

void VerdictLog::enqueue(Queue& queue, Link verdict, const Disclosure& told) {
    Record& held = records_[verdict].value;
    ++held.holders;
    const Entry entry{verdict & 0xFFFFFFU, held.contacts, told};
    append(queue, entries_.add(entry, no_link));
}

void VerdictLog::move(Queue& from, Link before, Queue& to) {
    append(to, unlink(from, before));
}

void VerdictLog::pop(Queue& queue) {
    const Link entry = unlink(queue, no_link);
    const Link verdict = entries_[entry].value.verdict;
    entries_.remove(entry, entry, 1);
    auto& [held, first_contact] = records_[verdict];
    if (--held.holders > 0) return;
    contacts_.remove(first_contact, held.last_contact, held.contacts);
    records_.remove(verdict, verdict, 1);
}

void VerdictLog::append(Queue& queue, Link entry) {
    (queue.empty() ? queue.first : entries_[queue.last].link) = entry;
    queue.last = entry;
    ++queue.verdicts;
    queue.contacts += entries_[entry].value.contacts;
}

VerdictLog::Link VerdictLog::unlink(Queue& queue, Link before) {
    Link& place = before == no_link ? queue.first : entries_[before].link;
    const Link entry = place;
    place = std::exchange(entries_[entry].link, no_link);
    if (queue.last == entry) queue.last = before;
    --queue.verdicts;
    queue.contacts -= entries_[entry].value.contacts;
    return entry;
}

Notice VerdictLog::notice(Link entry) const {
    const auto& node = records_[entries_[entry].value.verdict];
    if (const auto* refusal = std::get_if<PoseRefusal>(&node.value.head)) return *refusal;
    if (const auto* change = std::get_if<HealthChange>(&node.value.head)) return *change;
    return verdict_in(node.value, node.link, entries_[entry].value.told);
}

Notice VerdictLog::verdict_in(const Record& record, Link contact, const Disclosure& told) const {
    // Built in place, and returned by one name, so that it is never copied.
    Notice notice = Verdict{std::get<VerdictHead>(record.head), {}, record.launch};
    auto& verdict = std::get<Verdict>(notice);
    for (Link link = contact; link != no_link; link = contacts_[link].link) {
        verdict.contacts.push_back(contacts_[link].value);
    }
    disclose(verdict, told);
    return notice;
}

}  // namespace hantei
