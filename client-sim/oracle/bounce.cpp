#include "client-sim/oracle/blast.hpp"
#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/mount.hpp"
#include "client-sim/oracle/projectile.hpp"
#include "client-sim/oracle/sweep.hpp"

// Each bounce magnifies a small difference, so no window of time can hold a graze. Instead the projectile
// flies several courses that differ by a graze, and a body is a sure hit only if every course hits it.

namespace hantei::sim {
namespace {

// The game's rules.
constexpr double standoff_m = 0.001, slow_mps = 0.5, least_supporting_slope = 0.5;
/// A body's root is sent in steps of this, which makes its speed uncertain.
constexpr double root_step_m = 1.0 / 8192;
constexpr int most_bounces_in_step = 9, most_bounces = 256;

/// For differences that stand in for derivatives.
constexpr double tiny_m = 1e-6;

/// A body that the attack does not pass through, as one step begins.
struct Mark {
    Figure figure;
    Sphere bounds;
};

/// A wall of the level, or one part of a body.
struct Surface {
    const Obstacle* wall = nullptr;
    const Figure* figure = nullptr;
    std::size_t part = 0;

    [[nodiscard]] bool is_capsule() const { return figure != nullptr && part < part_of_box(0); }
};

struct Impact {
    Surface surface;
    double time = never;
};

Solid solid_of(const Figure& figure, std::size_t part) {
    return part < part_of_box(0) ? Solid(figure.capsule(part)) : Solid(figure.box(part - part_of_box(0)));
}

/// The gradient of the gap.
Vec3 normal_at(const Vec3& point, const Solid& solid) {
    const auto rise = [&](const Vec3& way) { return gap(point + way, solid) - gap(point - way, solid); };
    return glm::normalize(Vec3(rise({tiny_m, 0, 0}), rise({0, tiny_m, 0}), rise({0, 0, tiny_m})));
}

/// As `first_time_within`, whose walk overshoots by less than a graze. Bisection takes that back.
double time_within(double level_m, double from, double to, double speed, FunctionRef<double(double)> gap_at) {
    double after = first_time_within(level_m, from, to, speed, gap_at);
    if (after == never || after == from) return after;
    for (double before = std::max(from, after - graze_m / speed); (after - before) * speed > tiny_m;) {
        const double middle = (before + after) / 2;
        (gap_at(middle) <= level_m ? after : before) = middle;
    }
    return after;
}

/// One way that the flight may go.
class Course {
public:
    /// It takes a gap of `touch_m` for a touch, and every body to move faster by `drift_mps`.
    Course(const Screen& screen, const ProjectileWeapon& weapon, const FlightState& start, double touch_m,
           const Vec3& drift_mps = Vec3(0))
        : screen_(screen),
          weapon_(weapon),
          radius_m_(std::max(weapon.radius_m, least_radius_m)),
          touch_m_(touch_m),
          range_m_(range_m_of(screen, weapon)),
          drift_mps_(drift_mps),
          flight_(weapon, screen.tick_hz(), screen.act().view, start),
          place_{start.position, screen.act().view} {}

    /// `figures` are all the bodies as the step begins.
    void advance(const Step& step, const Figures& figures, std::span<const Mark> marks) {
        if (is_over_) return;
        step_ = step;
        if (mount_ && !mount_->is_held_by(find(figures, mount_->entity()))) fall();
        for (int bounces = 1; !is_resting_ && !is_over_; ++bounces) {
            const Impact impact = first_impact(marks);
            const double spent = flight_.time_of_length(range_m_, step.to);
            const double until = std::min({impact.time, spent, step.to});
            const double trip = first_trip(figures, marks, until, flight_.top_speed(place_.time, step.to),
                                           [&](double time) { return flight_.at(time).position; });
            const double time = std::min(trip, until);
            place_ = {flight_.at(time).position, time};
            is_over_ = is_over_ || time == trip || time == spent;
            if (is_over_ || impact.time == never) return;
            meet(impact.surface, bounces == most_bounces_in_step);
        }
        if (!is_over_) lie(figures, marks);
    }

