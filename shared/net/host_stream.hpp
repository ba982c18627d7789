#pragma once

#include "shared/net/client_channel.hpp"

namespace hantei {

/// A host's commands and samples on their way to the server: packed into few datagrams, and resent until they
/// have all arrived in order.
class HostStream {
public:
    /// Both must outlive it.
    HostStream(const Game& game, ClientChannel& channel);

    /// A tick is sent whole or not at all, and never takes the room that commands need.
    [[nodiscard]] bool has_room_for_tick() const;
    [[nodiscard]] bool has_room_for_command() const;
    /// There must be room. It waits for the next samples or `flush`.
    void add(const MatchCommand& command);
    void add(const Samples& samples);
    /// Sends everything that is new, and what is overdue.
    void flush(Instant now);
    void resend(Instant now);

    void acknowledge(const StreamAck& ack) { sender_.acknowledge(ack); }
    /// For a new channel: drops everything.
    void restart();

private:
    void seal();

    ClientChannel& channel_;
    std::size_t parts_per_tick_;
    StreamSender sender_;
    HostPacket open_;
    std::size_t open_cost_ = 0;
};

}  // namespace hantei
