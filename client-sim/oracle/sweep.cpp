#include "client-sim/oracle/sweep.hpp"

#include <map>
#include <utility>

namespace hantei::sim {
namespace {

constexpr double finest_step_m = graze_m / 10;

/// What touching something at one instant comes to, as in an `Encounter`.
struct Effect {
    Answer hurts = Answer::no;
    std::optional<std::size_t> solid{};
};

class Sweep {
public:
    Sweep(const Screen& screen, const Flight& flight, double radius_m, Passage passage)
        : screen_(screen), flight_(flight), radius_m_(radius_m), passage_(passage) {}

    std::vector<Encounter> run() {
        for (step_ = Step::first(screen_); step_.exists() && !is_stopped_; step_ = step_.next(screen_)) {
            speed_ = flight_.top_speed(step_.from, step_.to);
            region_ = sphere_at(step_.from);
            region_.radius += speed_ * (step_.to - step_.from) + graze_m;
            is_launching_ = !std::exchange(has_left_all_, true);
            meet_walls();
            for (const Figure& figure : screen_.in_path(screen_.at(step_.from))) {
                if (!screen_.passes_through(figure) && is_near(figure.bounds())) meet(figure);
            }
        }
        std::vector<Encounter> encounters;
        encounters.reserve(met_.size());
        for (const auto& [part, encounter] : met_) {
            encounters.push_back(encounter);
        }
        return encounters;
    }

private:
    /// A wall by its index; or a body, with one of its boxes or with `capsules`.
    using Part = std::pair<hantei_entity, std::size_t>;
    static constexpr std::size_t capsules = max_boxes_per_rig;

    [[nodiscard]] Capsule sphere_at(double time) const {
        return as_capsule({flight_.at(time).position, radius_m_});
    }

    [[nodiscard]] bool is_near(const Sphere& bounds) const {
        return glm::distance(nearest_on_axis(region_, bounds.centre), bounds.centre) <=
               bounds.radius + region_.radius;
    }

    void meet_walls() {
        for (std::size_t i = 0; i < screen_.walls().size(); ++i) {
            const Obstacle& wall = screen_.walls()[i];
            if (!is_near(wall.bounds)) continue;
            follow(
                {0, i}, speed_, [&](double time) { return gap(sphere_at(time), wall.solid); },
                [](double) { return Effect{}; });
        }
    }

    /// A body's soft capsules and its armour are met as one, so the first of them decides.
    void meet(const Figure& figure) {
        const auto at = [&](double time) { return figure.at(screen_.fraction(step_.from, time)); };
        const double speed = speed_ + figure.travel_m() / screen_.ticks_per_snapshot();
        follow(
            {figure.entity(), capsules}, speed,
            [&](double time) { return gap_to_capsules(at(time), sphere_at(time)); },
            [&](double time) { return effect_on_capsules(at(time), time); });
        for (std::size_t i = 0; i < figure.rig().boxes.size(); ++i) {
            if (!figure.is_on(part_of_box(i))) continue;
            follow(
                {figure.entity(), i}, speed,
                [&](double time) { return gap(sphere_at(time), Solid(at(time).box(i))); },
                [&](double) {
                    return Effect{Answer::no, part_of_box(i)};
                });
        }
    }

    [[nodiscard]] double gap_to_capsules(const Figure& figure, const Capsule& shape) const {
        double least_m = screen_.gap_to(figure, shape);
        figure.for_each_armour(screen_.weapon().layers, [&](std::size_t, const Capsule& armour) {
            least_m = std::min(least_m, gap(armour, shape));
        });
        return least_m;
    }

