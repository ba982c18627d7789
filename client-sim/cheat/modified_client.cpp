#include "client-sim/cheat/modified_client.hpp"

#include "client-sim/oracle/figure.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {

ModifiedClient::ModifiedClient(Stage& stage, hantei_player id, Host* host)
    : Player(stage, id),
      game_(*stage.scenario.game),
      client_(game_, stage.run.random.next() | 1, [this](Bytes payload) { send(payload); }),
      host_(host) {
    if (host == nullptr) actor_.emplace(stage, id, 0);
    if (host == nullptr || stage.options.mode == Mode::hosted) open_session();
}

void ModifiedClient::open_session() {
    Run& run = stage_.run;
    const auto port = stage_.open_port([this](const Address& from, Bytes datagram) {
        link().send_down(datagram, [this, from](Bytes arrived) {
            const Bytes payload = session_.value().receive(from, arrived, local_now());
            if (!payload.empty()) feed(payload);
        });
    });
    if (!port) return run.fail(port.error());
    port_ = *port;

    TokenClaims claims = stage_.claims(Role::player, id());
    claims.entities = {{id(), 1}};
    claims.rewind = stage_.options.rewind;
    if (actor_) {
        claims.rig = static_cast<std::uint8_t>(stage_.rig_of(id()));
        claims.team = stage_.team_of(id());
    }
    const auto token = mint_token({run.random.next(), {stage_.server()}, encode_claims(claims)},
                                  run.network.key(), run.network.unix_s(), run.random);
    if (!token) return run.fail(token.error());
    auto session = ClientSession::create(*token, local_now());
    if (!session) return run.fail(session.error());
    session_ = *std::move(session);
}

void ModifiedClient::send(Bytes payload) {
    Payload out = copy_payload(payload);
    Message message;
    UnpackedPoses unpacked;
    if (!decode_message(out, game_, message, &unpacked)) return;
    if (const auto* poses = std::get_if<OwnerPoses>(&message)) on_sent(*poses);
    if (auto* packet = std::get_if<ClientPacket>(&message)) {
        if (!rewrite(*packet)) return;
        out = encode(*packet);
    }
    if (session_) {
        session_->send_payload(out, local_now(),
                               [this](const Address&, Bytes datagram) { transmit(datagram); });
    } else if (host_ != nullptr) {
        link().send_up(Bytes(out), [this](Bytes arrived) { host_->relay(id(), arrived); });
    }
}

void ModifiedClient::transmit(Bytes datagram) {
    link().send_up(datagram, [this](Bytes sent) { stage_.run.network.send(port_, sent); });
}

void ModifiedClient::feed(Bytes packet) {
    const Payload payload = copy_payload(packet);
    Message message;
    if (!decode_message(payload, game_, message)) return;
    if (const auto* from_match = std::get_if<ServerPacket>(&message)) on_received(*from_match);
    (void)client_.feed(payload, local_now());
    read_events();
}

void ModifiedClient::frame() {
    if (session_)
        session_->update(local_now(), [this](const Address&, Bytes datagram) { transmit(datagram); });
    client_.update(local_now());
    read_events();
    if (!client_.is_ready()) return;
    has_joined_ = true;
    give_pose();
    if (stage_.is_playing) cheat(client_.frame().value());
}

Sample ModifiedClient::true_body(Nanos later) {
    const double hz = stage_.scenario.tick_hz();
    const double now = host_ != nullptr ? host_->own_time(uplink()).predicted : to_seconds(uptime()) * hz;
    Sample body;
    own_actor().sample(now + to_seconds(later) * hz, body);
    return body;
}

Vec3 ModifiedClient::true_eye(Nanos later) {
    const Sample body = true_body(later);
    return Figure(game_.rigs[body.rig], body, nullptr, 0).eye();
}

void ModifiedClient::give_pose() {
    if (!actor_) return;
    const double tick = to_seconds(uptime()) * stage_.scenario.tick_hz();
    actor_->sample(tick, body_);
    actor_->forget_before(static_cast<std::int64_t>(tick - stage_.scenario.tick_hz()));
    if (stage_.is_playing) disguise(body_);

    FixedVector<CapsuleEnds, max_capsules_per_rig> ends;
    for (const Ends& capsule : body_.ends) {
        ends.push_back({capsule.a, capsule.b});
    }
    const PoseHead state{.entity = EntityId{id()},
                         .weapons = UINT32_MAX,
                         .life = body_.status.life,
                         .flags = body_.status.flags,
                         .rig = static_cast<std::uint8_t>(body_.rig)};
    const Rotation& turn = body_.rotation;
    const auto pose = quantise(state, {body_.position, {turn.x, turn.y, turn.z, turn.w}}, ends, game_.rigs);
    if (!pose) return stage_.run.fail({std::string("the cheater's pose: ") + describe(pose.error())});
    (void)client_.pose(*pose);
}

void ModifiedClient::read_events() {
    while (const auto event = client_.events().poll()) {
        if (event->type != EventType::verdict && event->type != EventType::pose_refused) continue;
        if (event->head.player == PlayerId{id()}) on_verdict(*event);
        for (const RuledContact& ruled : event->contacts) {
            const bool is_killed =
                ruled.contact.entity == EntityId{id()} && ruled.dealt > 0 && ruled.health == 0;
            if (is_killed && actor_) actor_->kill(ruled.contact.life);
        }
    }
}

}  // namespace hantei::sim
