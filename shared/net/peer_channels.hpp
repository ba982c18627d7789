#pragma once

#include <memory>

#include "base/core/crypto.hpp"
#include "shared/net/peer_state.hpp"
#include "shared/net/verdict_log.hpp"

namespace hantei {

/// The match's side of every conversation with a client: greetings, round trips, each attack once and in
/// order, and each verdict until it is acknowledged. A server has one per match, and so has a host that
/// relays. It allocates only for a new seat.
class PeerChannels {
public:
    /// What the packets say of the match.
    struct Present {
        Epoch epoch = Epoch::none;
        std::optional<MatchTime> now;
        std::uint16_t judge = judge_version;
    };
    /// Returns false if the order cannot be taken now. The client will then send it again.
    using TakeOrder = FunctionRef<bool(const MatchCommand&)>;
    /// The callee may change the payload. `is_followed`: more verdicts wait for the seat.
    using SendToSeat = FunctionRef<void(PeerState&, Payload&, bool is_followed)>;

    /// The game must outlive the desk. `seeds` decides the spreads. `ids` names the conversations, so it must
    /// differ from one desk to the next.
    PeerChannels(const Game& game, Deployment deployment, Random seeds, Random ids);

    /// The player must have no seat yet. The seat stays where it is until it is removed.
    PeerState& add(Role role, PlayerId player, const OwnedEntities& entities);
    void remove(PlayerId player);
    [[nodiscard]] PeerState* find(PlayerId player);
    [[nodiscard]] const std::vector<std::unique_ptr<PeerState>>& seats() const { return seats_; }

    /// Why a client with this hello cannot join, if it cannot.
    [[nodiscard]] DisconnectReason check(const Hello& hello) const;
    /// A hello in it must have passed `check`. Returns false if the packet is not of the seat's conversation.
    bool receive(PeerState& seat, const ClientPacket& packet, Instant now, TakeOrder take);
    void post(const Verdict& verdict, Instant now);

    /// Makes the seat's next packet due by then.
    void hasten(PeerState& seat, Instant by);
    /// For a tick that closes: what is due by the next one leaves with it, and needs no wake-up of its own.
    void release_batch(Instant now);
    /// Makes every verdict that waits for a batch due now.
    void release_all(Instant now);
    void flush(Instant now, const Present& present, SendToSeat send);
    [[nodiscard]] Instant next_due() const { return next_due_; }

    /// A seat whose unacknowledged verdicts the log could not keep, or null. Its conversation is over.
    [[nodiscard]] PeerState* take_fallen_behind();

private:
    void greet(PeerState& seat, const Hello& hello, Instant now);
    void acknowledge(PeerState& seat, const ClientPacket& packet, Instant now);
    void take_attacks(PeerState& seat, const ClientPacket& packet, Instant now, TakeOrder take);
    void send_packets(PeerState& seat, Instant now, const Present& present, SendToSeat send);
    [[nodiscard]] Payload with_verdicts(PeerState& seat, ServerPacket& packet) const;
    void release(Instant now, Instant due_by);
    [[nodiscard]] Instant resend_at(const PeerState& seat) const;

    const Game& game_;
    Deployment deployment_;
    Random seeds_;
    Random ids_;
    Nanos tick_interval_;
    Nanos snapshot_interval_;
    Nanos packet_interval_;
    VerdictLog log_;
    std::vector<std::unique_ptr<PeerState>> seats_;
    /// Above every number of a seat that is gone, so that a player who returns never repeats one.
    AttackNumber first_attack_ = 1;
    Instant next_due_ = Instant::max();
    /// No seat that is still in its conversation lacks a verdict below this.
    std::uint64_t checked_begin_ = 0;
};

}  // namespace hantei
