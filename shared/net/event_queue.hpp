#pragma once

#include <vector>

#include "shared/match/verdict.hpp"

namespace hantei {

/// The numbers are those of the C API.
enum class EventType : std::uint8_t {
    connected = 1,
    disconnected = 2,
    verdict = 3,
    prediction = 4,
    pose_refused = 5,
    bodies_gained = 6,
    bodies_lost = 7,
    clock_jumped = 8,
    verdicts_skipped = 9,
    body_shown = 10,
    body_withheld = 11,
    launch = 12,
};

struct Event {
    EventType type{};
    VerdictHead head;
    std::span<const RuledContact> contacts;
    /// The final verdict of an own attack is not what was predicted.
    bool differs = false;
    /// For `verdicts_skipped`: how many.
    std::uint64_t skipped = 0;
    /// For `body_shown` and `body_withheld`.
    EntityId entity = EntityId::none;
    /// For `launch`.
    Aim aim{};
};

/// The events that a game has not polled yet. A ruling that was split over several verdicts is one event
/// again.
class EventQueue {
public:
    EventQueue();

    /// While this holds, adding one ruling allocates nothing.
    [[nodiscard]] bool has_room() const;
    void push(EventType type) { insert({.type = type}); }
    void push(EventType type, EntityId body) { insert({{.attacker = body}, 0, type}); }
    /// A launch becomes an event of its own, which comes first.
    void push(const Verdict& verdict, bool differs = false);
    void push(const PoseRefusal& refusal) {
        entries_.push_back({head_of(refusal), 0, EventType::pose_refused});
    }
    void push_skipped(std::uint64_t count) { insert({{.number = count}, 0, EventType::verdicts_skipped}); }
    void push_prediction(const VerdictHead& head, const Contacts& contacts);
    /// The event's contacts are valid until the queue is next used.
    [[nodiscard]] std::optional<Event> poll();

private:
    struct Entry {
        /// For `verdicts_skipped`, its `number` is how many. An event about a body has it as `attacker`.
        VerdictHead head;
        std::uint32_t contact_count = 0;
        EventType type{};
        bool differs = false;
        Aim aim{};
    };

    /// Adds an event that is not the match's, and returns the place for its contacts. It goes before a ruling
    /// whose last parts are yet to come, so that those still join it.
    std::span<RuledContact> insert(const Entry& entry);

    std::vector<Entry> entries_;
    std::vector<RuledContact> contacts_;
    /// How many of each have been polled.
    std::size_t polled_entries_ = 0, polled_contacts_ = 0;
};

}  // namespace hantei
