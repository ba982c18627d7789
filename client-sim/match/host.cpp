#include "client-sim/match/host.hpp"

#include "client-sim/match/names.hpp"
#include "client-sim/oracle/figure.hpp"
#include "client-sim/record_output.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double door_cycle_s = 6;
/// The rest of a horde goes by its numbers.
constexpr std::uint32_t max_named_enemies = 16;

}  // namespace

Host::Host(Stage& stage)
    : Peer(stage, 0, stage.options.host_link, nullptr, 0),
      crates_(stage),
      start_(stage.now() +
             from_seconds(stage.dice(RandomStream::frames, 0).unit() / stage.scenario.tick_hz())) {
    for (hantei_entity entity = 1; entity <= stage.actor_count(); ++entity) {
        actors_.emplace_back(stage, entity, first_tick);
        if (stage.has_claw(entity)) enemies_.emplace_back(stage, actors_.back());
    }

    hantei_host_def def;
    hantei_host_def_init(&def, sizeof def);
    def.embedded = stage.options.mode == Mode::embedded;
    def.game = stage.scenario.library_game.get();
    def.broadcast = stage.options.broadcast ? broadcast : nullptr;
    def.send_to_player = stage.options.foreign ? nullptr : send_to_player;
    if (def.embedded && stage.run.record_output != nullptr && stage.run.record_output->claim())
        def.record = record;
    def.user = this;
    def.seed = stage.dice(RandomStream::spread, 0).bits() | 1;
    hantei_host* host = nullptr;
    if (!stage.run.check(hantei_host_create(&def, &host))) return;
    host_.reset(host);

    has_joined_ = def.embedded;
    if (def.embedded) give_names();
    if (!def.embedded && stage.run.check(hantei_host_connection(host, &connection_))) {
        connect(stage.claims(Role::host, 0));
    }
    // A sidecar's players have no port of Hantei's to change, so the host's does.
    if (stage.options.mode == Mode::sidecar) go_behind_nat();
    stage.scheduler.at(start_, [this] { catch_up(); });
}

void Host::add_player(Player& player) {
    players_.push_back(&player);
    const hantei_entity entity = player.id();
    if (stage_.options.mode != Mode::hosted)
        stage_.run.check(hantei_host_add_player(host_.get(), player.id(), &entity, 1));
}

void Host::give_names() {
    // After an outage the stream to the server can be full. The match then goes without some names.
    const auto check = [this](hantei_status status) {
        if (status != HANTEI_FULL) stage_.run.check(status);
    };
    const Options& options = stage_.options;
    for (hantei_player player = 1; player <= options.players; ++player) {
        check(hantei_host_set_player_name(host_.get(), player, display_name(player).c_str()));
    }
    for (std::uint32_t enemy = 1; enemy <= std::min(options.npcs, max_named_enemies); ++enemy) {
        check(hantei_host_set_body_name(host_.get(), options.players + enemy,
                                        ("Ghoul " + std::to_string(enemy)).c_str()));
    }
}

Instant Host::time_of(std::int64_t tick) const {
    const double real_hz = stage_.scenario.tick_hz() * stage_.options.time_scale;
    return start_ + from_seconds(static_cast<double>(tick - first_tick) / real_hz);
}

double Host::tick_at(Instant time) const {
    return first_tick + to_seconds(time - start_) * stage_.scenario.tick_hz() * stage_.options.time_scale;
}

OwnTime Host::own_time(Nanos one_way) const {
    const auto interval = static_cast<double>(stage_.scenario.time().snapshot_interval());
    return {tick_at(stage_.now() + one_way) + 1,
            std::floor(tick_at(stage_.now() - one_way) / interval) * interval};
}

/// A host that was kept waiting makes up every tick that it missed.
void Host::catch_up() {
    for (; time_of(next_tick_) <= stage_.now(); ++next_tick_) {
        publish(next_tick_);
    }
    update();
    stage_.scheduler.at(time_of(next_tick_), [this] { catch_up(); });
}

