#pragma once

#include <concepts>
#include <initializer_list>
#include <string_view>

#include "shared/game/check.hpp"

// The table of the keys of weapons, parts and rules. `for_each_field(record, visit)` calls `visit(field,
// member)` for each key. It drives the TOML reader, `check`, and the encoder and decoder of baked games.
//
// A new key takes a member, whose initial value is the key's default, a row here, and a field of the same
// name in protocol/schema/game.fbs.

namespace hantei {

struct Field {
    /// The key in game.toml, and the field in game.fbs. It ends in the unit of the value and of its range.
    std::string_view key;
    /// The range of a number, or of each component of a vector. Both ends are allowed.
    double low = 0, high = 0;
    enum Presence : std::uint8_t { defaulted, required } presence = defaulted;
    /// The names of an enum's values, in order.
    std::initializer_list<const char*> names;
    /// Not null if the record's earlier keys leave this one without effect. It says what would give it one.
    const char* needs = nullptr;
    /// The field's default in game.fbs: what a baked game that lacks the field has. It is never written.
    double absent = 0;

    /// This field, but game.toml may set it only if `holds`.
    [[nodiscard]] Field only_if(bool holds, const char* condition) const {
        return {key, low, high, presence, names, holds ? nullptr : condition, absent};
    }
};

template <typename T, typename Record>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Record>;

namespace field_limits {
inline constexpr double range_m = 20'000;
/// The largest blade, hazard, or sphere that a thick ray or a projectile sweeps.
inline constexpr double size_m = 100;
inline constexpr double damage = 1e9;
inline constexpr double duration_ms = max_attack_duration.count();
inline constexpr int view_age_ms = 10'000;
inline constexpr double hour_ms = 3'600'000;
}  // namespace field_limits

void for_each_field(MaybeConst<Falloff> auto& falloff, const auto& visit) {
    visit({"start_m", 0, field_limits::range_m}, falloff.start_m);
    visit({"end_m", falloff.start_m, field_limits::range_m}, falloff.end_m);
    visit({"end_share", 0, 1}, falloff.end_share);
}

/// In game.toml it is [low, high].
void for_each_field(MaybeConst<Interval> auto& interval, const auto& visit) {
    visit({"low", 0, field_limits::hour_ms}, interval.low);
    visit({"high", interval.low, field_limits::hour_ms}, interval.high);
}

void for_each_field(MaybeConst<ValueBounds> auto& bounds, const auto& visit) {
    for (const Varied value : all_varied) {
        visit({name(value), limits_of(value).low, limits_of(value).high}, bounds[value]);
    }
}

void for_each_field(MaybeConst<Charge> auto& charge, const auto& visit) {
    visit({"full_ms", 1, max_charge_ms, Field::required}, charge.full);
    visit({"speed_share", 0, 1}, charge.speed_share);
    visit({"range_share", 0, 1}, charge.range_share);
    visit({"damage_share", 0, 1}, charge.damage_share);
    visit({"cooks"}, charge.cooks);
}

/// The keys of every kind of weapon, except those that hold names: name, kind, layers and cooldown_group.
void for_each_field(MaybeConst<Weapon> auto& weapon, const auto& visit) {
    visit({"cooldown_ms", 0, field_limits::hour_ms, Field::required}, weapon.cooldown);
    visit({"damage", -field_limits::damage, field_limits::damage}, weapon.damage);
    visit({"falloff"}, weapon.falloff);
    visit({"origin_tolerance_m", 0, 1000}, weapon.origin_tolerance_m);
    visit({"respawn_resets_cooldown"}, weapon.respawn_resets_cooldown);
    visit({"hits_own_vehicle"}, weapon.hits_own_vehicle);
    visit({"slot", 0, weapon_slots - 1}, weapon.slot);
    visit({.key = "targets", .names = {"enemies", "allies", "all"}}, weapon.targets);
    visit({"bounds"}, weapon.bounds);
    visit({"charge"}, weapon.charge);
    visit({.key = "on_invulnerable", .names = {"stop", "pass"}}, weapon.on_invulnerable);
    visit({"defence_ms", 0, 1000}, weapon.defence);
}

void for_each_field(MaybeConst<RayWeapon> auto& ray, const auto& visit) {
    visit({"range_m", 0.01, field_limits::range_m}, ray.range_m);
    visit({"radius_m", 0, field_limits::size_m}, ray.radius_m);
    visit({.key = "counts", .names = {"first", "best"}}, ray.counts);
    visit({"pellets", 1, max_pellets}, ray.pellets);
    visit({"spread_degrees", 0, 89}, ray.spread_degrees);
    visit({"secret_spread"}, ray.secret_spread);
    visit({"pierce_bodies", 0, max_pierced}, ray.pierce_bodies);
    visit({"pierce_walls_m", 0, field_limits::size_m}, ray.pierce_walls_m);
    visit({"pierce_share", 0, 1}, ray.pierce_share);
}

void for_each_field(MaybeConst<Explosion> auto& explosion, const auto& visit) {
    visit({"radius_m", 0.01, 1000, Field::required}, explosion.radius_m);
    visit({"damage", -field_limits::damage, field_limits::damage}, explosion.damage);
    visit({"falloff"}, explosion.falloff);
    visit({"hurts_attacker"}, explosion.hurts_attacker);
    visit({"hit_groups"}, explosion.hit_groups);
    visit({.key = "reports", .names = {"body", "group", "part"}}, explosion.reports);
}

void for_each_field(MaybeConst<ExplosionWeapon> auto& explosion, const auto& visit) {
    visit({"radius_m", 0.01, 1000, Field::required}, explosion.radius_m);
    visit({"hurts_attacker"}, explosion.hurts_attacker);
    visit({"hit_groups"}, explosion.hit_groups);
    visit({.key = "reports", .names = {"body", "group", "part"}}, explosion.reports);
}

void for_each_field(MaybeConst<Trigger> auto& trigger, const auto& visit) {
    visit({"radius_m", 0.01, field_limits::size_m, Field::required}, trigger.radius_m);
    visit({"arm_ms", 0, field_limits::hour_ms}, trigger.arm);
}

void for_each_field(MaybeConst<ProjectileWeapon> auto& projectile, const auto& visit) {
    visit({"speed_mps", 0.01, max_speed_mps, Field::required}, projectile.speed_mps);
    visit({"gravity_mps2", -1000, 1000}, projectile.gravity_mps2);
    visit({"radius_m", 0, field_limits::size_m}, projectile.radius_m);
    visit({"lifetime_ms", 0, field_limits::hour_ms}, projectile.lifetime);
    visit({"catch_up"}, projectile.catch_up);
    visit({"explosion"}, projectile.explosion);
    visit({"drag_per_m", 0, 1}, projectile.drag_per_m);
    visit({"range_m", 0.01, field_limits::range_m}, projectile.range_m);
    visit({.key = "pellets", .low = 1, .high = max_pellets, .absent = 1}, projectile.pellets);
    visit({"spread_degrees", 0, 89}, projectile.spread_degrees);
    visit({"secret_spread"}, projectile.secret_spread);
    visit({.key = "on_wall", .names = {"stop", "bounce", "stick"}}, projectile.on_wall);
    visit({.key = "on_body", .names = {"stop", "bounce", "stick"}}, projectile.on_body);

    const bool walls_stop = projectile.on_wall == Response::stop;
    const bool bodies_stop = projectile.on_body == Response::stop;
    visit(Field{.key = "counts", .names = {"first", "best"}}.only_if(bodies_stop, R"(on_body is "stop")"),
          projectile.counts);
    visit(Field{"pierce_bodies", 0, max_pierced}.only_if(bodies_stop, R"(on_body is "stop")"),
          projectile.pierce_bodies);
    visit(Field{"pierce_walls_m", 0, field_limits::size_m}.only_if(walls_stop, R"(on_wall is "stop")"),
          projectile.pierce_walls_m);
    visit({.key = "pierce_share", .high = 1, .absent = 0.5}, projectile.pierce_share);

    const bool bounces = projectile.on_wall == Response::bounce || projectile.on_body == Response::bounce;
    const char* if_bounces = R"(on_wall or on_body is "bounce")";
    visit(Field{.key = "restitution", .high = 1, .absent = 0.4}.only_if(bounces, if_bounces),
          projectile.restitution);
    visit(Field{.key = "friction", .high = 1, .absent = 0.3}.only_if(bounces, if_bounces),
          projectile.friction);
    visit(Field{"max_bounces", 1, 254}.only_if(bounces, if_bounces), projectile.max_bounces);
    visit({"trigger"}, projectile.trigger);
    visit({"remote"}, projectile.remote);
}

/// Its other keys are name, track and capsule.
void for_each_field(MaybeConst<Hitbox> auto& hitbox, const auto& visit) {
    visit({"radius_m", 0, field_limits::size_m}, hitbox.radius_m);
    visit({"from_ms", 0, field_limits::duration_ms, Field::required}, hitbox.from);
    visit({"to_ms", static_cast<double>(hitbox.from.count()) + 1, field_limits::duration_ms, Field::required},
          hitbox.to);
    visit({"damage", -field_limits::damage, field_limits::damage}, hitbox.damage);
    visit({"hit", 0, max_hitboxes - 1}, hitbox.hit);
}

/// Its other keys are hitboxes and root_motion.
void for_each_field(MaybeConst<MeleeWeapon> auto& melee, const auto& visit) {
    const auto of_arc = [&](const Field& field) {
        return field.only_if(melee.hitboxes.empty(), "the weapon has no hitboxes");
    };
    visit(of_arc({"tip_m", 0.01, field_limits::size_m}), melee.tip_m);
    visit(of_arc({"hilt_m", 0, melee.tip_m}), melee.hilt_m);
    visit({"radius_m", 0, field_limits::size_m}, melee.radius_m);
    visit(of_arc({"from_degrees", -360, 360}), melee.from_degrees);
    visit(of_arc({"to_degrees", -360, 360}), melee.to_degrees);
    visit(of_arc({"roll_degrees", -360, 360}), melee.roll_degrees);
    visit({"duration_ms", 1, field_limits::duration_ms}, melee.duration);
    visit({"guard_degrees", 0, 180}, melee.guard_degrees);
    visit({"parry_hold_ms", 0, 500}, melee.parry_hold);
    visit({.key = "on_wall", .names = {"stop", "pass"}, .absent = 1}, melee.on_wall);
    visit({.key = "on_guard", .names = {"stop", "pass"}}, melee.on_guard);
    visit({.key = "on_shield", .names = {"stop", "pass"}}, melee.on_shield);
    visit({.key = "turn_degrees_per_s", .high = 100'000, .absent = 360}, melee.turn_degrees_per_s);
    visit({"hit_stop_ms", 0, 1000}, melee.hit_stop);
    visit({"rehit_ms", 0, field_limits::duration_ms}, melee.rehit);
}

void for_each_field(MaybeConst<HazardWeapon> auto& hazard, const auto& visit) {
    visit({.key = "shape", .names = {"sphere", "capsule", "box"}}, hazard.shape);
    const bool is_box = hazard.shape == HazardShape::box, is_capsule = hazard.shape == HazardShape::capsule;
    visit(
        Field{"radius_m", 0.001, field_limits::size_m}.only_if(!is_box, R"(shape is "sphere" or "capsule")"),
        hazard.radius_m);
    visit(Field{"length_m", 0, field_limits::size_m}.only_if(is_capsule, R"(shape is "capsule")"),
          hazard.length_m);
    visit(Field{"size_m", 0.001, 2 * field_limits::size_m}.only_if(is_box, R"(shape is "box")"),
          hazard.size_m);
    visit({"range_m", 0, field_limits::range_m}, hazard.range_m);
    visit({"duration_ms", 1, field_limits::duration_ms}, hazard.duration);
    visit({"pulse_ms", 1, field_limits::duration_ms}, hazard.pulse);
    visit({"held"}, hazard.held);
    visit(Field{"follows"}.only_if(!hazard.held, "held is false"), hazard.follows);
    visit({"spreads"}, hazard.spreads);
    visit({"max_stacks", 0, 255}, hazard.max_stacks);
    visit({"hit_groups"}, hazard.hit_groups);
    visit({.key = "reports", .names = {"body", "group", "part"}}, hazard.reports);
}

void for_each_field(MaybeConst<PartRules> auto& part, const auto& visit) {
    visit({"health", 0.001, field_limits::damage}, part.health);
    visit({"body_share", 0, 1}, part.body_share);
    visit({"removable"}, part.removable);
}

/// The [rules] table. `time`, `snapshots` and `damage` are tables of their own.
void for_each_field(MaybeConst<Rules> auto& rules, const auto& visit) {
    visit({"max_players", 1, player_limit}, rules.max_players);
    visit({"max_bodies", 1, body_limit}, rules.max_bodies);
    visit({"max_live_attacks", 1, live_attack_limit}, rules.max_live_attacks);
    visit({.key = "max_props", .low = 1, .high = prop_limit, .absent = 4096}, rules.max_props);
    visit({.key = "max_prop_changes", .low = 1, .high = prop_change_limit, .absent = 8192},
          rules.max_prop_changes);
    visit({"origin_tolerance_m", 0, 1000}, rules.origin_tolerance_m);
    visit({"friendly_fire"}, rules.friendly_fire);
    visit({.key = "audience", .names = {"everyone", "involved", "host"}}, rules.audience);
}

void for_each_field(MaybeConst<TimeRules> auto& time, const auto& visit) {
    visit({"tick_hz", 1, max_tick_hz}, time.tick_rate.hz);
    visit({"snapshot_hz", 1, max_tick_hz}, time.snapshot_hz);
    visit({"packet_hz", 1, max_tick_hz}, time.packet_hz);
    visit({"history_ms", 1, 30'000}, time.history);
    visit({"interpolation_ms", 1, 5000}, time.interpolation);
    visit({"max_rewind_ms", 0, field_limits::view_age_ms}, time.max_rewind);
    visit({"rewind_margin_ms", 0, 5000}, time.rewind_margin);
    visit({"max_view_age_ms", 1, field_limits::view_age_ms}, time.max_view_age);
    visit({"max_future_ms", 0, 5000}, time.max_future);
    visit({"max_park_ms", 0, 5000}, time.max_park);
    visit({"max_stall_ms", 1, 5000}, time.max_stall);
    visit({"max_pair_gap_ms", 1, 5000}, time.max_pair_gap);
    visit({"max_hold_ms", 0, 5000}, time.max_hold);
    visit({"reconnect_ms", 0, field_limits::hour_ms}, time.reconnect);
    visit({"handover_ms", 1, 60'000}, time.handover);
    visit({.key = "cooldown_slack_ms", .high = 1000, .absent = 40}, time.cooldown_slack);
}

void for_each_field(MaybeConst<SnapshotRules> auto& snapshots, const auto& visit) {
    constexpr double most_kb_per_s = 1'000'000;
    visit({"precision_m", 0, 0.1}, snapshots.precision_m);
    visit({.key = "budget_kb_per_s", .low = 4, .high = most_kb_per_s, .absent = most_kb_per_s},
          snapshots.budget_kb_per_s);
    visit({.key = "relevance", .names = {"everyone", "distance", "sight"}}, snapshots.relevance);
    visit({"distance_m", 1, field_limits::range_m}, snapshots.distance_m);
    visit({.key = "earshot_m", .high = field_limits::range_m, .absent = 5}, snapshots.earshot_m);
    visit({"camera_m", 0, field_limits::size_m}, snapshots.camera_m);
    visit({"look_ahead_ms", 0, 5000}, snapshots.look_ahead);
}

void for_each_field(MaybeConst<DamageRules> auto& damage, const auto& visit) {
    visit({"enabled"}, damage.enabled);
    visit({"health", 0.001, field_limits::damage}, damage.health);
    visit({.key = "trades", .names = {"off", "fired_before_death", "grace"}}, damage.trades);
    visit({"trade_grace_ms", 0, 5000}, damage.trade_grace);
    visit({"respawn_ms", 0, field_limits::hour_ms}, damage.respawn);
}

}  // namespace hantei
