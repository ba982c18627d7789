#pragma once

#include <span>

#include "client-sim/oracle/figure.hpp"
#include "client-sim/oracle/oracle.hpp"

namespace hantei::sim {

/// In rising order, so that `min` is "and" and `max` is "or".
enum class Answer : std::uint8_t { no, graze, yes };

/// Whether `margin_m` is positive.
[[nodiscard]] inline Answer by_margin(double margin_m) {
    return margin_m > graze_m ? Answer::yes : margin_m < -graze_m ? Answer::no : Answer::graze;
}

/// The game's rules give every projectile and blade at least this radius, and keep a hazard this far off the
/// wall that it lands on.
inline constexpr double least_radius_m = 0.0005;

using Figures = std::vector<Figure>;

/// Something that an attack met.
struct Encounter {
    /// 0 for the level.
    hantei_entity entity = 0;
    Window when;
    /// What it does not hurt stops it.
    Answer hurts = Answer::no;
    /// The box or the armour, if it is surely one.
    std::optional<std::size_t> solid{};
    /// The piece of the level that a sweep met.
    const Obstacle* wall = nullptr;
};

/// The points that a blast or a hazard looks from.
struct Lookout {
    Vec3 centre{0};
    /// Above a centre that lies near the ground, so that a kerb gives no cover.
    std::optional<Vec3> raised{};
};

using ObstacleVisitor = FunctionRef<void(const Obstacle&, const Window&)>;

/// The world as one attack sees it.
class Screen {
public:
    Screen(const Game& game, std::span<const Obstacle> walls, const Archive& archive, const Act& act);

    [[nodiscard]] const Game& game() const { return game_; }
    [[nodiscard]] const Act& act() const { return act_; }
    [[nodiscard]] const Weapon& weapon() const { return game_.weapons[act_.weapon]; }
    [[nodiscard]] std::span<const Obstacle> walls() const { return walls_; }
    [[nodiscard]] double end() const { return end_; }
    /// The same screen, for an attack that ends by this time.
    [[nodiscard]] Screen until(double time) const;
    [[nodiscard]] double ticks(Millis span) const { return ticks_in(span, game_); }
    [[nodiscard]] double tick_hz() const { return static_cast<double>(game_.rules.time.tick_rate.hz); }
    [[nodiscard]] double ticks_per_snapshot() const {
        return static_cast<double>(game_.rules.time.snapshot_interval());
    }

    /// In the frame of the attack. Here and in `at`, a body lacks the parts that the weapon does not test.
    [[nodiscard]] Figures drawn() const;
    /// Between the snapshots around `time`.
    [[nodiscard]] Figures at(double time) const;
    /// The body as a client draws it that has every snapshot.
    [[nodiscard]] std::optional<Figure> figure_at(hantei_entity entity, double time) const;
    /// The figures as a ray or a projectile meets them: one that passes invulnerable bodies meets only their
    /// boxes.
    [[nodiscard]] Figures in_path(Figures figures) const;
    /// The attacker's body at `time`, or for a driver that much later. If the life that attacked has not
    /// begun by then, it is where it begins.
    [[nodiscard]] std::optional<Figure> attacker_at(double time) const;
    /// Where `time` lies between the snapshots around `start`.
    [[nodiscard]] double fraction(double start, double time) const;
    /// Of the point that a projectile touches at `time`, on a figure from `at(from)`. By the game's rule it
    /// is the mean over the step, as the body's root carries the point. So a limb's own motion does not
    /// count.
    [[nodiscard]] Vec3 velocity_mps(const Figure& figure, double from, double to, double time,
                                    const Vec3& point) const;

    /// Whether the part is there, and on, at that time.
    [[nodiscard]] bool shows(const Touch& touch) const;

    /// The attacker and the dead. Unless the weapon says otherwise: its team, what it rides, and what rides
    /// it.
    [[nodiscard]] bool passes_through(const Figure& figure) const;
    /// Between the solid and the figure's nearest soft capsule that the weapon tests.
    [[nodiscard]] double gap_to(const Figure& figure, const Solid& solid) const;

    /// Visits each wall, box and piece of armour that a sphere following the ray comes within a graze of.
    void for_each_obstacle(const Figures& figures, const Ray& ray, double radius_m,
                           ObstacleVisitor visit) const;
    /// The figures whose soft capsules it comes within a graze of, by distance along the ray.
    [[nodiscard]] std::vector<Encounter> bodies_along(const Figures& figures, const Ray& ray,
                                                      double radius_m) const;

    /// Whether nothing hides a point of `body` from the viewer. The body's own armour and boxes can, whoever
    /// it is. Armour hides nothing from a viewer that is inside it, and nor does a box from an instant
    /// explosion.
    [[nodiscard]] Answer is_clear(const Figures& figures, const Vec3& viewer, const Figure& body,
                                  const Vec3& point) const;
    [[nodiscard]] Lookout lookout_at(const Vec3& centre) const;
    /// Whether the lookout sees, within range of its centre, the nearest point of the capsule or of either of
    /// its ends.
    [[nodiscard]] Answer is_in_sight(const Figures& figures, const Lookout& lookout, const Figure& body,
                                     const Capsule& capsule, double range_m) const;

private:
    void for_each_solid(const Figure& figure, const Ray& ray, double radius_m, ObstacleVisitor visit) const;
    /// In the snapshot at or just before the tick. While snapshots are missing, a prop is drawn from any
    /// tick.
    [[nodiscard]] const Sample* sample_at(hantei_entity entity, std::int64_t tick) const;
    [[nodiscard]] Figures with_tested_parts(Figures figures) const;
    /// Redraws the attacker's vehicle, and all that is on it, where the attacker predicts it: in one
    /// frame, or if `is_moving` at every instant between the snapshots around `time`.
    [[nodiscard]] Figures with_vehicle_ahead(Figures figures, double time, bool is_moving) const;

    const Game& game_;
    std::span<const Obstacle> walls_;
    const Archive& archive_;
    const Act& act_;
    double end_;
    /// What the attacker rides, from its parent outward, and what rides the attacker.
    std::vector<hantei_entity> carriers_, carried_;
};

/// The rotation that takes +Z to the unit `direction` and keeps +X level.
[[nodiscard]] Rotation looking(const Vec3& direction);

void note(Seen& seen, hantei_entity victim, Answer hit);

/// Notes the box or the armour that comes before every other encounter, if one surely does.
void note_first_solid(Seen& seen, std::span<const Encounter> encounters);

/// Null if it is not among them.
[[nodiscard]] const Figure* find(const Figures& figures, hantei_entity entity);

// One for each kind of weapon, each in a file of its own.
[[nodiscard]] Seen watch(const Screen& screen, const RayWeapon& weapon);
[[nodiscard]] Seen watch(const Screen& screen, const ProjectileWeapon& weapon);
[[nodiscard]] Seen watch(const Screen& screen, const MeleeWeapon& weapon);
[[nodiscard]] Seen watch(const Screen& screen, const HazardWeapon& weapon);
[[nodiscard]] Seen watch(const Screen& screen, const ExplosionWeapon& weapon);

}  // namespace hantei::sim
