#pragma once

#include "client-sim/match/dodge_meter.hpp"
#include "client-sim/net/network.hpp"
#include "client-sim/scenario.hpp"
#include "shared/wire/token_claims.hpp"

namespace hantei::sim {

class RecordOutput;

/// What the matches on one thread share.
struct Run {
    const Scenario& scenario;
    Scheduler& scheduler;
    Network& network;
    /// For tokens, and for ids that no other run against the same server may have.
    Random random;
    /// Null without --record.
    RecordOutput* record_output = nullptr;
    Report report{};
    /// The first thing that went wrong, which ends the run.
    std::optional<Error> fault{};

    void fail(const Error& error) {
        if (!fault) fault = error;
    }
    /// For a call to the library that has no reason to fail.
    bool check(hantei_status status) {
        if (status != HANTEI_OK) fail({std::string("libhantei: ") + hantei_last_error()});
        return status == HANTEI_OK;
    }
};

/// What random numbers are drawn for. Each use has its own stream, so that it never disturbs another.
enum class RandomStream : std::uint8_t {
    link,
    clock,
    frames,
    motion,
    tactics,
    spread,
    rejoins,
    rebinds,
    crates,
    dodges
};

/// How long a trace is taken to hold a datagram at most.
inline constexpr std::chrono::seconds longest_outage{60};

/// After this long, a goodbye has crossed any peer's link.
[[nodiscard]] Nanos longest_way_out(const Options& options);

/// What the peers of one match share. Player n owns entity n. The enemies come next, then each car and
/// its turret, the door, and the crates.
class Stage {
public:
    /// No two matches of a run have the same `index`. It also picks the first server to try.
    Stage(Run& shared, std::uint32_t index);
    ~Stage();
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    [[nodiscard]] Instant now() const { return scheduler.now(); }
    /// The present by the game's clock, which runs at `--time-scale`.
    [[nodiscard]] Instant game_time() const;
    [[nodiscard]] Dice dice(RandomStream stream, std::uint32_t who) const;

    /// The players and the enemies are the entities from 1 to this.
    [[nodiscard]] std::uint32_t actor_count() const { return options.players + options.npcs; }
    /// The car or the turret that the seat is on.
    [[nodiscard]] hantei_entity parent_of(const VehicleSeat& seat) const {
        return actor_count() + 1 + 2 * seat.car + (seat.role == VehicleSeat::Role::gunner ? 1 : 0);
    }
    [[nodiscard]] hantei_entity door() const { return actor_count() + scenario.vehicle_bodies() + 1; }
    [[nodiscard]] hantei_entity first_crate() const { return door() + (scenario.door_rig ? 1 : 0); }
    [[nodiscard]] bool is_crate(hantei_entity entity) const {
        return entity >= first_crate() && entity < first_crate() + scenario.crate_count;
    }
    [[nodiscard]] bool is_enemy(hantei_entity entity) const {
        return entity > options.players && entity <= actor_count();
    }
    [[nodiscard]] bool is_zombie(hantei_entity entity) const {
        return options.behaviours.sever && is_enemy(entity) && !has_claw(entity);
    }
    [[nodiscard]] bool has_claw(hantei_entity entity) const {
        return scenario.claw && is_enemy(entity) && rig_of(entity) == scenario.player_rig;
    }
    /// Appends the cars and turrets as they are at this time of the game's clock.
    void add_vehicles(double seconds, std::vector<Sample>& bodies) const;
    /// Enemies and cheaters have none.
    [[nodiscard]] Behaviours behaviours_of(hantei_entity entity) const;
    [[nodiscard]] std::uint32_t rig_of(hantei_entity entity) const;
    /// The players are two teams, or one against the enemies.
    [[nodiscard]] std::uint8_t team_of(hantei_entity entity) const;
    /// Without the entities that a player owns.
    [[nodiscard]] TokenClaims claims(Role role, hantei_player player) const;

    /// The server that the match is on.
    [[nodiscard]] const Address& server() const { return run.network.servers()[server_]; }
    [[nodiscard]] ServerFigures& server_figures() const { return run.report.servers[server_]; }
    /// Plays the matchmaker, which sends the match to the next server, and calls `on_move` if that is
    /// another.
    void move();
    /// To `server()`. It is closed with the stage, if not before.
    [[nodiscard]] Result<Port> open_port(Network::Receiver receiver);
    /// Once what is on its way out has left.
    void close_port(Port port);

    /// Keeps a snapshot for the oracle, and lets go of those that no attack can need.
    void record(std::shared_ptr<const Snapshot> snapshot);

    Run& run;
    const Scenario& scenario;
    const Options& options;
    /// The match's tasks, which end with it.
    Scheduler scheduler;
    /// Whether the bots attack. They move from the start to the end.
    bool is_playing = false;
    /// Its peers have said goodbye, and connect no more.
    bool is_over = false;
    Task on_move;
    Archive archive;
    /// With a cheater that forges poses: the same snapshots without its forgeries.
    Archive fair_archive;
    Ledger ledger;
    DodgeMeter dodge_meter;
    /// When the owner of the shared bodies was cut off, until another has them.
    std::optional<Instant> ownerless_since;

private:
    void measure_speed(const Snapshot& snapshot);

    MatchId id_;
    Dice dice_;
    std::size_t server_;
    std::set<Port> ports_;
};

}  // namespace hantei::sim