    /// Whether nothing more can move it, or set it off.
    [[nodiscard]] bool is_still() const { return is_over_ || (is_resting_ && !mount_ && !weapon_.trigger); }
    /// Whether it came to be inside something, where the rules do not say which way it goes.
    [[nodiscard]] bool is_lost() const { return is_lost_; }
    [[nodiscard]] bool has_met_body() const { return has_met_body_; }
    [[nodiscard]] Blast end() const { return {place_.centre, is_over_ ? place_.time : screen_.end()}; }
    [[nodiscard]] const Victims& victims() const { return victims_; }

private:
    [[nodiscard]] Figure figure_at(const Figure& figure, double time) const {
        return figure.at(screen_.fraction(step_.from, time));
    }

    [[nodiscard]] Solid solid_at(const Surface& surface, double time) const {
        return surface.wall != nullptr ? surface.wall->solid
                                       : solid_of(figure_at(*surface.figure, time), surface.part);
    }

    /// What held it has gone. It keeps the velocity of that body's root.
    void fall() {
        flight_ = Flight(weapon_, screen_.tick_hz(), step_.from, {place_.centre, carried_mps_, flown_m_});
        mount_.reset();
        is_resting_ = false;
    }

    /// Spends the rest of the step at rest, or in a line to where its mount is at the end.
    void lie(const Figures& figures, std::span<const Mark> marks) {
        Blast from = place_, to{place_.centre, step_.to};
        if (const Figure* carrier = mount_ ? find(figures, mount_->entity()) : nullptr) {
            const Figure last = figure_at(*carrier, step_.to);
            const bool has_jumped = mount_->has_jumped(last);
            to.centre = mount_->follow(last, screen_);
            if (has_jumped) from.centre = to.centre;
            carried_mps_ = (last.position() - figure_at(*carrier, step_.from).position()) *
                           (screen_.tick_hz() / (step_.to - step_.from));
        }
        place_ = to;
        if (from.time >= to.time) return;
        const Vec3 velocity = (to.centre - from.centre) / (to.time - from.time);
        const auto centre_at = [&](double time) { return from.centre + velocity * (time - from.time); };
        place_ = from;
        const double trip = first_trip(figures, marks, to.time, glm::length(velocity), centre_at);
        is_over_ = trip != never;
        place_ = is_over_ ? Blast{centre_at(trip), trip} : to;
    }

    /// When the trigger trips, from now to `until`. It looks for a target as that comes within its radius,
    /// and again at `until`.
    [[nodiscard]] double first_trip(const Figures& figures, std::span<const Mark> marks, double until,
                                    double own_speed, FunctionRef<Vec3(double)> centre_at) const {
        double first = never;
        if (!weapon_.trigger) return first;
        const double from = std::max(place_.time, screen_.act().view + screen_.ticks(weapon_.trigger->arm));
        const double radius_m = weapon_.trigger->radius_m + touch_m_;
        for (const Mark& mark : marks) {
            if (from > until || mark.figure.rig().is_prop) continue;
            const auto gap_at = [&](double time) {
                return screen_.gap_to(figure_at(mark.figure, time), as_capsule({centre_at(time), radius_m}));
            };
            const double speed = own_speed + mark.figure.travel_m() / screen_.ticks_per_snapshot();
            const double entry = time_within(0, from, until, speed, gap_at);
            if (entry == never) continue;
            // A blast at the very end of a step still meets the bodies of that step.
            for (const double time : {entry, std::max(entry, std::nextafter(until, 0.0))}) {
                if (time < first && sees(figures, mark.figure, {centre_at(time), time}, radius_m))
                    first = time;
            }
        }
        return first;
    }

    /// The course that touches soonest takes a graze for sight, and the others do not.
    [[nodiscard]] bool sees(Figures figures, const Figure& target, const Blast& place,
                            double radius_m) const {
        for (Figure& figure : figures) {
            figure = figure_at(figure, place.time);
        }
        const Figure body = figure_at(target, place.time);
        const Lookout lookout = screen_.lookout_at(place.centre);
        Answer seen = Answer::no;
        body.for_each_capsule(screen_.weapon().layers, [&](const Capsule& capsule) {
            seen = std::max(
                seen, screen_.is_in_sight(figures, lookout, body, capsule, radius_m + graze_m + clear_m));
        });
        return seen == Answer::yes || (seen == Answer::graze && touch_m_ > 0);
    }

