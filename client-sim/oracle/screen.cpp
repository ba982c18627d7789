#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {
namespace {

/// The game's rules let a blast or a hazard see over anything lower than this.
constexpr double kerb_m = 0.3;

bool passes_near(const Ray& ray, double radius_m, const Sphere& bounds) {
    const Capsule path{ray.origin, ray.origin + ray.direction * ray.length, 0};
    return glm::distance(nearest_on_axis(path, bounds.centre), bounds.centre) <=
           bounds.radius + radius_m + graze_m;
}

void meet(const Obstacle& obstacle, const Ray& ray, double radius_m, ObstacleVisitor visit) {
    if (!passes_near(ray, radius_m, obstacle.bounds)) return;
    const Window window = approach(ray, radius_m, obstacle.solid);
    if (window.early != never) visit(obstacle, window);
}

/// Whether following the parents from the figure leads to `carrier`.
bool is_carried_by(const Figure& figure, hantei_entity carrier, const Figures& figures) {
    const Figure* rider = &figure;
    for (std::size_t links = 0; links < figures.size() && rider != nullptr; ++links) {
        if (rider->parent() == carrier) return true;
        rider = find(figures, rider->parent());
    }
    return false;
}

bool is_among(const std::vector<hantei_entity>& entities, const Figure& figure) {
    return std::ranges::find(entities, figure.entity()) != entities.end();
}

}  // namespace

const Figure* find(const Figures& figures, hantei_entity entity) {
    const auto found =
        std::find_if(figures.begin(), figures.end(), [&](auto& figure) { return figure.entity() == entity; });
    return found == figures.end() ? nullptr : &*found;
}

Screen::Screen(const Game& game, std::span<const Obstacle> walls, const Archive& archive, const Act& act)
    : game_(game), walls_(walls), archive_(archive), act_(act), end_(end_of(act, game)) {
    const Figures figures = drawn();
    for (const Figure* carrier = find(figures, act.parent);
         carrier != nullptr && carriers_.size() < figures.size();
         carrier = find(figures, carrier->parent())) {
        carriers_.push_back(carrier->entity());
    }
    for (const Figure& figure : figures) {
        if (is_carried_by(figure, act.attacker, figures)) carried_.push_back(figure.entity());
    }
}

Screen Screen::until(double time) const {
    Screen screen = *this;
    screen.end_ = std::min(end_, time);
    return screen;
}

Figures Screen::with_tested_parts(Figures figures) const {
    for (Figure& figure : figures) {
        if (figure.entity() == act_.attacker) continue;
        const bool is_ally = act_.team != 0 && figure.status().team == act_.team;
        if (weapon().targets == TargetRule::allies && !is_ally) figure.drop_capsules();
        if (is_among(carried_, figure)) figure.drop_boxes();
    }
    return figures;
}

Figures Screen::in_path(Figures figures) const {
    for (Figure& figure : figures) {
        if (weapon().on_invulnerable == StopOrPass::pass && figure.status().has(HANTEI_POSE_INVULNERABLE))
            figure.drop_capsules();
    }
    return figures;
}

std::optional<Figure> Screen::figure_at(hantei_entity entity, double time) const {
    const std::int64_t interval = game_.rules.time.snapshot_interval();
    const std::int64_t tick = static_cast<std::int64_t>(time) / interval * interval;
    const Sample* from = sample_at(entity, tick);
    if (from == nullptr) return std::nullopt;
    return Figure(game_.rigs[from->rig], *from, sample_at(entity, tick + interval), fraction(time, time));
}

const Sample* Screen::sample_at(hantei_entity entity, std::int64_t tick) const {
    const Snapshot* snapshot = archive_.find(tick - tick % game_.rules.time.snapshot_interval());
    return snapshot != nullptr ? snapshot->find(entity) : nullptr;
}

Figures Screen::with_vehicle_ahead(Figures figures, double time, bool is_moving) const {
    if (act_.vehicle_lead == 0 || carriers_.empty()) return figures;
    const hantei_entity vehicle = carriers_.back();
    const Figure* behind = find(figures, vehicle);
    const auto ahead = figure_at(vehicle, time + act_.vehicle_lead);
    if (behind == nullptr || !ahead) return figures;
    const double start = std::floor(time / ticks_per_snapshot()) * ticks_per_snapshot();
    const auto shift = [this, is_moving, start, drawn = *behind, predicted = *ahead](double fraction) {
        if (!is_moving) return predicted.root() * drawn.root().inverse();
        const auto later =
            figure_at(drawn.entity(), start + fraction * ticks_per_snapshot() + act_.vehicle_lead);
        return later.value_or(predicted).root() * drawn.at(fraction).root().inverse();
    };
    // Twice what the two cars travel is generous, also across a snapshot.
    const double travel_m = 2 * (behind->travel_m() + ahead->travel_m());
    const auto carriage = std::make_shared<const Figure::Carriage>(Figure::Carriage{shift, travel_m});
    for (Figure& figure : figures) {
        if (figure.entity() == vehicle || is_carried_by(figure, vehicle, figures))
            figure = figure.carried(carriage);
    }
    return figures;
}

