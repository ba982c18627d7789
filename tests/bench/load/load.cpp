#include "tests/bench/load/load.hpp"

#include "shared/net/ack_delay.hpp"

namespace hantei::bench {
namespace {

constexpr Millis joining{500};
/// Until then a match has too little history to shoot at.
constexpr Millis first_shot{400};
/// How much longer than its weapon's cooldown a player waits.
constexpr std::chrono::microseconds trigger_delay{100};
constexpr Millis rewind{70};
constexpr Epoch epoch{1};

}  // namespace

/// A host or a player.
class Load::Peer {
public:
    Peer(Load& load, std::size_t index, PlayerId player)
        : channel(load.game_,
                  player == PlayerId::host ? ClientChannel::End::host : ClientChannel::End::client,
                  load.events_, index + 1),
          load_(load),
          match_(index / load.workload_.peers_per_match()),
          player_(player) {
        if (player == PlayerId::host) stream.emplace(load.game_, channel);
        if (load.workload_.deployment == Deployment::sidecar) relayed.resize(load.workload_.script.players());
    }

    /// One player's attacks.
    struct Shooter {
        AttackNumber next = 1;
        /// Those that have had no final verdict.
        std::uint32_t awaited = 0;
        /// In a sidecar: when its client's last packet reached the host.
        Instant relayed_at;
        /// By number, for as long as any verdict can take.
        std::array<Instant, 64> left_at;
    };
    [[nodiscard]] Shooter& shooter(PlayerId player) {
        return relayed.empty() ? own : relayed[static_cast<std::size_t>(player) - 1];
    }

    /// With the attacks that have not been acknowledged.
    void send_packet(const std::optional<Commitment>& commitment, Instant now) {
        ClientPacket packet;
        packet.actions.assign(pending.data(), std::min(pending.size(), max_pending_attacks));
        if (channel.is_welcomed()) packet.commitment = commitment;
        if (commitment && commitment->view.tick() >= Tick{0}) {
            // It reads no snapshot, but acknowledges one as old as a real player's, which costs the server
            // the same.
            const Tick view = commitment->view.tick();
            packet.snapshot_ack = {epoch, view - view.number % load_.game_.rules.time.snapshot_interval()};
        }
        channel.send(packet, now);
    }

    void receive(Bytes datagram, Instant now) {
        const auto input = channel.receive_datagram(load_.server_, datagram, now);
        const auto* reply = std::get_if<ClientChannel::Reply>(&input);
        if (reply == nullptr) return;
        for (std::uint32_t player = 1; reply->is_new_channel && player <= relayed.size(); ++player) {
            stream.value().add(Join{PlayerId{player}, {{player, 1}}});
        }
        if (stream) stream->acknowledge(reply->packet->stream, now);
        std::erase_if(pending, [&](const PlayerAction& sent) {
            return as_attack(sent).number < reply->packet->next_attack;
        });
        for (const Notice* notice; (notice = channel.verdicts().front()) != nullptr;
             channel.verdicts().pop()) {
            if (const auto* verdict = std::get_if<Verdict>(notice)) count(*verdict, now);
        }
    }

    ClientChannel channel;
    std::optional<HostStream> stream;
    Shooter own;
    std::vector<Shooter> relayed;
    std::vector<PlayerAction> pending;

private:
    void count(const Verdict& verdict, Instant now) {
        const VerdictHead& head = verdict.head;
        LoadCounts& counts = load_.counts_;
        if (stream) counts.contacts += verdict.contacts.size();
        const auto* hazard = std::get_if<HazardWeapon>(&load_.game_.weapons[head.weapon].kind);
        if (hazard != nullptr && head.outcome != Outcome::refused) time_hazard(verdict, *hazard, now);
        if ((head.player != player_ && relayed.empty()) || !head.is_final()) return;
        const auto& left_at = shooter(head.player).left_at;
        --shooter(head.player).awaited;
        ++counts.verdicts;
        counts.hits += head.outcome == Outcome::hit;
        counts.spoilt += head.outcome == Outcome::refused || head.clamped;
        if (head.outcome == Outcome::hit && !is_live(load_.game_.weapons[head.weapon]))
            counts.latencies.push_back(now - left_at[head.number % left_at.size()]);
    }

