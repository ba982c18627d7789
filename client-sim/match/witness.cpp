#include "client-sim/match/witness.hpp"

namespace hantei::sim {
namespace {

constexpr Millis frame_interval{25};

Sample sample_of(const hantei_body& body, const Game& game) {
    Sample sample{body.entity, body.rig, status_of(body)};
    sample.place(root_of(body));
    sample.scale = body.scale;
    sample.parent = body.parent;
    sample.weapons = body.weapons;
    take_shape(body, game.rigs[body.rig], sample);
    return sample;
}

}  // namespace

Witness::Witness(Stage& stage) : Peer(stage, 0, {}, nullptr, 0) {
    hantei_client_def def;
    hantei_client_def_init(&def, sizeof def);
    def.game = stage.scenario.library_game.get();
    hantei_client* client = nullptr;
    if (!stage.run.check(hantei_client_create(&def, &client))) return;
    client_.reset(client);
    if (!stage.run.check(hantei_client_connection(client, &connection_))) return;
    connect(stage.claims(Role::observer, stage.options.players + 1));
    frame();
}

void Witness::frame() {
    stage_.scheduler.at(stage_.now() + frame_interval, [this] { frame(); });
    stage_.run.check(hantei_client_update(client_.get(), clock_ns()));
    read_events();
    const hantei_client_info* info = nullptr;
    if (!stage_.run.check(hantei_client_describe(client_.get(), &info)) || info->view <= 0) return;

    const std::int64_t interval = stage_.scenario.time().snapshot_interval(),
                       drawn = info->view / HANTEI_TICK;
    if (!std::exchange(has_joined_, true)) next_tick_ = drawn / interval * interval;
    for (; next_tick_ <= drawn; next_tick_ += interval) {
        take_down(next_tick_);
    }
}

void Witness::take_down(std::int64_t tick) {
    auto snapshot = std::make_shared<Snapshot>();
    snapshot->tick = tick;
    for_each_body(client_.get(), tick * HANTEI_TICK, [&](const hantei_body& body) {
        snapshot->bodies.push_back(sample_of(body, *stage_.scenario.game));
    });
    stage_.record(std::move(snapshot));
}

void Witness::read_events() {
    const hantei_event* event = nullptr;
    while (stage_.run.check(hantei_client_poll(client_.get(), &event)) && event != nullptr) {
        if (event->type == HANTEI_EVENT_CONNECTED) count_arrival();
        if (event->type == HANTEI_EVENT_DISCONNECTED) reconnect_elsewhere();
        if (event->type == HANTEI_EVENT_VERDICT) stage_.ledger.lives_ended(*event->verdict);
    }
}

}  // namespace hantei::sim
