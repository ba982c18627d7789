#include "tests/system/chaos/chaos.hpp"

namespace hantei::test {

void Chaos::strike() {
    Machine& machine = machines_[dice_.below(machines_.size())];
    if (machine.returns_at) return;
    if (plan_.restarts && !embedded && dice_.one_in(20)) return strike_server();
    if (dice_.one_in(16)) return step_clock(machine);
    if (dice_.one_in(2)) return strike_link(machine);
    &machine == host_ ? strike_host() : strike_player(machine);
}

void Chaos::record(const char* fault, const Machine& machine) {
    ++audit_.seen[fault];
    if (narrates_) note(fault, *machine.peer);
}

Instant Chaos::within(double most_s) {
    // Short spans, which fall on either side of the product's thresholds, are as likely as long ones.
    return now + Nanos(std::llround(most_s * dice_.magnitude(-6, 0) * 1e9));
}

void Chaos::strike_link(Machine& machine) {
    if (dice_.one_in(16)) {
        machine.deaf_until = machine.mute_until = now + Millis(5000 + dice_.below(15'000));
        return record("long absence", machine);
    }
    switch (dice_.below(6)) {
        case 0: machine.deaf_until = machine.mute_until = within(4); return record("outage", machine);
        case 1:
            (dice_.one_in(2) ? machine.deaf_until : machine.mute_until) = within(4);
            return record("one-way outage", machine);
        case 2: machine.frozen_until = within(2); return record("hitch", machine);
        case 3: machine.unread_until = within(4); return record("not reading", machine);
        default:
            const double scale = &machine == host_ ? 0.2 : 1;
            machine.weather = {scale * dice_.between(0, 100), scale * dice_.between(0, 80),
                               dice_.between(0, 0.15), dice_.between(0, 0.8), dice_.between(0, 0.2)};
            return record("weather", machine);
    }
}

void Chaos::strike_player(Machine& machine) {
    Peer& peer = *machine.peer;
    if (&machine == abuser_ && abusers_token_ && dice_.one_in(2)) {
        connect(peer, *abusers_token_);
        machine.retry_at = within(2);
        return record("token used again", machine);
    }
    const std::uint32_t choice = dice_.below(4);
    if (choice == 0) {
        replace_process(machine);
        return record("new player process", machine);
    }
    if (choice == 1) {
        if (peer.is_relayed) {
            (void)host_->peer->host->remove_player(peer.claims.player);
        } else {
            peer.channel().close();
        }
        machine.returns_at = within(64);
        audit_.end(machine.process);
        return record("leaving", machine);
    }
    if (peer.is_relayed) return;
    // Half the time the old address goes dead without a goodbye.
    peer.mute = peer.mute || choice == 2;
    connect(peer);
    record("reconnect", machine);
}

void Chaos::strike_host() {
    switch (dice_.below(5)) {
        case 0: tick = dice_.below(100); return record("map change", *host_);
        case 1:
            if (!plan_.restarts) return;
            if (dice_.one_in(2)) tick = 0;
            replace_process(*host_);
            return record("new host process", *host_);
        case 2:
            if (embedded) return;
            connect(*host_->peer);
            return record("host reconnect", *host_);
        default: paused_until_ = within(4); return record("pause", *host_);
    }
}

void Chaos::strike_server() {
    const bool rotates = dice_.one_in(2);
    rotates ? rotate_key() : restart_server();
    for (const Machine& machine : machines_) {
        if (!machine.returns_at) audit_.lose_conversation(machine.process, now);
    }
    record(rotates ? "key rotation" : "server restart", machines_.front());
}

void Chaos::step_clock(Machine& machine) {
    const int sign = dice_.one_in(2) ? 1 : -1;
    if (!embedded && dice_.one_in(3)) {
        wall_clock_offset_s = sign * std::llround(7200 * dice_.magnitude(-12, 0));
        wall_clock_wrong_until_ = within(8);
        return record("wall clock step", machine);
    }
    machine.peer->clock_offset += sign * (within(64) - now);
    record(&machine == host_ ? "host clock step" : "client clock step", machine);
}

void Chaos::replace_process(Machine& machine) {
    Peer& peer = *machine.peer;
    audit_.end(machine.process);
    machine.process = audit_.start(peer.claims.player);
    peer.clock_offset = {};
    machine.swing = 0;
    start_process(peer);
    if (!peer.is_relayed && !embedded) connect(peer);
    if (peer.is_relayed && audit_.has_lost_conversation(host_->process))
        audit_.lose_conversation(machine.process, now);
    if (&machine != host_) return;

    for (const Machine& other : machines_) {
        if (other.returns_at || (&other != host_ && !other.peer->is_relayed)) continue;
        audit_.lose_conversation(other.process, now);
        if (&other != host_) seat(*other.peer);
    }
}

void Chaos::seat(const Peer& player) {
    if (!host_->peer->host->add_player(player.claims.player, player.claims.entities))
        throw Violation("the host could not add a player");
    if (!embedded) joins_under_way_ = 2 * plan_.abuser();
}

/// A match may forget a peer that has been away for about the game's `reconnect`.
void Chaos::note_absence(Machine& machine) {
    const Peer& peer = *machine.peer;
    if (peer.is_relayed || embedded || machine.returns_at) return;
    if (peer.channel().is_welcomed() && !peer.mute && !peer.deaf && !peer.frozen) machine.in_touch_at = now;
    // A client takes this long to learn that its server is silent.
    constexpr Millis unnoticed{2000};
    if (now - machine.in_touch_at < plan_.reconnect - unnoticed) return;
    for (const Machine& other : machines_) {
        const bool goes_with_it = &other == &machine || (other.peer->is_relayed && !other.returns_at);
        if (goes_with_it) audit_.lose_conversation(other.process, now);
    }
}

/// Ends the faults whose time is up, and does what a game does when its connection has ended.
void Chaos::mend(Machine& machine) {
    Peer& peer = *machine.peer;
    if (machine.returns_at && now >= *machine.returns_at) {
        machine.returns_at.reset();
        if (peer.is_relayed) seat(peer);
        replace_process(machine);
    }
    const bool is_away = machine.returns_at.has_value();
    peer.deaf = is_away || now < machine.deaf_until;
    peer.mute = is_away || now < machine.mute_until;
    peer.frozen = is_away || now < machine.frozen_until;
    peer.polls = now >= machine.unread_until;
    note_absence(machine);
    if (peer.frozen || embedded || peer.is_relayed || !shard->ready(server_unix_s())) return;
    const bool gives_up = machine.retry_at && now >= *machine.retry_at;
    if (peer.channel().state() != LinkState::disconnected && !gives_up) return;
    machine.retry_at.reset();
    connect(peer);
}

}  // namespace hantei::test
