#pragma once

#include "server/core/standalone_host.hpp"
#include "server/core/stopped_shots.hpp"
#include "server/core/time_histogram.hpp"
#include "shared/net/host_stream_receiver.hpp"

namespace hantei {

/// Histograms of players' attacks as they arrive.
struct AttackTimes {
    /// The rewind that was asked for, before any clamp.
    TimeHistogram rewind;
    TimeHistogram round_trip;
};

/// Where a room's output goes during one call. None of these may call the room.
class RoomOutput {
public:
    virtual void send(Slot slot, Bytes payload) = 0;
    /// Tells the client why, and ends its session. The member has already let go of the slot.
    virtual void disconnect(Slot slot, const Member& member, DisconnectReason why) = 0;
    /// Sees every verdict and every refused pose, for the metrics and the log.
    virtual void count(MatchId match, const Notice& notice) = 0;
    virtual void count_stopped(StoppedShot shot) = 0;
    /// Peers have been denied this many verdicts, counted once for each peer.
    virtual void count_skipped(std::uint64_t verdicts) = 0;
    virtual void count_withheld(const WithheldCounts& bodies) = 0;

protected:
    ~RoomOutput() = default;
};

/// One match on a server, with everyone who is connected to it. It checks that each message suits its
/// sender's role, and routes it to the part that takes it. What an input leads to is done by `work`, in small
/// pieces, so that a shard can turn to its other matches in between.
class Room {
public:
    /// `first` is the token that begins the match. `times` must outlive the room.
    Room(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random, Instant now,
         AttackTimes& times);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    /// It must come before the first member. `recorder` may be null.
    void record(std::unique_ptr<Recorder> recorder) { match_.record(std::move(recorder)); }

    /// The member stays where it is for as long as it has a session.
    [[nodiscard]] Result<Member*, DisconnectReason> admit(const TokenClaims& claims, Slot slot, Instant now,
                                                          RoomOutput& out);
    /// The member's session has ended.
    static void release(Member& member);
    /// Prefetches what most messages touch.
    void prefetch() const {
        hantei::prefetch(&housekeeping_at_, sizeof(housekeeping_at_) + sizeof(roster_));
        channels_.prefetch();
        hantei::prefetch(&match_, sizeof(match_) + sizeof(host_stream_));
    }
    /// `payload` is the message's bytes. The room must have no work left.
    [[nodiscard]] Result<void, Misuse> receive(Member& member, const Message& message, Bytes payload,
                                               Instant now, RoomOutput& out);
    /// Lets time pass. The room must have no work left.
    void update(Instant now);
    /// Does one piece of judging or sending. Returns false if there was none left.
    [[nodiscard]] bool work(Instant now, RoomOutput& out);
    /// Sends what is left to send, and disconnects everyone.
    void close(DisconnectReason why, Instant now, RoomOutput& out);

    [[nodiscard]] Instant next_due() const;
    /// Whether nobody is left who could reconnect.
    [[nodiscard]] bool is_abandoned() const { return members().empty(); }
    /// Whether everyone said goodbye and has stayed away for a moment, so that a reconnect is unlikely.
    [[nodiscard]] bool is_over(Instant now) const;
    /// The same of the host and the players alone.
    [[nodiscard]] bool is_only_watched(Instant now) const;
    [[nodiscard]] Instant began_at() const { return began_at_; }
    [[nodiscard]] Deployment deployment() const { return deployment_; }
    [[nodiscard]] MatchId id() const { return id_; }
    [[nodiscard]] const Game& game() const { return *game_; }
    [[nodiscard]] const Roster::Members& members() const { return roster_.members(); }

private:
    static void disconnect(Member& member, DisconnectReason why, RoomOutput& out);
    /// Forgets a member for good.
    void retire(Member& member, Instant now);

    Result<void, Misuse> take(Member& member, const ClientPacket& packet, Instant now, RoomOutput& out);
    Result<void, Misuse> take(Member& host, const HostPacket& packet, Bytes payload, Instant now);
    /// A host that broadcasts has players who draw, and a plain one could not read what it is given.
    void follow_broadcast(bool broadcasts, RoomOutput& out);
    /// Returns false if no packet that came early has its turn.
    bool take_held_packet(Instant now);
    void apply(const HostPacket& packet, Instant now);
    void apply(const MatchCommand& command, Instant now);
    void publish(Instant now, RoomOutput& out);
    /// Sends a few peers the packets that are due.
    void send_packets(Instant now, RoomOutput& out);

    MatchId id_;
    Deployment deployment_;
    std::shared_ptr<const Game> game_;
    AttackTimes& times_;
    Instant began_at_;
    Instant housekeeping_at_;
    Roster roster_;
    PeerChannels channels_;
    LocalMatch match_;
    HostStreamReceiver host_stream_;
    /// Null unless standalone.
    std::unique_ptr<StandaloneHost> standalone_;
    StoppedShots stopped_shots_;
};

}  // namespace hantei
