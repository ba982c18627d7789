#pragma once

#include "shared/client/client_clock.hpp"
#include "shared/client/intent.hpp"
#include "shared/client/live_tracker.hpp"
#include "shared/client/loss_meter.hpp"
#include "shared/client/owned_bodies.hpp"
#include "shared/client/owned_props.hpp"
#include "shared/client/pending_actions.hpp"
#include "shared/client/predictions.hpp"
#include "shared/client/steady_time.hpp"
#include "shared/match/charges.hpp"
#include "shared/wire/snapshot_codec.hpp"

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
    [[nodiscard]] CallResult charge(EntityId attacker, WeaponIndex weapon);
    [[nodiscard]] CallResult end(Ending how, const AttackFilter& which);
    /// With no weapon, all of the body's.
    [[nodiscard]] CallResult reset_cooldown(EntityId entity, std::optional<WeaponIndex> weapon);
    [[nodiscard]] CallResult pose(const Pose& pose);
    [[nodiscard]] CallResult remove(EntityId entity);

    struct Readiness {
        /// How long until the weapon can be used, and for how long it has been charged.
        double cooldown_ms, charge_ms;
    };
    [[nodiscard]] Result<Readiness, Failure> readiness(EntityId entity, WeaponIndex weapon) const;

    [[nodiscard]] bool is_ready() const {
        return channel_.is_welcomed() && frame_ && frame_->clock && !is_frame_stale_;
    }
    /// Nothing until enough samples have come.
    [[nodiscard]] const std::optional<Frame>& frame() const { return frame_; }
    [[nodiscard]] Epoch epoch() const { return match_epoch_; }
    /// The instant that the library goes by when the game says `now`.
    [[nodiscard]] Instant steady(Instant now) const { return time_.at(now); }
    /// How many bodies the budget has withheld from the newest snapshot.
    [[nodiscard]] std::uint32_t over_budget() const { return snapshot_.over_budget; }
    [[nodiscard]] const History& history() const { return history_; }
    /// A copy, as far as the verdicts that the client has heard tell.
    [[nodiscard]] const DamageLayer& damage_layer() const { return damage_; }
    [[nodiscard]] const Predictions& predictions() const { return predictions_; }
    [[nodiscard]] LiveTracker& live_attacks() { return tracker_; }
    [[nodiscard]] ClientChannel& channel() { return channel_; }
    [[nodiscard]] EventQueue& events() { return events_; }

private:
    void take(const ClientChannel::Input& input, Instant now);
    void take(const ClientChannel::Reply& reply, Instant now);
    /// Bits that are not valid, or whose baseline is gone, are counted and change nothing.
    void take(const Snapshot& snapshot, Instant now);
    /// Follows the part's epoch. Returns false if it is from before the ticks started over.
    [[nodiscard]] bool begin_part(const SnapshotHead& head, Instant now);
    /// `before` was the newest closed tick.
    void on_snapshot_closed(const SnapshotHead& head, std::optional<Tick> before);
    void drain_verdicts(Instant now);
    /// Returns false if the verdict must wait for its prediction to finish.
    [[nodiscard]] bool deliver(const Notice& notice, Instant now);
    /// Forgets all samples and times, because the host's ticks have started over.
    void start_over(Epoch epoch);
    void begin_frame();
    void set_shared_ownership(const SharedOwnership& ownership);
    [[nodiscard]] CallResult check_can_act() const;
    [[nodiscard]] CallResult check_owns_bodies() const;
    /// The next attack, as far as the frame decides it. The client must be ready.
    [[nodiscard]] Attack next_attack(EntityId attacker, WeaponIndex weapon, const Aim& aim) const;
    /// The same for an action that is not judged, whose view names only its time.
    [[nodiscard]] Attack next_update(EntityId attacker, WeaponIndex weapon, const Aim& aim = {}) const;
    /// Numbers an action, unless too many are pending.
    [[nodiscard]] CallResult queue(const PlayerAction& action);
    /// Fills in the attack's charge, and returns why the match will refuse its values, if it will.
    [[nodiscard]] std::optional<Reason> fill_in(Attack& attack) const;
    /// When the attack counts as made. Nothing while its weapon cools down.
    [[nodiscard]] std::optional<MatchTime> fire_time(const Attacker& attacker, const Attack& attack) const;
    /// Follows what an attack at this time does to the floor that the match keeps.
    void raise_floor(MatchTime fire);
    /// Whether the match needs this client's next packet soon: to repeat an action, to step a guided attack,
    /// or to mend what the client lacks.
    [[nodiscard]] bool is_awaited() const;
    [[nodiscard]] bool lacks_props() const;
    /// Whether an unsent steer is the last of its tick, if the next frame's view is `ahead` of this one's. It
    /// should then leave at once, since waiting for `packet_hz` uses up the rewind limit.
    [[nodiscard]] bool has_steer_due(Duration ahead);
    void send_packet();
    /// From the newest welcome. The client must have had one.
    [[nodiscard]] const Welcome& terms() const { return channel_.welcome().value(); }

    const Game& game_;
    History history_;
    DamageLayer damage_;
    EventQueue events_;
    ClientChannel channel_;
    Predictions predictions_;
    LiveTracker tracker_;
    OwnedBodies owned_;
    OwnedProps owned_props_;

    SteadyTime time_;
    Instant now_;
    /// The first and the newest epoch of the samples since the ticks last started over.
    Epoch first_epoch_ = Epoch::none, epoch_ = Epoch::none;
    /// The newest of those that the match is known to have reached. Attacks carry it.
    Epoch match_epoch_ = Epoch::none;
    /// Since when every sample has been from before the ticks started over, or older than the history.
    std::optional<Instant> outdated_since_;
    /// The newest snapshot that has closed.
    SnapshotHead snapshot_;
    LossMeter loss_;
    ClientClocks clocks_;
    std::optional<Frame> frame_;
    /// Whether no snapshot has closed since the client was last without a session; and whether that was so as
    /// this frame began. An attack on such a frame would be refused as too old.
    bool awaits_snapshot_ = true, is_frame_stale_ = true;
    /// How far the view moved since the frame before.
    Duration frame_step_;
    /// The view's tick when a steer last made a packet leave. That happens once a tick at most.
    Tick steers_sent_for_{-1};
    /// No attack will be dated before this, which is what the client commits to.
    MatchTime earliest_fire_;
    Cooldowns cooldowns_;
    Charges charges_;
    /// Attacks before this may reach the match ahead of the host's reset of their cooldown.
    MatchTime reset_awaited_until_;
    SharedOwnership shared_ownership_;

    PendingActions pending_;
    AttackNumber next_number_ = 0;
    /// Every attack with a lower number has been reported as unanswered.
    AttackNumber given_up_below_ = 0;
};

}  // namespace hantei
