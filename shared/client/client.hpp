#pragma once

#include "shared/client/client_clock.hpp"
#include "shared/client/intent.hpp"
#include "shared/client/owned_bodies.hpp"
#include "shared/client/predictions.hpp"
#include "shared/match/cooldowns.hpp"

namespace hantei {

/// A player or an observer. It has no socket or clock, and allocates only when it is made.
class Client {
public:
    /// What one frame draws, and the times that its attacks carry.
    struct Frame {
        ChosenView drawn;
        /// Nothing until the client has synchronised with the match.
        std::optional<MatchTime> clock;
    };

    /// The game must outlive the client. `identity` and `relay` are those of its `ClientChannel`.
    Client(const Game& game, std::uint64_t identity, ClientChannel::SendPayload relay = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    /// Takes a packet from the host's library, at any alignment.
    [[nodiscard]] CallResult feed(Bytes packet, Instant now);
    void receive_datagram(const Address& from, Bytes datagram, Instant now);
    /// Begins a frame.
    void update(Instant now);

    /// The prediction is valid until the next attack.
    [[nodiscard]] Result<const Prediction*, Failure> attack(const Intent& intent);
    [[nodiscard]] CallResult steer(AttackNumber swing, const Aim& aim);
    [[nodiscard]] CallResult pose(const Pose& pose);
    [[nodiscard]] CallResult remove(EntityId entity);

    [[nodiscard]] bool is_ready() const { return channel_.is_welcomed() && frame_ && frame_->clock; }
    /// Nothing until enough samples have come.
    [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
    [[nodiscard]] Epoch epoch() const { return epoch_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const Predictions& predictions() const { return predictions_; }
    [[nodiscard]] ClientChannel& channel() { return channel_; }
    [[nodiscard]] EventQueue& events() { return events_; }

private:
    /// All that a new epoch resets.
    struct Clocks {
        explicit Clocks(TickRate rate)
            : present(rate), snapshots(rate), clock(rate), view(rate), poses(rate) {}

        PresentEstimate present;
        SnapshotEstimate snapshots;
        SlewedClock clock, view, poses;
    };

    void take(const ClientChannel::Input& input, Instant now);
    void take(const ClientChannel::Reply& reply, Instant now);
    void take(const Samples& samples, Instant now);
    void drain_verdicts(Instant now);
    /// Returns false if the verdict must wait for its prediction to finish.
    [[nodiscard]] bool deliver(const Notice& notice, Instant now);
    void begin_epoch(Epoch epoch);
    void begin_frame();
    [[nodiscard]] std::optional<MatchTime> date_of_poses();
    void set_shared_ownership(const SharedOwnership& ownership);
    [[nodiscard]] CallResult check_can_act() const;
    [[nodiscard]] CallResult check_owns_bodies() const;
    /// The next attack, as far as the frame decides it. The client must be ready.
    [[nodiscard]] Attack next_attack(EntityId attacker, std::uint8_t weapon, const Aim& aim) const;
    void send_packet();
    /// From the newest welcome. The client must have had one.
    [[nodiscard]] const Welcome& terms() const { return channel_.welcome().value(); }

    const Game& game_;
    History history_;
    EventQueue events_;
    ClientChannel channel_;
    Predictions predictions_;
    OwnedBodies owned_;

    Instant now_;
    Epoch epoch_ = Epoch::none;
    /// Since when every sample has been of an earlier epoch, or older than the history.
    std::optional<Instant> outdated_since_;
    Clocks clocks_;
    std::optional<Frame> frame_;
    Cooldowns cooldowns_;
    SharedOwnership shared_ownership_;

    /// Attacks and steers that the match has not acknowledged, oldest first.
    FixedVector<PlayerAction, max_pending_attacks> pending_;
    AttackNumber next_number_ = 0;
    /// Every attack and steer with a lower number has been sent at least once.
    AttackNumber unsent_from_ = 0;
    /// Every attack with a lower number has been reported as unanswered.
    AttackNumber given_up_below_ = 0;
};

}  // namespace hantei
