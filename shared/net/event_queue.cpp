#include "shared/net/event_queue.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_entries = 2048;
constexpr std::size_t max_contacts = 8192;

}  // namespace

EventQueue::EventQueue() {
    entries_.reserve(max_entries + 16);
    contacts_.reserve(max_contacts + Contacts::capacity());
}

bool EventQueue::has_room() const {
    return entries_.size() < max_entries && contacts_.size() < max_contacts;
}

std::span<RuledContact> EventQueue::insert(const Entry& entry) {
    const bool is_ruling_open = entries_.size() > polled_entries_ && entries_.back().head.continued;
    const auto behind = static_cast<std::ptrdiff_t>(is_ruling_open ? entries_.back().contact_count : 0);
    entries_.insert(entries_.end() - (is_ruling_open ? 1 : 0), entry);
    return {contacts_.insert(contacts_.end() - behind, entry.contact_count, {}), entry.contact_count};
}

void EventQueue::push(const Verdict& verdict, bool differs) {
    const VerdictHead& head = verdict.head;
    if (verdict.launch) {
        Entry launch{head, 0, EventType::launch, false, *verdict.launch};
        launch.head.continued = false;
        entries_.push_back(launch);
    }
    if (verdict.is_only_launch()) return;
    const auto is_continued_by = [&](const Entry& last) {
        return last.head.continued && last.head.player == head.player && last.head.number == head.number &&
               last.contact_count + verdict.contacts.size() <= Contacts::capacity();
    };
    if (entries_.size() == polled_entries_ || !is_continued_by(entries_.back())) {
        entries_.push_back({.type = EventType::verdict});
    }
    Entry& entry = entries_.back();
    const bool is_summary = entry.head.is_summary || head.is_summary;
    entry.head = head;
    entry.head.is_summary = is_summary;
    entry.differs = differs;
    entry.contact_count += static_cast<std::uint32_t>(verdict.contacts.size());
    contacts_.insert(contacts_.end(), verdict.contacts.begin(), verdict.contacts.end());
}

void EventQueue::push_prediction(const VerdictHead& head, const Contacts& contacts) {
    const auto places = insert({head, static_cast<std::uint32_t>(contacts.size()), EventType::prediction});
    std::ranges::transform(contacts, places.begin(),
                           [](const Contact& contact) { return RuledContact{contact}; });
}

std::optional<Event> EventQueue::poll() {
    const std::size_t left = entries_.size() - polled_entries_;
    if (left == 0 || (left == 1 && entries_.back().head.continued)) {
        entries_.erase(entries_.begin(), entries_.end() - static_cast<std::ptrdiff_t>(left));
        contacts_.erase(contacts_.begin(), contacts_.begin() + static_cast<std::ptrdiff_t>(polled_contacts_));
        polled_entries_ = polled_contacts_ = 0;
        return std::nullopt;
    }
    const Entry& entry = entries_[polled_entries_++];
    if (entry.type == EventType::verdicts_skipped)
        return Event{.type = entry.type, .skipped = entry.head.number};
    if (entry.type == EventType::launch)
        return Event{.type = entry.type, .head = entry.head, .aim = entry.aim};
    if (entry.type >= EventType::body_shown) return Event{.type = entry.type, .entity = entry.head.attacker};
    const auto contacts = std::span(contacts_).subspan(polled_contacts_, entry.contact_count);
    polled_contacts_ += entry.contact_count;
    return Event{entry.type, entry.head, contacts, entry.differs};
}

}  // namespace hantei
