#pragma once

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// What a hitscan shot that ended in a wall or a box had to do with its targets. The API says `blocked` of
/// all three.
enum class StoppedShot : std::uint8_t {
    /// It had passed a target by no more than `near_miss_m`.
    near_miss,
    /// No target was that near to its line, before or behind the obstacle.
    miss,
    /// A target was that near to its line, but only at or behind the obstacle.
    blocked,
};

inline constexpr std::size_t stopped_shot_count = 3;

[[nodiscard]] constexpr const char* name(StoppedShot shot) {
    constexpr const char* names[] = {"near_miss", "miss", "blocked"};
    return names[static_cast<std::size_t>(shot)];
}

/// Tells near misses from blocked shots for the metrics, at the cost of one broad-phase query for each pellet
/// that was stopped. Bodies are placed as for a client that lost no snapshot.
class StoppedShots {
public:
    static constexpr double near_miss_m = 0.5;

    /// Takes each verdict of one match, in order. Returns nothing unless it is the last of such a shot.
    [[nodiscard]] std::optional<StoppedShot> take(const Verdict& verdict, const Game& game,
                                                  const History& history);

private:
    /// Of the shot whose verdicts are coming. One with many contacts has several in a row.
    FixedPoint origin_{};
    FixedVector<FixedPoint, max_pellets> stops_;
};

}  // namespace hantei
