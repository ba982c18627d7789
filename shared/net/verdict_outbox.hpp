#pragma once

#include <array>

#include "shared/net/verdict_log.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// What a verdict is to one peer, most urgent first.
enum class VerdictClass : std::uint8_t {
    /// Of its own attack. To the host, every verdict is.
    own,
    /// It has a contact with one of the peer's bodies.
    victim,
    /// The only class that may be skipped.
    bystander,
};

/// The longest that a bystander's verdict waits for a peer that is present, before it is skipped.
inline constexpr Millis max_bystander_wait{2000};

/// The verdicts that one peer is owed. Beyond the first few they wait in a queue for each class, and get
/// their numbers only as they are sent, so that the peer reads one plain sequence. They leave in the match's
/// order unless there is a backlog. Then the more urgent classes go first, but each attack's verdicts keep
/// their order.
class VerdictOutbox {
public:
    /// The log must outlive it.
    explicit VerdictOutbox(VerdictLog& log) : log_(log) {}
    ~VerdictOutbox() { drop_all(); }
    VerdictOutbox(const VerdictOutbox&) = delete;
    VerdictOutbox& operator=(const VerdictOutbox&) = delete;

    /// `verdict` is the newest in the log.
    void add(VerdictLog::Link verdict, VerdictClass kind, const Disclosure& told, Instant now);
    /// Offers the verdicts from `sent()` on, for as long as they are taken and the window has room.
    void send(OfferVerdict offer);
    [[nodiscard]] bool can_send() const;
    /// Goes back to the first unacknowledged verdict.
    void rewind();
    /// Takes the peer's word that it has all below `next`. Returns whether that is news.
    bool acknowledge(std::uint64_t next, Instant now);

    /// The peer has acknowledged all numbers below the first, and been sent all below the second.
    [[nodiscard]] std::uint64_t acknowledged() const { return acknowledged_; }
    [[nodiscard]] std::uint64_t sent() const { return sent_; }
    /// How many verdicts the peer will never hear.
    [[nodiscard]] std::uint64_t skipped() const { return skipped_; }

    // For a log that is full.
    /// The serial of the oldest verdict that can be skipped.
    [[nodiscard]] std::optional<std::uint64_t> oldest_skippable() const;
    void skip_oldest();
    /// The share of the log that is taken by the peer's verdicts that cannot be skipped.
    [[nodiscard]] double share_of_log() const;
    /// Skips everything, which the peer's channel cannot survive.
    void drop_all();

private:
    using Queue = VerdictLog::Queue;
    using Link = VerdictLog::Link;

    [[nodiscard]] Queue& waiting(VerdictClass kind) { return waiting_[static_cast<std::size_t>(kind)]; }
    [[nodiscard]] const Queue& waiting(VerdictClass kind) const {
        return waiting_[static_cast<std::size_t>(kind)];
    }
    [[nodiscard]] bool has_waiting() const {
        return waiting_[0].verdicts + waiting_[1].verdicts + waiting_[2].verdicts > 0;
    }
    [[nodiscard]] std::optional<VerdictClass> next_class() const;
    /// Gives the next number to a waiting verdict. Returns false if none may go yet.
    [[nodiscard]] bool number_next();
    /// Gives it to the first in the queue that passes `test`, if one does whose serial is below `end`.
    bool number_first(Queue& queue, std::uint64_t end, FunctionRef<bool(const VerdictLog::Record&)> test);
    void note_numbered(Link entry);

    VerdictLog& log_;
    /// By class, each in the match's order.
    std::array<Queue, 3> waiting_;
    /// Those that have numbers and are not acknowledged, and the first of them that is yet to be sent.
    Queue numbered_;
    Link unsent_ = VerdictLog::no_link;
    std::uint64_t acknowledged_ = 0, sent_ = 0, skipped_ = 0;
    /// The serial of the next part of a ruling whose earlier part has just been numbered.
    std::optional<std::uint64_t> continuation_;
    /// When the peer last acknowledged something, or was last owed nothing.
    Instant progress_at_;
    /// How long the peer has been absent since it was last up to date. Verdicts wait longer for it.
    Nanos absence_{};
};

}  // namespace hantei
