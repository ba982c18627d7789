#include <map>

#include "client-sim/oracle/sweep.hpp"

namespace hantei::sim {
namespace {

/// How often a body that is inside the shape, but out of its sight, is looked at again in a tick.
/// The game's rules may miss a glimpse of under a sixteenth of a tick, so that is possible but not sure.
constexpr double looks_for_possible = 64, looks_for_sure = 8;

/// A copy of the hazard's shape: in its carrier's root space, or with no carrier in the world.
struct Flame {
    hantei_entity carrier = 0;
    std::uint16_t life = 0;
    Vec3 position{0};
    Rotation rotation{1, 0, 0, 0};
    /// Its carrier's when it landed, since it keeps its distance from a root in metres. Nothing for a copy
    /// that has spread, which stays in the middle of a body that grows.
    std::optional<double> scale{};
};

Flame attached(const Flame& flame, const Figure* carrier) {
    if (carrier == nullptr) return flame;
    return {carrier->entity(), carrier->status().life, carrier->to_local(flame.position),
            glm::conjugate(carrier->rotation()) * flame.rotation, carrier->scale()};
}

Flame detached(const Flame& flame, const Figure& carrier) {
    return {0, 0, carrier.root() * (flame.position * flame.scale.value_or(carrier.scale())),
            carrier.rotation() * flame.rotation};
}

/// At the attacker's eye, if the figures show the life and the teleport that it attacked in. Until then it
/// waits where it is.
Flame on_attacker(const Screen& screen, const Flame& flame, const Figures& figures) {
    const Act& act = screen.act();
    const Figure* body = find(figures, act.attacker);
    if (body == nullptr || body->status().life != act.life ||
        body->status().discontinuity != act.discontinuity)
        return flame;
    return attached({0, 0, body->eye(), flame.rotation}, body);
}

/// Each place where the hazard may land, as the grazes fall.
std::vector<Flame> landings(const Screen& screen, const HazardWeapon& weapon, const Aim& aim,
                            const Figures& figures) {
    const Rotation rotation =
        looking(weapon.shape == HazardShape::box ? aim.direction * Vec3(1, 0, 1) : aim.direction);
    if (weapon.range_m == 0) {
        const Flame flame{0, 0, aim.origin, rotation};
        return {weapon.follows ? on_attacker(screen, flame, figures) : flame};
    }

    const Ray ray{aim.origin, aim.direction, charged_range_m(screen.act(), screen.game(), weapon.range_m)};
    std::vector<Encounter> met = screen.bodies_along(figures, ray, least_radius_m);
    screen.for_each_obstacle(figures, ray, least_radius_m, [&](const Obstacle& obstacle, const Window& when) {
        met.push_back({obstacle.owner.entity, when});
    });
    met.push_back({0, {ray.length, ray.length, ray.length}});
    const double farthest = std::min_element(met.begin(), met.end(), [](auto& a, auto& b) {
                                return a.when.late < b.when.late;
                            })->when.late;
    std::vector<Flame> flames;
    for (const Encounter& encounter : met) {
        const Figure* carrier = weapon.follows || weapon.held ? find(figures, encounter.entity) : nullptr;
        // Inside a wall it would see nobody, but it may well lie inside a body.
        const double deepest = encounter.hurts == Answer::yes ? encounter.when.late : encounter.when.exact;
        for (const double along : std::set{encounter.when.early, encounter.when.exact, deepest}) {
            if (along <= farthest)
                flames.push_back(attached({0, 0, aim.origin + aim.direction * along, rotation}, carrier));
        }
    }
    return flames;
}

/// A held hazard lands anew for each step: by the last steer so far, among the bodies in the middle of the
/// tick.
std::vector<Flame> held_landings(const Screen& screen, const HazardWeapon& weapon, const Step& step) {
    const Act& act = screen.act();
    std::vector<Aim> aims{act.aim};
    for (const Steer& steer : act.steers) {
        if (steer.view >= std::floor(step.from) + 1) break;
        // A steer that may come after the interruption may not count.
        if (steer.view < act.interruption.early) aims.clear();
        aims.push_back(steer.aim);
    }
    const Figures figures = screen.at(std::floor(step.from) + 0.5);
    std::vector<Flame> flames;
    for (const Aim& aim : aims) {
        std::ranges::copy(landings(screen, weapon, aim, figures), std::back_inserter(flames));
    }
    return flames;
}

/// One course of the hazard, with every graze a hit or with every graze a miss.
class Fire {
public:
    Fire(const Screen& screen, const HazardWeapon& weapon, const Flame& source, bool grazes_hit)
        : screen_(
              screen.until(grazes_hit ? screen.act().interruption.late : screen.act().interruption.early)),
          weapon_(weapon),
          grazes_hit_(grazes_hit),
          sources_{source} {}

