#pragma once

#include <map>
#include <queue>

#include "protocol/session/key.hpp"
#include "shared/net/host_stream.hpp"
#include "tests/bench/load/script.hpp"
#include "tests/bench/load/wires.hpp"

namespace hantei::bench {

struct Workload {
    const Script& script;
    std::size_t matches;
    Deployment deployment = Deployment::hosted;
    /// The matches' ids begin here.
    std::uint64_t first_match = 1;

    /// A sidecar's players go through their host.
    [[nodiscard]] std::size_t peers_per_match() const {
        return deployment == Deployment::sidecar ? 1 : 1 + script.players();
    }
    [[nodiscard]] std::size_t peers() const { return matches * peers_per_match(); }
};

struct LoadCounts {
    std::uint64_t attacks = 0, verdicts = 0, hits = 0;
    /// Refused or clamped, which a server that keeps up never does to this load.
    std::uint64_t spoilt = 0;
    /// From the leaving of each shot that hits to its verdict's arrival.
    std::vector<Nanos> latencies;
    /// The longest that a hazard's verdict took after its last contact, to its attacker, a victim or the
    /// host.
    Nanos longest_hazard_delay{};
    /// The contacts that hosts heard, and the verdicts that players were told had been skipped.
    std::uint64_t contacts = 0, skipped = 0;
    /// The connections that ended, by their reason.
    std::map<std::string, std::uint64_t> endings;
};

/// Matches that send what libhantei sends, through its own session, acknowledgement and stream code: a tick's
/// poses from each host, and from each player its acknowledgements and as many attacks as its weapon allows.
/// Unlike the simulator's bots they draw and predict nothing, so they cost about as little as the server
/// does.
class Load final : public Senders {
public:
    /// What a backend needs to mint tokens.
    struct Server {
        Address address;
        Key key;
        std::uint64_t unix_s;
    };

    /// The script and the wires must outlive it. Each match joins at its own moment in the first half second.
    Load(const Workload& workload, const Server& server, Wires& wires, Instant now);
    ~Load();

    [[nodiscard]] Instant next_due() const override { return scheduler_.top().due; }
    void step(Instant now) override;

    /// From now on the players only listen.
    void cease_fire() { is_firing_ = false; }
    /// Since the last call.
    [[nodiscard]] LoadCounts take_counts() { return std::exchange(counts_, {}); }

private:
    class Peer;

    enum class Job : std::uint8_t { tick, packet, shot };
    struct Appointment {
        Instant due;
        std::uint32_t match;
        PlayerId player;
        Job job;

        bool operator<(const Appointment& other) const { return due > other.due; }
    };

    [[nodiscard]] Nanos interval_of(Job job, PlayerId player) const;
    [[nodiscard]] Commitment times_of(const Appointment& appointment) const;
    void close_tick(Peer& host, const Appointment& appointment, Instant now);
    void commit(Peer& peer, const Appointment& appointment, Instant now);
    [[nodiscard]] bool shoot(Peer& peer, const Appointment& appointment, Instant now);

    Workload workload_;
    const Game& game_;
    Address server_;
    Wires& wires_;
    /// When each match's tick 0 is.
    std::vector<Instant> starts_;
    /// Of all the peers.
    EventQueue events_;
    std::vector<std::unique_ptr<Peer>> peers_;
    std::priority_queue<Appointment> scheduler_;
    sim::Dice dice_{1};
    LoadCounts counts_;
    bool is_firing_ = true;
};

}  // namespace hantei::bench
