#include <fmt/core.h>

#include "client-sim/ramp.hpp"
#include "client-sim/report/plot.hpp"

namespace hantei::sim {
namespace {

constexpr const char* head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Hantei load test</title>
<style>
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1200px; margin: 2em auto; padding: 0 1em; color: #222 }
h1 + p { font-size: 1.2em }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(460px, 100%), 1fr)); gap: 1em }
table { border-collapse: collapse; margin-top: 1.5em; font-variant-numeric: tabular-nums }
th, td { padding: .25em .9em; text-align: right; border-bottom: 1px solid #e2e2e2 }
tr > :last-child { text-align: left }
.broke { background: #fdf0e7 }
</style>
<h1>Hantei load test</h1>
)";

std::string escaped(const std::string& text) {
    std::string safe;
    for (const char c : text) {
        safe += c == '<' ? "&lt;" : c == '&' ? "&amp;" : std::string(1, c);
    }
    return safe;
}

Plot::Line line_of(const Ramp& ramp, const char* name, double (*read)(const Report&)) {
    Plot::Line line{name};
    for (const RampStep& step : ramp.steps) {
        if (step.report.attacks > 0)
            line.points.push_back({static_cast<double>(step.options.matches), read(step.report)});
    }
    return line;
}

std::vector<Plot> plots_of(const Ramp& ramp) {
    using R = const Report&;
    std::vector<Plot> plots{
        {"Attack to verdict, ms",
         "matches",
         {line_of(ramp, "median", [](R r) { return r.latency_ms.quantile(0.5); }),
          line_of(ramp, "p99", [](R r) { return r.latency_ms.quantile(0.99); }),
          line_of(ramp, "the simulator's own lag, p99", [](R r) { return r.lag_ms.quantile(0.99); })},
         ramp.bounds.p99_ms},
        {"Attacks with no verdict, %",
         "matches",
         {line_of(ramp, "lost", [](R r) { return r.lost_percent(); })},
         ramp.bounds.lost_percent},
        {"The simulator's busiest thread, %", "matches", {line_of(ramp, "busy", [](R r) {
             return 100 * r.busy;
         })}}};
    if (ramp.steps.front().report.server) {
        plots.push_back(
            {"The server's CPU in each step, s", "matches", {line_of(ramp, "user and system", [](R r) {
                 return r.server.value_or(ServerUsage{}).cpu_s;
             })}});
    }
    return plots;
}

}  // namespace

std::string to_html(const Ramp& ramp) {
    const Options& options = ramp.steps.front().options;
    std::string out = head;
    out += fmt::format(
        "<p>{}</p>\n<p>Each step played for {:g} s with {}, on links of {:g} ms round trip, {:g} ms jitter "
        "and {:g} % loss. Latency counts from when an attack was due, and includes the "
        "link.</p>\n<section>\n",
        escaped(to_conclusion(ramp)), options.seconds, escaped(ramp.steps.front().report.weapon),
        options.link.rtt_ms, options.link.jitter_ms, options.link.loss_percent);
    for (const Plot& plot : plots_of(ramp)) {
        out += to_svg(plot);
    }
    out +=
        "</section>\n<table>\n<tr><th>Matches<th>Attacks<th>Lost<th>Median, ms<th>p99, ms<th>Simulator "
        "busy<th>Result\n";
    for (const RampStep& step : ramp.steps) {
        const Report& report = step.report;
        out += fmt::format("<tr{}><td>{}<td>{}<td>{}<td>{:.1f}<td>{:.1f}<td>{:.0f} %<td>{}\n",
                           step.broke.empty() ? "" : " class=broke", step.options.matches, report.attacks,
                           report.lost, report.latency_ms.quantile(0.5), report.latency_ms.quantile(0.99),
                           100 * report.busy, step.broke.empty() ? "held" : escaped(step.broke));
    }
    out += "</table>\n</html>\n";
    return out;
}

}  // namespace hantei::sim
