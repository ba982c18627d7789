#include "client-sim/oracle/oracle.hpp"

#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {
namespace {

/// The game's rules end a held hazard this long after the start of the last step that was steered.
constexpr Millis longest_unsteered{250};
constexpr double least_unsteered_ticks = 3;

/// When a held hazard ends for want of steers.
double release_of(const Act& act, const Game& game) {
    const double wait = std::max(ticks_in(longest_unsteered, game), least_unsteered_ticks);
    double end = act.view + wait;
    for (const Steer& steer : act.steers) {
        if (steer.view < end) end = std::max(std::floor(steer.view), act.view) + wait;
    }
    return end;
}

/// How long after a contact the victim's dodge or block can show in a snapshot, and still count.
double ticks_to_defend(const Weapon& weapon, const Game& game) {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    const double hold = melee != nullptr ? ticks_in(melee->parry_hold, game) : 0;
    if (weapon.defence == Millis(0)) return hold;
    return hold + ticks_in(weapon.defence, game) + 2 +
           static_cast<double>(game.rules.time.snapshot_interval());
}

/// Whether a victim dodges or blocks within `defence_ms`. That counts only within its own lag, which no
/// screen shows.
bool may_be_defended(const Screen& screen, const Seen& seen, const Archive& archive) {
    const Weapon& weapon = screen.weapon();
    if (weapon.defence == Millis(0)) return false;
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    const bool can_be_guarded = melee != nullptr && melee->guard_degrees > 0;
    const double last = screen.end() + ticks_to_defend(weapon, screen.game());
    return std::ranges::any_of(seen.possible, [&](hantei_entity victim) {
        const auto cut = seen.cut_times.find(victim);
        const double first = cut != seen.cut_times.end() ? cut->second.early : screen.act().view;
        const Sample* before = nullptr;
        for (const Snapshot* snapshot = archive.at_or_before(static_cast<std::int64_t>(first));
             snapshot != nullptr && static_cast<double>(snapshot->tick) <= last;
             snapshot = archive.after(snapshot->tick)) {
            const Sample* body = snapshot->find(victim);
            if (body == nullptr) continue;
            if (can_be_guarded && body->status.has(HANTEI_POSE_BLOCKING)) return true;
            // A respawn's protection is no dodge.
            if (before != nullptr && before->status.life == body->status.life &&
                !before->status.has(HANTEI_POSE_INVULNERABLE) && body->status.has(HANTEI_POSE_INVULNERABLE))
                return true;
            before = body;
        }
        return false;
    });
}

}  // namespace

Oracle::Oracle(const Game& game) : game_(game) {
    const LevelShapes& level = game.level.shapes();
    const auto add = [&](const Solid& solid, std::uint8_t material) {
        walls_.push_back({solid, bounds_of(solid), material});
    };
    for (const LevelPlane& plane : level.planes) {
        add(plane.plane, plane.material);
    }
    for (const LevelBox& box : level.boxes) {
        add(box.box, box.material);
    }
    for (const LevelTriangle& triangle : level.triangles) {
        const auto corner = [&](std::size_t which) {
            const auto& vertex = level.vertices[triangle.vertices[which]];
            return Vec3(vertex[0], vertex[1], vertex[2]);
        };
        add(Triangle{corner(0), corner(1), corner(2)}, triangle.material);
    }
}

Seen Oracle::watch(const Act& act, const Archive& archive) const {
    const Screen screen(game_, walls_, archive, act);
    const PelletRules pellets = pellet_rules(screen.weapon()).value_or(PelletRules{});
    if (pellets.secret_spread && pellets.spread_degrees > 0 && act.pellets.empty())
        return {.unchecked = "secret_spread"};
    Seen seen = std::visit([&](const auto& kind) { return sim::watch(screen, kind); }, screen.weapon().kind);
    if (may_be_defended(screen, seen, archive)) seen.unchecked = "defence_ms";
    return seen;
}

bool Oracle::shows(const Act& act, const Archive& archive, std::span<const Touch> touches) const {
    if (touches.empty()) return true;
    const Screen screen(game_, walls_, archive, act);
    return std::ranges::all_of(touches, [&](const Touch& touch) { return screen.shows(touch); });
}

std::int64_t Oracle::horizon(const Act& act) const {
    std::int64_t last = static_cast<std::int64_t>(end_of(act, game_) + act.vehicle_lead +
                                                  ticks_to_defend(game_.weapons[act.weapon], game_)) +
                        game_.rules.time.snapshot_interval();
    // A swing depends on what becomes of its attacker in the present, which is ahead of the view.
    if (is_steered(game_.weapons[act.weapon]))
        last += static_cast<std::int64_t>(std::max(act.latest_stamp - act.view, 0.0)) + 1;
    // A blast can reach its attacker in a life that the snapshots show only after the attack has been
    // admitted.
    if (const auto explosion = explosion_of(game_.weapons[act.weapon]);
        explosion && explosion->hurts_attacker) {
        const double admitted = 2 * act.fire - act.view + ticks_in(game_.rules.time.max_park, game_);
        last = std::max(last, static_cast<std::int64_t>(admitted) + 2 * game_.rules.time.snapshot_interval());
    }
    for (const Drawn& drawn : act.drawn) {
        last = std::max(last, drawn.to_tick);
    }
    return last;
}

std::pair<Millis, Millis> active_span(const Weapon& move) {
    const std::vector<Hitbox>& hitboxes = std::get<MeleeWeapon>(move.kind).hitboxes;
    return {std::ranges::min_element(hitboxes, {}, &Hitbox::from)->from,
            std::ranges::max_element(hitboxes, {}, &Hitbox::to)->to};
}

double ticks_in(Millis span, const Game& game) {
    return static_cast<double>(span.count() * game.rules.time.tick_rate.hz) / 1000;
}

bool is_held(const Weapon& weapon) {
    const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind);
    return hazard != nullptr && hazard->held;
}

double hit_stop_ticks(const MeleeWeapon& weapon, const Game& game) {
    const double ticks = ticks_in(weapon.hit_stop, game);
    return ticks > 0 ? std::max(std::round(ticks), 1.0) : 0;
}

double end_of(const Act& act, const Game& game) {
    const Weapon& weapon = game.weapons[act.weapon];
    const double cooked_ms = weapon.charge && weapon.charge->cooks ? act.values.charge_ms : 0;
    const double duration_ms = std::max(static_cast<double>(duration_of(weapon).count()) - cooked_ms, 0.0);
    const double ticks = duration_ms * static_cast<double>(game.rules.time.tick_rate.hz) / 1000;
    if (is_held(weapon)) return std::min(act.view + ticks, release_of(act, game));
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    if (melee == nullptr) return act.view + ticks;
    return act.view + ticks / act.values.play_rate.value_or(1) +
           most_hit_stops * hit_stop_ticks(*melee, game);
}

Millis duration_of(const Weapon& weapon) {
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind)) return projectile->lifetime;
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind)) return melee->duration;
    if (const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind)) return hazard->duration;
    return Millis(0);
}

}  // namespace hantei::sim
