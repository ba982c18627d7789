#pragma once

#include <memory>

#include "base/core/crypto.hpp"
#include "shared/net/peer_state.hpp"
#include "shared/net/snapshot_sender.hpp"

namespace hantei {

/// Why an authentic, well-formed message was dropped.
enum class Misuse : std::uint8_t {
    /// The sender's role or the match's deployment has no such message.
    not_allowed,
    /// It does not belong to the channel that the match has with its sender.
    not_welcomed,
};

inline constexpr std::size_t misuse_count = 2;

[[nodiscard]] inline const char* name(Misuse misuse) {
    return misuse == Misuse::not_allowed ? "not_allowed" : "not_welcomed";
}

/// What every packet tells its peer of the match.
struct MatchStatus {
    Epoch epoch = Epoch::none;
    std::optional<MatchTime> now;
    std::uint16_t judge = judge_version;
};

/// The match commands in one player's packet: the end of the mines that its client has given up, each new
/// attack or steer once and in order, then the new reports, then the commitment.
class IncomingCommands {
public:
    /// Has none.
    IncomingCommands() = default;
    /// The game, the peer and the packet must outlive it.
    IncomingCommands(const Game& game, PeerState& peer, const ClientPacket& packet, Instant now)
        : game_(&game), peer_(&peer), packet_(&packet), now_(now) {}

    /// Taking a command acknowledges it. The client sends those that are never taken again.
    [[nodiscard]] std::optional<MatchCommand> next();

private:
    const Game* game_ = nullptr;
    PeerState* peer_ = nullptr;
    /// Null once nothing is left.
    const ClientPacket* packet_ = nullptr;
    Instant now_;
};

/// The match's end of every peer channel: greetings, round trips, attacks coming in, and snapshots and
/// verdicts going out. Feed it packets, verdicts and closed ticks, then drain the packets that are due. A
/// server has one for each match, and so has a host that relays. It allocates only for a new peer.
class PeerChannels {
public:
    /// The callee may change the payload. `more_follows`: another packet for the peer comes next.
    using SendToPeer = FunctionRef<void(const PeerState&, Payload&, bool more_follows)>;

    /// The game must outlive it. `seeds` decides the weapons' spread. `ids` numbers the channels, so it must
    /// differ between any two of these that one client could talk to.
    PeerChannels(const Game& game, Deployment deployment, Random seeds, Random ids);
    /// The peers go first, since their outboxes give their entries back to the log.
    ~PeerChannels() { peers_.clear(); }
    PeerChannels(const PeerChannels&) = delete;
    PeerChannels& operator=(const PeerChannels&) = delete;

    /// Names what snapshots are made from. Both must outlive every later call. Without them none are sent.
    void serve(const History& history, const DamageLayer& damage);
    /// The host sends its players every body itself. They then get no snapshots here, and nothing is hidden.
    void set_broadcast(bool broadcasts) { is_broadcast_ = broadcasts; }
    /// It must be reserved before any player who is sent snapshots here says hello.
    [[nodiscard]] Relevance& relevance() { return relevance_; }

    /// Takes the verdict log's memory now, and not when the first peer is added.
    void reserve() { log_.reserve(); }
    /// Prefetches what most packets touch.
    void prefetch() const {
        hantei::prefetch(this, sizeof(*this) - sizeof(log_) - sizeof(relevance_));
        log_.prefetch_entries();
    }

    /// The player must not have been added yet. The state stays where it is until it is removed.
    PeerState& add(Role role, PlayerId player, const OwnedEntities& entities);
    void remove(PlayerId player);
    [[nodiscard]] PeerState* find(PlayerId player);
    [[nodiscard]] const std::vector<std::unique_ptr<PeerState>>& peers() const { return peers_; }

    static void set_route(PeerState& peer, std::optional<std::uint32_t> route) { peer.route_ = route; }
    /// The caller passes the new terms on to the match.
    void set_terms(PeerState& peer, const Join& terms) const;
    // Every later packet to the peer repeats these two.
    static void set_stream_ack(PeerState& peer, const StreamAck& ack) { peer.stream_ack_ = ack; }
    static void set_shared_owner(PeerState& peer, bool is_owner, const EntityRange& bodies = {});
    /// Numbers an attack that a host makes for a player who has no Hantei client.
    static AttackNumber take_attack_number(PeerState& peer) { return peer.terms_.next_attack++; }

