#include "client-sim/ramp.hpp"
#include <fmt/core.h>

namespace hantei::sim {
namespace {

std::string what_broke(const Report& report, const RampBounds& bounds) {
    if (report.unconnected > 0) return fmt::format("{} peers never joined", report.unconnected);
    if (report.disconnects > 0) return fmt::format("{} connections ended", report.disconnects);
    if (report.attacks == 0) return "no attack was made";
    if (report.lost_percent() > bounds.lost_percent)
        return fmt::format("over {:.10g} % were lost", bounds.lost_percent);
    if (report.latency_ms.quantile(0.99) > bounds.p99_ms)
        return fmt::format("p99 is over {:.10g} ms", bounds.p99_ms);
    return {};
}

/// Zero when the search is over.
std::uint32_t next_matches(const Ramp& ramp) {
    const std::uint32_t held = ramp.capacity();
    const RampStep* broken = ramp.first_broken();
    if (broken == nullptr) return held < ramp.bounds.matches ? std::min(2 * held, ramp.bounds.matches) : 0;
    const std::uint32_t gap = broken->options.matches - held;
    return held > 0 && gap > std::max(held / 8, 1U) ? held + gap / 2 : 0;
}

}  // namespace

std::uint32_t Ramp::capacity() const {
    std::uint32_t most = 0;
    for (const RampStep& step : steps) {
        if (step.broke.empty()) most = step.options.matches;
    }
    return most;
}

const RampStep* Ramp::first_broken() const {
    const auto step =
        std::find_if(steps.begin(), steps.end(), [](const RampStep& s) { return !s.broke.empty(); });
    return step == steps.end() ? nullptr : &*step;
}

Ramp::Limit Ramp::limit() const {
    const RampStep* broken = first_broken();
    if (broken == nullptr) return Limit::max_matches;
    return broken->report.is_simulator_bound(broken->options) ? Limit::simulator : Limit::server;
}

const char* name(Ramp::Limit limit) {
    constexpr const char* names[] = {"server", "simulator", "max_matches"};
    return names[static_cast<std::size_t>(limit)];
}

Result<Ramp> climb(const Options& first, const RampBounds& bounds,
                   const std::function<Result<Report>(const Options&)>& play,
                   const std::function<void(const RampStep&)>& on_step) {
    Ramp ramp{bounds};
    for (Options options = first; options.matches > 0; options.matches = next_matches(ramp)) {
        const auto report = play(options);
        if (!report && ramp.steps.empty()) return report.error();
        const RampStep step = report ? RampStep{options, *report, what_broke(*report, bounds)}
                                     : RampStep{options, {}, report.error().message};
        on_step(step);
        const auto is_larger = [&](const RampStep& other) { return other.options.matches > options.matches; };
        ramp.steps.insert(std::find_if(ramp.steps.begin(), ramp.steps.end(), is_larger), step);
    }
    return ramp;
}

std::string to_line(const RampStep& step) {
    const Report& report = step.report;

    if (report.attacks == 0) return fmt::format("{} matches: {}", step.options.matches, step.broke);
    return fmt::format(
        "{} matches: {:.1f} ms median, {:.1f} ms p99, {} of {} lost, simulator {:.0f} % busy{}",
        step.options.matches, report.latency_ms.quantile(0.5), report.latency_ms.quantile(0.99), report.lost,
        report.attacks, 100 * report.busy, step.broke.empty() ? "" : "; " + step.broke);
}

std::string to_conclusion(const Ramp& ramp) {
    const Options& options = ramp.steps.front().options;
    const Ramp::Limit limit = ramp.limit();
    const std::string size =
        ramp.capacity() == 0
            ? fmt::format("under {}", options.matches)
            : fmt::format("{}{}", limit == Ramp::Limit::server ? "" : "at least ", ramp.capacity());
    std::string text = fmt::format(
        "Capacity: {} {} matches of {} players, with p99 within {:.10g} ms and at most {:.10g} % lost.", size,
        name(options.mode), options.players, ramp.bounds.p99_ms, ramp.bounds.lost_percent);
    if (limit == Ramp::Limit::max_matches) return text + " The ramp stopped at --max-matches.";
    if (limit == Ramp::Limit::server) return text;
    return text + " The simulator, not the server, was the bottleneck: give it more threads or machines.";
}

}  // namespace hantei::sim
