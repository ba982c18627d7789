#include "shared/judge/live/stroke.hpp"

#include <numbers>

#include "shared/geometry/trig.hpp"

namespace hantei::live {
namespace {

/// An arc whose hilt is no further out than this is held at arm's length, and the arm strikes too. So it cuts
/// an enemy who stands inside the attacker.
constexpr double arm_m = 0.3;

double blend(double first, double last, double fraction) {
    return first + (last - first) * fraction;
}

Basis axes_at(const SwingStep& swing, double fraction) {
    const Quat &a = swing.from.rotation, &b = swing.to.rotation;
    return basis_of({blend(a.x, b.x, fraction), blend(a.y, b.y, fraction), blend(a.z, b.z, fraction),
                     blend(a.w, b.w, fraction)});
}

Vec3 origin_at(const SwingStep& swing, double fraction) {
    return lerp(swing.from.origin, swing.to.origin, fraction);
}

Capsule arc_blade(const SwingStep& swing, const SinCos& roll, double fraction) {
    const MeleeWeapon& weapon = swing.weapon;
    const double played = blend(swing.first_played, swing.last_played, fraction);
    const SinCos angle = sin_cos_degrees(blend(weapon.from_degrees, weapon.to_degrees, played));
    const Vec3 along =
        axes_at(swing, fraction).to_world({angle.sin * roll.cos, angle.sin * roll.sin, angle.cos});
    const Vec3 origin = origin_at(swing, fraction);
    return {origin + along * (weapon.hilt_m <= arm_m ? 0 : weapon.hilt_m), origin + along * weapon.tip_m,
            std::max(weapon.radius_m, min_swept_radius_m)};
}

void visit_arc(const SwingStep& swing, FunctionRef<void(const Stroke&)> visit) {
    const MeleeWeapon& weapon = swing.weapon;
    const SinCos roll = sin_cos_degrees(weapon.roll_degrees);
    const double turn = peak_angular_speed(swing.from.rotation, swing.to.rotation);
    const double radians = std::abs(weapon.to_degrees - weapon.from_degrees) *
                           (swing.last_played - swing.first_played) * (std::numbers::pi / 180);
    const double slide_m = radians * weapon.tip_m;
    const auto at = [&](double fraction) { return arc_blade(swing, roll, fraction); };
    const auto pivot_at = [&](double fraction) { return origin_at(swing, fraction); };
    visit({0, 0, 1, at, pivot_at, radians * slide_m + turn_accel_m(turn, weapon.tip_m, slide_m),
           length(swing.to.origin - swing.from.origin) + turn * weapon.tip_m + slide_m});
}

/// A hitbox's window during one step.
struct Window {
    /// The fractions of the step between which it is active.
    double first, last;
    /// How far through the window the move is as the whole step starts and ends. These may lie outside 0
    /// to 1.
    double start_share, end_share;

