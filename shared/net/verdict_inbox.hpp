#pragma once

#include <vector>

#include "shared/wire/codec.hpp"

namespace hantei {

/// A reorder buffer. It takes packets in any order and any number of times, and gives their verdicts once
/// each and in order.
class VerdictInbox {
public:
    /// The game must outlive the inbox. Packets that wait for their turn beyond `max_kept` are dropped. They
    /// are not acknowledged, so they come again.
    VerdictInbox(const Game& game, std::size_t max_kept);

    void restart(std::uint64_t next);
    /// `payload` is the packet's bytes, which are kept if the packet's turn has not come.
    void receive(const ServerPacket& packet, Bytes payload);

    /// The next verdict, or null if it has not arrived. It stays the next until `pop`, and is acknowledged
    /// only then.
    [[nodiscard]] const Notice* front();
    void pop() { ++next_; }

    /// Every verdict below this index has been popped.
    [[nodiscard]] std::uint64_t next() const { return next_; }
    /// Whether the next verdict has been sent and is not here.
    [[nodiscard]] bool has_gap() const { return sent_below_ > next_ && ready_end_ <= next_ && !find_next(); }

private:
    struct Kept {
        std::uint64_t first, end;
        Payload payload;
    };

    void make_ready(const ServerPacket& packet);
    [[nodiscard]] const Kept* find_next() const;

    const Game& game_;
    std::uint64_t next_ = 0;
    std::uint64_t sent_below_ = 0;
    /// The verdicts of the packet whose turn it is, and the end of the range that it covers.
    FixedVector<NumberedNotice, max_verdicts_per_packet> ready_;
    std::uint64_t ready_end_ = 0;
    std::vector<Kept> kept_;
};

}  // namespace hantei
