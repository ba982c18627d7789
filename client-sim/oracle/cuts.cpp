#include "client-sim/oracle/cuts.hpp"

namespace hantei::sim {
namespace {

Answer opposite(Answer answer) {
    return answer == Answer::graze ? answer : answer == Answer::no ? Answer::yes : Answer::no;
}

Answer agreed(Answer one, Answer other) {
    return one == other ? one : Answer::graze;
}

Answer if_stop(StopOrPass rule) {
    return rule == StopOrPass::stop ? Answer::yes : Answer::no;
}

/// Whether its boxes and armour are a shield, rather than a wall or a door.
bool is_carried(const Figure& figure) {
    return !figure.rig().capsules.empty() || (figure.parent() != 0 && !figure.rig().is_prop);
}

Answer guards(const Figure& victim, const Vec3& pivot, const MeleeWeapon& weapon) {
    if (!victim.status().has(HANTEI_POSE_BLOCKING) || weapon.guard_degrees == 0) return Answer::no;
    const Vec3 local = victim.to_local(pivot);
    const double within = glm::radians(weapon.guard_degrees) - std::abs(std::atan2(local.x, local.z));
    return by_margin(within * std::hypot(local.x, local.z));
}

/// What lies between the pivot and a point.
struct Obstruction {
    Answer hides = Answer::no;
    /// Whether any of it is of a kind that stops the weapon.
    bool may_stop = false;
};

class CutFinder {
public:
    CutFinder(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing, const Blade& blade,
              std::vector<Cut>& cuts)
        : screen_(screen), weapon_(weapon), swing_(swing), blade_(blade), cuts_(cuts) {}

    void run() {
        const Step& active = blade_.active;
        Capsule region = blade_.at(active.from);
        region.radius += blade_.speed * (active.to - active.from) + graze_m;
        const auto is_near = [&](const Sphere& bounds) {
            return glm::distance(nearest_on_axis(region, bounds.centre), bounds.centre) <=
                   bounds.radius + region.radius;
        };
        for (const Obstacle& wall : screen_.walls()) {
            if (weapon_.on_wall == StopOrPass::pass || !is_near(wall.bounds)) continue;
            const Window when =
                window_of(blade_.speed, [&](double time) { return gap(blade_.at(time), wall.solid); });
            if (when.early != never) cuts_.push_back({.when = when, .stops = Answer::yes});
        }
        for (const Figure& figure : screen_.at(active.from)) {
            if (screen_.passes_through(figure) || !is_near(figure.bounds())) continue;
            meet_capsules(figure);
            meet_boxes(figure);
        }
    }

private:
    [[nodiscard]] Figure at(const Figure& figure, double time) const {
        return figure.at(screen_.fraction(blade_.active.from, time));
    }
    [[nodiscard]] double speed_against(const Figure& figure) const {
        return blade_.speed + figure.travel_m() / screen_.ticks_per_snapshot();
    }

    [[nodiscard]] Window window_of(double speed, FunctionRef<double(double)> gap_at) const {
        const auto first = [&](double level_m, double from) {
            return from == never ? never : first_time_within(level_m, from, blade_.active.to, speed, gap_at);
        };
        const double early = first(graze_m, blade_.active.from), exact = first(0, early);
        return {early, exact, first(-graze_m, exact)};
    }

    /// With a `margin_m` it also counts what the line passes that near to. The boxes of `except` do not hide.
    [[nodiscard]] Obstruction cover_of(const Vec3& point, double time, double margin_m,
                                       hantei_entity except) const {
        const Vec3 pivot = swing_.pivot_at(time);
        const double distance_m = glm::distance(pivot, point);
        Obstruction cover;
        if (distance_m == 0) return cover;
        Figures figures = screen_.at(blade_.active.from);
        for (Figure& figure : figures) {
            figure = at(figure, time);
        }
        const auto hide = [&](const Obstacle& obstacle, const Window& when) {
            const Figure* owner = find(figures, obstacle.owner.entity);
            const bool is_shield = owner != nullptr && is_carried(*owner);
            const bool is_armour = std::holds_alternative<Capsule>(obstacle.solid);
            if (owner != nullptr && owner->entity() == except && !is_armour) return;
            if (is_shield && weapon_.on_shield == StopOrPass::pass) return;
            // Armour hides nothing from a pivot that is inside it.
            const Answer is_outside = is_armour ? by_margin(gap(pivot, obstacle.solid)) : Answer::yes;
            const Answer hides = std::min(is_outside, when.late != never ? Answer::yes : Answer::graze);
            cover.hides = std::max(cover.hides, hides);
            cover.may_stop |= hides != Answer::no && (is_shield || weapon_.on_wall == StopOrPass::stop);
        };
        screen_.for_each_obstacle(figures, {pivot, (point - pivot) / distance_m, distance_m}, margin_m, hide);
        return cover;
    }

