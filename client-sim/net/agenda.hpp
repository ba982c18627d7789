#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <tuple>
#include <vector>

#include "protocol/base/instant.hpp"

namespace hantei::sim {

using Task = std::function<void()>;

/// The present, and everything that is to happen. A `Network` moves the present, by a real clock or none.
class Agenda {
public:
    [[nodiscard]] Instant now() const { return now_; }
    void advance(Instant to) { now_ = std::max(now_, to); }

    /// Tasks that are due together run in the order that they were given.
    void at(Instant due, Task task) {
        entries_.push_back({due, order_++, std::move(task)});
        std::push_heap(entries_.begin(), entries_.end(), is_later);
    }

    [[nodiscard]] Instant next_due() const {
        return entries_.empty() ? Instant::max() : entries_.front().due;
    }

    void run_due() {
        while (next_due() <= now_) {
            std::pop_heap(entries_.begin(), entries_.end(), is_later);
            const Task task = std::move(entries_.back().task);
            entries_.pop_back();
            task();
        }
    }

private:
    struct Entry {
        Instant due;
        std::uint64_t order;
        Task task;
    };

    static constexpr auto is_later = [](const Entry& a, const Entry& b) {
        return std::tie(a.due, a.order) > std::tie(b.due, b.order);
    };

    Instant now_{};
    std::uint64_t order_ = 0;
    std::vector<Entry> entries_;
};

}  // namespace hantei::sim
