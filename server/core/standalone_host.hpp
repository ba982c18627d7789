#pragma once

#include "server/core/roster.hpp"
#include "shared/match/pose_jitter_buffer.hpp"
#include "shared/net/local_match.hpp"

namespace hantei {

/// Does a game server's job in a standalone match, where the players give the poses: it decides who owns
/// which body, and makes the ticks.
class StandaloneHost {
public:
    /// Tick 0 is due at `start`. The other arguments must outlive it.
    StandaloneHost(const Game& game, const Roster& roster, PeerChannels& channels, LocalMatch& match,
                   Instant start);

    void take(const Member& member, const OwnerPoses& poses, Instant now,
              FunctionRef<void(const PoseRefusal&)> refuse);
    /// Gives the match the changes of props, and `deliver` the samples, of each tick that is due.
    void advance(Instant now, FunctionRef<void(Instant, const Samples&)> deliver);
    /// Gives each range of shared bodies to a member who is present, unless its owner is.
    void pass_on_shared_bodies(Instant now);
    /// Removes the bodies that no member's token names.
    void remove_orphans();
    [[nodiscard]] PoseJitterBuffer& poses() { return poses_; }

private:
    /// An owner whose link has become quicker dates its poses too far ahead until its clock has slewed back.
    /// Its attacks must then wait that much longer for the samples that show their origins.
    void follow_pose_delay(const Member& member, MatchTime dated, Instant now);
    void set_shared_owner(const Member& member, bool is_owner, Instant now);

    const Game& game_;
    const Roster& roster_;
    PeerChannels& channels_;
    LocalMatch& match_;
    PoseJitterBuffer poses_;
};

/// The member's terms, with the bodies that its token and its share of the shared bodies now give it.
[[nodiscard]] Join current_terms(const Member& member);

}  // namespace hantei
