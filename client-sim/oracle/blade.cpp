#include "client-sim/oracle/blade.hpp"

namespace hantei::sim {
namespace {

// These are rules of the game.
/// An arc whose hilt is no further out than this cuts from its origin on.
constexpr double arm_m = 0.3;
/// Root motion stops this far short of a wall.
constexpr double wall_gap_m = 0.1;

double ms_of(Millis span) {
    return static_cast<double>(span.count());
}

/// Blends evenly spaced keys. `share` runs from 0 at the first to 1 at the last.
Vec3 along_keys(std::size_t count, double share, FunctionRef<Vec3(std::size_t)> key) {
    const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(count - 1);
    const auto before = static_cast<std::size_t>(place);
    return glm::mix(key(before), key(std::min(before + 1, count - 1)), place - std::floor(place));
}

/// In metres a tick, for a point that is at most `reach_m` from the origin and slides by `slide_m` about it.
double top_speed(const SwingStep& swing, double reach_m, double slide_m) {
    return (glm::distance(swing.from.origin, swing.to.origin) +
            peak_turn(swing.from.rotation, swing.to.rotation) * reach_m + slide_m) /
           (swing.step.to - swing.step.from);
}

Blade arc_blade(const MeleeWeapon& weapon, const SwingStep& swing) {
    const double radians_per_ms =
        glm::radians(weapon.to_degrees - weapon.from_degrees) / ms_of(weapon.duration);
    const auto at = [&weapon, &swing, radians_per_ms](double time) {
        const Grip grip = swing.grip_at(time);
        const double angle = glm::radians(weapon.from_degrees) + radians_per_ms * grip.played_ms;
        const Rotation roll = glm::angleAxis(glm::radians(weapon.roll_degrees), Vec3(0, 0, 1));
        const Vec3 along = grip.rotation * roll * about_y(angle) * Vec3(0, 0, 1);
        return Capsule{grip.origin + along * (weapon.hilt_m > arm_m ? weapon.hilt_m : 0),
                       grip.origin + along * weapon.tip_m, std::max(weapon.radius_m, least_radius_m)};
    };
    const double radians = std::abs(radians_per_ms) * (swing.to.played_ms - swing.from.played_ms);
    return {swing.step, at, top_speed(swing, weapon.tip_m, radians * weapon.tip_m)};
}

std::optional<Step> active_part(const SwingStep& swing, const Hitbox& hitbox) {
    const double first_ms = swing.from.played_ms, last_ms = swing.to.played_ms;
    if (last_ms <= ms_of(hitbox.from) || first_ms >= ms_of(hitbox.to)) return std::nullopt;
    if (first_ms == last_ms) return swing.step;
    const auto time_of = [&](Millis mark) {
        return glm::mix(swing.step.from, swing.step.to,
                        std::clamp((ms_of(mark) - first_ms) / (last_ms - first_ms), 0.0, 1.0));
    };
    return Step{time_of(hitbox.from), time_of(hitbox.to)};
}

Blade track_blade(const MeleeWeapon& weapon, const SwingStep& swing, const Hitbox& hitbox,
                  const Step& active) {
    const std::vector<Hitbox::Key>& track = hitbox.track;
    const double window_ms = ms_of(hitbox.to - hitbox.from);
    const double radius_m = std::max(hitbox.radius_m.value_or(weapon.radius_m) * swing.scale, least_radius_m);
    const auto at = [&swing, &hitbox, &track, window_ms, radius_m](double time) {
        const Grip grip = swing.grip_at(time);
        const auto place = [&](Vec3 Hitbox::Key::*end) {
            const Vec3 local = along_keys(track.size(), (grip.played_ms - ms_of(hitbox.from)) / window_ms,
                                          [&](std::size_t key) { return track[key].*end; });
            return grip.origin + grip.rotation * (local * swing.scale);
        };
        return Capsule{place(&Hitbox::Key::a), place(&Hitbox::Key::b), radius_m};
    };
    double reach_m = 0, stride_m = 0;
    for (std::size_t i = 0; i < track.size(); ++i) {
        const Hitbox::Key &key = track[i], &last = track[i > 0 ? i - 1 : 0];
        reach_m = std::max({reach_m, glm::length(key.a), glm::length(key.b)});
        stride_m = std::max({stride_m, glm::distance(key.a, last.a), glm::distance(key.b, last.b)});
    }
    const double keys =
        static_cast<double>(track.size() - 1) * (swing.to.played_ms - swing.from.played_ms) / window_ms;
    return {active, at, top_speed(swing, reach_m * swing.scale, stride_m * keys * swing.scale), hitbox.hit};
}

std::optional<Blade> live_blade(const Screen& screen, const Hitbox& hitbox, const Step& active) {
    const std::optional<Figure> attacker = screen.attacker_at(active.from);
    if (!attacker) return std::nullopt;
    const std::vector<RigCapsule>& capsules = attacker->rig().capsules;
    const auto part = static_cast<std::size_t>(
        std::ranges::find(capsules, hitbox.capsule, &RigCapsule::name) - capsules.begin());
    if (part == capsules.size() || !attacker->is_on(part)) return std::nullopt;
    const auto at = [&screen, &hitbox, figure = *attacker, active, part](double time) {
        const Figure posed = figure.at(screen.fraction(active.from, time));
        Capsule capsule = posed.capsule(part);
        if (hitbox.radius_m) capsule.radius = *hitbox.radius_m * posed.scale();
        return capsule;
    };
    return Blade{active, at, attacker->travel_m() / screen.ticks_per_snapshot(), hitbox.hit};
}

Vec3 root_stride(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing, const Grip& next) {
    const std::vector<Vec3>& keys = weapon.root_motion;
    if (keys.empty()) return Vec3(0);
    const auto root_at = [&](const Grip& grip) {
        return along_keys(keys.size(), grip.played_ms / ms_of(weapon.duration),
                          [&](std::size_t key) { return keys[key]; });
    };
    const Vec3 stride = next.rotation * ((root_at(next) - root_at(swing.from)) * swing.scale);
    const double length_m = glm::length(stride);
    if (length_m == 0) return stride;
    bool is_blocked = false;
    screen.for_each_obstacle(
        {}, {swing.from.origin + up * swing.pivot_m, stride / length_m, length_m + wall_gap_m}, 0,
        [&](const Obstacle&, const Window& when) { is_blocked = is_blocked || when.exact != never; });
    return is_blocked ? Vec3(0) : stride;
}

}  // namespace

Grip SwingStep::grip_at(double time) const {
    const double share = (time - step.from) / (step.to - step.from);
    return {glm::mix(from.origin, to.origin, share), nlerp(from.rotation, to.rotation, share),
            glm::mix(from.played_ms, to.played_ms, share)};
}

std::vector<Blade> blades_of(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing) {
    if (weapon.hitboxes.empty()) return {arc_blade(weapon, swing)};
    std::vector<Blade> blades;
    for (const Hitbox& hitbox : weapon.hitboxes) {
        const std::optional<Step> active = active_part(swing, hitbox);
        if (!active) continue;
        if (!hitbox.track.empty()) {
            blades.push_back(track_blade(weapon, swing, hitbox, *active));
        } else if (auto blade = live_blade(screen, hitbox, *active)) {
            blades.push_back(*std::move(blade));
        }
    }
    return blades;
}

Rotation facing(const MeleeWeapon& weapon, const Vec3& direction) {
    return weapon.hitboxes.empty() ? looking(direction) : about_y(std::atan2(direction.x, direction.z));
}

Grip next_grip(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing, double played_ms) {
    // A steer moves the grip over the step in which its frame falls. Its turn can take more steps.
    const Steer* last = nullptr;
    for (const Steer& steer : screen.act().steers) {
        if (steer.view < swing.step.to) last = &steer;
    }
    const Rotation& held = swing.from.rotation;
    const Rotation wanted = facing(weapon, (last != nullptr ? last->aim : screen.act().aim).direction);
    const double apart = 2 * std::acos(std::min(std::abs(glm::dot(held, wanted)), 1.0));
    const double most =
        glm::radians(weapon.turn_degrees_per_s) * (swing.step.to - swing.step.from) / screen.tick_hz();
    Grip next{swing.from.origin, apart > most ? glm::slerp(held, wanted, most / apart) : wanted, played_ms};
    next.origin = last != nullptr && last->view >= swing.step.from
                      ? last->aim.origin
                      : next.origin + root_stride(screen, weapon, swing, next);
    return next;
}

}  // namespace hantei::sim
