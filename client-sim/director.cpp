#include "client-sim/director.hpp"
#include <fmt/core.h>

#include "client-sim/record_output.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

using std::chrono::seconds;

/// Between looks at how the run is going.
constexpr Millis beat{50};
/// Play begins on a multiple of this, so that it does not depend on just when the last peer connected.
constexpr Millis start_grid{500};
constexpr seconds connect_limit{10};
/// Beyond the weapon's own duration. A trace may be in an outage when play ends.
constexpr seconds drain_limit{10};
/// After the last verdict, in case it comes twice.
constexpr Millis linger{300};

Bandwidth rate_of(const Traffic& before, const Traffic& after, double peer_seconds) {
    return {static_cast<double>(after.up - before.up) / peer_seconds,
            static_cast<double>(after.down - before.down) / peer_seconds};
}

}  // namespace

Director::Director(Run& run, std::uint32_t first, OnProgress on_progress)
    : run_(run), options_(run.scenario.options), on_progress_(std::move(on_progress)) {
    for (std::uint32_t i = first; i < options_.matches && !run.fault; i += options_.threads) {
        slots_.push_back({i, std::make_unique<Match>(run, i)});
    }
}

void Director::direct() {
    for (const auto phase : {&Director::connect, &Director::play, &Director::drain}) {
        if (!run_.fault) (this->*phase)();
    }
}

void Director::connect() {
    const Instant limit = now() + connect_limit;
    while (!run_.fault && now() < limit &&
           !all([](const MatchSlot& t) { return t.match->absentees().empty(); })) {
        run_until(next_multiple(start_grid));
    }
    if (all([](const MatchSlot& slot) { return slot.match->can_start(); })) return;
    for (const MatchSlot& slot : slots_) {
        slot.match->close();
        slot.match->leave();
    }
    run_until(now() + longest_way_out(options_));
    const std::vector<Address>& servers = run_.network.servers();
    const std::string& why = run_.report.unconnected_why;
    run_.fail({fmt::format(
        "{} peers could not join a match at {} within {} s{}; check the address, the key, the game and the "
        "link",
        run_.report.unconnected, servers.size() == 1 ? to_string(servers.front()) : "any of the servers",
        connect_limit.count(), why.empty() ? "" : " (" + why + ")")});
}

void Director::play() {
    const MatchTraffic before = traffic();
    const Nanos idle_before = run_.network.idle();
    const Instant start = now();
    start_ = start;
    is_playing_ = true;
    for (MatchSlot& slot : slots_) {
        slot.match->set_playing(true);
        slot.phase = MatchSlot::Phase::playing;
        // The first matches end one after another, and so then do the later ones.
        if (options_.match_seconds)
            slot.until = start + from_seconds(*options_.match_seconds * (slot.index + 1) / options_.matches);
    }
    if (options_.cut_owner_s) {
        run_until(start + from_seconds(*options_.cut_owner_s));
        std::for_each(slots_.begin(), slots_.end(), [](const MatchSlot& slot) { slot.match->cut_owner(); });
    }
    run_until(start + from_seconds(options_.seconds));
    is_playing_ = false;

    Report& report = run_.report;
    const MatchTraffic after = traffic();
    const double match_s = options_.seconds * options_.matches;
    report.player_bandwidth = rate_of(before.players, after.players, match_s * options_.players);
    report.host_bandwidth = rate_of(before.hosts, after.hosts, match_s);
    report.host_server_bandwidth = rate_of(before.hosts_with_server, after.hosts_with_server, match_s);
    report.busy = 1 - to_seconds(run_.network.idle() - idle_before) / to_seconds(now() - start);
}

void Director::drain() {
    for (const MatchSlot& slot : slots_) {
        slot.match->set_playing(false);
    }
    const Instant limit = now() + settling_time();
    while (!run_.fault && now() < limit &&
           !all([](const MatchSlot& slot) { return slot.match->is_settled(); })) {
        run_until(now() + beat);
    }
    run_until(now() + linger);
    for (const MatchSlot& slot : slots_) {
        if (slot.phase == MatchSlot::Phase::playing || slot.phase == MatchSlot::Phase::settling)
            slot.match->close();
        slot.match->leave();
    }
    if (!options_.is_virtual) run_until(now() + longest_way_out(options_));
}

void Director::advance(MatchSlot& slot) {
    using Phase = MatchSlot::Phase;
    Match& match = *slot.match;
    const bool is_done_early = slot.phase == Phase::joining
                                   ? match.absentees().empty()
                                   : slot.phase == Phase::settling && match.is_settled();
    if (now() < slot.until && !is_done_early) return;
    const auto enter = [&](Phase phase, Nanos longest) {
        slot.phase = phase;
        slot.until = now() + longest;
        slot.match->set_playing(phase == Phase::playing);
    };
    if (slot.phase == Phase::joining && match.can_start())
        return enter(Phase::playing, from_seconds(options_.match_seconds.value_or(0)));
    if (slot.phase == Phase::playing) return enter(Phase::settling, settling_time());
    if (slot.phase != Phase::leaving) {
        match.close();
        match.leave();
        return enter(Phase::leaving, longest_way_out(options_));
    }
    match.add_traffic(past_traffic_);
    slot.index += options_.matches;
    slot.match = std::make_unique<Match>(run_, slot.index);
    enter(Phase::joining, connect_limit);
}

void Director::run_until(Instant end) {
    while (!run_.fault && now() < end) {
        const Instant pause = std::min(end, next_multiple(beat));
        while (!run_.fault && now() < pause) {
            run_.network.wait(std::min(pause, run_.scheduler.next_due()));
            run_.scheduler.run_due();
        }
        for (MatchSlot& slot : slots_) {
            slot.match->settle();
            if (is_playing_) advance(slot);
        }
        if (run_.record_output != nullptr) run_.record_output->collect();
        on_progress_(start_ ? std::min(to_seconds(now() - *start_), options_.seconds) : 0);
    }
}

Instant Director::next_multiple(Nanos grid) const {
    return Instant((now().time_since_epoch() / grid + 1) * grid);
}

Nanos Director::settling_time() const {
    const Scenario& scenario = run_.scenario;
    Nanos longest{};
    for (const Weapon& weapon : scenario.game->weapons) {
        longest = std::max<Nanos>(longest, duration_of(weapon));
    }
    return from_seconds(to_seconds(longest) / options_.time_scale) +
           (scenario.trace ? longest_outage : drain_limit);
}

bool Director::all(bool (*holds)(const MatchSlot&)) const {
    return std::all_of(slots_.begin(), slots_.end(), holds);
}

MatchTraffic Director::traffic() const {
    MatchTraffic sum = past_traffic_;
    for (const MatchSlot& slot : slots_) {
        slot.match->add_traffic(sum);
    }
    return sum;
}

}  // namespace hantei::sim