    [[nodiscard]] Effect effect_on_capsules(const Figure& figure, double time) const {
        if (figure.status().has(HANTEI_POSE_INVULNERABLE)) return {};
        const Capsule shape = sphere_at(time);
        const double touching_m = std::max(gap_to_capsules(figure, shape), 0.0) + graze_m;
        std::vector<std::size_t> touched;
        figure.for_each_armour(screen_.weapon().layers, [&](std::size_t part, const Capsule& armour) {
            if (gap(armour, shape) <= touching_m) touched.push_back(part);
        });
        if (touched.empty()) return {Answer::yes};
        if (screen_.gap_to(figure, shape) <= touching_m) return {Answer::graze};
        return {Answer::no, touched.size() == 1 ? std::optional(touched.front()) : std::nullopt};
    }

    /// Fills in as much of the part's window as falls in this step.
    void follow(Part part, double speed, FunctionRef<double(double)> surface_gap_at,
                FunctionRef<Effect(double)> effect_at) {
        const bool is_leaving =
            is_launching_ && surface_gap_at(step_.from) <= graze_m &&
            surface_gap_at(step_.from + finest_step_m / speed) >= surface_gap_at(step_.from);
        has_left_all_ = has_left_all_ && !is_leaving;
        const double unused_radius_m = is_leaving ? sphere_at(step_.from).radius : 0;
        const auto gap_at = [&](double time) { return surface_gap_at(time) + unused_radius_m; };

        const auto known = met_.find(part);
        Encounter encounter = known != met_.end() ? known->second : Encounter{part.first};
        Window& when = encounter.when;
        double time = step_.from;
        for (const auto& [mark, level_m] : {std::pair(&when.early, graze_m), std::pair(&when.exact, 0.0),
                                            std::pair(&when.late, -graze_m)}) {
            if (*mark != never) continue;
            *mark = time = first_time_within(level_m, time, step_.to, speed, gap_at);
            if (time == never) break;
            const auto [hurts, solid] = effect_at(time);
            encounter.solid = mark == &when.early || solid == encounter.solid ? solid : std::nullopt;
            encounter.hurts = mark == &when.early || hurts == encounter.hurts ? hurts : Answer::graze;
        }
        if (when.early == never) return;
        if (part.first == 0) encounter.wall = &screen_.walls()[part.second];
        met_[part] = encounter;
        is_stopped_ = is_stopped_ || (!may_pierce(encounter) && when.late != never);
    }

    [[nodiscard]] bool may_pierce(const Encounter& encounter) const {
        return passage_ == Passage::bullet &&
               (encounter.wall == nullptr || screen_.game().materials[encounter.wall->material].resistance);
    }

    const Screen& screen_;
    const Flight& flight_;
    double radius_m_;
    Passage passage_;
    std::map<Part, Encounter> met_;
    bool is_stopped_ = false;
    /// Whether the last step began with the sphere leaving nothing, and whether this one may begin otherwise.
    bool has_left_all_ = false, is_launching_ = false;

    Step step_;
    double speed_ = 0;
    /// Holds the sphere for the whole step.
    Capsule region_{};
};

}  // namespace

double first_time_within(double level_m, double from, double to, double speed,
                         FunctionRef<double(double time)> gap_at) {
    for (double time = from;;) {
        const double excess_m = gap_at(time) - level_m;
        if (excess_m <= 0) return time;
        if (excess_m > speed * (to - time)) return never;
        time = std::min(time + std::max(excess_m, finest_step_m) / speed, to);
    }
}

std::vector<Encounter> sweep(const Screen& screen, const Flight& flight, double radius_m, Passage passage) {
    return Sweep(screen, flight, radius_m, passage).run();
}

Seen victims_among(const std::vector<Encounter>& encounters) {
    Seen seen;
    note_first_solid(seen, encounters);
    for (const Encounter& victim : encounters) {
        Answer hit = std::min(victim.hurts, victim.when.late != never ? Answer::yes : Answer::graze);
        for (const Encounter& other : encounters) {
            if (&other == &victim) continue;
            if (other.when.early <= victim.when.late) hit = std::min(hit, Answer::graze);
            if (other.when.late < victim.when.early) hit = Answer::no;
        }
        note(seen, victim.entity, hit);
    }
    return seen;
}

}  // namespace hantei::sim
