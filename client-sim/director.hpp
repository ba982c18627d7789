#pragma once

#include "client-sim/match/match.hpp"

namespace hantei::sim {

/// Takes one thread's matches through their phases.
class Director {
public:
    /// Told, many times a second, how long the bots have played.
    using OnProgress = std::function<void(double played_s)>;

    /// It has every `options.threads`-th match, from the `first`.
    Director(Run& run, std::uint32_t first, OnProgress on_progress);

    /// Connects, plays, waits for the last verdicts and says goodbye. The figures are in the run's report.
    void direct();

private:
    /// One of `--matches`. With `--match-seconds` it has one match after another.
    struct MatchSlot {
        enum class Phase : std::uint8_t { joining, playing, settling, leaving };

        std::uint32_t index = 0;
        std::unique_ptr<Match> match;
        Phase phase = Phase::joining;
        /// When the phase ends at the latest.
        Instant until = Instant::max();
    };

    void connect();
    void play();
    void drain();

    /// Moves the slot on to its next phase, if it is time.
    void advance(MatchSlot& slot);
    void run_until(Instant end);
    [[nodiscard]] Instant now() const { return run_.scheduler.now(); }
    [[nodiscard]] Instant next_multiple(Nanos grid) const;
    [[nodiscard]] Nanos settling_time() const;
    [[nodiscard]] bool all(bool (*holds)(const MatchSlot&)) const;
    [[nodiscard]] MatchTraffic traffic() const;

    Run& run_;
    const Options& options_;
    OnProgress on_progress_;
    std::vector<MatchSlot> slots_;
    /// Of the matches that are gone.
    MatchTraffic past_traffic_;
    std::optional<Instant> start_;
    bool is_playing_ = false;
};

}  // namespace hantei::sim
