#include "client-sim/oracle/oracle.hpp"

#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {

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
    return std::visit([&](const auto& kind) { return sim::watch(screen, kind); }, screen.weapon().kind);
}

bool Oracle::shows(const Act& act, const Archive& archive, std::span<const Touch> touches) const {
    if (touches.empty()) return true;
    const Screen screen(game_, walls_, archive, act);
    return std::ranges::all_of(touches, [&](const Touch& touch) { return screen.shows(touch); });
}

std::int64_t Oracle::horizon(const Act& act) const {
    std::int64_t last = static_cast<std::int64_t>(end_of(act, game_) + act.vehicle_lead) +
                        game_.rules.time.snapshot_interval();
    // A swing depends on what becomes of its attacker in the present, which is ahead of the view.
    if (is_steered(game_.weapons[act.weapon]))
        last += static_cast<std::int64_t>(std::max(act.latest_stamp - act.view, 0.0)) + 1;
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

double hit_stop_ticks(const MeleeWeapon& weapon, const Game& game) {
    const double ticks = static_cast<double>(weapon.hit_stop.count() * game.rules.time.tick_rate.hz) / 1000;
    return ticks > 0 ? std::max(std::round(ticks), 1.0) : 0;
}

double end_of(const Act& act, const Game& game) {
    const Weapon& weapon = game.weapons[act.weapon];
    const double cooked_ms = weapon.charge && weapon.charge->cooks ? act.values.charge_ms : 0;
    const double duration_ms = std::max(static_cast<double>(duration_of(weapon).count()) - cooked_ms, 0.0);
    const double ticks = duration_ms * static_cast<double>(game.rules.time.tick_rate.hz) / 1000;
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
