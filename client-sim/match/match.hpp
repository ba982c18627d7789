#pragma once

#include "client-sim/match/host.hpp"

namespace hantei::sim {

/// Payload bytes so far.
struct MatchTraffic {
    Traffic players, hosts, hosts_with_server;
};

/// One match's peers. They connect and run by themselves, from the scheduler.
class Match {
public:
    Match(Run& run, std::uint32_t index);

    /// The host, or the witness, and at least one player.
    [[nodiscard]] bool can_start() const;
    /// Those that have never been able to do their part.
    [[nodiscard]] std::vector<const Peer*> absentees() const;

    void set_playing(bool is_playing) { stage_.is_playing = is_playing; }
    void add_traffic(MatchTraffic& sum) const;
    /// Cuts the link of the player that runs the enemies.
    void cut_owner();

    /// Scores the attacks that are over.
    void settle() {
        stage_.ledger.settle();
        stage_.dodge_meter.settle();
    }
    [[nodiscard]] bool is_settled() const;
    /// Gives up on the rest.
    void close();
    /// Everyone says goodbye, which takes `longest_way_out` to arrive.
    void leave();

private:
    [[nodiscard]] std::unique_ptr<Player> make_player(hantei_player id, Host* host);

    Stage stage_;
    /// The host, or in a standalone match the witness.
    std::unique_ptr<Peer> keeper_;
    /// The keeper, if it is a host.
    Host* host_ = nullptr;
    std::vector<std::unique_ptr<Player>> players_;
};

}  // namespace hantei::sim
