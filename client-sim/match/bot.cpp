#include "client-sim/match/bot.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// Why hantei_client_attack made no attack. Null for a status that does not mean that.
const char* denial_name(hantei_status status) {
    switch (status) {
        case HANTEI_NOT_READY: return "not_ready";
        case HANTEI_COOLING_DOWN: return "cooling_down";
        case HANTEI_FULL: return "full";
        default: return nullptr;
    }
}

}  // namespace

Bot::Bot(Stage& stage, hantei_player id, Host* host) : Player(stage, id), host_(host) {
    Actor& body = host != nullptr ? host->actor(id) : actors_.try_emplace(id, stage, id, 0).first->second;
    fighters_.emplace_back(stage, body, true);
    if (stage.scenario.claw) dodger_.emplace(stage, *host, link(), id, false);
    if (stage.options.measures_sight()) {
        sight_meter_.emplace(*stage.scenario.game, stage.scenario.opaque_faces.value(), stage.archive,
                             stage.actor_count(), id, stage.run.report.sight);
    }

    const bool is_relayed = stage.options.mode == Mode::sidecar || stage.options.mode == Mode::embedded;
    hantei_client_def def;
    hantei_client_def_init(&def, sizeof def);
    def.game = stage.scenario.library_game.get();
    def.send_to_host = is_relayed ? send_to_host : nullptr;
    def.user = this;
    hantei_client* client = nullptr;
    if (!stage.run.check(hantei_client_create(&def, &client))) return;
    client_.reset(client);

    if (stage.run.check(hantei_client_connection(client, &connection_)) && !is_relayed) connect(claims());
}

TokenClaims Bot::claims() const {
    TokenClaims claims = stage_.claims(Role::player, id());
    claims.entities = {{id(), 1}};
    claims.rewind = stage_.options.rewind;
    if (host_ != nullptr) return claims;
    const std::uint32_t shared =
        stage_.options.npcs + stage_.scenario.vehicle_bodies() + stage_.scenario.crate_count;
    if (shared > 0) claims.shared = {stage_.options.players + 1, shared};
    claims.rig = static_cast<std::uint8_t>(stage_.rig_of(id()));
    claims.team = stage_.team_of(id());
    return claims;
}

void Bot::send_to_host(void* user, const void* packet, std::size_t size) {
    auto* bot = static_cast<Bot*>(user);
    bot->with_host.up += size;
    bot->link().send_up(bytes_at(packet, size),
                        [bot](Bytes arrived) { bot->host_->relay(bot->id(), arrived); });
}

void Bot::feed(Bytes packet) {
    stage_.run.check(hantei_client_feed(client_.get(), packet.data(), packet.size(), clock_ns()));
    read_events();
}

void Bot::frame() {
    Run& run = stage_.run;
    const hantei_client_info* info = nullptr;
    if (!run.check(hantei_client_update(client_.get(), clock_ns()))) return;
    read_events();
    if (!run.check(hantei_client_describe(client_.get(), &info))) return;
    has_joined_ = has_joined_ || info->ready;
    if (host_ == nullptr) {
        if (owns_npcs_ && actors_.size() <= stage_.options.npcs && info->ready) take_npcs(*info);
        give_poses();
        if (owns_npcs_ && info->ready) run_crates(info->view);
    }
    if (has_joined_ && stage_.is_playing) fight(*info);
}

