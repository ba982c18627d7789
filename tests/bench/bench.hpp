#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace hantei::bench {

struct Figure {
    /// Where it goes in the JSON report: {"rewind_ns", "10", "hantei"}.
    std::vector<std::string> path;
    double value;
};

/// What every section is given, and adds to. A section prints its own table.
struct Run {
    bool quick = false;
    std::vector<Figure> figures;
    /// One line for each check that failed. Any makes the program fail.
    std::vector<std::string> failures;
    /// Other programs took CPU time from this run.
    bool is_busy = false;

    /// Odd, so that the median is a measured time.
    [[nodiscard]] int rounds() const { return quick ? 15 : 61; }
};

/// Runs the contenders in turn, `rounds` times, so that drift in the machine touches all alike. Each call
/// must do `operations` of the thing measured. Returns each one's median, in nanoseconds of this thread's CPU
/// time per operation.
[[nodiscard]] std::vector<double> race(const std::vector<std::function<void()>>& contenders, int rounds,
                                       std::size_t operations);

/// Of an odd number of values, or of what `of` gives for each.
template <typename Value, typename Of = std::identity>
[[nodiscard]] double median(const std::vector<Value>& values, Of of = {}) {
    std::vector<double> sorted;
    sorted.reserve(values.size());
    for (const Value& value : values) {
        sorted.push_back(std::invoke(of, value));
    }
    std::sort(sorted.begin(), sorted.end());
    return sorted[sorted.size() / 2];
}

/// Whether other programs are taking over a tenth of either CPU that a load and its server use. It takes a
/// fifth of a second.
[[nodiscard]] bool is_machine_busy();
/// For a check that fails on a busy machine. There it is only printed, and the run is marked as busy.
void fail_unless_busy(Run& run, const std::string& failure);

// The sections, in the order of `sections` in main.cpp.
void rewind_section(Run& run);
void cold_rewind_section(Run& run);
void store_section(Run& run);
void props_section(Run& run);
void level_section(Run& run);
void sight_section(Run& run);
void swing_section(Run& run);
void bullet_section(Run& run);
void pair_section(Run& run);
void body_growth_section(Run& run);
void frame_section(Run& run);
void server_section(Run& run);
void mixed_section(Run& run);
void sight_cost_section(Run& run);
void capacity_section(Run& run);
void match_growth_section(Run& run);

}  // namespace hantei::bench
