#include "client-sim/match/stage.hpp"

#include "client-sim/cheat/fair_archive.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// A client's view is never this far behind, however bad its link, unless it has stopped attacking.
constexpr std::int64_t oldest_view_s = 40;
/// Without a trace, which may have outages, beyond the round trip and a hitch.
constexpr std::int64_t usual_view_s = 3;

Listeners listeners_of(const Scenario& scenario) {
    return {!scenario.options.foreign, scenario.options.mode != Mode::standalone,
            scenario.game->rules.audience == Audience::host};
}

std::int64_t ticks_to_keep(const Scenario& scenario) {
    const Options& options = scenario.options;
    const double lag_s = (2 * (options.link.rtt_ms + options.link.jitter_ms) + options.hitch_ms) / 1000;
    const std::int64_t seconds = (scenario.trace ? oldest_view_s : usual_view_s) +
                                 static_cast<std::int64_t>(lag_s * options.time_scale);
    return seconds * scenario.time().tick_rate.hz;
}

}  // namespace

Nanos longest_way_out(const Options& options) {
    const auto slowest = [](const Impairment& link) { return link.rtt_ms / 2 + link.jitter_ms; };
    return Millis(100) + from_ms(std::max(slowest(options.link), slowest(options.host_link)));
}

Stage::Stage(Run& shared, std::uint32_t index)
    : run(shared),
      scenario(shared.scenario),
      options(scenario.options),
      scheduler(shared.scheduler.branch()),
      ledger(*scenario.oracle, archive, listeners_of(scenario), run.report, index),
      dodge_meter(*scenario.oracle, archive, ledger, run.report),
      id_{run.random.next() | 1},
      dice_(Dice(options.seed).fork(index)),
      server_(index % run.network.servers().size()) {
    run.report.servers.resize(run.network.servers().size());
    ledger.set_server(server_);
    if (forges_poses(options.cheat)) ledger.count_escapes(fair_archive);
}

Stage::~Stage() {
    for (const Port port : ports_) {
        run.network.close(port);
    }
}

void Stage::move() {
    if (run.network.servers().size() == 1) return;
    server_ = (server_ + 1) % run.network.servers().size();
    ledger.set_server(server_);
    on_move();
}

Result<Port> Stage::open_port(Network::Receiver receiver) {
    auto port = run.network.open(server(), std::move(receiver));
    if (port) ports_.insert(*port);
    return port;
}

void Stage::close_port(Port port) {
    const Nanos held_by_trace = scenario.trace ? longest_outage : Nanos{};
    scheduler.at(now() + longest_way_out(options) + held_by_trace, [this, port] {
        run.network.close(port);
        ports_.erase(port);
    });
}

Instant Stage::game_time() const {
    return Instant(from_seconds(to_seconds(now().time_since_epoch()) * options.time_scale));
}

void Stage::add_vehicles(double seconds, std::vector<Sample>& bodies) const {
    if (!scenario.circuit) return;
    for (std::uint32_t car = 0; car < Circuit::cars; ++car) {
        const VehicleSeat on_car{car, VehicleSeat::Role::driver}, on_turret{car, VehicleSeat::Role::gunner};
        for (const VehicleSeat& seat : {on_car, on_turret}) {
            Sample& body = bodies.emplace_back();
            body.entity = parent_of(seat);
            body.rig = seat == on_car ? scenario.car_rig : scenario.turret_rig;
            body.parent = seat == on_car ? 0 : parent_of(on_car);
            body.place(scenario.circuit->parent_at(seat, seconds));
            scenario.puppets[body.rig].pose(stance_of({}), body.ends);
        }
    }
}

Behaviours Stage::behaviours_of(hantei_entity entity) const {
    const bool is_cheater = entity == 1 && options.cheat != Cheat::none;
    return entity <= options.players && !is_cheater ? options.behaviours : Behaviours{};
}

Dice Stage::dice(RandomStream stream, std::uint32_t who) const {
    return dice_.fork(static_cast<std::uint64_t>(stream)).fork(who);
}

std::uint32_t Stage::rig_of(hantei_entity entity) const {
    return entity <= options.players ? scenario.player_rig
                                     : scenario.npc_rigs[entity % scenario.npc_rigs.size()];
}

std::uint8_t Stage::team_of(hantei_entity entity) const {
    const bool is_first = options.npcs > 0 ? entity <= options.players : entity % 2 == 1;
    return is_first ? 1 : 2;
}

TokenClaims Stage::claims(Role role, hantei_player player) const {
    TokenClaims claims;
    claims.match = id_;
    claims.game = scenario.game->hash;
    claims.role = role;
    claims.deployment = options.mode == Mode::hosted       ? Deployment::hosted
                        : options.mode == Mode::standalone ? Deployment::standalone
                                                           : Deployment::sidecar;
    claims.player = PlayerId{player};
    return claims;
}

void Stage::record(std::shared_ptr<const Snapshot> snapshot) {
    const std::int64_t tick = snapshot->tick, hz = scenario.time().tick_rate.hz;
    if (is_playing) measure_speed(*snapshot);
    if (forges_poses(options.cheat)) add_unforged(*snapshot, fair_archive);
    archive.add(std::move(snapshot));
    if (tick % hz != 0) return;
    const std::int64_t needed = std::min(
        tick - ticks_to_keep(scenario),
        std::min(ledger.oldest_tick().value_or(tick), dodge_meter.oldest_tick().value_or(tick)) - hz);
    archive.forget_before(needed);
    fair_archive.forget_before(needed);
}

void Stage::measure_speed(const Snapshot& snapshot) {
    const Snapshot* last = archive.at_or_before(snapshot.tick - 1);
    if (last == nullptr) return;
    for (const Sample& body : snapshot.bodies) {
        const Sample* before = last->find(body.entity);
        if (before == nullptr || body.entity > actor_count() || body.status.has(HANTEI_POSE_DEAD)) continue;
        if (!body.status.continues(before->status)) continue;
        run.report.target_metres += glm::length((body.position - before->position) * Vec3(1, 0, 1));
        run.report.target_seconds += static_cast<double>(snapshot.tick - last->tick) / scenario.tick_hz();
    }
}

}  // namespace hantei::sim