/// It pulls the trigger whether or not the library is ready, and then aims at what it last drew.
void Bot::fight(const hantei_client_info& info) {
    const OwnTime time = host_ != nullptr ? host_->own_time(uplink()) : OwnTime{local_tick(), local_tick()};
    const double fire = host_ != nullptr ? host_->tick_at(stage_.now()) : to_ticks(info.clock);
    bool has_drawn = !info.ready;
    if (dodger_ && !std::exchange(has_drawn, true)) {
        draw(info.view);
        dodger_->see(look_, time);
    }
    for (Fighter& fighter : fighters_) {
        const bool is_posed = host_ == nullptr && fighter.entity() == id();
        if (is_posed && !posed_) continue;
        const Sample* posed = is_posed ? &posed_.value() : nullptr;
        const bool decides = fighter.begin_frame(time, to_ticks(info.clock));
        const bool is_measured = sight_meter_ && info.ready && fighter.entity() == id();
        if ((decides || is_measured) && !std::exchange(has_drawn, true)) draw(info.view);
        if (is_measured) measure_sight(posed);
        if (!decides) continue;
        const auto move = fighter.decide(look_, posed);
        if (!move) continue;
        if (move->kind == Fighter::Move::Kind::steer) steer(move->aim);
        if (move->kind == Fighter::Move::Kind::begin_charge) begin_charge(fighter);
        for (bool pulls = move->kind == Fighter::Move::Kind::attack; pulls;) {
            pulls = attack(fighter, *move, fire) && fighter.attacked();
        }
    }
}

void Bot::draw(hantei_time view) {
    look_.view = to_ticks(view);
    look_.sightings.clear();
    look_.drawn.clear();
    for_each_body(client_.get(), HANTEI_NOW, [&](const hantei_body& body) {
        look_.sightings.push_back({body.entity, status_of(body), root_of(body), from_c(body.eye), body.rig});
        look_.drawn.push_back({body.entity, body.from_tick, body.to_tick, body.fraction});
    });
}

void Bot::measure_sight(const Sample* posed) {
    Fighter& fighter = fighters_.front();
    const Vec3 eye = fighter.place_camera(look_, posed);
    measure_snapshots(static_cast<std::int64_t>(look_.view));
    sight_meter_.value().drew({look_.view, eye, fighter.self().status, fighter.self().parent, look_.drawn});
}

/// A snapshot has arrived if the client has its own body's sample from it.
void Bot::measure_snapshots(std::int64_t view_tick) {
    const std::int64_t interval = stage_.scenario.time().snapshot_interval(),
                       last = view_tick / interval * interval;
    for (std::int64_t tick = measured_tick_.value_or(last) + interval; tick <= last; tick += interval) {
        hantei_scene* scene = nullptr;
        const hantei_body* own = nullptr;
        const hantei_entity* entities = nullptr;
        std::uint32_t count = 0;
        if (hantei_client_scene(client_.get(), tick * HANTEI_TICK, &scene) == HANTEI_OK &&
            hantei_scene_body(scene, id(), &own) == HANTEI_OK && own->from_tick == tick &&
            stage_.run.check(hantei_scene_entities(scene, &entities, &count)))
            sight_meter_.value().received(tick, {entities, entities + count});
    }
    measured_tick_ = last;
}

void Bot::begin_charge(Fighter& fighter) {
    const hantei_status status = hantei_client_charge(client_.get(), fighter.entity(), fighter.weapon());
    if (denial_name(status) != nullptr || !stage_.run.check(status)) return;
    fighter.began_charge();
    ++stage_.run.report.charges;
}

bool Bot::attack(Fighter& fighter, const Fighter::Move& move, double fire) {
    Act act = fighter.act_of(look_, move, fire);
    const hantei_attack attack = to_attack(act);
    const hantei_verdict* prediction = nullptr;
    const hantei_status status = hantei_client_attack(client_.get(), &attack, &prediction);
    if (const char* denial = denial_name(status)) {
        fighter.trigger().denied(denial);
        return false;
    }
    if (!stage_.run.check(status)) return false;

    if (fighter.entity() == id()) last_number_ = prediction->number;
    if (owns_npcs_ && act.parent != 0) act.vehicle_lead = lead_of_own_car();
    const auto rules = pellet_rules(stage_.scenario.game->weapons[act.weapon]);
    // Only the library knows the pattern of a spread. Without one, the oracle takes nothing from it.
    if (rules && rules->spread_degrees > 0 && !rules->secret_spread) {
        for (const hantei_vec3& pellet : std::span(prediction->pellets, prediction->pellet_count)) {
            act.pellets.push_back(glm::normalize(from_c(pellet)));
        }
    }
    stage_.ledger.made(id(), prediction->number, std::move(act), prediction, frame_due());
    return true;
}

