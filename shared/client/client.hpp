#pragma once

#include "shared/client/client_clock.hpp"
#include "shared/client/intent.hpp"
#include "shared/client/owned_bodies.hpp"
#include "shared/client/predictions.hpp"
#include "shared/match/cooldowns.hpp"

namespace hantei {

/// A player or an observer. It has no socket or clock, and allocates only when it is made.
class Client final : ClientChannel::Owner {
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
    [[nodiscard]] Failure feed(Bytes packet, Instant now);
    /// Begins a frame.
    void update(Instant now);

    /// The prediction is valid until the next attack.
    [[nodiscard]] Result<const Prediction*, Failure> attack(const Intent& intent);
    [[nodiscard]] Failure steer(AttackNumber swing, const Aim& aim);
    [[nodiscard]] Failure pose(const Pose& pose);
    [[nodiscard]] Failure remove(EntityId entity);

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

    void on_welcome(const ServerPacket& packet, bool resumed) override;
    void on_packet(const ServerPacket& packet, std::optional<Nanos> rtt, Instant now) override;
    bool on_verdict(const Verdict& verdict, Instant now) override;
    void on_samples(const Samples& samples, Instant now) override;
    [[nodiscard]] bool can_be(Role role) const override { return role != Role::host; }

    void begin_epoch(Epoch epoch);
    void begin_frame();
    [[nodiscard]] std::optional<MatchTime> date_of_poses();
    void set_stewardship(std::uint32_t stewardship);
    [[nodiscard]] Failure check_can_act() const;
    [[nodiscard]] Failure check_owns_bodies() const;
    /// The next attack, as far as the frame decides it. The client must be ready.
    [[nodiscard]] Attack next_attack(EntityId attacker, std::uint8_t weapon, const Aim& aim) const;
    void send_packet();

    const Game& game_;
    History history_;
    EventQueue events_;
    ClientChannel channel_;
    Predictions predictions_;
    OwnedBodies owned_;

    /// From the newest welcome.
    Welcome terms_;
    Instant now_;
    Epoch epoch_ = Epoch::none;
    /// Since when every sample has been of an earlier epoch, or older than the history.
    std::optional<Instant> outdated_since_;
    Clocks clocks_;
    std::optional<Frame> frame_;
    Cooldowns cooldowns_;
    std::uint32_t stewardship_ = 0;

    /// Not yet acknowledged, oldest first.
    FixedVector<Attack, max_pending_attacks> pending_;
    AttackNumber next_number_ = 0;
    /// Lower numbers have been in a packet.
    AttackNumber unsent_from_ = 0;
    /// Lower numbers have been reported as unanswered.
    AttackNumber given_up_below_ = 0;
};

}  // namespace hantei
