#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/history/ring_set.hpp"
#include "shared/match/input.hpp"
#include "shared/relevance/override.hpp"

namespace hantei {

/// What is remembered of one player from snapshot to snapshot. It allocates only when it is made.
class Viewer {
public:
    explicit Viewer(const Game& game);

    /// Forgets all times, because the match's ticks have started over.
    void clear();
};

/// Decides which bodies each player is told of. One serves a match, and allocates only in `reserve`.
class Relevance {
public:
    /// The game must outlive it.
    explicit Relevance(const Game& game) : game_(game) {}
    /// Takes the memory, if that has not been done. It must come before any call that is not const.
    void reserve();

    /// False while every body is relevant to every player.
    [[nodiscard]] bool can_hide() const;

    /// Returns false, and changes nothing, if there is no room for another override.
    bool set(const RelevanceOverride& given);
    /// Those whose value is not `by_rules`.
    [[nodiscard]] std::span<const RelevanceOverride> overrides() const { return overrides_; }
    void forget_overrides(PlayerId player);
    void forget_overrides() { overrides_.clear(); }

    /// Turns to a closed snapshot tick. The calls below are about that tick, and the history must still hold
    /// it. Ticks rise until they start over.
    void begin_snapshot(const History& history, Tick tick);
    /// Fills `relevant` with the tick's bodies that the player is told of.
    void decide(Viewer& viewer, const Join& player, Nanos rtt, RingSet relevant);
    /// After `decide` for this viewer: how little one of those bodies matters to it, from 0 for its own. The
    /// budget withholds the highest first.
    [[nodiscard]] float rank(const Viewer& viewer, const Join& player, std::size_t ring) const;

    // These two may come between snapshots.
    /// The body has just attacked one of the player's own. Returns whether that makes it relevant.
    bool note_attacker(Viewer& viewer, PlayerId player, EntityId attacker);
    /// Whether the player may be told of something that happens at this point, such as an explosion.
    [[nodiscard]] bool is_relevant(const Viewer& viewer, const Vec3& point) const;

private:
    const Game& game_;
    const History* history_ = nullptr;
    Tick tick_;
    std::vector<RelevanceOverride> overrides_;
};

}  // namespace hantei
