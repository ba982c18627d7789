#include <fmt/core.h>

#include "client-sim/report/report.hpp"

namespace hantei::sim {
namespace {

/// Rounded down, so that 100 % means all.
std::string share(std::uint64_t part, std::uint64_t whole, const std::string& of) {
    if (whole == 0) return std::to_string(part);
    const std::uint64_t hundredths = part * 10'000 / whole;
    return fmt::format("{} ({:.2f} % of {})", part, static_cast<double>(hundredths) / 100, of);
}

std::string listed(const Reasons& reasons) {
    std::string list;
    for (const auto& [reason, count] : reasons) {
        list += fmt::format("{}{} {}", list.empty() ? " (" : ", ", reason, count);
    }
    return fmt::format("{}{}{}", total(reasons), list, list.empty() ? "" : ")");
}

std::string rates(const Bandwidth& bandwidth) {
    return fmt::format("{:.1f} kB/s up, {:.1f} kB/s down", bandwidth.up / 1000, bandwidth.down / 1000);
}

std::string heading(const Report& report, const Options& options) {
    std::string out = options.matches > 1 ? fmt::format("{} matches of ", options.matches) : "";
    out += fmt::format("{}{} players", options.players, options.foreign ? " foreign" : "");
    if (options.npcs > 0) out += fmt::format(" and {} enemies", options.npcs);
    out += fmt::format(", {}, {}, {:g} s {}{}\n", name(options.mode), report.weapon, options.seconds,
                       options.is_virtual ? "on a virtual network" : "over UDP",
                       options.rewind ? "" : ", no rewinding");
    if (options.behaviours != Behaviours{}) out += "Behaviour: " + to_string(options.behaviours) + '\n';
    if (options.time_scale != 1)
        out += fmt::format("The host runs at {:g} times its tick rate\n", options.time_scale);
    return out +
           fmt::format("Round trip {:g} ms{}, jitter {:g} ms, loss {:g} %; targets averaged {:.1f} m/s\n\n",
                       options.link.rtt_ms, options.trace_file.empty() ? "" : " plus the trace",
                       options.link.jitter_ms, options.link.loss_percent, report.target_speed_mps());
}

}  // namespace

std::string to_summary(const Report& report, const Options& options) {
    std::string out = heading(report, options);
    const auto row = [&](const char* label, const auto& value) {
        out += fmt::format("  {:<21} {}\n", label, value);
    };

    row("attacks", report.attacks);
    row("shots not made", fmt::format("{} of {} due", listed(report.shots_not_made), report.shots_due));
    if (!report.unchecked.empty())
        row("not checked", listed(report.unchecked) + ": the simulator cannot tell whom these should hit");
    row("seen as hits", share(report.seen_hits, report.attacks, "attacks"));
    row("confirmed", share(report.seen_hits_confirmed, report.seen_hits, "seen hits"));
    if (report.solid_hits > 0)
        row("boxes and armour", share(report.solid_hits_confirmed, report.solid_hits, "those seen struck"));
    row("false hits", report.false_hits);
    row("mispredicted", report.mispredicted);
    if (report.differs_wrong > 0) row("`differs` was wrong", report.differs_wrong);
    if (report.launches_wrong > 0) row("launches wrong", report.launches_wrong);
    if (report.tags_wrong > 0) row("tags wrong", report.tags_wrong);
    row("lost", report.lost);
    row("duplicated", report.duplicated);
    row("refused", listed(report.refused));
    if (report.fired_dead > 0) row("fired when dead", report.fired_dead);
    row("clamped", report.clamped);
    row("inexact", report.inexact);
    if (report.interrupted > 0) row("interrupted", report.interrupted);
    row("grazes", report.grazes);
    if (options.mode == Mode::standalone) row("poses refused", listed(report.poses_refused));
    if (options.cheat != Cheat::none) {
        row("acts of cheating", fmt::format("{} ({})", report.cheat_attacks, name(options.cheat)));
        row("  that paid", report.cheat_hits);
        row("  refused or blocked", listed(report.cheat_refused));
        row("  backtrack gained", fmt::format("{:.1f} ms median, {:.1f} ms at most",
                                              report.median_backtrack_ms(), report.most_backtrack_ms));
        row("  largest burst", fmt::format("{:.1f}", report.cheat_burst));
        if (options.cheat == Cheat::forged_origin)
            row("  origin accepted", fmt::format("up to {:.2f} m off its path", report.cheat_origin_m));
    }
    if (report.deaths > 0) row("deaths", report.deaths);
    if (options.behaviours.sever) {
        row("parts removed", report.parts_removed);
        row("props broken", report.props_broken);
    }
    if (const DodgeFigures& dodging = report.dodging; dodging.claws > 0) {
        row("claws", dodging.claws);
        row("dodges in time", fmt::format("{}, of which {} were hit", dodging.in_time, dodging.lost));
        if (dodging.overtaken > 0) row("  respawned first", dodging.overtaken);
        row("50 to 150 ms late", fmt::format("{}, of which {} were hit", dodging.late, dodging.late_hit));
        row("latest forgiven", fmt::format("{:.0f} ms", dodging.forgiven_ms));
        if (options.cheat == Cheat::fake_lag)
            row("  for the cheater", fmt::format("{:.0f} ms", dodging.cheater_forgiven_ms));
    }
    if (options.rebind_s) row("ports changed", report.rebinds);
    if (report.disconnects > 0) row("disconnects", report.disconnects);
    if (!report.endings.empty()) row("connections ended", listed(report.endings));
    if (options.cut_owner_s) {
        row("abandoned", report.abandoned);
        row("handover", report.handover_ms ? fmt::format("{:.0f} ms", *report.handover_ms) : "none");
    }
    if (options.measures_sight()) {
        const SightFigures& sight = report.sight;
        row("enemies hidden",
            fmt::format("{:.1f} % ({}); {:.1f} % were out of sight", 100 * sight.hidden_share(),
                        report.relevance, 100 * sight.occluded_share()));
        row("pop-ins", fmt::format("{} in {} reveals; {} late after the player's own jump", sight.pop_ins,
                                   sight.reveals, sight.late_after_jumps));
        row("bodies frozen", fmt::format("{:.2f} % of those drawn", 100 * sight.frozen_share()));
    }
    if (options.mode != Mode::standalone)
        row("pose error", fmt::format("{:.1f} mm at worst", 1000 * report.pose_error_m));
    row("each player", rates(report.player_bandwidth));
    if (options.mode != Mode::standalone) row("each host", rates(report.host_bandwidth));
    if (!options.is_virtual) {
        row("attack to verdict",
            fmt::format("{:.1f} ms median, {:.1f} ms p99", report.latency_ms.quantile(0.5),
                        report.latency_ms.quantile(0.99)));
        row("simulator",
            fmt::format("{:.0f} % busy, frames {:.1f} ms late at p99{}", 100 * report.busy,
                        report.lag_ms.quantile(0.99),
                        report.is_simulator_bound(options) ? ": it, not the server, is the bottleneck" : ""));
    }
    for (const ServerFigures& server : report.servers) {
        if (report.servers.size() == 1) break;
        row(server.address.c_str(),
            fmt::format("{} attacks, {} lost; matches: {} begun, {} resumed, {} lost", server.attacks,
                        server.lost, server.matches_begun, server.matches_resumed, server.matches_lost));
    }
    if (report.server) {
        row("server", fmt::format("{:.2f} s of CPU, {:.1f} MB", report.server->cpu_s, report.server->rss_mb));
    }
    return out;
}

}  // namespace hantei::sim
