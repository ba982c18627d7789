#include <nlohmann/json.hpp>

#include <cinttypes>

#include "client-sim/report/report.hpp"

namespace hantei::sim {
namespace {

using Json = nlohmann::ordered_json;

double rounded(double value) {
    return std::round(value * 1000) / 1000;
}

Json json_of(const Bandwidth& bandwidth) {
    return {{"up_bytes_per_s", std::llround(bandwidth.up)},
            {"down_bytes_per_s", std::llround(bandwidth.down)}};
}

/// Text, since many readers of JSON keep only 53 bits of a number.
std::string hex(std::uint64_t value) {
    std::array<char, 17> text{};
    std::snprintf(text.data(), text.size(), "%016" PRIx64, value);
    return text.data();
}

}  // namespace

std::string to_json(const Report& report, const Options& options) {
    Json json{
        {"mode", name(options.mode)},
        {"weapon", report.weapon},
        {"matches", options.matches},
        {"players", options.players},
        {"npcs", options.npcs},
        {"seconds", options.seconds},
        {"seed", options.seed},
        {"attacks", report.attacks},
        {"lost", report.lost},
        {"duplicated", report.duplicated},
        {"abandoned", report.abandoned},
        {"clamped", report.clamped},
        {"inexact", report.inexact},
        {"grazes", report.grazes},
        {"refused", report.refused},
        {"poses_refused", report.poses_refused},
        {"seen_hits", report.seen_hits},
        {"seen_hits_confirmed", report.seen_hits_confirmed},
        {"false_hits", report.false_hits},
        {"mispredicted", report.mispredicted},
        {"differs_wrong", report.differs_wrong},
        {"cheat_attacks", report.cheat_attacks},
        {"cheat_hits", report.cheat_hits},
        {"verdict_hash", hex(report.verdict_hash)},
        {"steers", report.steers},
        {"deaths", report.deaths},
        {"disconnects", report.disconnects},
        {"unconnected", report.unconnected},
        {"target_speed_mps", rounded(report.target_speed_mps())},
    };
    json["bandwidth"] = {{"player", json_of(report.player_bandwidth)},
                         {"host", json_of(report.host_bandwidth)},
                         {"host_server", json_of(report.host_server_bandwidth)}};
    if (options.cheat != Cheat::none) {
        json["cheat"] = name(options.cheat);
        json["cheat_refused"] = report.cheat_refused;
        json["cheat_backtrack_ms"] = {{"p50", rounded(report.median_backtrack_ms())},
                                      {"max", rounded(report.most_backtrack_ms)}};
        json["cheat_burst"] = rounded(report.cheat_burst);
        for (const auto& [player, reasons] : report.host_tally) {
            json["host_tally"][std::to_string(player)] = reasons;
        }
    }
    if (options.cut_owner_s)
        json["handover_ms"] = report.handover_ms ? Json(rounded(*report.handover_ms)) : Json();
    if (!options.is_virtual) {
        json["latency_ms"] = {{"p50", rounded(report.latency_ms.quantile(0.5))},
                              {"p99", rounded(report.latency_ms.quantile(0.99))}};
        json["server_cpu_s"] = report.server ? Json(rounded(report.server->cpu_s)) : Json();
        json["server_rss_mb"] = report.server ? Json(rounded(report.server->rss_mb)) : Json();
    }
    return json.dump(2) + '\n';
}

}  // namespace hantei::sim