    Victims burn() {
        Flame last_place = sources_.front();
        bool awaits_attacker = weapon_.follows && weapon_.range_m == 0 && last_place.carrier == 0;
        for (step_ = Step::first(screen_); step_.exists(); step_ = step_.next(screen_)) {
            figures_ = screen_.at(step_.from);
            bounds_.resize(figures_.size());
            std::ranges::transform(figures_, bounds_.begin(), &Figure::bounds);
            if (weapon_.held) {
                sources_ = held_landings(screen_, weapon_, step_);
            } else {
                Flame& source = sources_.front();
                if (awaits_attacker) source = on_attacker(screen_, source, figures_);
                awaits_attacker = awaits_attacker && source.carrier == 0;
                if (source.carrier != 0 && carrier_of(source) == nullptr) source = last_place;
                last_place = place_at(source, step_.to);
            }
            std::erase_if(carried_, [&](const Flame& flame) {
                const Figure* carrier = carrier_of(flame);
                return carrier == nullptr || !can_burn(*carrier);
            });
            spread();
        }
        return victims_;
    }

private:
    [[nodiscard]] bool can_burn(const Figure& figure) const {
        return !screen_.passes_through(figure) && !figure.status().has(HANTEI_POSE_INVULNERABLE);
    }

    [[nodiscard]] const Figure* carrier_of(const Flame& flame) const {
        const Figure* figure = find(figures_, flame.carrier);
        return figure != nullptr && figure->status().life == flame.life ? figure : nullptr;
    }

    [[nodiscard]] Figure figure_at(const Figure& figure, double time) const {
        return figure.at(screen_.fraction(step_.from, time));
    }

    [[nodiscard]] Flame place_at(const Flame& flame, double time) const {
        const Figure* carrier = carrier_of(flame);
        return carrier == nullptr ? flame : detached(flame, figure_at(*carrier, time));
    }

    [[nodiscard]] Solid shape_of(const Flame& place) const {
        if (weapon_.shape == HazardShape::box)
            return box_at(place.position, place.rotation, weapon_.size_m / 2.0);
        const double length_m = weapon_.shape == HazardShape::capsule ? weapon_.length_m : 0;
        return Capsule{place.position, place.position + place.rotation * Vec3(0, 0, length_m),
                       weapon_.radius_m};
    }

    /// A body carries the hazard in the middle of its capsules at rest.
    [[nodiscard]] Flame flame_on(const Figure& figure) const {
        Vec3 sum(0);
        double count = 0;
        for (const RigCapsule& capsule : figure.rig().capsules) {
            if ((capsule.layers & screen_.weapon().layers) == 0) continue;
            sum += capsule.a + capsule.b;
            count += 2;
        }
        return {figure.entity(), figure.status().life, sum / count};
    }