Figures Screen::drawn() const {
    Figures figures;
    for (const Drawn& drawn : act_.drawn) {
        if (const Sample* from = sample_at(drawn.entity, drawn.from_tick)) {
            figures.emplace_back(game_.rigs[from->rig], *from, sample_at(drawn.entity, drawn.to_tick),
                                 drawn.fraction);
        }
    }
    return with_tested_parts(with_vehicle_ahead(std::move(figures), act_.view, false));
}

Figures Screen::at(double time) const {
    const std::int64_t interval = game_.rules.time.snapshot_interval();
    const std::int64_t tick = static_cast<std::int64_t>(time) / interval * interval;
    const Snapshot *from = archive_.find(tick), *to = archive_.find(tick + interval);
    Figures figures;
    if (from == nullptr) return figures;
    figures.reserve(from->bodies.size());
    for (const Sample& sample : from->bodies) {
        const Sample* next = to != nullptr ? to->find(sample.entity) : nullptr;
        figures.emplace_back(game_.rigs[sample.rig], sample, next, fraction(time, time));
    }
    return with_tested_parts(with_vehicle_ahead(std::move(figures), time, true));
}

std::optional<Figure> Screen::attacker_at(double time) const {
    auto shown = figure_at(act_.attacker, time + act_.vehicle_lead);
    if (shown && act_.vehicle_lead > 0) return shown;
    const auto is_in_life = [&](const Status& status) { return status.life == act_.life; };
    for (const Snapshot* later = archive_.after(static_cast<std::int64_t>(time));
         later != nullptr && (!shown || !is_in_life(shown->status())); later = archive_.after(later->tick)) {
        const Sample* sample = later->find(act_.attacker);
        if (sample != nullptr && is_in_life(sample->status))
            return Figure(game_.rigs[sample->rig], *sample, nullptr, 0);
    }
    return shown;
}

double Screen::fraction(double start, double time) const {
    return time / ticks_per_snapshot() - std::floor(start / ticks_per_snapshot());
}

Vec3 Screen::velocity_mps(const Figure& figure, double from, double to, double time,
                          const Vec3& point) const {
    const auto root_at = [&](double when) { return figure.at(fraction(from, when)).root(); };
    const Vec3 local = root_at(time).inverse() * point;
    return (root_at(to) * local - root_at(from) * local) * (tick_hz() / (to - from));
}

bool Screen::shows(const Touch& touch) const {
    const auto& [entity, part] = touch.part;
    const auto drawn = std::ranges::find(act_.drawn, entity, &Drawn::entity);
    if (end() == act_.view && drawn != act_.drawn.end() && entity != act_.attacker) {
        const Sample* sample = sample_at(entity, drawn->from_tick);
        return sample != nullptr && !sample->status.parts_off[part];
    }
    // A contact at the very time of a snapshot can belong to the tick on either side of it.
    return std::ranges::any_of(std::array{touch.time, touch.time - 1.0 / HANTEI_TICK}, [&](double time) {
        const auto figure = entity == act_.attacker ? attacker_at(time) : figure_at(entity, time);
        return figure && figure->is_on(part);
    });
}

bool Screen::passes_through(const Figure& figure) const {
    const bool spares_team =
        weapon().targets ? weapon().targets == TargetRule::enemies : !game_.rules.friendly_fire;
    const bool is_friend = spares_team && act_.team != 0 && figure.status().team == act_.team;
    const bool is_aboard = is_among(carriers_, figure) || is_among(carried_, figure);
    const bool is_own = figure.entity() == act_.attacker || (is_aboard && !weapon().hits_own_vehicle);
    return is_own || is_friend || figure.status().has(HANTEI_POSE_DEAD);
}

double Screen::gap_to(const Figure& figure, const Solid& solid) const {
    double least = never;
    figure.for_each_capsule(weapon().layers,
                            [&](const Capsule& capsule) { least = std::min(least, gap(capsule, solid)); });
    return least;
}

void Screen::for_each_obstacle(const Figures& figures, const Ray& ray, double radius_m,
                               ObstacleVisitor visit) const {
    for (const Obstacle& wall : walls_) {
        meet(wall, ray, radius_m, visit);
    }
    for (const Figure& figure : figures) {
        if (!passes_through(figure)) for_each_solid(figure, ray, radius_m, visit);
    }
}

