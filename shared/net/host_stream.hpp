#pragma once

#include "shared/net/client_channel.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {

/// How many host packets can be on their way at once: the game's largest ticks, and the commands between
/// them, for as long as an attack can wait for a tick.
[[nodiscard]] std::uint32_t host_stream_window(const Game& game);
/// The most host packets that a tick of this game needs, with its parity, and an attack and a steer from
/// every player. A host may send twice as many, so that it repairs faster than it falls behind.
[[nodiscard]] std::uint32_t host_packets_per_tick(const Game& game);

/// A host's commands and samples on their way to the server: packed into few datagrams, followed by parity
/// while the link loses some, and resent until they have all arrived. Each packet says which earlier one the
/// server must take first, so that a loss holds back as little as it can. Poses are coded against a tick that
/// the server has acknowledged with all before it, so that no tick waits for its baseline.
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
    /// Takes the changes of props that the server has not been sent, as far as that leaves room for a tick.
    /// Returns whether that was all of them, as it must be before the next tick is added.
    [[nodiscard]] bool add(const Props& props);
    /// Takes all of them, or returns false if that would leave no room for a tick.
    [[nodiscard]] bool add(std::span<const RelevanceOverride> overrides);
    /// Takes all of a tick's poses.
    void add(const Samples& samples);
    /// The server will close the next tick only after all earlier ones, and before any later one.
    void keep_next_tick_in_order() { keeps_tick_in_order_ = true; }
    /// Sends everything that is new, and what is overdue.
    void flush(Instant now);
    void resend(Instant now);

    void acknowledge(const StreamAck& ack, Instant now);
    /// For a new channel: drops everything.
    void restart();

private:
    /// How many packets can be added besides a tick.
    [[nodiscard]] std::size_t spare_room() const;
    void seal(bool ends_tick = false);
    /// Sets the open packet's `follows` and `ticks_skipped`.
    void link_open_packet();

    const Game& game_;
    ClientChannel& channel_;
    std::size_t parts_per_tick_;
    StreamSender sender_;
    HostPacket open_;
    std::size_t open_cost_ = 0;
    /// Of the newest tick that has been added, or is being added.
    Epoch epoch_ = Epoch::none;
    Tick tick_;
    std::uint16_t ticks_skipped_ = 0;
    bool keeps_tick_in_order_ = false;
    PoseBaselines baselines_;
    /// The newest baseline that the server is known to have.
    BaselineSlot baseline_ = BaselineSlot::none;
    /// While the one after it is on its way: the sequence that follows its last packet.
    std::optional<std::uint64_t> next_baseline_end_;
    /// The changes of props that have been added.
    PropCursor props_;
    /// The newest packet that nothing may overtake, and the newest that no command may.
    std::optional<std::uint64_t> barrier_, command_barrier_;
};

}  // namespace hantei
