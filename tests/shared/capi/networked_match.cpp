#include "tests/shared/capi/networked_match.hpp"

namespace hantei::test {
namespace {

constexpr std::int64_t step_ns = 625'000;
constexpr auto frame_ns = static_cast<std::int64_t>(NetworkedMatch::frame_ms * 1e6);
static_assert(tick_ns % step_ns == 0 && frame_ns % step_ns == 0);
constexpr int server_rtt_ms = 10;
constexpr std::uint16_t first_port = 50000;

/// Not an assertion unless it fails, since it runs in every frame.
void expect_ok(const Status& status) {
    if (!status) FAIL(last_error());
}

std::string copy_of(const void* packet, std::size_t size) {
    return {static_cast<const char*>(packet), size};
}

}  // namespace

std::string AttackLog::result() const {
    const std::string outcome = hantei_outcome_name(verdict.outcome);
    return verdict.reason == HANTEI_REASON_NONE ? outcome
                                                : outcome + ' ' + hantei_reason_name(verdict.reason);
}

std::vector<hantei_attack_contact> AttackLog::all(hantei_contact_kind kind) const {
    std::vector<hantei_attack_contact> found = contacts;
    std::erase_if(found, [&](const hantei_attack_contact& contact) { return contact.kind != kind; });
    return found;
}

hantei_attack_contact AttackLog::only(hantei_contact_kind kind) const {
    INFO("contacts of kind " << int{kind} << " in a verdict of " << result());
    const auto found = all(kind);
    REQUIRE(found.size() == 1);
    return found[0];
}

double AttackLog::ms_until(const hantei_attack_contact& contact) const {
    return static_cast<double>(contact.time - launch.value().time) / HANTEI_TICK * tick_ns / 1e6;
}

NetworkedMatch::NetworkedMatch(const char* path, MatchKind kind, int rtt_ms)
    : kind_(kind), rtt_ms_(rtt_ms), game(must(Game::open(path))) {
    HostDef host_def;
    host_def.embedded = kind == MatchKind::embedded;
    host_def.seed = 1;
    host_def.user = this;
    if (is_relayed()) {
        host_def.send_to_player = [](void* user, hantei_player player, const void* packet, size_t size) {
            auto* self = static_cast<NetworkedMatch*>(user);
            self->send(static_cast<std::uint16_t>(player), [=, bytes = copy_of(packet, size)] {
                expect_ok(self->client_of(player).feed(bytes.data(), bytes.size(), self->now_ns));
            });
        };
    }
    host = must(Host::create(game, host_def));
    if (kind != MatchKind::embedded) {
        server_.emplace(path, [this](std::uint16_t port, std::string datagram) {
            const auto id = static_cast<std::uint16_t>(port - first_port);
            send(id, [this, id, bytes = std::move(datagram)] {
                Connection to = id == 0 ? host.connection() : client_of(id).connection();
                expect_ok(
                    to.receive({4, {127, 0, 0, 1}, VirtualServer::port}, bytes.data(), bytes.size(), now_ns));
            });
        });
        if (kind != MatchKind::standalone) connect(host.connection(), 0);
    }

    for (std::uint16_t player = 1; player <= 2; ++player) {
        ClientDef def;
        def.user = &endpoints_[player];
        if (is_relayed()) {
            def.send_to_host = [](void* user, const void* packet, size_t size) {
                const Endpoint from = *static_cast<Endpoint*>(user);
                from.match->send(from.id, [from, bytes = copy_of(packet, size)] {
                    expect_ok(
                        from.match->host.relay(from.id, bytes.data(), bytes.size(), from.match->now_ns));
                });
            };
        }
        client_of(player) = must(Client::create(game, def));
        const hantei_entity own = player;
        if (!is_relayed()) {
            connect(client_of(player).connection(), player);
        } else {
            expect_ok(host.add_player(player, &own, 1));
        }
    }
    poses[1] = make_pose(1, 0, {0, 0, 0});
    poses[2] = make_pose(2, 0, {-10, 0, -10});
    run(1000 + 6 * rtt_ms);
    REQUIRE((must(client.describe())->ready && must(other.describe())->ready));
}

void NetworkedMatch::connect(Connection connection, std::uint16_t id) {
    const hantei_entity own = id;
    TokenDef terms;
    terms.role = id == 0 ? HANTEI_ROLE_HOST : id == 3 ? HANTEI_ROLE_OBSERVER : HANTEI_ROLE_PLAYER;
    terms.deployment = kind_ == MatchKind::hosted ? HANTEI_HOSTED
                       : is_relayed()             ? HANTEI_SIDECAR
                                                  : HANTEI_STANDALONE;
    terms.key = VirtualServer::key;
    terms.servers = &VirtualServer::address;
    terms.server_count = 1;
    terms.match = 1;
    terms.game_hash = must(game.describe())->hash;
    terms.player = id;
    terms.entities = &own;
    terms.entity_count = terms.role == HANTEI_ROLE_PLAYER ? 1 : 0;
    const ConnectToken token = must(mint_token(terms, VirtualServer::unix_s));

    ConnectionDef def;
    def.token = token.data();
    def.token_size = token.size();
    def.user = &endpoints_[id];
    def.send = [](void* user, const hantei_address*, const void* datagram, size_t size) {
        const Endpoint from = *static_cast<Endpoint*>(user);
        from.match->send(from.id, [from, bytes = copy_of(datagram, size)] {
            from.match->server_->receive(static_cast<std::uint16_t>(first_port + from.id), bytes,
                                         from.match->now_ns);
        });
    };
    expect_ok(connection.open(def, now_ns));
}

void NetworkedMatch::send(std::uint16_t id, std::function<void()> deliver) {
    in_flight_.emplace(now_ns + std::int64_t{id == 0 ? server_rtt_ms : rtt_ms_} * 500'000,
                       std::move(deliver));
}

void NetworkedMatch::frame() {
    do {
        now_ns += step_ns;
        while (!in_flight_.empty() && in_flight_.begin()->first <= now_ns) {
            in_flight_.extract(in_flight_.begin()).mapped()();
        }
        if (now_ns % tick_ns == 0 && kind_ != MatchKind::standalone) run_host_tick();
        if (server_) server_->update(now_ns);
    } while (now_ns % frame_ns != 0);

    run_client_frame(1, client_log);
    run_client_frame(2, other_log);
    if (observer.get() != nullptr) run_client_frame(3, observer_log);
}

void NetworkedMatch::run_client_frame(hantei_player player, PeerLog& log) {
    Client& peer = client_of(player);
    expect_ok(peer.update(now_ns));
    if (kind_ == MatchKind::standalone && poses.contains(player)) {
        if (const Status posed = peer.pose(poses[player]); posed.code != HANTEI_NOT_READY) expect_ok(posed);
    }
    while (const hantei_event* event = peer.poll()) {
        record(*event, log);
    }
}

void NetworkedMatch::admit_observer() {
    observer = must(Client::create(game));
    connect(observer.connection(), 3);
    run(1000 + 6 * rtt_ms_);
}

void NetworkedMatch::run(double ms) {
    for (const double until_ms = now_ms() + ms; now_ms() < until_ms;) {
        frame();
    }
}

void NetworkedMatch::run_host_tick() {
    expect_ok(host.open_tick(++tick_, now_ns));
    while (const hantei_event* event = host.poll()) {
        record(*event, host_log);
        if (on_host_event) on_host_event(*event);
    }
    for (const auto& [entity, velocity] : velocities) {
        hantei_vec3& position = poses.at(entity).position;
        position = to_c(to_glm(position) + velocity * (tick_ns / 1e9));
    }
    for (const auto& [entity, pose] : poses) {
        if (!must(game.rig(pose.rig))->prop || std::erase(new_props_, entity) > 0) expect_ok(host.pose(pose));
    }
    expect_ok(host.close_tick());
    expect_ok(host.update(now_ns));
}

void NetworkedMatch::record(const hantei_event& event, PeerLog& log) const {
    if (event.type == HANTEI_EVENT_DISCONNECTED) FAIL("a peer was disconnected");
    if ((event.launch != nullptr) != (event.type == HANTEI_EVENT_LAUNCH))
        FAIL("only a launch event has a launch");
    if (event.launch != nullptr) {
        AttackLog& attack = log.of(event.launch->number, event.launch->player);
        if (attack.launch || attack.verdict.number != 0) FAIL("a launch must come once, before any verdict");
        attack.launch = *event.launch;
        attack.launch_ms = now_ms();
    }
    if (event.type != HANTEI_EVENT_VERDICT && event.type != HANTEI_EVENT_PREDICTION) return;
    AttackLog& attack = log.of(event.verdict->number, event.verdict->player);
    auto& kept = event.type == HANTEI_EVENT_VERDICT ? attack.contacts : attack.predicted;
    kept.insert(kept.end(), contacts(*event.verdict).begin(), contacts(*event.verdict).end());
    if (event.type == HANTEI_EVENT_PREDICTION) return;
    if (attack.is_final()) FAIL("a verdict came after the final one");
    attack.verdict = *event.verdict;
    attack.verdict.contacts = nullptr;
    attack.verdict.pellets = nullptr;
    attack.verdict_ms = now_ms();
}

hantei_pose& NetworkedMatch::add(hantei_entity entity, const glm::dvec3& position, const char* rig) {
    const std::uint32_t index = must(game.find(HANTEI_RIGS, rig));
    if (must(game.rig(index))->prop) new_props_.push_back(entity);
    return poses[entity] = make_pose(entity, index, position);
}

glm::dvec3 NetworkedMatch::eye_of(hantei_entity entity) {
    return to_glm(must(must(client.scene()).body(entity))->eye);
}

hantei_attack NetworkedMatch::aim(const char* weapon, const glm::dvec3& at) {
    const glm::dvec3 eye = eye_of(1);
    return make_attack(1, this->weapon(weapon), eye, at - eye);
}

const AttackLog& NetworkedMatch::await(std::uint64_t number) {
    PeerLog& judged = kind_ == MatchKind::standalone ? client_log : host_log;
    for (const double until_ms = now_ms() + 10'000;
         !judged.of(number).is_final() || !client_log.of(number).is_final(); frame()) {
        if (now_ms() > until_ms) FAIL("attack " << number << " has no final verdict");
    }
    CHECK(client_log.of(number).result() == judged.of(number).result());
    return judged.of(number);
}

const AttackLog& NetworkedMatch::confirm(std::uint64_t number) {
    const AttackLog& judged = await(number);
    INFO("attack " << number << " is " << judged.result());
    CHECK_FALSE(client_log.of(number).verdict.differs);
    CHECK_FALSE(client_log.of(number).verdict.inexact);
    return judged;
}

}  // namespace hantei::test