void Host::publish(std::int64_t tick) {
    std::vector<const Enemy*> clawing;
    for (Enemy& enemy : enemies_) {
        if (enemy.think(tick, bodies_)) clawing.push_back(&enemy);
    }
    bodies_.tick = tick;
    bodies_.bodies.clear();
    for (Actor& body : actors_) {
        add_actor(body, tick);
    }
    const double seconds = static_cast<double>(tick) / stage_.scenario.tick_hz();
    stage_.add_vehicles(seconds, bodies_.bodies);
    if (stage_.scenario.door_rig) place_door(tick, bodies_.bodies.emplace_back());

    Run& run = stage_.run;
    if (!run.check(hantei_host_open_tick(host_.get(), tick, clock_ns()))) return;
    for (const Sample& body : bodies_.bodies) {
        give_pose(body);
    }
    crates_.update(
        seconds, [&](const Sample& crate) { give_pose(crate); },
        [&](hantei_entity crate) { run.check(hantei_host_remove(host_.get(), crate)); });
    run.check(hantei_host_close_tick(host_.get()));
    for (const Enemy* enemy : clawing) {
        claw(*enemy);
    }

    if (tick % stage_.scenario.time().snapshot_interval() != 0) return;
    crates_.add_to(bodies_.bodies);
    take_quantised_shapes();
    const auto snapshot = std::make_shared<const Snapshot>(bodies_);
    stage_.record(snapshot);
    for (Player* player : players_) {
        player->snapshot_made(snapshot);
    }
}

void Host::claw(const Enemy& enemy) {
    const Act act = enemy.act_of(bodies_);
    hantei_relay_def own;
    hantei_relay_def_init(&own, sizeof own);
    own.fire = own.view = bodies_.tick * HANTEI_TICK;
    if (const auto number = attack(to_attack(act), own)) stage_.dodge_meter.clawed(*number, act);
}

void Host::roll(hantei_entity body, std::uint64_t number) {
    Rolling& last = rolls_[body];
    if (number > last.number)
        last = {number,
                static_cast<double>(next_tick_) + to_seconds(roll_duration) * stage_.scenario.tick_hz()};
}

void Host::give_pose(const Sample& body) {
    const hantei_pose pose = to_pose(body, pose_buffer_);
    stage_.run.check(hantei_host_pose(host_.get(), &pose));
}

/// What the library made of each pose is the truth. How far that lies from the game's own is reported apart.
void Host::take_quantised_shapes() {
    Run& run = stage_.run;
    hantei_scene* scene = nullptr;
    if (!run.check(hantei_host_scene(host_.get(), HANTEI_NOW, &scene))) return;
    for (Sample& sample : bodies_.bodies) {
        if (sample.ends.empty()) continue;
        const hantei_body* body = nullptr;
        if (!run.check(hantei_scene_body(scene, sample.entity, &body))) return;
        const Rig& rig = stage_.scenario.game->rigs[sample.rig];
        const Figure own(rig, sample, nullptr, 0);
        for (std::size_t i = 0; i < sample.ends.size(); ++i) {
            if (!own.is_on(i)) continue;
            const Capsule given = own.capsule(i);
            run.report.pose_error_m =
                std::max({run.report.pose_error_m, glm::distance(given.a, from_c(body->capsules[i].a)),
                          glm::distance(given.b, from_c(body->capsules[i].b))});
        }
        take_shape(*body, rig, sample);
    }
}

void Host::add_actor(Actor& actor, std::int64_t tick) {
    const auto time = static_cast<double>(tick);
    const Status before = actor.state({time - 1, time}).status;
    const Actor::State& state = actor.state({time, time});
    if (state.status.life != before.life || state.status.has(HANTEI_POSE_DEAD))
        stage_.ledger.life_ended(actor.entity(), before.life, time);
    if (state.is_present) {
        Sample& body = bodies_.bodies.emplace_back();
        actor.sample(time, body);
        const auto last = rolls_.find(body.entity);
        if (last != rolls_.end() && time < last->second.until_tick)
            body.status.flags |= HANTEI_POSE_INVULNERABLE;
    }
    // A player hears of a tick long after it.
    actor.forget_before(tick - 2 * static_cast<std::int64_t>(stage_.scenario.time().tick_rate.hz));
}

