#pragma once

#include "shared/client/failure.hpp"
#include "shared/client/intent.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "shared/judge/shot.hpp"
#include "shared/match/match.hpp"
#include "shared/net/host_stream.hpp"
#include "shared/net/peer_channels.hpp"

namespace hantei {

struct HostSettings {
    /// The match runs here, not on a server.
    bool embedded = false;
    /// Either may be empty.
    std::function<void(Bytes)> broadcast;
    std::function<void(PlayerId, Bytes)> send_to_player;
    /// Takes the recording of an embedded match. It may be empty.
    ChunkSink record;
};

/// Who made an attack that the host relays for a client with no Hantei code, and when.
struct Relay {
    PlayerId player = PlayerId::host;
    /// By default the arrival less half the round trip.
    std::optional<MatchTime> fire;
    /// By default `fire` less `delay`.
    std::optional<MatchTime> view;
    std::optional<Nanos> delay;
    Nanos rtt{};
    Pellets pellets;
    AttackNumber steers = 0;
};

/// The game server's side: it makes the samples, and in a sidecar or embedded match it also talks to the
/// players. It has no socket or clock, and allocates only when it is made and when a player joins.
class Host final : ClientChannel::Owner {
public:
    /// The game must outlive the host. `identity` is that of its `ClientChannel`; `seeds` decides the
    /// spreads.
    Host(const Game& game, HostSettings settings, std::uint64_t identity, Random seeds);
    Host(const Host&) = delete;
    Host& operator=(const Host&) = delete;

    // In host.cpp.
    void update(Instant now);
    [[nodiscard]] Failure open_tick(Tick tick, Instant now);
    [[nodiscard]] Failure pose(const PoseView& pose);
    [[nodiscard]] Failure close_tick();
    [[nodiscard]] Failure set_health(const SetHealth& change);

    // In host_relay.cpp.
    [[nodiscard]] Failure add_player(PlayerId player, const OwnedEntities& entities);
    [[nodiscard]] Failure remove_player(PlayerId player);
    [[nodiscard]] Failure relay(PlayerId player, Bytes bytes, Instant now);
    [[nodiscard]] Result<AttackNumber, Failure> attack(const Intent& intent, const Relay& relay, Instant now);
    [[nodiscard]] Failure commit(const Relay& relay, Instant now);

    [[nodiscard]] const Tally& tally(PlayerId player) const;
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] ClientChannel& channel() { return channel_; }
    [[nodiscard]] EventQueue& events() { return events_; }

private:
    /// What the host keeps of each player whose verdicts it has heard or whose attacks it has dated.
    struct Record {
        PlayerId player{};
        Tally tally;
        /// The last times that the host worked out for it.
        Floor dated;
        Instant used_at;
    };

    void on_welcome(const ServerPacket& packet, bool resumed) override;
    void on_packet(const ServerPacket& packet, std::optional<Nanos> rtt, Instant now) override;
    bool on_verdict(const Verdict& verdict, Instant now) override;
    void on_samples(const Samples& /*samples*/, Instant /*now*/) override {}
    [[nodiscard]] bool can_be(Role role) const override { return role == Role::host; }

    /// Whether clients' clocks are now too far ahead, given that the open tick is this many after the last.
    [[nodiscard]] bool has_lost_time(std::int64_t ticks);
    void begin_epoch(Epoch after);
    /// Why the match can take no order now, if it cannot.
    [[nodiscard]] Failure check_can_order() const;
    void order(const MatchCommand& order);
    void publish(const Verdict& verdict);
    void answer_players();
    [[nodiscard]] Record& record_of(PlayerId player);

    [[nodiscard]] Failure check_can_relay() const;
    [[nodiscard]] Commitment date(const Relay& relay);
    [[nodiscard]] View view_at(MatchTime time) const;

    const Game& game_;
    HostSettings settings_;
    History history_;
    MatchClock clock_;
    EventQueue events_;
    ClientChannel channel_;
    HostStream stream_;
    PeerChannels channels_;
    /// Null unless embedded and recorded.
    std::unique_ptr<Recorder> recorder_;
    /// Null unless embedded.
    std::unique_ptr<Match> match_;

    Instant now_;
    Epoch epoch_{1};
    /// How far late ticks have put clients' clocks ahead, and since when that has been too far.
    Nanos lag_{};
    Instant lagging_since_;
    std::optional<Tick> open_tick_;
    AttackNumber next_own_attack_ = 1;
    /// The attacks that a server has yet to answer, in case it never does.
    std::vector<VerdictHead> awaited_;
    std::vector<Record> records_;
};

}  // namespace hantei
