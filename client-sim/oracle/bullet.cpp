#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/pellet.hpp"
#include "client-sim/oracle/projectile.hpp"
#include "client-sim/oracle/sweep.hpp"

// A bullet goes through what it touches as a ray does. So its flight is straightened: each wall or body that
// it comes near is frozen at that instant, and laid on the +Z axis just as the bullet meets it, as far along
// as the bullet has flown. What is left is one ray.

namespace hantei::sim {
namespace {

constexpr Ray axis{{0, 0, 0}, {0, 0, 1}, 1e7};
/// A bullet goes on into a capsule that it touches if its path enters that within this distance.
constexpr double brush_m = 0.05;

Solid moved(const RigidTransform& shift, const Capsule& capsule) {
    return Capsule{shift * capsule.a, shift * capsule.b, capsule.radius};
}

Solid moved(const RigidTransform& shift, const OrientedBox& box) {
    const Rotation& turn = shift.rotation;
    return OrientedBox{
        shift * box.centre, {turn * box.axes.x, turn * box.axes.y, turn * box.axes.z}, box.half_size};
}

Solid moved(const RigidTransform& shift, const Plane& plane) {
    return Plane{shift * plane.point, shift.rotation * plane.normal};
}

Solid moved(const RigidTransform& shift, const Triangle& triangle) {
    return Triangle{shift * triangle.a, shift * triangle.b, shift * triangle.c};
}

/// A soft capsule on the path.
struct Flesh {
    BodyPart part;
    Window when;
    double multiplier = 1;
    /// It touches the bullet, which does not go on into it. By the game's rule it can count as it is.
    bool is_brushed = false;
};

class StraightenedFlight {
public:
    /// Each thing is frozen at this `mark` of its window, or else at the last one that the bullet gets to.
    StraightenedFlight(const Screen& screen, const ProjectileWeapon& weapon, const Flight& flight,
                       std::span<const Encounter> encounters, double Window::*mark)
        : screen_(screen),
          weapon_(weapon),
          flight_(flight),
          radius_m_(std::max(weapon.radius_m, least_radius_m)),
          path_(screen, axis, radius_m_) {
        const auto instant_of = [&](const Window& when) {
            return when.*mark != never ? when.*mark : when.exact != never ? when.exact : when.early;
        };
        for (const Encounter& met : encounters) {
            if (met.wall == nullptr) {
                add_body(met, instant_of(met.when));
            } else {
                add_obstacle(*met.wall, straightening(instant_of(met.when), Vec3(0)), met.when);
            }
        }
    }

    [[nodiscard]] Seen seen() const {
        Seen seen;
        path_.note_hits(seen);
        for (const hantei_entity victim : seen.possible) {
            seen.wounds[victim] = wound_of(victim);
        }
        return seen;
    }

private:
    /// For something that has this velocity at that time.
    [[nodiscard]] RigidTransform straightening(double time, const Vec3& velocity_mps) const {
        const FlightState bullet = flight_.at(time);
        const RigidTransform heading{bullet.position,
                                     looking(glm::normalize(bullet.velocity_mps - velocity_mps))};
        return RigidTransform{axis.at(bullet.flown_m), Rotation(1, 0, 0, 0)} * heading.inverse();
    }

    /// What the flight itself only grazes stays a graze, however deep the ray would go. A limb that has moved
    /// onto the path behind the bullet is not met.
    [[nodiscard]] Window window_of(const Solid& solid, const Window& in_flight) const {
        const double from_m = std::max(flight_.at(in_flight.early).flown_m - 2 * graze_m, 0.0);
        Window when = approach({axis.at(from_m), axis.direction, axis.length}, radius_m_, solid);
        when = {when.early + from_m, when.exact + from_m, when.late + from_m};
        if (in_flight.late == never) when.late = never;
        return when;
    }

    void add_obstacle(Obstacle obstacle, const RigidTransform& shift, const Window& in_flight) {
        obstacle.solid = std::visit([&](const auto& shape) { return moved(shift, shape); }, obstacle.solid);
        const Window when = window_of(obstacle.solid, in_flight);
        if (when.early != never) path_.add_barrier(obstacle, when);
    }

    /// Of the body's point that is nearest to the bullet.
    [[nodiscard]] Vec3 velocity_of(const Figure& figure, double time) const {
        const Vec3 centre = flight_.at(time).position;
        Vec3 point = centre;
        double least_m = never;
        const auto consider = [&](std::size_t, const Capsule& capsule) {
            if (gap(centre, capsule) >= least_m) return;
            least_m = gap(centre, capsule);
            point = nearest_point(capsule, centre);
        };
        figure.for_each_soft(screen_.weapon().layers, consider);
        figure.for_each_armour(screen_.weapon().layers, consider);
        // It has met a box.
        if (least_m > radius_m_ + 2 * graze_m) point = centre;
        const double tick = std::floor(time);
        return screen_.velocity_mps(figure, std::max(tick, screen_.act().view), tick + 1, time, point);
    }

