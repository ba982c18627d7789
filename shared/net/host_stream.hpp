#pragma once

#include "shared/net/client_channel.hpp"

namespace hantei {

/// How many host packets can be on their way at once: the game's largest ticks, and the commands between
/// them, for as long as an attack can wait for a tick.
[[nodiscard]] std::uint32_t host_stream_window(const Game& game);
/// The most host packets that a tick of this game needs, with its parity, and an attack and a steer from
/// every player. A host may send twice as many, so that it repairs faster than it falls behind.
[[nodiscard]] std::uint32_t host_packets_per_tick(const Game& game);

/// A host's commands and samples on their way to the server: packed into few datagrams, followed by parity
/// while the link loses some, and resent until they have all arrived.
class HostStream {
public:
    /// Both must outlive it.
    HostStream(const Game& game, ClientChannel& channel);

    /// A tick is sent whole or not at all, and never takes the room that commands need.
    [[nodiscard]] bool has_room_for_tick() const;
    /// Nor do attacks and commitments take the room for joins and leaves, however long the server is away.
    [[nodiscard]] bool has_room_for_command() const;
    [[nodiscard]] bool has_room_for_roster_change() const;
    /// There must be room. It waits for the next samples or `flush`.
    void add(const MatchCommand& command);
    /// Takes a tick's poses, all at once or in parts.
    void add(const Samples& samples);
    /// Sends everything that is new, and what is overdue.
    void flush(Instant now);
    void resend(Instant now);

    void acknowledge(const StreamAck& ack, Instant now) {
        sender_.acknowledge(ack, now, channel_.round_trip().smoothed());
    }
    /// For a new channel: drops everything.
    void restart();

private:
    void seal(bool ends_tick = false);

    const Game& game_;
    ClientChannel& channel_;
    std::size_t parts_per_tick_;
    StreamSender sender_;
    HostPacket open_;
    std::size_t open_cost_ = 0;
    /// How many poses of the tick that is being added have come.
    std::size_t poses_added_ = 0;
};

}  // namespace hantei
