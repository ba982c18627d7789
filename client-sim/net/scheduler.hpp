#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>

#include "base/core/instant.hpp"

namespace hantei::sim {

using Task = std::function<void()>;

/// The present, and everything that is to happen. A `Network` moves the present, by a real clock or none.
class Scheduler {
public:
    Scheduler() = default;
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    /// Takes back the tasks that were given to this one. No task may destroy a scheduler.
    ~Scheduler() {
        std::erase_if(line_->entries, [this](const Entry& entry) { return entry.giver == this; });
        std::make_heap(line_->entries.begin(), line_->entries.end(), is_later);
    }

    /// Another way into the same present and the same tasks, for something that ends sooner.
    [[nodiscard]] Scheduler branch() const { return Scheduler(line_); }

    [[nodiscard]] Instant now() const { return line_->now; }
    void advance(Instant to) { line_->now = std::max(line_->now, to); }

    /// Tasks that are due together run in the order that they were given.
    void at(Instant due, Task task) {
        line_->entries.push_back({due, line_->order++, this, std::move(task)});
        std::push_heap(line_->entries.begin(), line_->entries.end(), is_later);
    }

    [[nodiscard]] Instant next_due() const {
        return line_->entries.empty() ? Instant::max() : line_->entries.front().due;
    }

    void run_due() {
        std::vector<Entry>& entries = line_->entries;
        while (next_due() <= now()) {
            std::pop_heap(entries.begin(), entries.end(), is_later);
            const Task task = std::move(entries.back().task);
            entries.pop_back();
            task();
        }
    }

private:
    struct Entry {
        Instant due;
        std::uint64_t order;
        const Scheduler* giver;
        Task task;
    };

    struct Timeline {
        Instant now{};
        std::uint64_t order = 0;
        std::vector<Entry> entries;
    };

    static constexpr auto is_later = [](const Entry& a, const Entry& b) {
        return std::tie(a.due, a.order) > std::tie(b.due, b.order);
    };

    explicit Scheduler(std::shared_ptr<Timeline> line) : line_(std::move(line)) {}

    std::shared_ptr<Timeline> line_ = std::make_shared<Timeline>();
};

}  // namespace hantei::sim