    /// One of its boxes, or all of its capsules.
    void add_body(const Encounter& met, double time) {
        const hantei_entity entity = met.entity;
        const Figures figures = screen_.in_path(screen_.at(time));
        const Figure* figure = find(figures, entity);
        if (figure == nullptr) return;
        const RigidTransform shift = straightening(time, velocity_of(*figure, time));
        const LayerMask layers = screen_.weapon().layers;
        const bool is_box = met.solid >= part_of_box(0);
        figure->for_each_solid(layers, [&](std::size_t part, const Solid& solid, std::uint8_t material) {
            if (is_box ? part == met.solid : part < part_of_box(0))
                add_obstacle({solid, {}, material, {entity, part}}, shift, met.when);
        });
        if (is_box) return;
        const FlightState bullet = flight_.at(time);
        Window first;
        figure->for_each_soft(layers, [&](std::size_t part, const Capsule& capsule) {
            Window when = window_of(moved(shift, capsule), met.when);
            // A limb can move into a slow bullet whose own path misses it.
            const bool is_brushed =
                gap(bullet.position, capsule) <= radius_m_ + graze_m && when.late > bullet.flown_m + brush_m;
            if (is_brushed) when.early = std::min(when.early, bullet.flown_m);
            if (when.early == never) return;
            first = earlier(first, when);
            const double multiplier = screen_.game().groups[figure->rig().capsules[part].group].multiplier;
            flesh_.push_back({{entity, part}, when, multiplier, is_brushed});
        });
        const Answer hurts = figure->status().has(HANTEI_POSE_INVULNERABLE) ? Answer::no : Answer::yes;
        if (first.early != never) path_.add_body({entity, first, hurts});
    }

    /// Whether `rival` counts rather than `capsule`, however the grazes fall.
    [[nodiscard]] bool outranks(const Flesh& rival, const Flesh& capsule) const {
        const hantei_entity victim = capsule.part.entity;
        if (rival.part.entity != victim || rival.when.late == never || capsule.is_brushed) return false;
        const bool is_first = rival.when.late < capsule.when.early;
        if (weapon_.counts == CapsuleRule::first) return is_first;
        const bool is_worth_more =
            rival.multiplier > capsule.multiplier || (rival.multiplier == capsule.multiplier && is_first);
        return is_worth_more && path_.reaches(victim, rival.when, true) &&
               path_.barriers_before(rival.when, true) <= path_.barriers_before(capsule.when, false);
    }

    [[nodiscard]] Wound wound_of(hantei_entity victim) const {
        Wound wound = direct_wound(screen_);
        wound.capsules.reset();
        std::size_t most_pierced = 0, least_pierced = SIZE_MAX;
        for (const Flesh& capsule : flesh_) {
            const auto wins = [&](const Flesh& rival) { return outranks(rival, capsule); };
            if (capsule.part.entity != victim || std::ranges::any_of(flesh_, wins)) continue;
            wound.capsules.set(capsule.part.part);
            // A capsule that is only grazed is entered within a metre of where the bullet came near it.
            const Window when{capsule.when.early, never,
                              capsule.when.late != never ? capsule.when.late : capsule.when.early + 1};
            most_pierced = std::max(
                most_pierced, path_.bodies_before(victim, when, true) + path_.barriers_before(when, true));
            // Pieces that adjoin are one wall.
            least_pierced =
                std::min(least_pierced, path_.bodies_before(victim, first_touch_of(victim), false) +
                                            std::min<std::size_t>(path_.barriers_before(when, false), 1));
        }
        wound.least_damage *= std::pow(weapon_.pierce_share, most_pierced);
        wound.most_damage *= std::pow(weapon_.pierce_share, least_pierced);
        return wound;
    }

    [[nodiscard]] Window first_touch_of(hantei_entity victim) const {
        Window first;
        for (const Flesh& capsule : flesh_) {
            if (capsule.part.entity == victim) first = earlier(first, capsule.when);
        }
        return first;
    }

    const Screen& screen_;
    const ProjectileWeapon& weapon_;
    const Flight& flight_;
    double radius_m_;
    PelletPath path_;
    std::vector<Flesh> flesh_;
};

/// Leaves sure only what is sure in both.
void merge(Seen& seen, const Seen& other) {
    std::erase_if(seen.sure, [&](hantei_entity victim) { return !other.sure.contains(victim); });
    std::erase_if(seen.solids, [&](const BodyPart& solid) { return !other.solids.contains(solid); });
    seen.possible.insert(other.possible.begin(), other.possible.end());
    add_wounds(seen, other);
}

}  // namespace

Seen watch_bullet(const Screen& screen, const ProjectileWeapon& weapon, const Flight& flight) {
    const std::vector<Encounter> encounters =
        sweep(screen, flight, std::max(weapon.radius_m, least_radius_m), Passage::bullet);
    Seen seen = StraightenedFlight(screen, weapon, flight, encounters, &Window::exact).seen();
    for (const auto mark : {&Window::early, &Window::late}) {
        merge(seen, StraightenedFlight(screen, weapon, flight, encounters, mark).seen());
    }
    return seen;
}

}  // namespace hantei::sim
