#pragma once

#include "shared/host/host_match.hpp"
#include "shared/match/loadouts.hpp"
#include "shared/net/host_stream.hpp"

namespace hantei {

/// A match that is judged on a server, in a hosted or a sidecar deployment.
class RemoteMatch final : public HostMatch {
public:
    /// All four must outlive it.
    RemoteMatch(const Game& game, ClientChannel& server, PeerChannels& players, const EventQueue& events);

    [[nodiscard]] const History& history() const override { return history_; }
    [[nodiscard]] const DamageLayer& damage_layer() const override { return damage_; }
    [[nodiscard]] CallResult can_submit() const override;
    [[nodiscard]] CallResult can_change_roster() const override;
    void submit(const MatchCommand& command, Instant now) override;
    void close_tick(const Samples& tick, const Props& props, Instant now) override;
    [[nodiscard]] CallResult can_pass_on_override() const override;
    void pass_on(const RelevanceOverride& given) override;
    void flush(Instant now) override { stream_.flush(now); }
    void update(Instant now, bool is_paused) override;
    std::optional<Epoch> receive(const Address& from, Bytes datagram, Instant now) override;
    void publish(Instant now, FunctionRef<void(const Verdict&)> visit) override;

private:
    /// Returns false for a verdict that the game must not be told of.
    [[nodiscard]] bool settle(const VerdictHead& head);

    /// Returns false while some must wait for room in the stream.
    [[nodiscard]] bool send_overrides();
    [[nodiscard]] bool send_loadouts();

    const Game& game_;
    ClientChannel& server_;
    PeerChannels& players_;
    const EventQueue& events_;
    History history_;
    DamageLayer damage_;
    /// What the host has set, less the rounds of the launches that it has heard of.
    Loadouts loadouts_;
    /// While a new server is being sent them: the entity and the weapon from which it still lacks them.
    std::optional<std::pair<EntityId, WeaponIndex>> unsent_loadouts_;
    HostStream stream_;
    /// The overrides that the server has yet to be sent, at most one for each player and body.
    std::vector<RelevanceOverride> unsent_overrides_;
    /// The attacks that the server has yet to answer. The first `abandoned_` went to a match that is gone.
    std::vector<VerdictHead> awaited_;
    std::size_t abandoned_ = 0;
};

}  // namespace hantei
