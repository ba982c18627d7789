#include "client-sim/match/enemy.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// It begins to wind up at the first distance from its quarry, and circles it at the second.
constexpr double wind_up_m = 2, claw_reach_m = 0.6;
/// Beyond the weapon's cooldown.
constexpr double longest_rest_s = 1;

}  // namespace

Enemy::Enemy(const Stage& stage, Actor& actor)
    : stage_(stage), actor_(actor), dice_(stage.dice(RandomStream::tactics, actor.entity())) {}

bool Enemy::think(std::int64_t tick, const Snapshot& bodies) {
    const Scenario& scenario = stage_.scenario;
    const Sample* self = bodies.find(entity());
    if (self == nullptr) return false;
    std::optional<Vec3> quarry;
    double distance_m = never;
    for (const Sample& body : bodies.bodies) {
        if (body.entity > stage_.options.players || body.status.has(HANTEI_POSE_DEAD)) continue;
        const double way_m = glm::distance(body.position, self->position);
        if (way_m < distance_m) quarry = body.position;
        distance_m = std::min(distance_m, way_m);
    }
    actor_.chase(quarry, claw_reach_m);

    // It begins on a snapshot, so that the first sample which shows the wind-up also dates it.
    const auto now = static_cast<double>(tick);
    if (!stage_.is_playing || distance_m > wind_up_m || now < ready_tick_ ||
        tick % scenario.time().snapshot_interval() != 0 ||
        actor_.state({now, now}).status.has(HANTEI_POSE_DEAD))
        return false;
    const Weapon& claw = scenario.game->weapons[scenario.claw.value()];
    const double busy_s = to_seconds(std::max<Nanos>(claw.cooldown, duration_of(claw)));
    ready_tick_ = now + (busy_s + dice_.between(0.1, longest_rest_s)) * scenario.tick_hz();
    actor_.claw(now);
    return true;
}

Act Enemy::act_of(const Snapshot& bodies) const {
    const Sample& self = *bodies.find(entity());
    const auto now = static_cast<double>(bodies.tick);
    return {.attacker = entity(),
            .team = self.status.team,
            .weapon = stage_.scenario.claw.value(),
            .view = now,
            .aim = {self.position, self.rotation * Vec3(0, 0, 1)},
            .life = self.status.life,
            .fire = now,
            .discontinuity = self.status.discontinuity,
            .earliest_stamp = now,
            .latest_stamp = now,
            .rig = self.rig,
            .scale = self.scale};
}

}  // namespace hantei::sim
