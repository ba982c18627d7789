#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "client-sim/ramp.hpp"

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

Json json_of(const Report& report, const Options& options) {
    Json json{
        {"mode", name(options.mode)},
        {"weapon", report.weapon},
        {"behaviour", to_string(options.behaviours)},
        {"relevance", report.relevance},
        {"matches", options.matches},
        {"players", options.players},
        {"npcs", options.npcs},
        {"seconds", options.seconds},
        {"seed", options.seed},
        {"attacks", report.attacks},
        {"shots_due", report.shots_due},
        {"shots_not_made", report.shots_not_made},
        {"lost", report.lost},
        {"duplicated", report.duplicated},
        {"abandoned", report.abandoned},
        {"clamped", report.clamped},
        {"inexact", report.inexact},
        {"grazes", report.grazes},
        {"unchecked", report.unchecked},
        {"refused", report.refused},
        {"poses_refused", report.poses_refused},
        {"fired_dead", report.fired_dead},
        {"seen_hits", report.seen_hits},
        {"seen_hits_confirmed", report.seen_hits_confirmed},
        {"solid_hits", report.solid_hits},
        {"solid_hits_confirmed", report.solid_hits_confirmed},
        {"false_hits", report.false_hits},
        {"mispredicted", report.mispredicted},
        {"differs_wrong", report.differs_wrong},
        {"launches", report.launches},
        {"launches_wrong", report.launches_wrong},
        {"tags_wrong", report.tags_wrong},
        {"cheat_attacks", report.cheat_attacks},
        {"cheat_hits", report.cheat_hits},
        {"verdict_hash", fmt::format("{:016x}", report.verdict_hash)},
        {"steers", report.steers},
        {"charges", report.charges},
        {"interrupted", report.interrupted},
        {"undisturbed_inexact", report.undisturbed_inexact},
        {"bounces", report.bounces},
        {"rests", report.rests},
        {"piercings", report.piercings},
        {"deaths", report.deaths},
        {"parts_removed", report.parts_removed},
        {"props_broken", report.props_broken},
        {"claws", report.dodging.claws},
        {"dodges", report.dodging.in_time},
        {"dodges_lost", report.dodging.lost},
        {"dodges_overtaken", report.dodging.overtaken},
        {"late_dodges", report.dodging.late},
        {"late_dodges_hit", report.dodging.late_hit},
        {"dodge_forgiven_ms", rounded(report.dodging.forgiven_ms)},
        {"disconnects", report.disconnects},
        {"unconnected", report.unconnected},
        {"rejoins", report.rejoins},
        {"rebinds", report.rebinds},
        {"endings", report.endings},
        {"target_speed_mps", rounded(report.target_speed_mps())},
    };
    const auto if_measured = [&](const auto& value) {
        return options.measures_sight() ? Json(value) : Json();
    };
    json["hidden_share"] = if_measured(report.sight.hidden_share());
    json["occluded_share"] = if_measured(report.sight.occluded_share());
    json["reveals"] = if_measured(report.sight.reveals);
    json["pop_ins"] = if_measured(report.sight.pop_ins);
    json["late_after_jumps"] = if_measured(report.sight.late_after_jumps);
    json["frozen_share"] = if_measured(report.sight.frozen_share());
    json["pose_error_mm"] =
        options.mode != Mode::standalone ? Json(rounded(1000 * report.pose_error_m)) : Json();
    json["bandwidth"] = {{"player", json_of(report.player_bandwidth)},
                         {"host", json_of(report.host_bandwidth)},
                         {"host_server", json_of(report.host_server_bandwidth)}};
    if (options.cheat != Cheat::none) {
        json["cheat"] = name(options.cheat);
        json["cheat_refused"] = report.cheat_refused;
        json["cheat_backtrack_ms"] = {{"p50", rounded(report.median_backtrack_ms())},
                                      {"max", rounded(report.most_backtrack_ms)}};
        json["cheat_burst"] = rounded(report.cheat_burst);
        if (options.cheat == Cheat::forged_origin) json["cheat_origin_m"] = rounded(report.cheat_origin_m);
        if (options.cheat == Cheat::fake_lag)
            json["cheat_dodge_ms"] = rounded(report.dodging.cheater_forgiven_ms);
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
        json["simulator"] = {{"busy", rounded(report.busy)},
                             {"lag_p99_ms", rounded(report.lag_ms.quantile(0.99))},
                             {"is_bottleneck", report.is_simulator_bound(options)}};
        for (const ServerFigures& server : report.servers) {
            json["servers"].push_back({{"address", server.address},
                                       {"attacks", server.attacks},
                                       {"lost", server.lost},
                                       {"matches_begun", server.matches_begun},
                                       {"matches_resumed", server.matches_resumed},
                                       {"matches_lost", server.matches_lost}});
        }
    }
    return json;
}

}  // namespace

std::string to_json(const Report& report, const Options& options) {
    return json_of(report, options).dump(2) + '\n';
}

std::string to_json(const Ramp& ramp) {
    Json json{{"capacity", ramp.capacity()},
              {"limited_by", name(ramp.limit())},
              {"max_p99_ms", ramp.bounds.p99_ms},
              {"max_lost_percent", ramp.bounds.lost_percent},
              {"steps", Json::array()}};
    for (const RampStep& step : ramp.steps) {
        Json& added = json["steps"].emplace_back(json_of(step.report, step.options));
        added["broke"] = step.broke.empty() ? Json() : Json(step.broke);
    }
    return json.dump(2) + '\n';
}

}  // namespace hantei::sim