    [[nodiscard]] double fraction_at(double share) const {
        return (share - start_share) / (end_share - start_share);
    }
};

std::optional<Window> window_of(const SwingStep& swing, const Hitbox& hitbox) {
    const auto share_at = [&](double played) {
        const double ms = played * static_cast<double>(swing.weapon.duration.count());
        return (ms - static_cast<double>(hitbox.from.count())) /
               static_cast<double>((hitbox.to - hitbox.from).count());
    };
    Window window{0, 1, share_at(swing.first_played), share_at(swing.last_played)};
    if (window.end_share <= 0 || window.start_share >= 1) return std::nullopt;
    if (window.start_share < 0) window.first = window.fraction_at(0);
    if (window.end_share > 1) window.last = window.fraction_at(1);
    return window;
}

/// One stroke for each pair of keys.
void visit_track(const SwingStep& swing, std::uint8_t index, const Window& window,
                 FunctionRef<void(const Stroke&)> visit) {
    const Hitbox& hitbox = swing.weapon.hitboxes[index];
    const std::size_t last_key = hitbox.track.size() - 1, spans = std::max<std::size_t>(last_key, 1);
    const auto per_share = static_cast<double>(spans);
    const double radius_m =
        std::max(hitbox.radius_m.value_or(swing.weapon.radius_m) * swing.scale, min_swept_radius_m);
    const double turn = peak_angular_speed(swing.from.rotation, swing.to.rotation);
    const auto pivot_at = [&](double fraction) {
        return origin_at(swing, fraction) + Vec3(0, swing.pivot_m, 0);
    };

    double first = window.first;
    auto span = std::min(static_cast<std::size_t>(std::max(window.start_share, 0.0) * per_share), spans - 1);
    for (; span < spans && first < window.last; ++span) {
        const Hitbox::Key &before = hitbox.track[span], &after = hitbox.track[std::min(span + 1, last_key)];
        const double key_share = static_cast<double>(span + 1) / per_share;
        const double last =
            window.end_share > key_share ? std::min(window.fraction_at(key_share), window.last) : window.last;
        const auto at = [&](double fraction) {
            const double between =
                blend(window.start_share, window.end_share, fraction) * per_share - static_cast<double>(span);
            const Basis axes = axes_at(swing, fraction);
            const Vec3 root = origin_at(swing, fraction);
            return Capsule{root + axes.to_world(lerp(before.a, after.a, between) * swing.scale),
                           root + axes.to_world(lerp(before.b, after.b, between) * swing.scale), radius_m};
        };
        const double reach_m =
            swing.scale * std::max({length(before.a), length(before.b), length(after.a), length(after.b)});
        const double slide_m = swing.scale *
                               std::max(length(after.a - before.a), length(after.b - before.b)) *
                               (window.end_share - window.start_share) * per_share;
        if (last > first) {
            visit({index, first, last, at, pivot_at, turn_accel_m(turn, reach_m, slide_m),
                   length(swing.to.origin - swing.from.origin) + turn * reach_m + slide_m});
        }
        first = std::max(first, last);
    }
}

void visit_live(const SwingStep& swing, std::uint8_t index, const Window& window, const BodyMotion& attacker,
                FunctionRef<void(const Stroke&)> visit) {
    const Hitbox& hitbox = swing.weapon.hitboxes[index];
    const std::vector<RigCapsule>& capsules = attacker.rig().capsules;
    const auto part = static_cast<std::size_t>(
        std::ranges::find(capsules, hitbox.capsule, &RigCapsule::name) - capsules.begin());
    if (part == capsules.size() || attacker.at(0).parts_off().has(part)) return;
    const double radius_m = std::max(
        hitbox.radius_m.value_or(capsules[part].radius_m) * attacker.at(0).scale(), min_swept_radius_m);
    const auto at = [&](double fraction) {
        const Capsule posed = attacker.at(fraction).capsule(part);
        return Capsule{posed.a, posed.b, radius_m};
    };
    const auto pivot_at = [&](double fraction) {
        return attacker.at(fraction).to_world(Vec3(0, swing.pivot_m, 0));
    };
    const Capsule start = at(0), end = at(1);
    const double accel_m = attacker.capsule_accel_m(part);
    visit({index, window.first, window.last, at, pivot_at, accel_m,
           std::max(length(end.a - start.a), length(end.b - start.b)) + accel_m / 2});
}

}  // namespace

Capsule arc_blade(const SwingStep& swing, double fraction) {
    return arc_blade(swing, sin_cos_degrees(swing.weapon.roll_degrees), fraction);
}

void for_each_stroke(const SwingStep& swing, const std::optional<BodyMotion>& attacker,
                     FunctionRef<void(const Stroke&)> visit) {
    const std::vector<Hitbox>& hitboxes = swing.weapon.hitboxes;
    if (hitboxes.empty()) return visit_arc(swing, visit);
    for (std::size_t i = 0; i < hitboxes.size(); ++i) {
        const auto index = static_cast<std::uint8_t>(i);
        const auto window = window_of(swing, hitboxes[i]);
        if (window && !hitboxes[i].track.empty()) visit_track(swing, index, *window, visit);
        if (window && hitboxes[i].track.empty() && attacker)
            visit_live(swing, index, *window, *attacker, visit);
    }
}

Vec3 root_motion_at(const MeleeWeapon& weapon, double played) {
    const std::vector<Vec3>& keys = weapon.root_motion;
    if (keys.size() < 2) return Vec3(0);
    const double place = played * static_cast<double>(keys.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(place), keys.size() - 2);
    return lerp(keys[before], keys[before + 1], place - static_cast<double>(before));
}

}  // namespace hantei::live
