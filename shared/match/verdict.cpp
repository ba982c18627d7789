#include "shared/match/verdict.hpp"

namespace hantei {

VerdictHead head_of(PlayerId player, const Attack& attack) {
    return {.number = attack.number,
            .asked = attack.view.time,
            .used = attack.view.time,
            .player = player,
            .attacker = attack.attacker,
            .weapon = attack.weapon};
}

Verdict unanswered(const VerdictHead& attack) {
    Verdict verdict{attack, {}};
    verdict.head.outcome = Outcome::unanswered;
    verdict.head.reason = Reason::none;
    return verdict;
}

const char* name(Outcome outcome) {
    switch (outcome) {
        case Outcome::pending: return "pending";
        case Outcome::hit: return "hit";
        case Outcome::miss: return "miss";
        case Outcome::blocked: return "blocked";
        case Outcome::refused: return "refused";
        case Outcome::unanswered: return "unanswered";
    }
    return "unknown";
}

const char* name(Reason reason) {
    switch (reason) {
        case Reason::none: return "none";
        case Reason::wall: return "wall";
        case Reason::blocker: return "blocker";
        case Reason::guard: return "guard";
        case Reason::parry: return "parry";
        case Reason::invulnerable: return "invulnerable";
        case Reason::old_epoch: return "old_epoch";
        case Reason::fire_below_floor: return "fire_below_floor";
        case Reason::view_below_floor: return "view_below_floor";
        case Reason::fire_in_future: return "fire_in_future";
        case Reason::view_after_fire: return "view_after_fire";
        case Reason::cooldown: return "cooldown";
        case Reason::view_too_old: return "view_too_old";
        case Reason::bad_view: return "bad_view";
        case Reason::no_pose: return "no_pose";
        case Reason::not_owner: return "not_owner";
        case Reason::no_attacker: return "no_attacker";
        case Reason::dead: return "dead";
        case Reason::weapon_not_held: return "weapon_not_held";
        case Reason::origin_too_far: return "origin_too_far";
        case Reason::origin_behind_wall: return "origin_behind_wall";
        case Reason::too_many_parked: return "too_many_parked";
        case Reason::too_many_live: return "too_many_live";
        case Reason::pose_in_past: return "pose_in_past";
        case Reason::pose_in_future: return "pose_in_future";
        case Reason::pose_rig: return "pose_rig";
        case Reason::pose_scale: return "pose_scale";
        case Reason::pose_bone_length: return "pose_bone_length";
        case Reason::pose_reach: return "pose_reach";
        case Reason::pose_speed: return "pose_speed";
        case Reason::pose_joint_speed: return "pose_joint_speed";
        case Reason::pose_respawn: return "pose_respawn";
        case Reason::too_many_bodies: return "too_many_bodies";
    }
    return "unknown";
}

void Tally::add(const VerdictHead& verdict) {
    if (verdict.outcome == Outcome::pending) return;
    if (verdict.reason != Reason::none) ++reasons[static_cast<std::size_t>(verdict.reason)];
    if (!verdict.is_final()) return;
    ++attacks;
    hits += verdict.outcome == Outcome::hit ? 1 : 0;
    clamped += verdict.clamped ? 1 : 0;
    disputed += verdict.disputed ? 1 : 0;
}

}  // namespace hantei