void Bot::steer(const Aim& aim) {
    const hantei_vec3 origin = to_c(aim.origin), direction = to_c(aim.direction);
    const hantei_status status = hantei_client_steer(client_.get(), last_number_, &origin, &direction);
    if (status == HANTEI_NOT_FOUND || status == HANTEI_NOT_READY || status == HANTEI_FULL) return;
    if (stage_.run.check(status)) stage_.ledger.steered(id(), last_number_, {look_.view, aim});
}

void Bot::read_events() {
    const hantei_event* event = nullptr;
    while (stage_.run.check(hantei_client_poll(client_.get(), &event)) && event != nullptr) {
        switch (event->type) {
            case HANTEI_EVENT_VERDICT: hear(*event->verdict); break;
            case HANTEI_EVENT_LAUNCH:
                if (event->launch->player == id()) stage_.ledger.attacker_heard(*event->launch);
                break;
            case HANTEI_EVENT_CONNECTED: std::ranges::for_each(fighters_, &Fighter::drop_charge); break;
            case HANTEI_EVENT_PREDICTION: stage_.ledger.predicted(id(), *event->verdict); break;
            case HANTEI_EVENT_POSE_REFUSED:
                if (event->verdict->player != id()) break;
                ++stage_.run.report.poses_refused[hantei_reason_name(event->verdict->reason)];
                break;
            case HANTEI_EVENT_BODIES_GAINED:
                owns_npcs_ = true;
                gained_at_.reset();
                crates_.reset();
                break;
            case HANTEI_EVENT_BODIES_LOST: drop_npcs(); break;
            case HANTEI_EVENT_DISCONNECTED:
                if (link().is_cut()) stage_.ledger.abandon(id());
                if (host_ == nullptr || stage_.options.mode == Mode::hosted) reconnect();
                break;
            default: break;
        }
    }
}

void Bot::hear(const hantei_verdict& verdict) {
    if (verdict.player == id()) stage_.ledger.attacker_heard(verdict, stage_.now());
    for (const hantei_attack_contact& contact : contacts_of(verdict)) {
        if (const auto body = actors_.find(contact.entity); body != actors_.end()) body->second.hurt(contact);
        if (crates_) crates_->hurt(contact);
    }
}

/// An owner moves its bodies by its own clock.
double Bot::local_tick() const {
    return to_seconds(uptime()) * stage_.scenario.tick_hz();
}

void Bot::give_poses() {
    const double tick = local_tick();
    vehicles_.clear();
    if (owns_npcs_) stage_.add_vehicles(circuit_seconds(), vehicles_);
    for (const Sample& vehicle : vehicles_) {
        give_pose(vehicle);
    }
    for (auto& [entity, body] : actors_) {
        body.sample(tick, sample_);
        body.forget_before(static_cast<std::int64_t>(tick));
        const std::optional<VehicleSeat> seat = body.state({tick, tick}).seat;
        if (seat && !take_seat(*seat, sample_)) continue;
        give_pose(sample_);
        if (entity != id()) continue;
        posed_ = sample_;
        posed_at_ = uptime();
    }
}

void Bot::give_pose(const Sample& body) {
    const hantei_pose pose = to_pose(body, pose_buffer_);
    const hantei_status status = hantei_client_pose(client_.get(), &pose);
    if (status != HANTEI_NOT_READY) stage_.run.check(status);
}

