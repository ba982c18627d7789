#include "tests/system/chaos/chaos.hpp"

#include <cstdio>

#include "tests/support/allocations.hpp"

namespace hantei::test {
namespace {

using Mode = Plan::Mode;
using std::chrono::seconds;

constexpr double attacks_per_second = 4;
/// How much older than its fire time the abuser's view is.
constexpr Millis forged_rewind{400};
/// Longer than any run of faults keeps a verdict from a listener.
constexpr seconds patience{120};
constexpr seconds recovery_limit{10};

Game game_for(const Plan& plan) {
    Game game = armed_game();
    TimeRules& time = game.rules.time;
    time.tick_rate = {plan.tick_hz};
    time.snapshot_hz = time.packet_hz = plan.tick_hz > 25 ? plan.tick_hz / 2 : plan.tick_hz;
    time.interpolation = Millis(100);
    game.rules.audience = plan.audience;
    // The audit expects every bystander to hear every verdict.
    game.rules.snapshots.relevance = RelevanceRule::everyone;
    time.reconnect = plan.reconnect;
    game.rules.max_players = 8;
    game.rules.max_bodies = plan.is_full ? 32 : 8;
    game.rules.max_live_attacks = 16;
    game.cooldown_groups.emplace_back("flame");
    std::get<ProjectileWeapon>(game.weapons[rocket].kind).lifetime = Millis(600);
    game.weapons.push_back(
        {"shotgun", 0, Millis{100}, damage_layer, 5, {}, RayWeapon{.pellets = 20, .spread_degrees = 4}});
    game.weapons.push_back({"flame",
                            3,
                            Millis{500},
                            damage_layer,
                            5,
                            {},
                            HazardWeapon{.radius_m = plan.is_full ? 3.0 : 1.0,
                                         .range_m = 3,
                                         .duration = Millis(600),
                                         .pulse = Millis(200),
                                         .spreads = plan.is_full}});
    game.weapons.push_back(game.weapons[rocket]);
    game.weapons[charge].kind = ProjectileWeapon{.speed_mps = 6,
                                                 .lifetime = Millis(600),
                                                 .explosion = Explosion{.radius_m = 1.5, .damage = 5},
                                                 .on_body = Response::bounce,
                                                 .remote = true};
    game.weapons.push_back(game.weapons[sword]);
    const Vec3 right{-1, head_height_m, 1}, left{1, head_height_m, 1}, neck{0, head_height_m, 0};
    game.weapons[slash].kind = MeleeWeapon{
        .duration = Millis(200),
        .hit_stop = Millis(30),
        .hitboxes = {{.from = Millis(50), .to = Millis(150), .track = {{neck, right}, {neck, left}}}}};
    game.weapons[slash].defence = Millis(100);
    return game;
}

std::uint32_t number_of(const Peer& peer) {
    return static_cast<std::uint32_t>(peer.claims.player);
}

}  // namespace

Plan Plan::of(std::uint64_t seed) {
    Dice dice(~seed);
    return {.seed = seed,
            .mode = static_cast<Mode>(seed % 4),
            .tick_hz = dice.one_in(4) ? 50 : 20,
            .audience = dice.one_in(2) ? Audience::everyone : static_cast<Audience>(dice.below(3)),
            .has_humanoids = dice.one_in(8),
            .is_full = dice.one_in(12),
            .has_abuser = dice.one_in(3),
            .has_distant_host = dice.one_in(3),
            .reconnect = Millis(dice.one_in(4) ? 10'000 : 30'000)};
}

Chaos::Chaos(const Plan& plan, bool narrates)
    : Network(game_for(plan)), plan_(plan), narrates_(narrates), dice_(plan.seed), audit_(game->rules) {
    const bool is_relayed = plan.mode == Mode::sidecar || plan.mode == Mode::embedded;
    deployment = is_relayed                  ? Deployment::sidecar
                 : plan.mode == Mode::hosted ? Deployment::hosted
                                             : Deployment::standalone;
    embedded = plan.mode == Mode::embedded;
    bodies = plan.is_full ? game->rules.max_bodies : plan.has_humanoids ? 6 : plan_.abuser();
    if (plan.mode != Mode::standalone) {
        host_ = &machines_.emplace_back(Machine{&join(claims(Role::host)), audit_.start(PlayerId::host)});
        host_->weather = best_weather(*host_);
        audit_.lose_conversation(host_->process, now);
    }
    for (std::uint32_t id = 1; id <= plan.honest_players() + (plan.has_abuser ? 1 : 0); ++id) {
        TokenClaims terms = claims(Role::player, id);
        terms.rig = plan.has_humanoids && !host_ ? humanoid_rig : head_rig;
        Peer& peer = is_relayed ? join_through(*host_->peer, id) : join(terms);
        if (host_ == nullptr) peer.poses.resize(1);
        machines_.push_back({&peer, audit_.start(PlayerId{id})});
    }
    if (plan.has_abuser) abuser_ = &machines_.back();
    for (Machine& machine : machines_) {
        machine.in_touch_at = now;
    }
    audit_.seen["full match"] += plan.is_full ? 1 : 0;
    audit_.seen["distant host"] += plan.has_distant_host && host_ != nullptr && !embedded ? 1 : 0;
}

Chaos::Weather Chaos::best_weather(const Machine& machine) const {
    if (&machine != host_) return {10};
    return plan_.has_distant_host ? Weather{.delay_ms = 30, .loss = 0.02, .burst = 0.02} : Weather{0};
}

void Chaos::suffer(Nanos span) {
    const double tick_s = 1.0 / static_cast<double>(plan_.tick_hz);
    for (const Instant end = now + span; now < end;) {
        if (dice_.chance(tick_s / plan_.mean_s_between_faults)) strike();
        step();
    }
}

void Chaos::recover() {
    const Instant start = paused_until_ = wall_clock_wrong_until_ = now;
    for (Machine& machine : machines_) {
        machine.weather = best_weather(machine);
        machine.deaf_until = machine.mute_until = machine.frozen_until = machine.unread_until = now;
        if (machine.returns_at) machine.returns_at = now;
    }
    const auto is_stuck = [&](const Machine& machine) {
        const bool is_honest = &machine != host_ && &machine != abuser_;
        return is_honest && (machine.returns_at || !audit_.was_judged_since(machine.process, start));
    };
    Nanos unready{};
    while (std::any_of(machines_.begin(), machines_.end(), is_stuck)) {
        // A server that started under a clock that ran ahead says that it is not ready, for up to one token
        // lifetime, when the corrected clock passes that time again.
        if (!shard->ready(server_unix_s())) unready += Nanos(seconds(1)) / plan_.tick_hz;
        if (now - start > recovery_limit + std::min<Nanos>(unready, seconds(default_token_lifetime_s)))
            throw Violation("a player cannot attack after the faults have stopped");
        step();
    }
    is_playing_ = false;
    for (const Instant end = now + recovery_limit; now < end && !audit_.owes_nothing();) {
        step();
    }
    // Those who are owed nothing may still hear of the last attacks.
    for (const Instant end = now + Millis(300); now < end;) {
        step();
    }
    audit_.close_before(Instant::max());
    is_playing_ = true;
}

void Chaos::step() {
    paused = now < paused_until_;
    if (now >= wall_clock_wrong_until_) wall_clock_offset_s = 0;
    for (Machine& machine : machines_) {
        mend(machine);
        if (is_playing_ && &machine != host_ && &machine != abuser_ && !machine.peer->frozen) play(machine);
    }
    has_admitted_ = false;
    own_allocations_ = 0;
    const std::size_t before = allocation_count();
    run(static_cast<int>(1000 / plan_.tick_hz));

    // Every queue takes its memory when its owner is made, so one that outgrows its limit allocates.
    const std::size_t allocations = allocation_count() - before - own_allocations_;
    if (!has_admitted_) {
        if (allocations > joins_under_way_) throw Violation("something allocated, though nobody joined");
        joins_under_way_ -= allocations;
    }
    if (now.time_since_epoch() % patience == Nanos{0}) audit_.close_before(now - patience);
}

/// The bodies sway in a row, within a sword's reach of their neighbours.
Vec3 Chaos::root_of(std::uint32_t entity) const {
    const double time_s = std::chrono::duration<double>(now.time_since_epoch()).count();
    return {0.2 * std::sin(3 * time_s + entity), 0, 1.2 * entity};
}

Pose Chaos::host_pose(std::uint32_t entity) const {
    return pose_of(*game, entity, plan_.has_humanoids ? humanoid_rig : head_rig, {root_of(entity)});
}

Aim Chaos::aim_for(std::uint32_t entity) {
    const Vec3 own = root_of(entity);
    const Vec3 target = root_of(entity == 1 || dice_.one_in(2) ? entity + 1 : entity - 1);
    return aim_of(own + Vec3(0, head_height_m, 0), target - own + dice_.point(0.1));
}

void Chaos::play(Machine& machine) {
    Client& client = *machine.peer->client;
    const std::uint32_t entity = number_of(*machine.peer);
    if (machine.swing != 0 && !client.steer(machine.swing, aim_for(entity))) machine.swing = 0;
    if (dice_.one_in(30)) (void)client.end(Ending::detonate, {.weapon = charge});
    if (!dice_.chance(attacks_per_second / static_cast<double>(plan_.tick_hz))) return;
    if (!client.frame() ||
        audit_.has_attack_at(machine.peer->claims.player, client.frame().value().drawn.view.time))
        return;

    const std::uint8_t weapon =
        std::array{rifle, rifle, shotgun, sword, rocket, flame, charge, slash}[dice_.below(8)];
    Aim aim = aim_for(entity);
    if (weapon == slash) aim.origin = quantise_point(root_of(entity)).value();
    const auto prediction = client.attack({EntityId{entity}, weapon, aim});
    if (!prediction) return;
    const VerdictHead& head = (*prediction)->head;
    if (weapon == sword) machine.swing = head.number;
    audit_.made(machine.process, head, client.frame().value().clock.value(), now);
    if (narrates_) note("attack " + std::to_string(head.number), *machine.peer);
}

void Chaos::before_frame(Peer& peer) {
    if (!peer.poses.empty()) peer.poses.front() = host_pose(number_of(peer));
    if (abuser_ != nullptr && &peer == abuser_->peer && peer.client->is_ready()) abuse(peer);
}

/// Its own packets take the place of the library's, so it never commits to a view. It asks for too long a
/// rewind, and now and then floods its session with damaged copies.
void Chaos::abuse(Peer& peer) {
    Client& client = *peer.client;
    const Aim aim = aim_for(plan_.abuser());
    if (abused_channel_ != client.channel().id()) {
        // One lawful attack tells it where the numbers stand.
        const auto first = client.attack({EntityId{plan_.abuser()}, rifle, aim});
        if (!first) return;
        abused_channel_ = client.channel().id();
        next_forgery_ = (*first)->head.number + 1;
    }
    const MatchTime fire = client.frame().value().clock.value();
    const MatchTime view = fire - game->rules.time.tick_rate.duration(forged_rewind);
    if (view < MatchTime{}) return;
    ClientPacket packet;
    packet.actions.push_back(Attack{
        next_forgery_, EntityId{plan_.abuser()}, pistol, client.epoch(), fire, {view, {0, 1}, {}}, aim});
    client.channel().send(packet, peer.steady(now));
    if (!dice_.one_in(40)) return;

    // Without an attack, since a damaged one could be a lawful one.
    packet.actions.clear();
    const Payload payload = encode(packet);
    FixedVector<std::uint8_t, max_payload_bytes> damaged;
    for (int copy = 0; copy < 100; ++copy) {
        damaged.assign(Bytes(payload).data(), Bytes(payload).size());
        damaged[dice_.below(damaged.size())] = static_cast<std::uint8_t>(dice_.below(256));
        send(peer, damaged);
    }
}

FixedVector<Nanos, 2> Chaos::delays(const Peer& peer) {
    Machine& machine = machine_of(peer);
    const Weather& weather = machine.weather;
    machine.is_losing = dice_.chance(machine.is_losing ? weather.burst : weather.loss);
    if (machine.is_losing) return {};
    // Each copy draws its own delay, so packets overtake each other.
    const auto delay = [&] {
        return Nanos(std::llround((weather.delay_ms + dice_.between(0, weather.jitter_ms)) * 1e6));
    };
    if (dice_.chance(weather.duplication)) return {delay(), delay()};
    return {delay()};
}

void Chaos::on_event(Peer& peer, const Event& event) {
    const std::size_t before = allocation_count();
    const VerdictHead& head = event.head;
    if (narrates_ && event.type != EventType::prediction) {
        note("event " + std::to_string(static_cast<int>(event.type)) + " " + peer.ending() + ": player " +
                 std::to_string(static_cast<std::uint32_t>(head.player)) + ", attack " +
                 std::to_string(head.number) + ", " + name(head.outcome) + ", " + name(head.reason),
             peer);
    }
    const bool is_abuser = abuser_ != nullptr && &peer == abuser_->peer;
    if (event.type == EventType::connected && !is_abuser) audit_.connected(machine_of(peer).process);
    if (event.type == EventType::verdicts_skipped && !is_abuser)
        throw Violation("a peer was denied verdicts, though the match is within the game's limits");
    if (event.type == EventType::verdict && head.player == PlayerId{plan_.abuser()}) {
        check_forgery(peer, head);
    } else if (event.type == EventType::verdict && !is_abuser) {
        audit_.heard(machine_of(peer).process, event);
    }
    own_allocations_ += allocation_count() - before;
}

void Chaos::check_forgery(const Peer& listener, const VerdictHead& head) {
    if (&listener == abuser_->peer) next_forgery_ = std::max(next_forgery_, head.number + 1);
    if (head.weapon != pistol || head.outcome >= Outcome::refused) return;
    ++audit_.seen["forged rewind"];
    const TimeRules& rules = game->rules.time;
    if (head.used - head.asked <
        rules.tick_rate.duration(forged_rewind - rules.max_rewind - rules.max_future))
        throw Violation("the abuser was rewound beyond the cap");
}

void Chaos::on_shard_event(const ShardEvent& event) {
    has_admitted_ = has_admitted_ || event.kind == ShardEvent::Kind::joined;
}

void Chaos::on_token(const Peer& peer, const Token& token) {
    const std::size_t line = peer.address.port() % ports_kept;
    if (token == abusers_token_) {
        nonces_of_[line] = abusers_nonces_;
        // What the abuser itself repeats is its own loss.
        nonces_[abusers_nonces_][0] = 0;
        return;
    }
    nonces_[line] = {};
    nonces_of_[line] = line;
    if (peer.claims.player == PlayerId{plan_.abuser()}) {
        abusers_token_ = token;
        abusers_nonces_ = line;
    }
    // A host tells a new server of all its players, and the server lists those that it had.
    if (peer.host && plan_.mode == Mode::sidecar) joins_under_way_ = 2 * plan_.abuser();
}

/// A token has one key for each direction, and a packet's sequence is its nonce.
void Chaos::on_datagram(Way way, const Address& address, Bytes datagram) {
    const Packet packet = *parse_packet(datagram);
    if (packet.type == PacketType::request) return;
    const std::size_t range = way == Way::to_server ? 0 : 1 + (packet.sequence >> 63);
    std::uint64_t& unused = nonces_[nonces_of_[address.port() % ports_kept]][range];
    if (packet.sequence < unused) throw Violation("a key was used with a nonce that it may have had before");
    unused = packet.sequence + 1;
}

Chaos::Machine& Chaos::machine_of(const Peer& peer) {
    return machines_[number_of(peer) - (host_ != nullptr ? 0 : 1)];
}

void Chaos::note(const std::string& what, const Peer& peer) const {
    const auto ms = std::chrono::duration_cast<Millis>(now.time_since_epoch() - std::chrono::hours(1));
    std::printf("%8lld ms, peer %u: %s\n", static_cast<long long>(ms.count()), number_of(peer), what.c_str());
}

}  // namespace hantei::test