/// It sinks into the floor and rises again, resting a while at either end.
void Host::place_door(std::int64_t tick, Sample& door) const {
    const Scenario& scenario = stage_.scenario;
    const double wave =
        std::sin(static_cast<double>(tick) / scenario.tick_hz() * (2 * std::numbers::pi / door_cycle_s));
    door.entity = stage_.door();
    door.rig = *scenario.door_rig;
    door.position = -up * (scenario.door_height_m * std::clamp(0.5 + wave, 0.0, 1.0));
    scenario.puppets[door.rig].pose(stance_of({}), door.ends);
}

void Host::relay(hantei_player player, Bytes packet) {
    const hantei_status status =
        hantei_host_relay(host_.get(), player, packet.data(), packet.size(), clock_ns());
    if (status != HANTEI_NOT_READY) stage_.run.check(status);
    update();
}

std::optional<std::uint64_t> Host::attack(const hantei_attack& attack, const hantei_relay_def& relay) {
    std::uint64_t number = 0;
    const hantei_status status = hantei_host_attack(host_.get(), &attack, &relay, clock_ns(), &number);
    // A steer that comes after its swing has ended is done with.
    if (status == HANTEI_NOT_FOUND && relay.steers != 0) return relay.steers;
    if (status == HANTEI_NOT_READY || status == HANTEI_FULL || !stage_.run.check(status)) return std::nullopt;
    return number;
}

bool Host::charge(hantei_entity attacker, std::uint32_t weapon, const hantei_relay_def& relay) {
    const hantei_status status = hantei_host_charge(host_.get(), attacker, weapon, &relay, clock_ns());
    if (status == HANTEI_NOT_READY || status == HANTEI_FULL || !stage_.run.check(status)) return false;
    ++stage_.run.report.charges;
    return true;
}

void Host::update() {
    stage_.run.check(hantei_host_update(host_.get(), clock_ns()));
    read_events();
}

void Host::report_tallies() {
    for (const Player* player : players_) {
        const hantei_tally* tally = nullptr;
        if (!stage_.run.check(hantei_host_tally(host_.get(), player->id(), &tally))) return;
        Reasons& reasons = stage_.run.report.host_tally[player->id()];
        for (std::uint8_t reason = 1; reason < HANTEI_REASON_LIMIT; ++reason) {
            if (tally->reasons[reason] > 0) reasons[hantei_reason_name(reason)] += tally->reasons[reason];
        }
    }
}

void Host::read_events() {
    const hantei_event* event = nullptr;
    while (stage_.run.check(hantei_host_poll(host_.get(), &event)) && event != nullptr) {
        if (event->type == HANTEI_EVENT_CONNECTED) {
            count_arrival();
            has_joined_ = true;
            give_names();
        }
        if (event->type == HANTEI_EVENT_DISCONNECTED) reconnect_elsewhere();
        if (event->type == HANTEI_EVENT_LAUNCH && event->launch->player != 0)
            stage_.ledger.host_heard(*event->launch);
        if (event->type != HANTEI_EVENT_VERDICT) continue;
        if (event->verdict->player == 0) {
            stage_.dodge_meter.heard(*event->verdict);
        } else {
            stage_.ledger.host_heard(*event->verdict, stage_.now());
        }
        stage_.ledger.lives_ended(*event->verdict);
        for (const hantei_attack_contact& contact : contacts_of(*event->verdict)) {
            if (contact.entity != 0 && contact.entity <= stage_.actor_count())
                actor(contact.entity).hurt(contact);
            crates_.hurt(contact);
        }
    }
}

void Host::broadcast(void* user, const void* packet, std::size_t size) {
    for (const Player* player : static_cast<Host*>(user)->players_) {
        send_to_player(user, player->id(), packet, size);
    }
}

void Host::record(void* user, const void* head, std::size_t head_size, const void* body,
                  std::size_t body_size) {
    RecordOutput& record_output = *static_cast<Host*>(user)->stage_.run.record_output;
    record_output.append({static_cast<const std::uint8_t*>(head), head_size});
    record_output.append({static_cast<const std::uint8_t*>(body), body_size});
}

void Host::send_to_player(void* user, hantei_player player, const void* packet, std::size_t size) {
    Player* to = static_cast<Host*>(user)->players_[player - 1];
    to->with_host.down += size;
    to->link().send_down(bytes_at(packet, size), [to](Bytes arrived) { to->feed(arrived); });
}

}  // namespace hantei::sim