/// Moves the body to its seat on the vehicle that this player runs, or else draws. A drawn vehicle can jump
/// after lost snapshots and an owner's body may not, so it goes no faster than its rig's top speed. Returns
/// false while it has never seen the vehicle.
bool Bot::take_seat(const VehicleSeat& seat, Sample& body) {
    const Circuit& circuit = stage_.scenario.circuit.value();
    std::optional<RigidTransform> parent;
    if (owns_npcs_) {
        parent = circuit.parent_at(seat, circuit_seconds());
    } else {
        for_each_body(client_.get(), HANTEI_NOW, [&](const hantei_body& drawn) {
            if (drawn.entity == body.parent) parent = root_of(drawn);
        });
    }
    if (parent) body.place(*parent * circuit.place_of(seat));
    if (!posed_) return parent.has_value();
    if (!parent) body.place({posed_->position, posed_->rotation});
    const double most_m =
        stage_.scenario.game->rigs[body.rig].limits.speed_mps * body.scale * to_seconds(uptime() - posed_at_);
    const double way_m = glm::distance(posed_->position, body.position);
    if (way_m > most_m) body.position = glm::mix(posed_->position, body.position, most_m / way_m);
    return true;
}

/// Whoever runs the cars draws the one that it rides where it has it now. This is how many ticks ahead of the
/// view that is.
double Bot::lead_of_own_car() {
    const double tick = local_tick();
    const std::uint32_t car = actors_.at(id()).state({tick, tick}).seat.value().car;
    const Sighting* drawn = look_.find(stage_.parent_of({car, VehicleSeat::Role::driver}));
    if (drawn == nullptr) return 0;
    return stage_.scenario.circuit.value().seconds_since(car, drawn->root.position, circuit_seconds()) *
           stage_.scenario.tick_hz();
}

/// All players share this clock, so that the cars go on from where they were when another takes them over.
double Bot::circuit_seconds() const {
    return to_seconds(stage_.now().time_since_epoch());
}

/// Each enemy goes on from where it is drawn. One that was hidden from this player is drawn only once the
/// view has reached the handover, so it waits for that.
void Bot::take_npcs(const hantei_client_info& info) {
    draw(info.view);
    if (!gained_at_) gained_at_ = info.clock;
    for (hantei_entity entity = stage_.options.players + 1; entity <= stage_.actor_count(); ++entity) {
        if (look_.find(entity) == nullptr && info.view < *gained_at_) return;
    }
    for (hantei_entity entity = stage_.options.players + 1; entity <= stage_.actor_count(); ++entity) {
        Actor& body = actors_.try_emplace(entity, stage_, entity, static_cast<std::int64_t>(local_tick()))
                          .first->second;
        if (const Sighting* drawn = look_.find(entity)) body.take_over(drawn->root.position, drawn->status);
        fighters_.emplace_back(stage_, body, false);
    }
    if (const auto since = std::exchange(stage_.ownerless_since, std::nullopt)) {
        std::optional<double>& longest_ms = stage_.run.report.handover_ms;
        longest_ms = std::max(longest_ms.value_or(0), to_ms(stage_.now() - *since));
    }
}

/// Each crate stays where it is drawn, and those that are missing come back.
void Bot::run_crates(hantei_time view) {
    if (!crates_) {
        crates_.emplace(stage_);
        draw(view);
        for (const Sighting& drawn : look_.sightings) {
            if (stage_.is_crate(drawn.entity)) crates_->take_over(drawn.entity, drawn.root, drawn.status);
        }
    }
    crates_->update(
        to_seconds(uptime()), [&](const Sample& crate) { give_pose(crate); },
        [&](hantei_entity crate) { stage_.run.check(hantei_client_remove(client_.get(), crate)); });
}

void Bot::drop_npcs() {
    crates_.reset();
    owns_npcs_ = false;
    while (fighters_.size() > 1) {
        fighters_.pop_back();
    }
    actors_.erase(actors_.upper_bound(id()), actors_.end());
}

}  // namespace hantei::sim
