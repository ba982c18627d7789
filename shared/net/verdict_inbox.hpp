#pragma once

#include <vector>

#include "base/core/function_ref.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// Delivers a match's verdicts once each and in order, from packets that come in any order and any number of
/// times.
class VerdictInbox {
public:
    /// Returns false to be given the same verdict again later.
    using Deliver = FunctionRef<bool(const Verdict&)>;

    /// The game must outlive the inbox.
    explicit VerdictInbox(const Game& game);

    void restart(std::uint64_t next);
    /// `payload` is the packet's bytes, which are kept if it cannot all be delivered yet.
    void receive(const ServerPacket& packet, Bytes payload, Deliver deliver);
    void retry(Deliver deliver);

    /// Every verdict below this has been delivered.
    [[nodiscard]] std::uint64_t next() const { return next_; }
    /// Whether the next verdict has been sent and is not here.
    [[nodiscard]] bool has_gap() const { return sent_below_ > next_ && find_next() == nullptr; }

private:
    struct Kept {
        std::uint64_t first, end;
        Payload payload;
    };

    /// Returns whether nothing of the packet is left.
    bool deliver_from(const ServerPacket& packet, Deliver deliver);
    [[nodiscard]] const Kept* find_next() const;

    const Game& game_;
    std::uint64_t next_ = 0;
    std::uint64_t sent_below_ = 0;
    std::vector<Kept> kept_;
};

}  // namespace hantei
