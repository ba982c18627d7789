#include "tests/support/match_network.hpp"

namespace hantei::test {
namespace {

const Address server_address = Address::loopback(Family::v4, 40000);
constexpr Millis step{10};
constexpr Millis one_way{20};

Vec3 head_of_entity(std::uint32_t entity) {
    return {0, head_height_m, 10.0 * entity};
}

}  // namespace

std::vector<std::string> Peer::finals(std::uint32_t player) const {
    std::vector<std::string> words;
    for (const Verdict& verdict : verdicts) {
        if (verdict.head.player != PlayerId{player} || !verdict.head.is_final()) continue;
        words.push_back(std::to_string(verdict.head.number) + ":" + Referee::word(verdict));
    }
    return words;
}

Network::Network(Game the_game, std::uint32_t max_matches, Stopwatch stopwatch)
    : game(std::make_shared<const Game>(std::move(the_game))),
      max_matches_(max_matches),
      stopwatch_(std::move(stopwatch)),
      tick_length_(game->rules.time.tick_rate.nanos(Duration::ticks(1))) {
    in_flight_.reserve(16384);
    arriving_.reserve(16384);
    start_server(unix_s() - 1);
}

void Network::restart_server() {
    start_server(server_unix_s());
}

void Network::start_server(std::uint64_t start_unix_s) {
    const ShardSettings settings{{.keys = keys_,
                                  .public_addresses = {server_address},
                                  .start_unix_s = start_unix_s,
                                  .start_at = now,
                                  .max_sessions = 32,
                                  .max_pending = 32,
                                  .max_used_tokens = 256},
                                 max_matches_,
                                 {},
                                 stopwatch_};
    shard = *Shard::create(settings, {game}, random_.split(),
                           [this](const ShardEvent& event) { on_shard_event(event); });
}

void Network::rotate_key() {
    keys_ = {random_key(random_), keys_.front()};
    restart_server();
}

bool Network::end_match(MatchId match) {
    return shard->end_match(match, now, [this](const Address& to, Bytes bytes) { from_server(to, bytes); });
}

void Network::on_shard_event(const ShardEvent& event) {
    disputes += event.kind == ShardEvent::Kind::disputed ? 1 : 0;
}

TokenClaims Network::claims(Role role, std::uint32_t player) const {
    TokenClaims made{MatchId{1}, game->hash, role, deployment, PlayerId{player}};
    if (role == Role::player) made.entities = {{player, 1}};
    return made;
}

Peer& Network::add_peer(const TokenClaims& claims) {
    Peer& peer = peers_.emplace_back();
    peer.claims = claims;
    peer.news.reserve(64);
    peer.verdicts.reserve(512);
    return peer;
}

Peer& Network::join(const TokenClaims& claims) {
    Peer& peer = add_peer(claims);
    start_process(peer);
    if (!embedded) connect(peer);
    return peer;
}

void Network::start_process(Peer& peer) {
    if (peer.claims.role == Role::host) {
        const auto broadcast = [this, &peer](Bytes packet) {
            for (Peer& other : peers_) {
                const bool is_its_player =
                    other.claims.role == Role::player && other.claims.match == peer.claims.match;
                if (is_its_player) post(Way::to_client, other, packet);
            }
        };
        const auto answer = [this](PlayerId player, Bytes packet) {
            for (Peer& other : peers_) {
                if (other.claims.player == player) post(Way::to_client, other, packet);
            }
        };
        HostSettings settings{.embedded = embedded, .send_to_player = answer};
        if (broadcasts) settings.broadcast = broadcast;
        peer.host = std::make_unique<Host>(*game, settings, random_.next(), Random(7));
    } else if (peer.is_relayed) {
        peer.client = std::make_unique<Client>(
            *game, random_.next(), [this, &peer](Bytes packet) { post(Way::to_host, peer, packet); });
    } else {
        peer.client = std::make_unique<Client>(*game, random_.next());
    }
}

Peer& Network::join_through(Peer& host, std::uint32_t player) {
    relaying_host_ = &host;
    Peer& peer = add_peer(claims(Role::player, player));
    peer.is_relayed = true;
    start_process(peer);
    REQUIRE(host.host->add_player(PlayerId{player}, peer.claims.entities));
    return peer;
}

void Network::connect(Peer& peer) {
    const Key& key = keys_[next_port_ % keys_.size()];
    connect(peer, *mint_token({random_.next(), {server_address}, encode_claims(peer.claims)}, key, unix_s(),
                              random_));
}

void Network::connect(Peer& peer, const Token& token) {
    peer.channel().close();
    peer.address = Address::loopback(Family::v4, next_port_++);
    peer.token = token;
    on_token(peer, token);
    peer.channel().open(*ClientSession::create(token, peer.steady(now), {.max_silence = Millis(1500)}),
                        [this, &peer](const Address&, Bytes datagram) {
                            on_datagram(Way::to_server, peer.address, datagram);
                            post(Way::to_server, peer, datagram);
                        });
}

FixedVector<Nanos, 2> Network::delays(const Peer& peer) {
    // A host stands beside its server.
    return {peer.host ? Nanos{0} : one_way};
}

Pose Network::host_pose(std::uint32_t entity) const {
    return head_at(*game, entity, {0, 0, 10.0 * entity});
}

void Network::post(Way way, Peer& peer, Bytes bytes) {
    if (way == Way::to_server || way == Way::to_host ? peer.mute : peer.deaf) return;
    if (way == Way::to_client && shows_payloads) on_payload(peer, bytes);
    if (const auto packet = way == Way::to_peer && shows_payloads ? parse_packet(bytes) : Drop{}) {
        BodyBuffer buffer;
        const auto token = read_token(peer.token);
        const auto body =
            open_packet(*packet, token->session.server_to_client, token->sealed.protocol_id, buffer);
        if (body && packet->type == PacketType::payload) on_payload(peer, *body);
    }
    for (const Nanos delay : delays(peer)) {
        in_flight_.push_back({now + delay, way, &peer, peer.address, {}});
        in_flight_.back().bytes.assign(bytes.data(), bytes.size());
    }
}

void Network::from_server(const Address& to, Bytes datagram) {
    on_datagram(Way::to_peer, to, datagram);
    for (Peer& peer : peers_) {
        if (peer.address == to) post(Way::to_peer, peer, datagram);
    }
}

void Network::inject(const Address& from, Bytes datagram) {
    shard->receive(from, datagram, now, server_unix_s(),
                   [this](const Address& to, Bytes sent) { from_server(to, sent); });
}

void Network::deliver(const InFlight& item) {
    const Instant own_now = now + (item.way == Way::to_host ? relaying_host_ : item.peer)->clock_offset;
    switch (item.way) {
        case Way::to_server:
            last_datagram = item.bytes;
            last_sender = item.address;
            return inject(item.address, item.bytes);
        case Way::to_peer: return item.peer->receive_datagram(server_address, item.bytes, now);
        case Way::to_host:
            return void(relaying_host_->host->relay(item.peer->claims.player, item.bytes, own_now));
        case Way::to_client: return void(item.peer->client->feed(item.bytes, own_now));
    }
}

void Network::run_frame(Peer& peer) {
    before_frame(peer);
    const Instant own_now = now + peer.clock_offset;
    if (peer.host) {
        if (!paused) {
            (void)peer.host->open_tick({tick}, own_now);
            for (std::uint32_t entity = 1; entity <= bodies; ++entity) {
                (void)peer.host->pose(host_pose(entity).view());
            }
            (void)peer.host->close_tick();
        }
        peer.host->update(own_now);
    } else {
        peer.client->update(own_now);
        for (const Pose& pose : peer.poses) {
            (void)peer.client->pose(pose);
        }
    }
    EventQueue& events = peer.host ? peer.host->events() : peer.client->events();
    while (const auto event = peer.polls ? events.poll() : std::nullopt) {
        on_event(peer, *event);
    }
}

void Network::on_event(Peer& peer, const Event& event) {
    Verdict verdict{event.head, {}};
    verdict.contacts.assign(event.contacts.data(), event.contacts.size());
    peer.differing += event.differs ? 1 : 0;
    switch (event.type) {
        case EventType::verdict: peer.verdicts.push_back(verdict); break;
        case EventType::pose_refused: peer.refused_poses.push_back(verdict); break;
        case EventType::prediction:
        case EventType::launch: break;
        case EventType::verdicts_skipped: peer.skipped += event.skipped; break;
        default: peer.news.push_back(event.type);
    }
}

void Network::run(int ms) {
    for (const Instant end = now + Millis(ms); now < end;) {
        now += step;
        if (now.time_since_epoch() % tick_length_ == Nanos{0}) {
            tick += paused ? 0 : 1;
            for (Peer& peer : peers_) {
                if (!peer.frozen) run_frame(peer);
            }
        }
        arriving_.clear();
        std::erase_if(in_flight_, [&](const InFlight& item) {
            const Peer* reader = item.way == Way::to_host ? relaying_host_ : item.peer;
            const bool arrives = item.due <= now && (item.way == Way::to_server || !reader->frozen);
            if (arrives) arriving_.push_back(item);
            return arrives;
        });
        for (const InFlight& item : arriving_) {
            deliver(item);
        }
        int slices = 0;
        do {
            shard->update(now, server_unix_s(),
                          [this](const Address& to, Bytes sent) { from_server(to, sent); });
        } while (shard->is_behind() && ++slices < slices_per_step);
    }
}

AttackNumber Network::shoot(Peer& player, std::uint32_t target, std::uint8_t weapon) {
    const auto own = static_cast<std::uint32_t>(player.claims.player);
    const Aim aim = aim_of(head_of_entity(own), head_of_entity(target) - head_of_entity(own));
    const auto prediction = player.client->attack({EntityId{own}, weapon, aim});
    if (!prediction) throw std::logic_error(prediction.error().message);
    return (*prediction)->head.number;
}

std::uint64_t Network::drops(std::string_view reason) const {
    std::uint64_t found = 0;
    shard->for_each_drop(
        [&](std::string_view name, std::uint64_t count) { found += name == reason ? count : 0; });
    return found;
}

std::uint64_t Network::unix_s() const {
    return 1'700'000'000 + std::chrono::duration_cast<std::chrono::seconds>(now.time_since_epoch()).count();
}

}  // namespace hantei::test