    [[nodiscard]] Result<void, DisconnectReason> check(const PeerState& peer, const Hello& hello) const;
    /// Whether the peer could play only with snapshots, which a plain peer cannot read.
    [[nodiscard]] bool needs_snapshots(const PeerState& peer) const;
    /// A hello in the packet must have passed `check`.
    [[nodiscard]] Result<IncomingCommands, Misuse> receive(PeerState& peer, const ClientPacket& packet,
                                                           Instant now);
    /// Adds to a player's attack the bodies near its aim that its snapshots had withheld, for a recording.
    void note_withheld(const PeerState& peer, MatchCommand& command) const;
    void post(const Notice& notice, Instant now);
    /// The history has closed this tick. If it is a snapshot, every peer's packet is then due.
    void post(Epoch epoch, Tick tick, Pace pace, Instant now);
    /// Starts to load what this tick's snapshots need, for a caller that has yet to decode its poses.
    void prefetch_for(Tick tick) const;
    /// Takes the memory that snapshots need now, and not when the first player or observer is added.
    void reserve_snapshots();
    /// Visits the packets that give anyone the snapshot that has just been posted.
    void broadcast(FunctionRef<void(Bytes)> send);

    /// Makes the peer's next packet due no later than `by`.
    void schedule_send(PeerState& peer, Instant by);
    /// Call it when a tick closes. Packets due before the next tick leave now, which saves them a wake-up.
    void send_with_tick(Instant now) { bring_forward(now, now + tick_interval_); }
    /// Makes every verdict that waits for its batch due now.
    void send_batches(Instant now) { bring_forward(now, now + snapshot_interval_); }
    [[nodiscard]] Instant next_due() const { return next_due_; }
    /// Stops after `max_peers` have been sent their packets. The others' are then still due.
    void drain_packets(Instant now, const MatchStatus& status, SendToPeer send,
                       std::size_t max_peers = SIZE_MAX);
    /// A peer whose unacknowledged verdicts the log could not keep, or null. Its channel has been closed.
    [[nodiscard]] PeerState* take_fallen_behind();
    /// How many verdicts peers have been denied since the last call, counted once for each peer.
    [[nodiscard]] std::uint64_t take_skipped() { return std::exchange(skipped_, 0); }
    [[nodiscard]] WithheldCounts take_withheld() {
        return sender_ ? sender_->take_counts() : WithheldCounts{};
    }

private:
    void greet(PeerState& peer, const Hello& hello, Instant now);
    void acknowledge(PeerState& peer, const ClientPacket& packet, Instant now);
    /// With `has_snapshot`, the sender has begun one for this peer.
    void send_packets(PeerState& peer, bool has_snapshot, Instant now, const MatchStatus& status,
                      SendToPeer send);
    /// Null if the peer has no use for one now.
    [[nodiscard]] SnapshotFeed* feed_of(const PeerState& peer) const;
    /// Whether it is sent snapshots, or the acknowledgements of its stream, which other news can go with.
    [[nodiscard]] bool gets_regular_packets(const PeerState& peer) const;
    [[nodiscard]] bool has_snapshot_due(const PeerState& peer) const;
    void begin_snapshot(PeerState& peer, Instant now);
    void send_rest_of_snapshot(FunctionRef<void(Payload&, bool more_follows)> send);
    /// Frees some of a full log, at the cost of the peer who loses least by it or who is to blame.
    void make_room();
    void bring_forward(Instant now, Instant due_by);
    [[nodiscard]] Instant resend_at(const PeerState& peer) const;

    const Game& game_;
    Deployment deployment_;
    Random seeds_;
    Random ids_;
    Nanos tick_interval_;
    Nanos snapshot_interval_;
    Nanos packet_interval_;
    std::vector<std::unique_ptr<PeerState>> peers_;
    /// Above every attack number of every removed peer, so that a player who returns never repeats one.
    AttackNumber first_attack_ = 1;
    Instant next_due_ = Instant::max();
    std::uint64_t skipped_ = 0;
    bool has_any_fallen_behind_ = false;
    bool is_broadcast_ = false;
    const History* history_ = nullptr;
    const DamageLayer* damage_ = nullptr;
    /// Null until someone could be sent a snapshot.
    std::unique_ptr<SnapshotSender> sender_;
    Relevance relevance_;
    VerdictLog log_;
};

}  // namespace hantei
