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

void shut_down(Entry& entry) {
    ::shutdown(entry.socket, SHUT_RDWR);
    entry.is_shut_down = true;
}

}  // namespace

Entry* ConnectionTable::free_entry() {
    const auto entry = std::ranges::find(entries_, -1, &Entry::socket);
    return entry == entries_.end() ? nullptr : &*entry;
}

Entry* ConnectionTable::add(int socket) {
    const std::lock_guard lock(mutex_);
    Entry* entry = free_entry();
    if (entry != nullptr) *entry = {socket, steady_now()};
    ++additions_;
    changed_.notify_all();
    return entry;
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
    const Instant oldest_allowed = steady_now() - request_time;
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_) {
        if (is_active(entry) && !entry.has_request && entry.waiting_since < oldest_allowed) shut_down(entry);
    }
}

bool ConnectionTable::make_room() {
    std::unique_lock lock(mutex_);
    if (free_entry() != nullptr) return true;
    Entry* oldest = nullptr;
    for (Entry& entry : entries_) {
        if (!is_active(entry) || !entry.slow_route.empty()) continue;
        if (oldest == nullptr || entry.waiting_since < oldest->waiting_since) oldest = &entry;
    }
    if (oldest != nullptr && oldest->waiting_since < steady_now() - grace) shut_down(*oldest);
    return changed_.wait_for(lock, Millis(20), [this] { return free_entry() != nullptr; });
}

std::uint64_t ConnectionTable::additions() const {
    const std::lock_guard lock(mutex_);
    return additions_;
}

void ConnectionTable::await_addition(std::uint64_t before) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::seconds(1), [&] { return additions_ != before; });
}

void ConnectionTable::await_responses() {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, Millis(500),
                      [this] { return std::ranges::none_of(entries_, &Entry::has_request); });
}

}  // namespace hantei
