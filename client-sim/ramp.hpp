#pragma once

#include <functional>

#include "client-sim/report/report.hpp"

namespace hantei::sim {

struct RampBounds {
    /// From an attack to its verdict, links included.
    double p99_ms = 50;
    double lost_percent = 0;
    std::uint32_t matches = 1024;
};

struct RampStep {
    Options options;
    Report report;
    /// The bound that it broke, in words. Empty if it held.
    std::string broke;
};

/// A search for the most matches that keep within the bounds.
struct Ramp {
    enum class Limit : std::uint8_t { server, simulator, max_matches };

    RampBounds bounds;
    /// In the order of their matches.
    std::vector<RampStep> steps;

    /// Zero if no step held.
    [[nodiscard]] std::uint32_t capacity() const;
    /// The smallest that broke a bound, or null.
    [[nodiscard]] const RampStep* first_broken() const;
    /// Unless it is the server, the capacity is only a lower bound.
    [[nodiscard]] Limit limit() const;
};

[[nodiscard]] const char* name(Ramp::Limit limit);

/// Doubles the matches from `first.matches` until a bound breaks, and then narrows the gap to an eighth.
/// `play` runs each step, and `on_step` hears of it. It fails only if the first step cannot be played.
[[nodiscard]] Result<Ramp> climb(const Options& first, const RampBounds& bounds,
                                 const std::function<Result<Report>(const Options&)>& play,
                                 const std::function<void(const RampStep&)>& on_step);

/// One line each, without a newline.
[[nodiscard]] std::string to_line(const RampStep& step);
[[nodiscard]] std::string to_conclusion(const Ramp& ramp);

[[nodiscard]] std::string to_json(const Ramp& ramp);
/// A page with plots, which needs no other file.
[[nodiscard]] std::string to_html(const Ramp& ramp);

}  // namespace hantei::sim
