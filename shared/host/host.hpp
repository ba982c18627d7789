#pragma once

#include "shared/client/intent.hpp"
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
    [[nodiscard]] CallResult pose(const PoseView& pose) { return source_.add(pose); }
    [[nodiscard]] CallResult close_tick();
    [[nodiscard]] CallResult set_health(const SetHealth& change);

    [[nodiscard]] CallResult add_player(PlayerId player, const OwnedEntities& entities);
    [[nodiscard]] CallResult remove_player(PlayerId player);
    /// Takes a packet from a player's Hantei client.
    [[nodiscard]] CallResult relay(PlayerId player, Bytes bytes, Instant now);
    [[nodiscard]] Result<AttackNumber, Failure> attack(const Intent& intent, const Relay& relay, Instant now);
    [[nodiscard]] CallResult commit(const Relay& relay, Instant now);

    [[nodiscard]] const Tally& tally(PlayerId player) const { return records_.tally(player); }
    [[nodiscard]] const History& history() const { return match_->history(); }
    /// To the server. An embedded host never opens it.
    [[nodiscard]] ClientChannel& channel() { return server_; }
    [[nodiscard]] EventQueue& events() { return events_; }

private:
    [[nodiscard]] CallResult check_relays() const;
    [[nodiscard]] Result<PeerState*, Failure> relayed_player(PlayerId player);
    [[nodiscard]] CallResult check_can_date() const;
    /// Passes a `Join` or a `Leave` to the match. Before the first connection there is nothing to pass it to.
    [[nodiscard]] CallResult change_roster(const MatchCommand& command);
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
    Instant now_;
    AttackNumber next_own_attack_ = 1;
};

}  // namespace hantei
