#pragma once

#include "shared/net/host_stream.hpp"

namespace hantei {

/// The server's end of a `HostStream`. Feed it each host packet, then drain those whose turn has come.
class HostStreamReceiver {
public:
    /// The game must outlive it.
    explicit HostStreamReceiver(const Game& game) : game_(game), stream_(host_stream_window(game)) {}

    /// `payload` is the packet's bytes, which are kept if it came early. Returns whether the caller must use
    /// the packet now, as the next in order.
    [[nodiscard]] bool receive(const HostPacket& packet, Bytes payload) {
        if (!packet.parity)
            return stream_.receive(packet.sequence, payload) == StreamReceiver::Arrival::in_order;
        stream_.receive(*packet.parity);
        return false;
    }
    /// Decodes into `storage` a packet that came early or was rebuilt, and is now the next in order. Null if
    /// there is none.
    [[nodiscard]] const HostPacket* take_next(Message& storage) {
        // What is rebuilt from false parity can be anything, and is passed over.
        for (Bytes held = stream_.take_next(); !held.empty(); held = stream_.take_next()) {
            if (decode_message(held, game_, storage) && std::holds_alternative<HostPacket>(storage))
                return &std::get<HostPacket>(storage);
        }
        return nullptr;
    }
    [[nodiscard]] StreamAck ack() const { return stream_.ack(); }
    void restart() { stream_.reset(); }

private:
    const Game& game_;
    StreamReceiver stream_;
};

}  // namespace hantei