    void time_hazard(const Verdict& verdict, const HazardWeapon& hazard, Instant now) {
        const auto is_own = [&](const RuledContact& ruled) {
            return static_cast<std::uint32_t>(ruled.contact.entity) == static_cast<std::uint32_t>(player_);
        };
        if (!stream && verdict.head.player != player_ && std::ranges::none_of(verdict.contacts, is_own))
            return;
        const TickRate rate = load_.game_.rules.time.tick_rate;
        const Duration elapsed = verdict.contacts.empty() ? rate.duration(hazard.duration)
                                                          : Duration{verdict.contacts.back().contact.delay};
        const Instant happened =
            load_.starts_[match_] + rate.nanos(verdict.head.used + elapsed - MatchTime{});
        load_.counts_.longest_hazard_delay = std::max(load_.counts_.longest_hazard_delay, now - happened);
    }

    Load& load_;
    std::size_t match_;
    PlayerId player_;
};

Load::Load(const Workload& workload, const Server& server, Wires& wires, Instant now)
    : workload_(workload), game_(*workload.script.game()), server_(server.address), wires_(wires) {
    Random random = Random::from_system();
    const auto within = [this](Nanos span) {
        return Nanos(dice_.index(static_cast<std::size_t>(span.count())));
    };
    const auto connect = [&](MatchId match, PlayerId player) {
        const auto number = static_cast<std::uint32_t>(player);
        TokenClaims claims{match, game_.hash, number == 0 ? Role::host : Role::player, workload.deployment,
                           player};
        if (number != 0) claims.entities = {{number, 1}};
        const std::size_t index = peers_.size();
        const auto token =
            mint_token({random.next(), {server_}, encode_claims(claims)}, server.key, server.unix_s, random);
        peers_.push_back(std::make_unique<Peer>(*this, index, player));
        peers_.back()->channel.open(
            *ClientSession::create(*token, now),
            [this, index](const Address&, Bytes bytes) { wires_.send(index, bytes); });
    };

    for (std::uint32_t match = 0; match < workload.matches; ++match) {
        const Instant start = starts_.emplace_back(now + within(joining));
        scheduler_.push({start, match, PlayerId::host, Job::tick});
        for (std::uint32_t number = 0; number <= workload.script.players(); ++number) {
            const PlayerId player{number};
            if (number < workload.peers_per_match()) connect(MatchId{workload.first_match + match}, player);
            if (number == 0) continue;
            scheduler_.push({start + within(interval_of(Job::packet, player)), match, player, Job::packet});
            scheduler_.push(
                {start + first_shot + within(interval_of(Job::shot, player)), match, player, Job::shot});
        }
    }
}

Load::~Load() = default;

Nanos Load::interval_of(Job job, PlayerId player) const {
    const TimeRules& time = game_.rules.time;
    if (job == Job::shot) return game_.weapons[workload_.script.weapon_of(player)].cooldown + trigger_delay;
    return Nanos(std::chrono::seconds(1)) / (job == Job::tick ? time.tick_rate.hz : time.packet_hz);
}

Commitment Load::times_of(const Appointment& appointment) const {
    const TickRate rate = game_.rules.time.tick_rate;
    const MatchTime clock = MatchTime{} + rate.duration(appointment.due - starts_[appointment.match]);
    return {epoch, clock, clock - rate.duration(rewind)};
}

void Load::step(Instant now) {
    const Appointment appointment = scheduler_.top();
    scheduler_.pop();
    Appointment next = appointment;
    next.due += interval_of(appointment.job, appointment.player);
    scheduler_.push(next);

    const std::size_t peers = workload_.peers_per_match();
    const std::size_t index =
        appointment.match * peers + static_cast<std::size_t>(appointment.player) % peers;
    Peer& peer = *peers_[index];
    if (appointment.job == Job::packet && peer.stream) return commit(peer, appointment, now);

    wires_.receive(index, [&](Bytes datagram, Instant at) { peer.receive(datagram, at); });
    peer.channel.update(now);
    bool has_attack = false;
    switch (appointment.job) {
        case Job::tick: close_tick(peer, appointment, now); break;
        case Job::packet: commit(peer, appointment, now); break;
        case Job::shot: has_attack = is_firing_ && shoot(peer, appointment, now); break;
    }
    const Instant left_at = wires_.flush(index, has_attack);
    if (has_attack) {
        Peer::Shooter& shooter = peer.shooter(appointment.player);
        ++shooter.awaited;
        shooter.left_at[shooter.next++ % shooter.left_at.size()] = left_at;
    }
    while (const auto event = events_.poll()) {
        counts_.skipped += event->skipped;
        if (event->type == EventType::disconnected) ++counts_.endings[peer.channel.ending()];
    }
}

void Load::close_tick(Peer& host, const Appointment& appointment, Instant now) {
    HostStream& stream = host.stream.value();
    const Props& props = workload_.script.props();
    if (stream.has_room_for_tick() && stream.add(props)) {
        const Tick tick = times_of(appointment).clock.tick();
        const PoseList poses = workload_.script.poses(tick);
        stream.add(
            Samples{epoch, tick, static_cast<std::uint32_t>(poses.heads.size()), poses, {}, props.cursor()});
        stream.flush(now);
    }
    if (host.channel.is_packet_due(now)) host.send_packet(std::nullopt, now);
}

void Load::commit(Peer& peer, const Appointment& appointment, Instant now) {
    // The rule of `Client::is_awaited`, on a link that loses nothing.
    Peer::Shooter& shooter = peer.shooter(appointment.player);
    const bool is_awaited =
        !peer.pending.empty() ||
        (shooter.awaited > 0 && is_guided(game_.weapons[workload_.script.weapon_of(appointment.player)]));
    if (!peer.stream) {
        if (peer.channel.is_packet_due(now, is_awaited)) peer.send_packet(times_of(appointment), now);
    } else if ((is_awaited || now - shooter.relayed_at >= max_ack_delay(game_.rules.time)) &&
               peer.stream->has_room_for_command()) {
        peer.stream->add(Commit{appointment.player, times_of(appointment)});
        shooter.relayed_at = now;
    }
}

bool Load::shoot(Peer& peer, const Appointment& appointment, Instant now) {
    if (peer.stream ? !peer.stream->has_room_for_command() : !peer.channel.is_welcomed()) return false;
    const Commitment times = times_of(appointment);
    const std::int64_t interval = game_.rules.time.snapshot_interval();
    const std::int64_t back = times.view.tick().number % interval;
    const Attack attack{
        .number = peer.shooter(appointment.player).next,
        .attacker = EntityId{static_cast<std::uint32_t>(appointment.player)},
        .weapon = workload_.script.weapon_of(appointment.player),
        .epoch = epoch,
        .fire = times.clock,
        .view = {times.view, {static_cast<std::uint8_t>(back), static_cast<std::uint8_t>(interval - back)}},
        .aim = workload_.script.aim(appointment.player, times.clock.tick(), times.view.tick(), dice_)};
    ++counts_.attacks;
    if (peer.stream) {
        peer.stream->add(Submit{FromPlayer{appointment.player}, attack, times.clock});
        peer.stream->add(Commit{appointment.player, times});
        peer.stream->flush(now);
        peer.shooter(appointment.player).relayed_at = now;
    } else {
        peer.pending.emplace_back(attack);
        peer.send_packet(times, now);
    }
    return true;
}

}  // namespace hantei::bench
