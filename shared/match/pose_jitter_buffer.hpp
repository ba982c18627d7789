#pragma once

#include "shared/match/damage_layer.hpp"
#include "shared/match/input.hpp"

namespace hantei {

/// An owner dates each pose this far ahead, besides half its round trip, so that the pose after a tick has
/// arrived when that tick closes.
[[nodiscard]] inline Millis owner_pose_delay(const TimeRules& rules) {
    constexpr std::int64_t jitter_ms = 30;
    return Millis(1000 / rules.snapshot_hz + jitter_ms);
}

/// What a token fixes about a player's own bodies. It does not apply to shared bodies.
struct Avatar {
    std::uint8_t rig = 0;
    std::uint8_t team = 0;
};

/// Makes the ticks of a standalone match, which has no host. It checks the poses that players give, holds
/// them until their time, and interpolates each tick's samples from them.
class PoseJitterBuffer {
public:
    static constexpr Epoch epoch{1};

    /// Tick 0 is due at `start`. The game and the damage layer must outlive it.
    PoseJitterBuffer(const Game& game, const DamageLayer& damage_layer, Instant start);

    /// Takes a pose whose sender owns the body, or says why not. A refused pose changes nothing, except
    /// for `pose_parts`: that one is taken, with the parts on that its player may not switch off.
    [[nodiscard]] Result<void, Reason> offer(MatchTime time, const PoseView& pose,
                                             const std::optional<Avatar>& avatar, Instant at);
    void remove_if(FunctionRef<bool(EntityId)> is_gone);

    [[nodiscard]] Instant next_tick_at() const;
    /// Switches off what has broken of the props. Their changes must reach the match before the next samples.
    [[nodiscard]] const Props& update_props();
    /// Gives the samples of each tick that is due, with the instant at which it was due.
    void advance(Instant at, FunctionRef<void(Instant, const Samples&)> deliver);

private:
    struct DatedPose {
        MatchTime time;
        Pose pose;
    };

    struct DatedHead {
        MatchTime time;
        PoseHead head;
    };

    struct Track {
        /// Never empty, and in rising order of time. Only the first can lie in the past.
        FixedVector<DatedPose, 16> poses;
        /// When its owner first flagged its present life as dead.
        std::optional<MatchTime> died;
        /// For a body with boxes: its last poses, oldest first, in any of which a rider may have drawn it.
        FixedVector<DatedHead, 32> trail;

        [[nodiscard]] const PoseHead& newest() const { return poses.back().pose.head; }
    };

    [[nodiscard]] Result<void, Reason> offer_body(MatchTime time, const PoseView& pose,
                                                  const std::optional<Avatar>& avatar);
    [[nodiscard]] Result<void, Reason> offer_prop(const PoseView& pose);
    [[nodiscard]] Result<void, Reason> check_against(const Track& track, MatchTime time, const PoseView& pose,
                                                     bool is_avatar) const;
    [[nodiscard]] std::optional<MatchTime> death_of(const Track& track) const;
    [[nodiscard]] bool stands_on_parent(const PoseHead& head) const;
    [[nodiscard]] Pose pose_at(Track& track, MatchTime time) const;
    [[nodiscard]] std::optional<std::size_t> index_of(EntityId entity) const;

    const Game& game_;
    const DamageLayer& damage_layer_;
    Instant start_;
    Tick next_tick_{0};
    /// Parallel, so that a search by entity touches no track.
    std::vector<EntityId> entities_;
    std::vector<Track> tracks_;
    /// A prop changes in the next tick after its pose has come.
    Props props_;
    /// The damage layer's `losses` when the props last showed them.
    std::uint64_t losses_shown_ = 0;
};

}  // namespace hantei