    [[nodiscard]] Impact first_impact(std::span<const Mark> marks) {
        const double own_speed = flight_.top_speed(place_.time, step_.to);
        const double reach_m = radius_m_ + own_speed * (step_.to - place_.time) + graze_m;
        const auto is_near = [&](const Sphere& bounds) {
            return glm::distance(bounds.centre, place_.centre) <= bounds.radius + reach_m;
        };
        Impact first;
        const auto consider = [&](const Surface& surface, double speed) {
            const double time = time_of_touch(surface, speed);
            if (time < first.time) first = {surface, time};
        };
        for (const Obstacle& wall : screen_.walls()) {
            if (is_near(wall.bounds)) consider({&wall}, own_speed);
        }
        for (const Mark& mark : marks) {
            if (!is_near(mark.bounds)) continue;
            const double speed = own_speed + mark.figure.travel_m() / screen_.ticks_per_snapshot();
            const auto consider_part = [&](std::size_t part, const auto&...) {
                const Surface surface{nullptr, &mark.figure, part};
                if (!surface.is_capsule() || !passed_.contains(mark.figure.entity()))
                    consider(surface, speed);
            };
            mark.figure.for_each_soft(screen_.weapon().layers, consider_part);
            mark.figure.for_each_solid(screen_.weapon().layers, consider_part);
        }
        return first;
    }

    [[nodiscard]] double time_of_touch(const Surface& surface, double speed) {
        const auto gap_at = [&](double time) {
            return gap(flight_.at(time).position, solid_at(surface, time)) - radius_m_;
        };
        const double from = place_.time, gap_m = gap_at(from);
        if (gap_m < -2 * graze_m) is_lost_ = is_over_ = true;
        // In a corner, a bounce off one side can leave it touching the other.
        if (gap_m <= touch_m_ && gap_at(from + tiny_m / speed) < gap_m) return from;
        return time_within(std::min(touch_m_, gap_m - tiny_m), from, step_.to, speed, gap_at);
    }

    [[nodiscard]] Vec3 velocity_of(const Surface& surface, const Vec3& point) const {
        if (surface.figure == nullptr) return Vec3(0);
        return screen_.velocity_mps(*surface.figure, step_.from, step_.to, place_.time, point) + drift_mps_;
    }

    void meet(const Surface& surface, bool must_rest) {
        if (is_lost_) return;
        if (surface.is_capsule()) {
            const Figure& body = *surface.figure;
            passed_.insert(body.entity());
            if (!body.is_armour(surface.part) && !body.status().has(HANTEI_POSE_INVULNERABLE))
                victims_.insert(body.entity());
        }
        const Response response = surface.is_capsule() ? weapon_.on_body : weapon_.on_wall;
        is_over_ =
            response == Response::stop || (response == Response::bounce && weapon_.max_bounces == bounces_);
        if (is_over_) return;
        const Solid solid = solid_at(surface, place_.time);
        const Vec3 normal = normal_at(place_.centre, solid);
        const Vec3 point = place_.centre - normal * gap(place_.centre, solid);
        place_.centre = point + normal * (radius_m_ + standoff_m);
        flown_m_ = flight_.at(place_.time).flown_m;
        if (response == Response::stick) return rest_on(surface);
        bounce(surface, point, normal, ++bounces_ >= most_bounces || must_rest);
    }

    /// One of several pellets ends there.
    void rest_on(const Surface& surface) {
        is_resting_ = true;
        is_over_ = weapon_.pellets > 1;
        if (surface.figure != nullptr)
            mount_.emplace(figure_at(*surface.figure, place_.time), surface.part, place_.centre);
    }

    void bounce(const Surface& surface, const Vec3& point, const Vec3& normal, bool must_rest) {
        const Vec3 carried = velocity_of(surface, point);
        has_met_body_ = has_met_body_ || surface.figure != nullptr;
        const Vec3 relative = flight_.at(place_.time).velocity_mps - carried;
        const Vec3 along = (relative - normal * glm::dot(relative, normal)) * (1 - weapon_.friction);
        // A limb can catch up with it while it draws away from the root. It then keeps that speed.
        double off_mps =
            std::max(-weapon_.restitution * glm::dot(relative, normal), glm::dot(relative, normal));

        const double support = weapon_.gravity_mps2 == 0 ? 0 : glm::sign(weapon_.gravity_mps2) * normal.y;
        const bool is_slow = !surface.is_capsule() && glm::length(along + normal * off_mps) < slow_mps;
        const bool is_spent = is_slow && (support >= least_supporting_slope || was_slow_);
        was_slow_ = is_slow;
        if (!surface.is_capsule() && (must_rest || is_spent)) return rest_on(surface);
        if (support > tiny_m) off_mps = std::max(off_mps, slow_mps);
        flight_ = Flight(weapon_, screen_.tick_hz(), place_.time,
                         {place_.centre, carried + along + normal * off_mps, flown_m_});
    }

