#include <numbers>

#include "tools/replay/miss_analysis.hpp"

// The closest approach of a moving attack to moving bodies. The rest of `MissAnalysis` is in
// miss_analysis.cpp.

namespace hantei {
namespace {

/// Rounds of the golden-section search for the time of closest approach. They resolve any step to under 1 mm.
constexpr int search_rounds = 20;

/// About how far any point of the shape moves.
double travel_m(const AttackShape& from, const AttackShape& to) {
    const auto *first = std::get_if<Capsule>(&from), *last = std::get_if<Capsule>(&to);
    if (first == nullptr || last == nullptr) return length(centre_of(to) - centre_of(from));
    return std::max(length(last->a - first->a), length(last->b - first->b));
}

}  // namespace

MissAnalysis::Trace MissAnalysis::between(const Trace& from, const Trace& to, double fraction) const {
    const auto span = static_cast<double>((to.time - from.time).fractions);
    Trace trace{from.time + Duration{round_to<std::int64_t>(span * fraction)}, to.shape, to.pellet};
    if (auto* box = std::get_if<OrientedBox>(&trace.shape)) {
        box->centre = lerp(centre_of(from.shape), box->centre, fraction);
        return trace;
    }
    const auto &first = std::get<Capsule>(from.shape), &last = std::get<Capsule>(to.shape);
    Capsule blend{lerp(first.a, last.a, fraction), lerp(first.b, last.b, fraction), last.radius};
    const auto* melee = std::get_if<MeleeWeapon>(&weapon_.kind);
    if (const double blended_m = length(blend.b - blend.a);
        melee != nullptr && !is_move(weapon_) && blended_m > 0) {
        // An arc's blade turns about the hand, so its ends move on arcs, outside their chords.
        const Vec3 along = (blend.b - blend.a) / blended_m;
        // A short hilt counts as none, so the blade's own length says where it starts.
        const double blade_m = length(last.b - last.a), hilt_m = melee->tip_m - blade_m;
        const Vec3 hand = blend.a - along * (hilt_m * blended_m / blade_m);
        blend = {hand + along * hilt_m, hand + along * melee->tip_m, last.radius};
    }
    trace.shape = blend;
    return trace;
}

double MissAnalysis::closing_m(const Trace& from, const Trace& to, const Rig& rig, double scale) const {
    const double seconds = game_.rules.time.tick_rate.seconds(to.time - from.time);
    return (travel_m(from.shape, to.shape) +
            (rig.limits.speed_mps + rig.limits.joint_speed_mps) * scale * seconds) /
           2;
}

void MissAnalysis::sweep(const Trace& from, const Trace& to, AttackRecord& record) const {
    const Trace middle = between(from, to, 0.5);
    const auto view = history_.snapshot_view(middle.time);
    if (!view) return;
    double slack_m = 0;
    for (const Rig& rig : game_.rigs) {
        if (!rig.capsules.empty()) slack_m = std::max(slack_m, closing_m(from, to, rig, 1));
    }
    for_each_rival(middle.shape, slack_m, record.nearest, *view, [&](const Body& body) {
        for_each_slot(body, *view, record,
                      [&](const Slot& slot) { sweep_body(from, to, *view, body, slot); });
    });
}

void MissAnalysis::sweep_body(const Trace& from, const Trace& to, const View& view, const Body& body,
                              const Slot& slot) const {
    const Trace middle = between(from, to, 0.5);
    const double slack_m = closing_m(from, to, body.rig(), body.scale());
    const auto rough = approach(middle, body, slot.is_off, slot.limit_m() + slack_m);
    if (!rough) return;
    keep_nearer(slot.best, rough);

    const auto approach_at = [&](double fraction) {
        const Trace trace = between(from, to, fraction);
        const View then{trace.time, history_.snapshot_view(trace.time).value_or(view).placement};
        const auto placed = Targets(ignored_, then, history_).rewind(body.state().entity);
        const auto found = placed ? approach(trace, *placed, slot.is_off) : std::nullopt;
        keep_nearer(slot.best, found);
        return found.value_or(*rough);
    };
    const auto gap_at = [&](double fraction) { return approach_at(fraction).gap_m; };
    // In most steps the attack only closes on one capsule, or only leaves it.
    constexpr double nudge = 1e-3;
    const Approach first = approach_at(0), last = approach_at(1);
    const bool closes =
        last.gap_m < rough->gap_m && rough->gap_m < first.gap_m && last.gap_m < gap_at(1 - nudge);
    const bool leaves =
        first.gap_m < rough->gap_m && rough->gap_m < last.gap_m && first.gap_m < gap_at(nudge);
    if ((closes || leaves) && first.capsule == rough->capsule && last.capsule == rough->capsule) return;
    // The bracket runs from `start` to `end`, in either direction. Its best point so far is `inner`.
    constexpr double section = 2 - std::numbers::phi;
    double start = 0, end = 1, inner = section, inner_m = gap_at(inner);
    for (int round = 0; round < search_rounds; ++round) {
        const double probe = std::lerp(inner, end, section), probe_m = gap_at(probe);
        if (probe_m < inner_m) {
            start = std::exchange(inner, probe);
            inner_m = probe_m;
        } else {
            end = std::exchange(start, probe);
        }
    }
}

}  // namespace hantei