    [[nodiscard]] double gap_to_armour(const Figure& figure, const Capsule& shape) const {
        double least_m = never;
        if (weapon_.on_shield == StopOrPass::pass) return least_m;
        figure.for_each_armour(screen_.weapon().layers, [&](std::size_t, const Capsule& armour) {
            least_m = std::min(least_m, gap(armour, shape));
        });
        return least_m;
    }

    /// Over every point at which the blade can be said to touch a capsule of the body.
    [[nodiscard]] Obstruction cover_of(const Figure& victim, double time) const {
        const Capsule blade = blade_.at(time);
        const double touching_m =
            std::max(std::min(screen_.gap_to(victim, blade), gap_to_armour(victim, blade)), 0.0) + graze_m;
        std::optional<Obstruction> all;
        const auto look_at = [&](const Vec3& point) {
            const Obstruction one = cover_of(point, time, 0, 0);
            all = all ? Obstruction{agreed(all->hides, one.hides), all->may_stop || one.may_stop} : one;
        };
        const auto touch = [&](const Capsule& capsule, double standoff_m) {
            const double gap_m = gap(capsule, blade);
            if (gap_m > touching_m) return;
            const Vec3 core = nearest_on_axis(capsule, blade), edge = nearest_on_axis(blade, core);
            look_at(core == edge ? core : core + glm::normalize(edge - core) * (capsule.radius + standoff_m));
            // A blade that is already deep inside has no one point of contact.
            for (int axis = 0; axis < 3 && gap_m < -2 * graze_m; ++axis) {
                Vec3 aside(0);
                aside[axis] = capsule.radius;
                look_at(core + aside);
                look_at(core - aside);
            }
        };
        victim.for_each_capsule(screen_.weapon().layers, [&](const Capsule& soft) { touch(soft, 0); });
        // The line stops short of armour, which would otherwise hide its own surface.
        victim.for_each_armour(screen_.weapon().layers, [&](std::size_t, const Capsule& armour) {
            if (weapon_.on_shield == StopOrPass::stop) touch(armour, 3 * graze_m);
        });
        return all.value_or(Obstruction{Answer::graze});
    }

    /// Whether a snapshot within the weapon's hold shows a guard that had not begun at the touch.
    [[nodiscard]] Answer parries(const Figure& victim, double time) const {
        Answer answer = Answer::no;
        if (weapon_.parry_hold == Millis(0) || victim.status().has(HANTEI_POSE_BLOCKING)) return answer;
        const double interval = screen_.ticks_per_snapshot(), last = time + screen_.ticks(weapon_.parry_hold);
        for (auto index = static_cast<std::int64_t>(std::ceil(time / interval));
             static_cast<double>(index) * interval <= last; ++index) {
            const auto later = screen_.figure_at(victim.entity(), static_cast<double>(index) * interval);
            if (later && later->status().life == victim.status().life)
                answer = std::max(answer, guards(*later, swing_.pivot_at(time), weapon_));
        }
        return answer;
    }

    /// What a touch of the body's capsules at that instant comes to.
    [[nodiscard]] Cut effect_on(const Figure& victim, double time) const {
        const Capsule blade = blade_.at(time);
        const double soft_m = screen_.gap_to(victim, blade), armour_m = gap_to_armour(victim, blade);
        const double touching_m = std::max(std::min(soft_m, armour_m), 0.0) + graze_m;
        const Answer is_soft = armour_m > touching_m ? Answer::yes
                               : soft_m > touching_m ? Answer::no
                                                     : Answer::graze;
        const Obstruction cover = cover_of(victim, time);
        const Answer is_reached = opposite(cover.hides);
        const Answer is_guarded =
            std::max(guards(victim, swing_.pivot_at(time), weapon_), parries(victim, time));
        const Answer is_immune = is_invulnerable(victim) ? Answer::yes : Answer::no;
        const Answer is_stopped = std::max({is_immune, std::min(is_guarded, if_stop(weapon_.on_guard)),
                                            std::min(opposite(is_guarded), opposite(is_soft))});
        return {
            .hurts = std::min({is_reached, is_soft, opposite(is_guarded), opposite(is_immune)}),
            .is_guarded = std::min(is_reached, is_guarded),
            .stops = std::max(std::min(is_reached, is_stopped), cover.may_stop ? Answer::graze : Answer::no)};
    }