    const Screen& screen_;
    const ProjectileWeapon& weapon_;
    double radius_m_, touch_m_, range_m_;
    Vec3 drift_mps_;
    /// Since the last bounce.
    Flight flight_;
    /// How far it has been followed.
    Blast place_;
    Step step_;
    int bounces_ = 0;
    bool was_slow_ = false, is_resting_ = false, is_over_ = false, is_lost_ = false, has_met_body_ = false;
    std::optional<Mount> mount_;
    /// The length of its path at its last touch, and the velocity of its mount's root in the last step.
    double flown_m_ = 0;
    Vec3 carried_mps_{0};
    /// The bodies whose capsules it has bounced off, and those of them that it hurt.
    Victims passed_, victims_;
};

/// The true course comes first.
std::vector<Course> courses_of(const Screen& screen, const ProjectileWeapon& weapon,
                               const FlightState& start) {
    std::vector<Course> courses{{screen, weapon, start, 0}};
    for (const double off_m : {-graze_m / 2, graze_m / 2}) {
        // The centre of the thinnest projectile stays clear of the wall, or its blast could reach nobody.
        courses.emplace_back(screen, weapon, start,
                             std::max(off_m, 1.25 * clear_m - std::max(weapon.radius_m, least_radius_m)));
        for (const Vec3& shift : {Vec3(off_m, 0, 0), Vec3(0, off_m, 0), Vec3(0, 0, off_m)}) {
            courses.emplace_back(screen, weapon, FlightState{start.position + shift, start.velocity_mps}, 0);
        }
    }
    return courses;
}

std::vector<Course> drifting_courses_of(const Screen& screen, const ProjectileWeapon& weapon,
                                        const FlightState& start) {
    const double most_mps = root_step_m * screen.tick_hz() / screen.ticks_per_snapshot();
    std::vector<Course> courses;
    for (const double off_mps : {-most_mps, most_mps}) {
        for (const Vec3& drift : {Vec3(off_mps, 0, 0), Vec3(0, off_mps, 0), Vec3(0, 0, off_mps)}) {
            courses.emplace_back(screen, weapon, start, 0, drift);
        }
    }
    return courses;
}

void fly(const Screen& screen, std::vector<Course>& courses) {
    std::vector<Mark> marks;
    for (Step step = Step::first(screen); step.exists() && !std::ranges::all_of(courses, &Course::is_still);
         step = step.next(screen)) {
        marks.clear();
        const Figures figures = screen.at(step.from);
        for (const Figure& figure : screen.in_path(figures)) {
            if (!screen.passes_through(figure)) marks.push_back({figure, figure.bounds()});
        }
        for (Course& course : courses) {
            course.advance(step, figures, marks);
        }
    }
}

}  // namespace

Seen watch_bounces(const Screen& screen, const ProjectileWeapon& weapon, const FlightState& start) {
    std::vector<Course> courses = courses_of(screen, weapon, start);
    fly(screen, courses);
    if (courses.front().has_met_body()) {
        std::vector<Course> drifting = drifting_courses_of(screen, weapon, start);
        fly(screen, drifting);
        std::ranges::copy(drifting, std::back_inserter(courses));
    }

    Seen seen;
    std::vector<Blast> ends;
    Sphere region{courses.front().end().centre, 0};
    for (const Course& course : courses) {
        for (const hantei_entity victim : course.victims()) {
            const auto hits = [&](const Course& other) { return other.victims().contains(victim); };
            note(seen, victim, std::ranges::all_of(courses, hits) ? Answer::yes : Answer::graze);
            seen.wounds[victim] = direct_wound(screen);
        }
        ends.push_back(course.end());
        // Twice, since where the courses part ways the truth can lie beyond the one that it goes with.
        region.radius =
            std::max(region.radius, 2 * glm::distance(region.centre, ends.back().centre) + graze_m);
    }
    if (std::ranges::any_of(courses, &Course::is_lost)) {
        for (const double time : {screen.act().view, screen.end()}) {
            for (const Figure& figure : screen.at(time)) {
                note(seen, figure.entity(), Answer::graze);
            }
        }
    } else if (weapon.explosion) {
        note_splashes(seen, screen, ends, *weapon.explosion);
        seen.blast = region;
    }
    return seen;
}

}  // namespace hantei::sim
