#pragma once

#include "shared/client/intent.hpp"
#include "shared/client/live_tracker.hpp"
#include "shared/client/steady_time.hpp"
#include "shared/host/host_match.hpp"
#include "shared/host/relay.hpp"
#include "shared/net/client_channel.hpp"

namespace hantei {

struct HostSettings {
    /// The match is judged here, not on a server.
    bool embedded = false;
    // Any of these three may be empty.
    std::function<void(Bytes)> broadcast;
    std::function<void(PlayerId, Bytes)> send_to_player;
    /// Takes the recording of an embedded match.
    ChunkSink record;
};

/// The game server's side of the library. It joins a pose source, the channels to the players of a sidecar or
/// embedded match, and the match itself. It has no socket or clock, and allocates only when it is made and
/// when a player joins.
class Host {
public:
    /// The game must outlive the host. `identity` is that of its `ClientChannel`; `seeds` decides the
    /// spreads.
    Host(const Game& game, HostSettings settings, std::uint64_t identity, Random seeds);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    void receive_datagram(const Address& from, Bytes datagram, Instant now);
    void update(Instant now);

    [[nodiscard]] CallResult open_tick(Tick tick, Instant now);
    [[nodiscard]] CallResult pose(const PoseView& pose);
    [[nodiscard]] CallResult remove(EntityId prop) { return source_.remove_prop(prop); }
    [[nodiscard]] CallResult close_tick();
    [[nodiscard]] CallResult set_health(EntityId entity, double health, std::uint8_t part = no_index);
    [[nodiscard]] CallResult set_weapon(const SetWeapon& command);
    [[nodiscard]] CallResult set_name(std::variant<PlayerId, EntityId> subject, std::string_view text);

    [[nodiscard]] CallResult add_player(PlayerId player, const OwnedEntities& entities);
    [[nodiscard]] CallResult remove_player(PlayerId player);
    [[nodiscard]] CallResult set_relevance(const RelevanceOverride& given);
    /// Takes a packet from a player's Hantei client.
    [[nodiscard]] CallResult relay(PlayerId player, Bytes bytes, Instant now);
    [[nodiscard]] Result<AttackNumber, Failure> attack(const Intent& intent, const Relay& relay, Instant now);
    [[nodiscard]] CallResult charge(EntityId attacker, WeaponIndex weapon, const Relay& relay, Instant now);
    [[nodiscard]] CallResult end(const EndAttacks& command, Instant now);
    [[nodiscard]] CallResult commit(const Relay& relay, Instant now);

    [[nodiscard]] const Tally& tally(PlayerId player) const { return records_.tally(player); }
    [[nodiscard]] const History& history() const { return match_->history(); }
    [[nodiscard]] const DamageLayer& damage_layer() const { return match_->damage_layer(); }
    /// The instant that the library goes by when the game says `now`.
    [[nodiscard]] Instant steady(Instant now) const { return time_.at(now); }
    /// To the server. An embedded host never opens it.
    [[nodiscard]] ClientChannel& channel() { return server_; }
    [[nodiscard]] LiveTracker& live_attacks() { return tracker_; }
    [[nodiscard]] EventQueue& events() { return events_; }

private:
    struct HealthSet {
        EntityId entity;
        std::uint8_t part;
        double health;
        /// The life that has been given it already.
        std::optional<std::uint16_t> given_to;
    };

    [[nodiscard]] CallResult check_relays() const;
    [[nodiscard]] Result<PeerState*, Failure> relayed_player(PlayerId player);
    [[nodiscard]] CallResult check_can_date() const;
    /// The player that an action is relayed for, or null for the host's own.
    [[nodiscard]] Result<PeerState*, Failure> sender_of(const Relay& relay);
    /// Dates an action, which `wrap` makes of the attack, and sends it.
    void submit(AttackNumber number, const Intent& intent, const Relay& relay, bool is_judged,
                FunctionRef<PlayerAction(const Attack&)> wrap);
    [[nodiscard]] std::unique_ptr<HostMatch> make_match();
    /// Passes a `Join` or a `Leave` to the match. Before the first connection there is nothing to pass it to.
    [[nodiscard]] CallResult change_roster(const MatchCommand& command);
    /// The life of the entity in the newest closed tick, if it is in that tick and is still that body.
    [[nodiscard]] std::optional<std::uint16_t> newest_life(EntityId entity) const;
    void pass_health_to_new_lives(const Samples& tick);
    /// Moves the host's present on to the game's `now`.
    void pass_time(Instant now) { now_ = std::max(now_, steady(now)); }
    /// Passes new verdicts to the game's events and to the peer channels.
    void publish();
    /// The same, and then sends the players' packets that are due.
    void drain();

    const Game& game_;
    HostSettings settings_;
    EventQueue events_;
    PoseSource source_;
    PeerChannels players_;
    PlayerRecords records_;
    ClientChannel server_;
    std::unique_ptr<HostMatch> match_;
    LiveTracker tracker_;
    /// Health that was set since the last tick closed. If the next tick begins a new life, that life has it.
    std::vector<HealthSet> health_set_;
    SteadyTime time_;
    Instant now_;
    AttackNumber next_own_attack_ = 1;
};

}  // namespace hantei
