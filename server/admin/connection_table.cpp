#include "server/admin/connection_table.hpp"

#include <sys/socket.h>

#include <algorithm>

#include "base/os/clocks.hpp"

namespace hantei {
namespace {

using Entry = ConnectionTable::Entry;

bool is_active(const Entry& entry) {
    return entry.socket >= 0 && !entry.is_shut_down;
}

/// `Instant::max()` for an entry that cannot be closed for a newcomer.
Instant idle_since(const Entry& entry) {
    return is_active(entry) && entry.slow_route.empty() ? entry.waiting_since : Instant::max();
}

void shut_down(Entry& entry) {
    ::shutdown(entry.socket, SHUT_RDWR);
    entry.is_shut_down = true;
}

}  // namespace

bool ConnectionTable::has_room() const {
    return std::ranges::count(entries_, -1, &Entry::socket) > reserved_;
}

Entry* ConnectionTable::add(int socket) {
    const std::lock_guard lock(mutex_);
    if (reserved_ > 0) --reserved_;
    const auto entry = std::ranges::find(entries_, -1, &Entry::socket);
    if (entry == entries_.end()) return nullptr;
    *entry = {socket, steady_now()};
    return &*entry;
}

void ConnectionTable::remove(Entry& entry) {
    const std::lock_guard lock(mutex_);
    entry = {};
    changed_.notify_all();
}

bool ConnectionTable::begin_handling(Entry& entry, std::string_view slow_route) {
    const std::lock_guard lock(mutex_);
    entry.has_request = true;
    entry.waiting_since = Instant::max();
    if (slow_route.empty()) return true;
    const auto in_progress =
        static_cast<std::size_t>(std::ranges::count(entries_, slow_route, &Entry::slow_route));
    if (in_progress >= entries_.size() / 8) return false;
    entry.slow_route = slow_route;
    return true;
}

void ConnectionTable::end_handling(Entry& entry) {
    const std::lock_guard lock(mutex_);
    entry.waiting_since = steady_now();
}

void ConnectionTable::end_overdue() {
    const Instant now = steady_now();
    const std::lock_guard lock(mutex_);
    if (now > reserved_at_ + std::chrono::seconds(1)) reserved_ = 0;
    for (Entry& entry : entries_) {
        if (is_active(entry) && !entry.has_request && entry.waiting_since < now - request_time)
            shut_down(entry);
    }
}

bool ConnectionTable::make_room() {
    std::unique_lock lock(mutex_);
    if (has_room()) return true;
    const Instant newest_allowed = steady_now() - grace;
    // Those that are on their way out count toward the eighth.
    for (auto leaving = std::ranges::count_if(entries_, &Entry::is_shut_down);
         leaving < std::ssize(entries_) / 8; ++leaving) {
        const auto oldest = std::ranges::min_element(entries_, {}, idle_since);
        if (idle_since(*oldest) > newest_allowed) break;
        shut_down(*oldest);
    }
    return changed_.wait_for(lock, Millis(20), [this] { return has_room(); });
}

void ConnectionTable::reserve() {
    const std::lock_guard lock(mutex_);
    ++reserved_;
    reserved_at_ = steady_now();
}

void ConnectionTable::await_responses() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, Millis(500),
                      [this] { return std::ranges::none_of(entries_, &Entry::has_request); });
}

}  // namespace hantei
