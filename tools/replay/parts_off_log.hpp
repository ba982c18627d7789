#pragma once

#include <map>

#include "shared/history/history.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Remembers when each soft capsule was switched off, which may be long before the history begins. It forgets
/// a capsule once no view can show it off.
class PartsOffLog {
public:
    /// Both must outlive it.
    PartsOffLog(std::span<const Rig> rigs, const History& history) : rigs_(rigs), history_(history) {}

    /// Reads the ticks that have closed since the last call.
    void catch_up();
    /// When the capsule was last switched off, at or before `tick`.
    [[nodiscard]] std::optional<OffSince> find(EntityId entity, std::uint8_t capsule, Tick tick) const;

private:
    /// A run of ticks in which one capsule of one life is off.
    struct Spell {
        std::uint8_t rig, capsule;
        std::uint16_t life;
        OffSince since;
        /// The first tick after it. Nothing while it lasts.
        std::optional<Tick> end = std::nullopt;
    };

    void note(Tick tick, const PoseHead& head, PartBits off);

    std::span<const Rig> rigs_;
    const History& history_;
    /// An entity's spells are in order of their start.
    std::multimap<EntityId, Spell> spells_;
    Tick last_read_{-1}, last_pruned_{-1};
    PropCursor next_prop_change_;
};

}  // namespace hantei
