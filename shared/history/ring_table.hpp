#pragma once

#include <optional>
#include <vector>

#include "shared/history/time.hpp"
#include "shared/rig/pose.hpp"

namespace hantei {

/// Maps each entity to its ring buffer in the history. Rings are handed out lowest first, so that scans stay
/// short.
class RingTable {
public:
    struct Ring {
        /// The ring's owner, or `none` while it is free.
        EntityId entity = EntityId::none;
        /// Whether any sample of this owner has had boxes, and whether any has had boxes or armour.
        bool has_boxes = false, has_solids = false;
        /// The rig and the scale of the sample that was stored last. The scale is 0 before the first.
        std::uint8_t rig = 0;
        std::uint16_t scale = 0;
        Tick newest;
        /// No two samples after this tick differ in rig or scale.
        Tick reshaped{-1};
    };

    explicit RingTable(std::size_t capacity);

    [[nodiscard]] std::optional<std::size_t> find(EntityId entity) const {
        const Entry& entry = entries_[position_of(entity)];
        if (entry.entity == EntityId::none) return std::nullopt;
        return entry.ring;
    }
    /// Whether a ring is free, or would be after `release_before(oldest)`.
    [[nodiscard]] bool has_room(Tick oldest) const;
    /// Gives the entity a ring and returns it. One must be free, and the entity must have none.
    std::size_t add(EntityId entity, Tick tick);
    /// Frees the rings with no sample at or after `oldest`.
    void release_before(Tick oldest);

    /// Every ring in use is below this.
    [[nodiscard]] std::size_t size() const { return rings_.size(); }
    [[nodiscard]] Ring& operator[](std::size_t ring) { return rings_[ring]; }
    [[nodiscard]] const Ring& operator[](std::size_t ring) const { return rings_[ring]; }

private:
    struct Entry {
        EntityId entity = EntityId::none;
        std::uint32_t ring = 0;
    };

    [[nodiscard]] std::size_t home_of(EntityId entity) const {
        return (static_cast<std::uint64_t>(entity) * 0x9E3779B97F4A7C15 >> 32) & mask_;
    }
    /// The entity's entry, or the empty one where it would go.
    [[nodiscard]] std::size_t position_of(EntityId entity) const {
        std::size_t at = home_of(entity);
        while (entries_[at].entity != entity && entries_[at].entity != EntityId::none) {
            at = (at + 1) & mask_;
        }
        return at;
    }
    void forget(EntityId entity);

    std::size_t capacity_;
    std::size_t owners_ = 0;
    std::vector<Ring> rings_;
    /// A hash table with linear probing, at most half full.
    std::vector<Entry> entries_;
    std::size_t mask_;
};

}  // namespace hantei
