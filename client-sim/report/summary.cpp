#include <iomanip>
#include <sstream>

#include "base/core/number_text.hpp"
#include "client-sim/report/report.hpp"

namespace hantei::sim {
namespace {

/// Rounded down, so that 100 % means all.
std::string share(std::uint64_t part, std::uint64_t whole, const std::string& of) {
    if (whole == 0) return std::to_string(part);
    const std::uint64_t hundredths = part * 10'000 / whole;
    return std::to_string(part) + " (" + fixed(static_cast<double>(hundredths) / 100, 2) + " % of " + of +
           ')';
}

std::string listed(const Reasons& reasons) {
    std::string list;
    for (const auto& [reason, count] : reasons) {
        list += (list.empty() ? " (" : ", ") + reason + ' ' + std::to_string(count);
    }
    return std::to_string(total(reasons)) + list + (list.empty() ? "" : ")");
}

std::string rates(const Bandwidth& bandwidth) {
    return fixed(bandwidth.up / 1000, 1) + " kB/s up, " + fixed(bandwidth.down / 1000, 1) + " kB/s down";
}

void describe(std::ostream& out, const Report& report, const Options& options) {
    if (options.matches > 1) out << options.matches << " matches of ";
    out << options.players << (options.foreign ? " foreign" : "") << " players";
    if (options.npcs > 0) out << " and " << options.npcs << " enemies";
    out << ", " << name(options.mode) << ", " << report.weapon << ", " << options.seconds << " s "
        << (options.is_virtual ? "on a virtual network" : "over UDP")
        << (options.rewind ? "" : ", no rewinding");
    out << "\nRound trip " << options.link.rtt_ms << " ms"
        << (options.trace_file.empty() ? "" : " plus the trace") << ", jitter " << options.link.jitter_ms
        << " ms, loss " << options.link.loss_percent << " %; targets averaged "
        << fixed(report.target_speed_mps(), 1) << " m/s\n\n";
}

}  // namespace

std::string to_summary(const Report& report, const Options& options) {
    std::ostringstream out;
    const auto row = [&](const char* label, const auto& value) {
        out << "  " << std::left << std::setw(21) << label << ' ' << value << '\n';
    };
    describe(out, report, options);
    row("attacks", report.attacks);
    row("seen as hits", share(report.seen_hits, report.attacks, "attacks"));
    row("confirmed", share(report.seen_hits_confirmed, report.seen_hits, "seen hits"));
    row("false hits", report.false_hits);
    row("mispredicted", report.mispredicted);
    if (report.differs_wrong > 0) row("`differs` was wrong", report.differs_wrong);
    row("lost", report.lost);
    row("duplicated", report.duplicated);
    row("refused", listed(report.refused));
    row("clamped", report.clamped);
    row("inexact", report.inexact);
    row("grazes", report.grazes);
    if (options.mode == Mode::standalone) row("poses refused", listed(report.poses_refused));
    if (options.cheat != Cheat::none) {
        row("acts of cheating", std::to_string(report.cheat_attacks) + " (" + name(options.cheat) + ')');
        row("  that paid", report.cheat_hits);
        row("  refused or blocked", listed(report.cheat_refused));
        row("  backtrack gained", fixed(report.median_backtrack_ms(), 1) + " ms median, " +
                                      fixed(report.most_backtrack_ms, 1) + " ms at most");
        row("  largest burst", fixed(report.cheat_burst, 1));
    }
    if (report.deaths > 0) row("deaths", report.deaths);
    if (report.disconnects > 0) row("disconnects", report.disconnects);
    if (!report.endings.empty()) row("connections ended", listed(report.endings));
    if (options.cut_owner_s) {
        row("abandoned", report.abandoned);
        row("handover", report.handover_ms ? fixed(*report.handover_ms, 0) + " ms" : "none");
    }
    row("each player", rates(report.player_bandwidth));
    if (options.mode != Mode::standalone) row("each host", rates(report.host_bandwidth));
    if (!options.is_virtual) {
        row("attack to verdict", fixed(report.latency_ms.quantile(0.5), 1) + " ms median, " +
                                     fixed(report.latency_ms.quantile(0.99), 1) + " ms p99");
        row("simulator",
            fixed(100 * report.busy, 0) + " % busy, frames " + fixed(report.lag_ms.quantile(0.99), 1) +
                " ms late at p99" +
                (report.is_simulator_bound(options) ? ": it, not the server, is the bottleneck" : ""));
    }
    for (const ServerFigures& server : report.servers) {
        if (report.servers.size() == 1) break;
        row(server.address.c_str(),
            std::to_string(server.attacks) + " attacks, " + std::to_string(server.lost) + " lost; matches: " +
                std::to_string(server.matches_begun) + " begun, " + std::to_string(server.matches_resumed) +
                " resumed, " + std::to_string(server.matches_lost) + " lost");
    }
    if (report.server) {
        row("server",
            fixed(report.server->cpu_s, 2) + " s of CPU, " + fixed(report.server->rss_mb, 1) + " MB");
    }
    return out.str();
}

}  // namespace hantei::sim
