#pragma once

#include <vector>

#include "shared/history/history.hpp"

namespace hantei {

/// The teams of the last 1,024 bodies that have left the match, so that a grenade which the host detonates
/// after its thrower has gone still spares that team.
class FormerTeams {
public:
    FormerTeams() { bodies_.reserve(capacity); }

    /// A body stays in the history for a while after it has left, so looking twice in that time finds them
    /// all.
    void on_tick_closed(Tick tick, const History& history) {
        const auto interval = static_cast<std::int64_t>(history.shape().ticks / 2);
        if (looked_at_ && tick - *looked_at_ < interval) return;
        looked_at_ = tick;
        history.for_each_entity([&](EntityId entity, bool /*has_boxes*/) {
            const PoseHead* last =
                history.presence(tick, entity) == Presence::absent ? history.newest_head(entity) : nullptr;
            if (last == nullptr) return;
            std::erase_if(bodies_, [&](const Former& body) { return body.entity == entity; });
            if (bodies_.size() == capacity) bodies_.erase(bodies_.begin());
            if (last->team != 0) bodies_.push_back({entity, last->team});
        });
    }
    /// Zero, which is no team, for a body that is not remembered.
    [[nodiscard]] std::uint8_t team_of(EntityId entity) const {
        const auto body = std::ranges::find(bodies_, entity, &Former::entity);
        return body == bodies_.end() ? std::uint8_t{0} : body->team;
    }
    void clear() {
        bodies_.clear();
        looked_at_.reset();
    }

private:
    struct Former {
        EntityId entity;
        std::uint8_t team;
    };

    static constexpr std::size_t capacity = 1024;

    std::optional<Tick> looked_at_;
    /// Oldest first.
    std::vector<Former> bodies_;
};

}  // namespace hantei
