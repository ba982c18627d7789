#pragma once

#include "shared/wire/codec.hpp"

namespace hantei {

/// The server's end of a `HostStream`. Feed it each host packet, then drain those whose turn has come.
class HostStreamReceiver {
public:
    /// The game must outlive it.
    explicit HostStreamReceiver(const Game& game) : game_(game) {}

    /// `payload` is the packet's bytes, which are kept if it came early. Returns whether it is the next in
    /// order.
    [[nodiscard]] bool receive(const HostPacket& packet, Bytes payload) {
        return stream_.receive(packet.sequence, payload) == StreamReceiver::Arrival::in_order;
    }
    /// Decodes into `storage` a packet that came early and is now the next in order. Null if there is none.
    [[nodiscard]] const HostPacket* take_next(Message& storage) {
        const Bytes held = stream_.take_next();
        return !held.empty() && decode_message(held, game_, storage) ? &std::get<HostPacket>(storage)
                                                                     : nullptr;
    }
    [[nodiscard]] StreamAck ack() const { return stream_.ack(); }
    void restart() { stream_.reset(); }

private:
    const Game& game_;
    StreamReceiver stream_;
};

}  // namespace hantei