void Screen::for_each_solid(const Figure& figure, const Ray& ray, double radius_m,
                            ObstacleVisitor visit) const {
    figure.for_each_solid(weapon().layers, [&](std::size_t part, const Solid& solid, std::uint8_t material) {
        meet({solid, bounds_of(solid), material, {figure.entity(), part}}, ray, radius_m, visit);
    });
}

std::vector<Encounter> Screen::bodies_along(const Figures& figures, const Ray& ray, double radius_m) const {
    std::vector<Encounter> bodies;
    for (const Figure& figure : figures) {
        if (passes_through(figure) || !passes_near(ray, radius_m, figure.bounds())) continue;
        Window first;
        figure.for_each_capsule(weapon().layers, [&](const Capsule& capsule) {
            first = earlier(first, approach(ray, radius_m, capsule));
        });
        const Answer hurts = figure.status().has(HANTEI_POSE_INVULNERABLE) ? Answer::no : Answer::yes;
        if (first.early != never) bodies.push_back({figure.entity(), first, hurts});
    }
    return bodies;
}

Answer Screen::is_clear(const Figures& figures, const Vec3& viewer, const Figure& body,
                        const Vec3& point) const {
    const double distance = glm::distance(viewer, point);
    Answer clear = Answer::yes;
    if (distance == 0) return clear;
    const Ray ray{viewer, (point - viewer) / distance, distance};
    const auto hide = [&](const Obstacle& obstacle, const Window& window) {
        const bool is_open_inside =
            std::holds_alternative<Capsule>(obstacle.solid) ||
            (obstacle.owner.entity != 0 && std::holds_alternative<ExplosionWeapon>(weapon().kind));
        const double gap_m = is_open_inside ? gap(viewer, obstacle.solid) : never;
        const Answer is_inside = gap_m > clear_m ? Answer::no : by_margin(-gap_m);
        clear = std::min(clear, std::max(is_inside, window.late != never ? Answer::no : Answer::graze));
    };
    for_each_obstacle(figures, ray, 0, hide);
    if (passes_through(body)) for_each_solid(body, ray, 0, hide);
    return clear;
}

Lookout Screen::lookout_at(const Vec3& centre) const {
    const auto room_m = [&](const Vec3& direction) {
        double nearest_m = never;
        for_each_obstacle({}, {centre, direction, kerb_m}, 0, [&](const Obstacle&, const Window& when) {
            nearest_m = std::min(nearest_m, when.exact);
        });
        return nearest_m;
    };
    const double below_m = room_m(-up);
    if (below_m == never) return {centre};
    const double lift_m = std::min(kerb_m - below_m, room_m(up) - 2 * graze_m);
    return {centre, lift_m > 0 ? std::optional(centre + up * lift_m) : std::nullopt};
}

Answer Screen::is_in_sight(const Figures& figures, const Lookout& lookout, const Figure& body,
                           const Capsule& capsule, double range_m) const {
    Answer seen = Answer::no;
    for (const Capsule& part : {capsule, Capsule{capsule.a, capsule.a, capsule.radius},
                                Capsule{capsule.b, capsule.b, capsule.radius}}) {
        const Vec3 spot = nearest_point(part, lookout.centre);
        const Answer in_range = by_margin(range_m - glm::distance(lookout.centre, spot));
        for (const std::optional<Vec3>& viewer : {std::optional(lookout.centre), lookout.raised}) {
            if (viewer && in_range > seen)
                seen = std::max(seen, std::min(in_range, is_clear(figures, *viewer, body, spot)));
        }
    }
    return seen;
}

Rotation looking(const Vec3& direction) {
    const double pitch = std::atan2(-direction.y, std::hypot(direction.x, direction.z));
    return about_y(std::atan2(direction.x, direction.z)) * glm::angleAxis(pitch, Vec3(1, 0, 0));
}

void note_first_solid(Seen& seen, std::span<const Encounter> encounters) {
    for (const Encounter& first : encounters) {
        const auto is_later = [&](const Encounter& other) {
            return &other == &first || other.when.early > first.when.late;
        };
        if (first.solid && first.when.late != never && std::ranges::all_of(encounters, is_later))
            seen.solids.insert({first.entity, *first.solid});
    }
}

void note(Seen& seen, hantei_entity victim, Answer hit) {
    if (hit == Answer::yes) seen.sure.insert(victim);
    if (hit != Answer::no) seen.possible.insert(victim);
}

}  // namespace hantei::sim