    [[nodiscard]] bool is_invulnerable(const Figure& figure) const {
        return figure.status().has(HANTEI_POSE_INVULNERABLE) && !screen_.act().ignores_dodges;
    }

    /// A body's soft capsules and its armour are met as one, so the first of them decides.
    void meet_capsules(const Figure& figure) {
        if (is_invulnerable(figure) && screen_.weapon().on_invulnerable != StopOrPass::stop) return;
        const auto gap_at = [&](double time) {
            const Figure posed = at(figure, time);
            const Capsule blade = blade_.at(time);
            return std::min(screen_.gap_to(posed, blade), gap_to_armour(posed, blade));
        };
        const Window when = window_of(speed_against(figure), gap_at);
        if (when.early == never) return;
        Cut cut = effect_on(at(figure, when.early), when.early);
        const auto weigh = [&](double time) {
            const Cut then = effect_on(at(figure, time), time);
            cut.hurts = agreed(cut.hurts, then.hurts);
            cut.is_guarded = agreed(cut.is_guarded, then.is_guarded);
            cut.stops = agreed(cut.stops, then.stops);
        };
        for (const double time : {when.exact, when.late}) {
            if (time != never) weigh(time);
        }
        // A body that is hidden at first can come into the open while the blade is in it.
        constexpr int looks = 8;
        const bool is_hidden = std::max({cut.hurts, cut.is_guarded, cut.stops}) != Answer::yes;
        for (int i = 1; i <= looks && is_hidden; ++i) {
            const double time = glm::mix(when.early, blade_.active.to, static_cast<double>(i) / looks);
            if (gap_at(time) <= graze_m) weigh(time);
        }
        cut.entity = figure.entity();
        cut.hit = blade_.hit;
        cut.when = when;
        cut.is_body = true;
        cuts_.push_back(cut);
    }

    void meet_boxes(const Figure& figure) {
        const Answer stops = if_stop(is_carried(figure) ? weapon_.on_shield : weapon_.on_wall);
        for (std::size_t i = 0; i < figure.rig().boxes.size(); ++i) {
            if (!figure.is_on(part_of_box(i))) continue;
            const Window when = window_of(speed_against(figure), [&](double time) {
                return gap(blade_.at(time), Solid(at(figure, time).box(i)));
            });
            if (when.early == never) continue;
            const Obstruction cover = cover_of_box(figure, i, when.early);
            const bool is_open = cover.hides == Answer::no;
            const Answer may_stop = stops == Answer::yes || cover.may_stop ? Answer::graze : Answer::no;
            cuts_.push_back({.entity = figure.entity(),
                             .hit = blade_.hit,
                             .when = when,
                             .stops = is_open ? stops : may_stop,
                             .solid = is_open ? std::optional(part_of_box(i)) : std::nullopt});
        }
    }

    /// Over the whole stretch of the blade that touches the box. Any cover at all is a doubt.
    [[nodiscard]] Obstruction cover_of_box(const Figure& figure, std::size_t index, double time) const {
        constexpr double spacing_m = 0.02;
        const Solid box = at(figure, time).box(index);
        const Capsule blade = blade_.at(time);
        const double margin_m = blade.radius + spacing_m;
        const int spans = static_cast<int>(glm::distance(blade.a, blade.b) / spacing_m) + 1;
        for (int i = 0; i <= spans; ++i) {
            const Vec3 point = glm::mix(blade.a, blade.b, static_cast<double>(i) / spans);
            if (gap(point, box) > margin_m) continue;
            const Obstruction cover = cover_of(point, time, margin_m, figure.entity());
            if (cover.hides != Answer::no) return {Answer::graze, cover.may_stop};
        }
        return {};
    }

    const Screen& screen_;
    const MeleeWeapon& weapon_;
    const SwingStep& swing_;
    const Blade& blade_;
    std::vector<Cut>& cuts_;
};

}  // namespace

void find_cuts(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing, const Blade& blade,
               std::vector<Cut>& cuts) {
    CutFinder(screen, weapon, swing, blade, cuts).run();
}

}  // namespace hantei::sim
