#include "shared/net/verdict_outbox.hpp"

namespace hantei {
namespace {

using Record = VerdictLog::Record;
constexpr auto no_link = VerdictLog::no_link;

/// With more than this waiting, which is about one burst of packets, urgent verdicts overtake the others.
constexpr std::size_t backlog_bytes = 8 << 10;
/// While a peer is owed less than this, nothing could gain by overtaking, so a verdict is numbered at once.
constexpr std::size_t prompt_bytes = 2 << 10;
/// Limits on what is unacknowledged. Own verdicts have the larger, so that others' cannot shut them out.
constexpr std::size_t window_bytes = 96 << 10, own_window_bytes = 384 << 10;
/// A peer that acknowledges nothing for this long is absent, and not merely slow.
constexpr Millis shortest_absence{500};

/// About what the verdicts take on the wire.
std::size_t bytes_of(const VerdictLog::Queue& queue) {
    constexpr std::size_t head_bytes = 64;
    return queue.verdicts * head_bytes + queue.contacts * sizeof(RuledContact);
}

bool is_of_same_attack(const Record& a, const Record& b) {
    const auto *first = std::get_if<VerdictHead>(&a.head), *second = std::get_if<VerdictHead>(&b.head);
    return first != nullptr && second != nullptr && first->player == second->player &&
           first->number == second->number;
}

}  // namespace

void VerdictOutbox::add(Link verdict, VerdictClass kind, const Disclosure& told, Instant now) {
    const bool is_next = !has_waiting();
    if (is_next && numbered_.empty()) progress_at_ = now;
    if (!is_next || bytes_of(numbered_) >= prompt_bytes) return log_.enqueue(waiting(kind), verdict, told);
    log_.enqueue(numbered_, verdict, told);
    note_numbered(numbered_.last);
}

void VerdictOutbox::send(OfferVerdict offer) {
    while ((unsent_ != no_link || number_next()) && offer(sent_, log_.notice(unsent_))) {
        unsent_ = log_.next(unsent_);
        ++sent_;
    }
}

bool VerdictOutbox::can_send() const {
    return unsent_ != no_link || next_class();
}

std::optional<VerdictClass> VerdictOutbox::next_class() const {
    if (!has_waiting()) return std::nullopt;
    const std::size_t in_flight = bytes_of(numbered_);
    if (in_flight >= window_bytes) {
        const bool has_own = in_flight < own_window_bytes && !waiting(VerdictClass::own).empty();
        return has_own ? std::optional(VerdictClass::own) : std::nullopt;
    }
    const bool has_backlog =
        bytes_of(waiting(VerdictClass::victim)) + bytes_of(waiting(VerdictClass::bystander)) > backlog_bytes;
    const auto oldest_of = [&](VerdictClass kind) { return log_.record(waiting(kind).first).serial; };
    std::optional<VerdictClass> next;
    for (const VerdictClass kind : {VerdictClass::own, VerdictClass::victim, VerdictClass::bystander}) {
        if (waiting(kind).empty()) continue;
        if (!next || (!has_backlog && oldest_of(kind) < oldest_of(*next))) next = kind;
    }
    return next;
}

bool VerdictOutbox::number_next() {
    const auto kind = next_class();
    if (!kind) return false;
    // The parts of one ruling stay together, since the peer joins them into one event.
    if (const auto serial = std::exchange(continuation_, std::nullopt)) {
        for (Queue& queue : waiting_) {
            if (number_first(queue, *serial + 1, [&](const Record& part) { return part.serial == *serial; }))
                return true;
        }
    }
    // What the peer hears as a victim takes along what the same attack did to others before.
    const Record& first = log_.record(waiting(*kind).first);
    const auto is_earlier_part = [&](const Record& other) { return is_of_same_attack(first, other); };
    if (kind == VerdictClass::victim &&
        number_first(waiting(VerdictClass::bystander), first.serial, is_earlier_part))
        return true;
    return number_first(waiting(*kind), first.serial + 1, [](const Record&) { return true; });
}

bool VerdictOutbox::number_first(Queue& queue, std::uint64_t end, FunctionRef<bool(const Record&)> test) {
    for (Link before = no_link, entry = queue.first; entry != no_link;
         before = std::exchange(entry, log_.next(entry))) {
        const Record& record = log_.record(entry);
        if (record.serial >= end) break;
        if (!test(record)) continue;
        log_.move(queue, before, numbered_);
        note_numbered(entry);
        return true;
    }
    return false;
}

void VerdictOutbox::note_numbered(Link entry) {
    if (unsent_ == no_link) unsent_ = entry;
    const Record& record = log_.record(entry);
    const auto* head = std::get_if<VerdictHead>(&record.head);
    continuation_ = head != nullptr && head->continued ? std::optional(record.serial + 1) : std::nullopt;
}

void VerdictOutbox::rewind() {
    sent_ = acknowledged_;
    unsent_ = numbered_.first;
}

bool VerdictOutbox::acknowledge(std::uint64_t next, Instant now) {
    if (next <= acknowledged_ || next > acknowledged_ + numbered_.verdicts) return false;
    for (; acknowledged_ < next; ++acknowledged_) {
        log_.pop(numbered_);
    }
    if (sent_ < acknowledged_) rewind();

    if (const Nanos silence = now - std::exchange(progress_at_, now); silence >= shortest_absence)
        absence_ += silence;
    const Queue& others = waiting(VerdictClass::bystander);
    // The absence counts twice, since the urgent verdicts that it has piled up go first.
    const Nanos patience = max_bystander_wait + 2 * absence_;
    while (!others.empty() && now - log_.record(others.first).added_at > patience) {
        skip_oldest();
    }
    if (others.empty() || now - log_.record(others.first).added_at < shortest_absence) absence_ = {};
    return true;
}

std::optional<std::uint64_t> VerdictOutbox::oldest_skippable() const {
    const Queue& others = waiting(VerdictClass::bystander);
    return others.empty() ? std::nullopt : std::optional(log_.record(others.first).serial);
}

void VerdictOutbox::skip_oldest() {
    log_.pop(waiting(VerdictClass::bystander));
    ++skipped_;
}

double VerdictOutbox::share_of_log() const {
    const auto share = [&](std::uint32_t Queue::*count, std::size_t limit) {
        const std::size_t held =
            numbered_.*count + waiting(VerdictClass::own).*count + waiting(VerdictClass::victim).*count;
        return static_cast<double>(held) / static_cast<double>(limit);
    };
    return std::max(share(&Queue::verdicts, log_.limits().verdicts),
                    share(&Queue::contacts, log_.limits().contacts));
}

void VerdictOutbox::drop_all() {
    const auto drop = [&](Queue& queue) {
        for (; !queue.empty(); ++skipped_) {
            log_.pop(queue);
        }
    };
    acknowledged_ += numbered_.verdicts;
    drop(numbered_);
    std::ranges::for_each(waiting_, drop);
    rewind();
}

}  // namespace hantei
