#include "client-sim/oracle/sweep.hpp"

namespace hantei::sim {
namespace {

/// Where a swing is held at one time.
struct Grip {
    double time;
    Vec3 origin;
    Rotation rotation;
};

/// The blade through the whole swing.
class Blade {
public:
    Blade(const Screen& screen, const MeleeWeapon& weapon) : weapon_(weapon) {
        const Act& act = screen.act();
        Aim aim = act.aim;
        grips_.push_back({act.view, aim.origin, looking(aim.direction)});
        for (Step step = Step::first(screen); step.exists(); step = step.next(screen)) {
            // A steer moves the grip over the step in which its frame falls.
            for (const Steer& steer : act.steers) {
                if (steer.view < step.to) aim = steer.aim;
            }
            grips_.push_back({step.to, aim.origin, looking(aim.direction)});
        }
    }

    [[nodiscard]] Grip grip_at(double time) const {
        const Grip *from = grip_before(time), *to = from + 1;
        const double share = (time - from->time) / (to->time - from->time);
        return {time, glm::mix(from->origin, to->origin, share), nlerp(from->rotation, to->rotation, share)};
    }

    [[nodiscard]] Capsule at(double time) const {
        const Grip grip = grip_at(time);
        const double angle =
            glm::radians(weapon_.from_degrees) + radians_per_tick() * (time - grips_.front().time);
        const Rotation roll = glm::angleAxis(glm::radians(weapon_.roll_degrees), Vec3(0, 0, 1));
        const Vec3 along = grip.rotation * roll * about_y(angle) * Vec3(0, 0, 1);
        return {grip.origin + along * weapon_.hilt_m, grip.origin + along * weapon_.tip_m,
                std::max(weapon_.radius_m, least_radius_m)};
    }

    [[nodiscard]] double speed(const Step& step) const {
        const Grip *from = grip_before(step.from), *to = from + 1;
        const double steered_m =
            glm::distance(from->origin, to->origin) + peak_turn(from->rotation, to->rotation) * weapon_.tip_m;
        return steered_m / (step.to - step.from) + std::abs(radians_per_tick()) * weapon_.tip_m;
    }

private:
    /// Never the last one.
    [[nodiscard]] const Grip* grip_before(double time) const {
        const auto after = std::find_if(grips_.begin() + 1, grips_.end() - 1,
                                        [&](const Grip& grip) { return grip.time > time; });
        return &*std::prev(after);
    }

    [[nodiscard]] double radians_per_tick() const {
        return glm::radians(weapon_.to_degrees - weapon_.from_degrees) /
               (grips_.back().time - grips_.front().time);
    }

    const MeleeWeapon& weapon_;
    std::vector<Grip> grips_;
};

Answer gets_past_guard(const Figure& victim, const Vec3& origin, const MeleeWeapon& weapon) {
    if (!victim.status().has(HANTEI_POSE_BLOCKING)) return Answer::yes;
    const Vec3 local = victim.to_local(origin);
    const double beyond_guard = std::abs(std::atan2(local.x, local.z)) - glm::radians(weapon.guard_degrees);
    return by_margin(beyond_guard * std::hypot(local.x, local.z));
}

/// Whether no wall lies between the hand and the cut. Capsules that the blade meets together may disagree.
Answer is_within_reach(const Screen& screen, const Figure& victim, const Capsule& blade, const Grip& grip) {
    const Figures figures = screen.at(grip.time);
    const double touching_m = std::max(screen.gap_to(victim, blade), 0.0) + graze_m;
    std::optional<Answer> clear;
    victim.for_each_capsule(screen.weapon().layers, [&](const Capsule& capsule) {
        if (gap(capsule, blade) > touching_m) return;
        const Vec3 core = nearest_on_axis(capsule, blade), edge = nearest_on_axis(blade, core);
        const Vec3 cut = core == edge ? core : core + glm::normalize(edge - core) * capsule.radius;
        const Answer answer = screen.is_clear(figures, grip.origin, victim, cut);
        clear = clear.value_or(answer) == answer ? answer : Answer::graze;
    });
    return clear.value_or(Answer::graze);
}

}  // namespace

Seen watch(const Screen& screen, const MeleeWeapon& weapon) {
    const Blade blade(screen, weapon);
    const auto at = [&](double time) { return blade.at(time); };
    const auto speed = [&](const Step& step) { return blade.speed(step); };
    const auto hurts = [&](const Figure& victim, double time) {
        const Grip grip = blade.grip_at(time);
        return std::min(gets_past_guard(victim, grip.origin, weapon),
                        is_within_reach(screen, victim, blade.at(time), grip));
    };
    std::vector<Encounter> encounters = sweep(screen, {at, speed, hurts, Passage::blade});
    // An interruption stops it as a wall would.
    if (screen.act().interruption.early != never) encounters.push_back({0, screen.act().interruption});
    return victims_among(encounters, false);
}

}  // namespace hantei::sim
