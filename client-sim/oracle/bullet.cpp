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
        std::map<hantei_entity, Window> bodies;
        for (const Encounter& met : encounters) {
            if (met.wall == nullptr) {
                bodies[met.entity] = earlier(bodies[met.entity], met.when);
            } else {
                add_obstacle(*met.wall, straightening(instant_of(met.when), Vec3(0)), met.when);
            }
        }
        for (const auto& [entity, when] : bodies) {
            add_body(entity, instant_of(when), when);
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

    /// What the flight itself only grazes stays a graze, however deep the ray would go.
    [[nodiscard]] Window window_of(const Solid& solid, const Window& in_flight) const {
        Window when = approach(axis, radius_m_, solid);
        if (in_flight.late == never) when.late = never;
        return when;
    }

    void add_obstacle(Obstacle obstacle, const RigidTransform& shift, const Window& in_flight) {
        obstacle.solid = std::visit([&](const auto& shape) { return moved(shift, shape); }, obstacle.solid);
        const Window when = window_of(obstacle.solid, in_flight);
        if (when.early != never) path_.add_barrier(obstacle, when);
    }

    void add_body(hantei_entity entity, double time, const Window& in_flight) {
        const Figures figures = screen_.at(time);
        const Figure* figure = find(figures, entity);
        if (figure == nullptr) return;
        const RigidTransform shift = straightening(
            time,
            screen_.velocity_mps(*figure, time, time, [](const Figure& then) { return then.position(); }));
        const LayerMask layers = screen_.weapon().layers;
        figure->for_each_solid(layers, [&](std::size_t part, const Solid& solid, std::uint8_t material) {
            add_obstacle({solid, {}, material, {entity, part}}, shift, in_flight);
        });
        Window first;
        figure->for_each_soft(layers, [&](std::size_t part, const Capsule& capsule) {
            const Window when = window_of(moved(shift, capsule), in_flight);
            if (when.early == never) return;
            first = earlier(first, when);
            flesh_.push_back(
                {{entity, part}, when, screen_.game().groups[figure->rig().capsules[part].group].multiplier});
        });
        const Answer hurts = figure->status().has(HANTEI_POSE_INVULNERABLE) ? Answer::no : Answer::yes;
        if (first.early != never) path_.add_body({entity, first, hurts});
    }

    /// Whether `rival` counts rather than `capsule`, however the grazes fall.
    [[nodiscard]] bool outranks(const Flesh& rival, const Flesh& capsule) const {
        const hantei_entity victim = capsule.part.entity;
        if (rival.part.entity != victim || rival.when.late == never) return false;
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
    for (const auto& [victim, wound] : other.wounds) {
        Wound& either = seen.wounds.try_emplace(victim, wound).first->second;
        either = {either.capsules | wound.capsules, std::min(either.least_damage, wound.least_damage),
                  std::max(either.most_damage, wound.most_damage)};
    }
}

}  // namespace

Seen watch_bullet(const Screen& screen, const ProjectileWeapon& weapon) {
    const Flight flight = launch(screen.act(), screen.game());
    const std::vector<Encounter> encounters =
        sweep(screen, flight, std::max(weapon.radius_m, least_radius_m), Passage::bullet);
    Seen seen = StraightenedFlight(screen, weapon, flight, encounters, &Window::exact).seen();
    for (const auto mark : {&Window::early, &Window::late}) {
        merge(seen, StraightenedFlight(screen, weapon, flight, encounters, mark).seen());
    }
    return seen;
}

}  // namespace hantei::sim
