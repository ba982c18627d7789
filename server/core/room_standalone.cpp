// Who owns which bodies. That changes only in a standalone match, where players give the poses.

#include "server/core/room.hpp"

namespace hantei {

bool Room::is_steward(const Member& member) {
    return member.seat->stewardship % 2 == 1;
}

std::optional<Misuse> Room::take(Member& member, const OwnerPoses& poses) {
    const TokenClaims& claims = member.claims;
    const auto is_shared = [&](EntityId entity) {
        return is_steward(member) && claims.shared.contains(entity);
    };
    if (!poses.removed.empty()) {
        jitter_buffer_->remove_if([&](EntityId entity) {
            return is_shared(entity) &&
                   std::find(poses.removed.begin(), poses.removed.end(), entity) != poses.removed.end();
        });
    }
    poses.poses.for_each(game_->rigs, [&](const PoseView& pose) {
        const EntityId entity = pose.head.entity;
        Reason reason = Reason::not_owner;
        if (owns(claims.entities, entity)) {
            reason = jitter_buffer_->offer(poses.time, pose, Avatar{claims.rig, claims.team}, now_);
        } else if (is_shared(entity)) {
            reason = jitter_buffer_->offer(poses.time, pose, std::nullopt, now_);
        }
        if (reason != Reason::none) refuse_pose(member, entity, poses.time, reason);
    });
    if (!poses.poses.heads.empty()) follow_pose_delay(member, poses.time);
    return std::nullopt;
}

void Room::follow_pose_delay(Member& member, MatchTime dated) {
    // Wider than ordinary jitter, so that the terms seldom change.
    constexpr Millis step{40};
    const TimeRules& rules = game_->rules.time;
    const Duration ahead = std::clamp(dated - match_.clock().now(now_), Duration{},
                                      rules.tick_rate.duration(rules.max_view_age));
    const Millis delay =
        std::max(std::chrono::ceil<Millis>(rules.tick_rate.nanos(ahead)), owner_pose_delay(rules));
    Join& terms = member.seat->terms;
    if (std::chrono::abs(delay - terms.pose_delay) < step) return;
    terms.pose_delay = delay;
    match_.apply(now_, terms);
}

void Room::refuse_pose(Member& member, EntityId entity, MatchTime time, Reason reason) {
    const Verdict notice{{.asked = time,
                          .used = time,
                          .player = member.claims.player,
                          .attacker = entity,
                          .outcome = Outcome::refused,
                          .reason = reason},
                         {}};
    member.tally.add(notice.head);
    witness_(notice);
    if (member.notices.take(now_)) channels_.post(notice, now_);
}

void Room::pass_on_shared_bodies() {
    const auto is_present = [&](const Member& member) {
        return member.seat->reachable && now_ - member.heard_at < game_->rules.time.handover;
    };
    for (const auto& heir : members_) {
        const EntityRange& shared = heir->claims.shared;
        if (shared.count == 0 || is_steward(*heir) || !is_present(*heir)) continue;
        const auto steward = std::find_if(members_.begin(), members_.end(), [&](const auto& other) {
            return is_steward(*other) && other->claims.shared == shared;
        });
        if (steward != members_.end()) {
            if (is_present(**steward)) continue;
            set_steward(**steward, false);
        }
        set_steward(*heir, true);
    }
}

void Room::set_steward(Member& member, bool steward) {
    PeerState& seat = *member.seat;
    if (steward != is_steward(member)) ++seat.stewardship;
    seat.terms.entities = member.claims.entities;
    if (steward) seat.terms.entities.push_back(member.claims.shared);
    seat.attack_rate = attack_rate_for(seat.terms.entities, game_->rules);
    match_.apply(now_, seat.terms);
    channels_.hasten(seat, now_);
}

void Room::remove_orphans() {
    if (!jitter_buffer_) return;
    jitter_buffer_->remove_if([&](EntityId entity) {
        return std::none_of(members_.begin(), members_.end(), [&](const auto& member) {
            return owns(member->claims.entities, entity) || member->claims.shared.contains(entity);
        });
    });
}

}  // namespace hantei
