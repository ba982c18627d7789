#pragma once

#include <vector>

#include "shared/game/game.hpp"
#include "shared/rig/pose.hpp"

namespace hantei {

/// The poses of one tick, which both ends of a host's stream keep so that later ticks can be coded against
/// them. It allocates only when it is made.
class PoseBaseline {
public:
    explicit PoseBaseline(const Game& game);

    void clear();
    /// A second pose of one entity is ignored, and so are poses beyond `max_bodies`.
    void add(const PoseView& pose);
    void prefetch() const;
    [[nodiscard]] std::optional<PoseView> find(EntityId entity) const;

private:
    struct Entry {
        PoseHead head;
        /// Its range in `values_`.
        std::uint32_t first, count;
    };

    [[nodiscard]] std::vector<Entry>::const_iterator place_of(EntityId entity) const;

    std::size_t max_poses_;
    /// Sorted by entity.
    std::vector<Entry> entries_;
    std::vector<std::int16_t> values_;
};

/// Names one of a stream's baselines, from 1. Three are enough: the one in use, the one that is on its way,
/// and the one before, which packets that are not acknowledged may still need.
enum class BaselineSlot : std::uint8_t { none, first, second, third };

class PoseBaselines {
public:
    explicit PoseBaselines(const Game& game)
        : slots_{PoseBaseline(game), PoseBaseline(game), PoseBaseline(game)} {}

    /// The slot must not be `none`.
    [[nodiscard]] PoseBaseline& operator[](BaselineSlot slot) { return slots_[index_of(slot)]; }
    [[nodiscard]] const PoseBaseline& operator[](BaselineSlot slot) const { return slots_[index_of(slot)]; }

    [[nodiscard]] static std::size_t index_of(BaselineSlot slot) {
        return static_cast<std::size_t>(slot) - 1;
    }
    [[nodiscard]] static BaselineSlot after(BaselineSlot slot) {
        return static_cast<BaselineSlot>(static_cast<int>(slot) % 3 + 1);
    }

private:
    std::array<PoseBaseline, 3> slots_;
};

}  // namespace hantei
