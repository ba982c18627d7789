#pragma once

#include "tools/replay/pellet_paths.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// Draws up the shapes of one live attack, step by step. Its tables grow with the logarithm of a projectile's
/// age, and not at all while that lies still.
class SweepSketch {
public:
    /// `zero_s` is the match time, in seconds, that the tables' times count from. The game must outlive it.
    SweepSketch(const Game& game, const Weapon& weapon, double zero_s);

    void on_step(const LiveAttack& live, const History& history);
    void on_verdict(const Verdict& verdict);
    [[nodiscard]] Sweep finish() &&;

private:
    /// A pellet's latest point that has no row.
    using Skipped = std::optional<PelletPaths::Point>;

    [[nodiscard]] double seconds(MatchTime time) const;
    void add_strokes(const LiveAttack& live, const History& history);
    void add(const PelletPaths::Stretch& stretch);
    void put(std::size_t pellet, const PelletPaths::Point& point);

    const Game& game_;
    double zero_s_;
    std::optional<PelletPaths> pellets_;
    std::vector<Skipped> skipped_;
    bool is_move_;
    /// The hitbox of each path.
    std::vector<std::uint8_t> hitboxes_;
    Sweep sweep_;
};

}  // namespace hantei::viewer
