#pragma once

#include "shared/relevance/relevance.hpp"
#include "tests/shared/world/sample_levels.hpp"

// Players who run about on a level's floors, and what relevance tells each of the others.

namespace hantei::test {

inline constexpr std::int64_t walker_hz = 32;
inline constexpr Millis walker_rtt{80};

/// Where each walker is, by snapshot and then by walker.
using Walks = std::vector<std::vector<Transform>>;

struct Habits {
    bool jumps = false;
    /// Whether a walker starts with walls all around it, and so not on top of a tunnel.
    bool starts_indoors = false;
};

/// Walkers run at 6 m/s, and turn at random and at walls and ledges. The floors must be triangles.
[[nodiscard]] Walks walk(const LevelShapes& shapes, std::size_t walkers, std::size_t snapshots,
                         const Habits& habits, Dice& dice);

/// `small_game` with the default rules for snapshots, every tick a snapshot, and this level.
[[nodiscard]] Game walker_game(LevelShapes shapes, std::size_t walkers);

/// A match in which walker i is a humanoid of no team, entity i + 1, and the one body of player i + 1.
class WalkerMatch {
public:
    /// The game must outlive it.
    WalkerMatch(const Game& game, std::size_t walkers);

    /// Closes the next tick.
    void store(std::span<const Transform> roots);
    /// Decides that tick for every player.
    void decide();
    [[nodiscard]] bool is_sent(std::size_t viewer, std::size_t target);

private:
    const Game& game_;
    History history_;
    Relevance relevance_;
    Tick tick_{-1};
    std::vector<Viewer> viewers_;
    std::vector<Join> players_;
    std::vector<std::vector<std::uint64_t>> sent_;
};

}  // namespace hantei::test
