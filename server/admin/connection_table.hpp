#pragma once

#include <condition_variable>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/core/instant.hpp"

namespace hantei {

/// An HTTP server's open connections. It decides which of them must go, and ends those with `shutdown`, which
/// wakes the thread that serves them. It is thread-safe.
class ConnectionTable {
public:
    struct Entry {
        /// -1 in a free entry.
        int socket = -1;
        /// Since when the server has waited for the client to write or read. `Instant::max()` while it has
        /// not.
        Instant waiting_since;
        /// The whole request has arrived.
        bool has_request = false;
        bool is_shut_down = false;
        /// Empty unless the request is for a slow route.
        std::string_view slow_route;
    };

    /// The time that a client has to send its whole request.
    static constexpr std::chrono::seconds request_time{3};
    /// A burst of prompt clients waits in the listen queue, and does not displace its own first members.
    static constexpr Millis grace{100};

    explicit ConnectionTable(std::size_t max_connections) : entries_(max_connections) {}

    /// Null if the table is full.
    [[nodiscard]] Entry* add(int socket);
    /// Call it before the socket is closed.
    void remove(Entry& entry);
    /// Notes that the request has arrived. Returns false if its slow route has too many in progress.
    [[nodiscard]] bool begin_handling(Entry& entry, std::string_view slow_route);
    /// Notes that the response is ready for the client to read.
    void end_handling(Entry& entry);

    /// Ends the connections whose request is overdue.
    void end_overdue();
    /// If the table is full, ends up to an eighth of the connections, those that have kept the server waiting
    /// longest, and waits a moment for one to go. It spares slow routes, and clients that are within `grace`.
    /// Returns whether there is room.
    [[nodiscard]] bool make_room();
    /// Keeps an entry for a connection that another thread is about to `add`. If none comes, `end_overdue`
    /// gives it up a second after the last such call.
    void reserve();
    /// Waits, for at most half a second, until no response is in progress.
    void await_responses();

private:
    [[nodiscard]] bool has_room() const;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Entry> entries_;
    std::ptrdiff_t reserved_ = 0;
    Instant reserved_at_;
};

}  // namespace hantei
