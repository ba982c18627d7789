#include "server/core/standalone_host.hpp"

namespace hantei {
namespace {

bool owns_shared(const Member& member) {
    return member.peer->shared_ownership().is_owner;
}

}  // namespace

Join current_terms(const Member& member) {
    Join terms = member.peer->terms();
    terms.rewind = member.claims.rewind;
    terms.entities = member.claims.entities;
    if (owns_shared(member)) terms.entities.push_back(member.claims.shared);
    return terms;
}

StandaloneHost::StandaloneHost(const Game& game, const Roster& roster, PeerChannels& channels,
                               LocalMatch& match, Instant start)
    : game_(game),
      roster_(roster),
      channels_(channels),
      match_(match),
      poses_(game, match.match().damage_layer(), start) {}

void StandaloneHost::take(const Member& member, const OwnerPoses& poses, Instant now,
                          FunctionRef<void(const PoseRefusal&)> refuse) {
    const TokenClaims& claims = member.claims;
    const auto is_shared = [&](EntityId entity) {
        return owns_shared(member) && claims.shared.contains(entity);
    };
    if (!poses.removed.empty()) {
        poses_.remove_if([&](EntityId entity) {
            return is_shared(entity) &&
                   std::find(poses.removed.begin(), poses.removed.end(), entity) != poses.removed.end();
        });
    }
    bool has_taken = false;
    poses.poses.for_each(game_.rigs, [&](const PoseView& pose) {
        const EntityId entity = pose.head.entity;
        Result<void, Reason> taken = Reason::not_owner;
        if (owns(claims.entities, entity)) {
            taken = poses_.offer(poses.time, pose, Avatar{claims.rig, claims.team}, now);
        } else if (is_shared(entity)) {
            taken = poses_.offer(poses.time, pose, std::nullopt, now);
        }
        has_taken |= static_cast<bool>(taken);
        if (!taken) refuse({claims.player, entity, poses.time, taken.error()});
    });
    if (has_taken) follow_pose_delay(member, poses.time, now);
}

void StandaloneHost::advance(Instant now, FunctionRef<void(Instant, const Samples&)> deliver) {
    if (now < poses_.next_tick_at()) return;
    for_each_batch(poses_.update_props(), match_.match().history().props().cursor().serial, SIZE_MAX,
                   [&](const PropChanges& changes) { match_.apply(poses_.next_tick_at(), changes); });
    poses_.advance(now, deliver);
}

void StandaloneHost::follow_pose_delay(const Member& member, MatchTime dated, Instant now) {
    // Wider than ordinary jitter, so that the terms seldom change.
    constexpr Millis step{40};
    const TimeRules& rules = game_.rules.time;
    const Duration ahead = std::clamp(dated - match_.match().clock().now(now), Duration{},
                                      rules.tick_rate.duration(rules.max_view_age));
    const Millis delay =
        std::max(std::chrono::ceil<Millis>(rules.tick_rate.nanos(ahead)), owner_pose_delay(rules));
    Join terms = member.peer->terms();
    if (std::chrono::abs(delay - terms.pose_delay) < step) return;
    terms.pose_delay = delay;
    channels_.set_terms(*member.peer, terms);
    match_.apply(now, terms);
}

void StandaloneHost::pass_on_shared_bodies(Instant now) {
    const auto is_present = [&](const Member& member) {
        return member.peer->route() && now - member.heard_at < game_.rules.time.handover;
    };
    const Roster::Members& members = roster_.members();
    for (const auto& heir : members) {
        const EntityRange& shared = heir->claims.shared;
        if (shared.count == 0 || owns_shared(*heir) || !is_present(*heir)) continue;
        const auto owner = std::ranges::find_if(members, [&](const auto& other) {
            return owns_shared(*other) && other->claims.shared == shared;
        });
        if (owner != members.end()) {
            if (is_present(**owner)) continue;
            set_shared_owner(**owner, false, now);
        }
        set_shared_owner(*heir, true, now);
    }
}

void StandaloneHost::set_shared_owner(const Member& member, bool is_owner, Instant now) {
    PeerChannels::set_shared_owner(*member.peer, is_owner, member.claims.shared);
    channels_.set_terms(*member.peer, current_terms(member));
    channels_.schedule_send(*member.peer, now);
    match_.apply(now, member.peer->terms());
}

void StandaloneHost::remove_orphans() {
    poses_.remove_if([&](EntityId entity) {
        return std::ranges::none_of(roster_.members(), [&](const auto& member) {
            return owns(member->claims.entities, entity) || member->claims.shared.contains(entity);
        });
    });
}

}  // namespace hantei
