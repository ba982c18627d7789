#include "shared/client/owned_bodies.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr Millis removal_repeats{1000};

}  // namespace

OwnedBodies::OwnedBodies(const Game& game, ClientChannel& channel) : game_(game), channel_(channel) {
    staged_.reserve(game.rules.max_bodies);
    unsent_.resize(game.rules.max_bodies);
}

void OwnedBodies::begin_frame(std::optional<MatchTime> time, Instant now) {
    now_ = now;
    send_staged();
    posed_last_frame_ = std::exchange(posed_, 0);
    sending_ = time && time != time_ && now >= due_at_;
    time_ = time;
    if (!sending_) return;
    const Nanos interval = Nanos(std::chrono::seconds(1)) / game_.rules.time.snapshot_hz;
    due_at_ = std::max(due_at_ + interval, now + interval / 2);
    send_removals();
}

CallResult OwnedBodies::pose(const Pose& pose) {
    if (!time_) return Failure{Failure::Code::not_ready, "the client's clock does not run yet"};
    if (posed_ == game_.rules.max_bodies)
        return Failure{Failure::Code::full, describe(PoseProblem::too_many_bodies)};
    cancel_removal(pose.head.entity);
    Unsent& unsent = unsent_[posed_++];
    if (unsent.last.entity != pose.head.entity) unsent = {pose.head};
    const bool has_changed = unsent.last.weapons != pose.head.weapons || unsent.last.life != pose.head.life;
    unsent = {pose.head, unsent.weapons | pose.head.weapons};
    // The match waits only briefly for the pose that explains an attack with a new weapon or in a new life.
    if (has_changed && !sending_) due_at_ = now_;
    if (!sending_) return {};
    staged_.emplace_back(pose).head.weapons = std::exchange(unsent.weapons, 0);
    // A game mostly poses the same bodies in every frame, so this one is likely the last: waiting for the
    // next frame to be sure would make them all that much later.
    if (posed_ == posed_last_frame_) send_staged();
    return {};
}

CallResult OwnedBodies::remove(EntityId entity) {
    if (!removals_.push_back({entity, now_ + removal_repeats})) {
        return Failure{Failure::Code::full, "at most 256 bodies can be removed in one second"};
    }
    std::erase_if(staged_, [&](const Pose& pose) { return pose.head.entity == entity; });
    return {};
}

void OwnedBodies::cancel_removal(EntityId entity) {
    const auto is_this = [&](const Removal& removal) { return removal.entity == entity; };
    removals_.truncate(std::remove_if(removals_.begin(), removals_.end(), is_this) - removals_.begin());
}

void OwnedBodies::send_staged() {
    if (staged_.empty() || !time_) return;
    const auto send = [&, time = *time_](const PoseList& poses) {
        channel_.send_payload(encode(OwnerPoses{time, poses, {}}), now_);
    };
    PoseBatch batch(game_.rigs, send);
    for (const Pose& pose : staged_) {
        batch.add(pose.view());
    }
    batch.finish();
    staged_.clear();
}

void OwnedBodies::send_removals() {
    while (!removals_.empty() && removals_.front().until < now_) {
        removals_.erase(removals_.begin());
    }
    OwnerPoses message;
    for (const Removal& removal : removals_) {
        message.removed.push_back(removal.entity);
    }
    if (!message.removed.empty()) channel_.send_payload(encode(message), now_);
}

}  // namespace hantei
