#include "client-sim/report/report.hpp"

#include <numeric>

namespace hantei::sim {
namespace {

void add_reasons(Reasons& sum, const Reasons& more) {
    for (const auto& [reason, count] : more) {
        sum[reason] += count;
    }
}

}  // namespace

std::uint64_t total(const Reasons& reasons) {
    return std::accumulate(reasons.begin(), reasons.end(), std::uint64_t{0},
                           [](std::uint64_t sum, const auto& reason) { return sum + reason.second; });
}

void Report::add(const Report& other) {
    using R = Report;
    for (const auto count : {&R::attacks,       &R::lost,           &R::duplicated,
                             &R::abandoned,     &R::clamped,        &R::inexact,
                             &R::grazes,        &R::seen_hits,      &R::seen_hits_confirmed,
                             &R::false_hits,    &R::mispredicted,   &R::differs_wrong,
                             &R::launches,      &R::launches_wrong, &R::tags_wrong,
                             &R::charges,       &R::interrupted,    &R::bounces,
                             &R::rests,         &R::piercings,      &R::cheat_attacks,
                             &R::cheat_hits,    &R::verdict_hash,   &R::steers,
                             &R::deaths,        &R::disconnects,    &R::unconnected,
                             &R::rejoins,       &R::rebinds,        &R::fired_dead,
                             &R::shots_due,     &R::solid_hits,     &R::solid_hits_confirmed,
                             &R::parts_removed, &R::props_broken,   &R::undisturbed_inexact}) {
        this->*count += other.*count;
    }
    for (const auto reasons : {&R::refused, &R::poses_refused, &R::cheat_refused, &R::endings,
                               &R::shots_not_made, &R::unchecked}) {
        add_reasons(this->*reasons, other.*reasons);
    }
    for (const auto& [player, reasons] : other.host_tally) {
        add_reasons(host_tally[player], reasons);
    }
    for (const auto histogram : {&R::cheat_backtrack_ms, &R::latency_ms, &R::lag_ms}) {
        (this->*histogram).add(other.*histogram);
    }
    for (const auto most :
         {&R::most_backtrack_ms, &R::cheat_burst, &R::cheat_origin_m, &R::pose_error_m, &R::busy}) {
        this->*most = std::max(this->*most, other.*most);
    }
    for (const auto bandwidth : {&R::player_bandwidth, &R::host_bandwidth, &R::host_server_bandwidth}) {
        (this->*bandwidth).up += (other.*bandwidth).up;
        (this->*bandwidth).down += (other.*bandwidth).down;
    }
    using F = SightFigures;
    for (const auto count : {&F::enemies, &F::hidden, &F::reveals, &F::pop_ins, &F::late_after_jumps,
                             &F::watched, &F::occluded, &F::drawn, &F::frozen}) {
        sight.*count += other.sight.*count;
    }
    using D = DodgeFigures;
    for (const auto count : {&D::claws, &D::in_time, &D::lost, &D::overtaken, &D::late, &D::late_hit}) {
        dodging.*count += other.dodging.*count;
    }
    for (const auto most : {&D::forgiven_ms, &D::cheater_forgiven_ms}) {
        dodging.*most = std::max(dodging.*most, other.dodging.*most);
    }
    servers.resize(std::max(servers.size(), other.servers.size()));
    for (std::size_t i = 0; i < other.servers.size(); ++i) {
        using S = ServerFigures;
        for (const auto count :
             {&S::attacks, &S::lost, &S::matches_begun, &S::matches_resumed, &S::matches_lost}) {
            servers[i].*count += other.servers[i].*count;
        }
    }
    handover_ms = std::max(handover_ms, other.handover_ms);
    target_metres += other.target_metres;
    target_seconds += other.target_seconds;
    if (unconnected_why.empty()) unconnected_why = other.unconnected_why;
}

bool Report::is_simulator_bound(const Options& options) const {
    // An attack waits for the simulator about three times: for its frame, and at each end of its link.
    constexpr double waits = 3, most_busy = 0.9, least_lag_ms = 5;
    const double lag = lag_ms.quantile(0.99);
    const double excess_ms = latency_ms.quantile(0.99) - options.link.rtt_ms;
    return busy > most_busy || (lag > least_lag_ms && waits * lag > excess_ms / 2);
}

}  // namespace hantei::sim