    /// A body that catches fire in one step passes it on from the next.
    void spread() {
        const std::vector<Flame> flames = carried_;
        for (const Figure& figure : figures_) {
            const auto is_its_own = [&](const Flame& flame) { return flame.carrier == figure.entity(); };
            const bool is_burning = weapon_.spreads
                                        ? std::any_of(carried_.begin(), carried_.end(), is_its_own)
                                        : victims_.contains(figure.entity());
            if (is_burning || !can_burn(figure)) continue;
            const Sphere bounds = figure.bounds();
            const auto ignites = [&](const Flame& flame) { return enters(figure, bounds, flame); };
            const bool is_in_source =
                grazes_hit_ ? std::ranges::any_of(sources_, ignites) : std::ranges::all_of(sources_, ignites);
            if (!is_in_source && std::ranges::none_of(flames, ignites)) continue;
            victims_.insert(figure.entity());
            if (weapon_.spreads) carried_.push_back(flame_on(figure));
        }
    }

    [[nodiscard]] bool enters(const Figure& figure, const Sphere& bounds, const Flame& flame) const {
        const Sphere region = bounds_of(shape_of(place_at(flame, step_.from)));
        const double clearance_m =
            glm::distance(region.centre, bounds.centre) - region.radius - bounds.radius;
        const Figure* carrier = carrier_of(flame);
        const double reach_m = glm::length(flame.position) + 2 * region.radius;
        const double carried_m = carrier == nullptr ? 0 : carrier->root_travel_m(reach_m);
        if (clearance_m > carried_m + graze_m) return false;

        const double speed = (figure.travel_m() + carried_m) / screen_.ticks_per_snapshot();
        const auto gap_at = [&](double time) {
            return screen_.gap_to(figure_at(figure, time), shape_of(place_at(flame, time)));
        };
        double time = first_time_within(level_m(), step_.from, step_.to, speed, gap_at);
        if (time == never) return false;
        while (!is_inside(figure_at(figure, time), place_at(flame, time), time)) {
            if (time == step_.to) return false;
            time = std::min(time + 1 / (grazes_hit_ ? looks_for_possible : looks_for_sure), step_.to);
        }
        return true;
    }

    /// One of its capsules must both touch the shape and be in sight of the hazard's position.
    [[nodiscard]] bool is_inside(const Figure& figure, const Flame& place, double time) const {
        // The step's own figures serve up to its very end, where the next snapshot may show a part off.
        const double reach_m = glm::distance(place.position, figure.bounds().centre) + figure.bounds().radius;
        Figures figures;
        for (std::size_t i = 0; i < figures_.size(); ++i) {
            if (glm::distance(place.position, bounds_[i].centre) <= reach_m + bounds_[i].radius + graze_m)
                figures.push_back(figure_at(figures_[i], time));
        }
        const Lookout lookout = screen_.lookout_at(place.position);
        Answer seen = Answer::no;
        figure.for_each_capsule(screen_.weapon().layers, [&](const Capsule& capsule) {
            if (gap(capsule, shape_of(place)) > level_m()) return;
            seen = std::max(seen, screen_.is_in_sight(figures, lookout, figure, capsule, never));
        });
        return seen == Answer::yes || (seen == Answer::graze && grazes_hit_);
    }

    [[nodiscard]] double level_m() const { return grazes_hit_ ? graze_m : -graze_m; }

    Screen screen_;
    const HazardWeapon& weapon_;
    bool grazes_hit_;
    /// One, or for a held hazard each place where it may have landed for this step.
    std::vector<Flame> sources_;
    std::vector<Flame> carried_;
    Victims victims_;

    Step step_;
    Figures figures_;
    /// One for each figure.
    std::vector<Sphere> bounds_;
};

}  // namespace

Seen watch(const Screen& screen, const HazardWeapon& weapon) {
    const std::vector<Flame> sources =
        weapon.held ? std::vector<Flame>(1) : landings(screen, weapon, screen.act().aim, screen.drawn());
    Seen seen;
    std::map<hantei_entity, std::size_t> times_burnt;
    for (const Flame& source : sources) {
        const Victims possible = Fire(screen, weapon, source, true).burn();
        if (possible.empty()) continue;
        seen.possible.insert(possible.begin(), possible.end());
        for (const hantei_entity victim : Fire(screen, weapon, source, false).burn()) {
            if (++times_burnt[victim] == sources.size()) seen.sure.insert(victim);
        }
    }
    return seen;
}

}  // namespace hantei::sim
