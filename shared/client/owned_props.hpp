#pragma once

#include "shared/match/damage_layer.hpp"
#include "shared/net/client_channel.hpp"
#include "shared/net/failure.hpp"

namespace hantei {

/// Standalone: the changes of props that the player who runs the shared bodies has made. Each is sent again
/// until the client's own copy of the match's props shows it.
class OwnedProps {
public:
    /// All four must outlive it.
    OwnedProps(const Game& game, const History& history, const DamageLayer& damage, ClientChannel& channel);

    [[nodiscard]] CallResult pose(const Pose& pose);
    /// Drops the entity's change, if it has one.
    void forget(EntityId entity);
    void clear();
    /// Sends the changes that are due, dated `time`.
    void send(MatchTime time, Instant now);

private:
    struct Change {
        PoseHead head;
        /// When it is next sent, unless the match shows it by then.
        Instant due_at;
        std::uint8_t sends = 0;
    };

    [[nodiscard]] PoseView pose_at(std::size_t index) const;
    [[nodiscard]] bool is_shown(const PoseView& pose) const;
    void erase(std::size_t index);

    const Game& game_;
    const History& history_;
    const DamageLayer& damage_;
    ClientChannel& channel_;
    std::size_t values_per_change_;
    /// In no order, with each one's values at the same index of `values_`.
    std::vector<Change> changes_;
    std::vector<std::int16_t> values_;
};

}  // namespace hantei
