#pragma once

#include <algorithm>

#include "shared/rig/pose.hpp"

namespace hantei {

/// The game's own number for a player within one match.
enum class PlayerId : std::uint32_t { host = 0 };

struct EntityRange {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    [[nodiscard]] bool contains(EntityId entity) const {
        const auto number = static_cast<std::uint32_t>(entity);
        return number >= first && number - first < count;
    }
    [[nodiscard]] bool overlaps(const EntityRange& other) const {
        return count > 0 && other.count > 0 &&
               (contains(EntityId{other.first}) || other.contains(EntityId{first}));
    }
    friend bool operator==(const EntityRange&, const EntityRange&) = default;
};

inline constexpr std::size_t max_owned_ranges = 16;

/// The bodies that a player may act for. The one range to spare is for a standalone match's shared bodies.
using OwnedEntities = FixedVector<EntityRange, max_owned_ranges + 1>;

[[nodiscard]] inline std::int64_t count_of(const OwnedEntities& owned) {
    std::int64_t count = 0;
    for (const EntityRange& range : owned) {
        count += range.count;
    }
    return count;
}

[[nodiscard]] inline bool owns(const OwnedEntities& owned, EntityId entity) {
    return std::any_of(owned.begin(), owned.end(),
                       [entity](const EntityRange& range) { return range.contains(entity); });
}

}  // namespace hantei
