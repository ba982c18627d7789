#pragma once

#include "shared/net/client_channel.hpp"
#include "shared/net/failure.hpp"

namespace hantei {

/// Standalone: gathers the poses that a player gives in each frame, and sends them at the snapshot rate.
class OwnedBodies {
public:
    /// Both must outlive it.
    OwnedBodies(const Game& game, ClientChannel& channel);

    /// Sends what is left of the last frame. `time` is the date of this frame's poses; without one the
    /// frame takes none.
    void begin_frame(std::optional<MatchTime> time, Instant now);
    [[nodiscard]] CallResult pose(const Pose& pose);
    [[nodiscard]] CallResult remove(EntityId entity);
    /// Stops repeating the removal of an entity that is posed again.
    void cancel_removal(EntityId entity);
    /// The date of this frame's poses, if they are sent.
    [[nodiscard]] std::optional<MatchTime> sending_at() const { return sending_ ? time_ : std::nullopt; }

private:
    struct Removal {
        EntityId entity;
        /// It is repeated until then, since any one packet can be lost.
        Instant until;
    };

    /// One body since its last pose was sent.
    struct Unsent {
        PoseHead last;
        /// All that it has held. The next pose shows them, since it may have attacked with any.
        std::uint32_t weapons = 0;
    };

    void send_staged();
    void send_removals();

    const Game& game_;
    ClientChannel& channel_;
    Instant now_;
    Instant due_at_;
    std::optional<MatchTime> time_;
    /// Whether this frame's poses are sent.
    bool sending_ = false;
    std::vector<Pose> staged_;
    /// In the order in which the bodies are posed.
    std::vector<Unsent> unsent_;
    std::size_t posed_ = 0, posed_last_frame_ = 0;
    FixedVector<Removal, max_removed_per_packet> removals_;
};

}  // namespace hantei
