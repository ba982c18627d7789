#include "shared/match/drive.hpp"

namespace hantei {
namespace {

/// A vehicle that moves less than this in a tick is standing, and its motion has no direction.
constexpr double least_step_m = 0.001;

/// A vehicle and its rider's eye at one tick.
struct RideSample {
    Tick tick;
    Body vehicle;
    /// In the world.
    Vec3 eye;
};

bool is_riding(const Body& body, Tick tick, const Attacker& attacker, const History& history) {
    const PoseHead& head = body.state();
    return head.life == attacker.life && (head.flags & pose_flags::dead) == 0 &&
           attacker_at(head, tick, history).ancestors == attacker.ancestors;
}

}  // namespace

std::optional<Body> body_at(Tick tick, EntityId entity, const Game& game, const History& history) {
    const auto sample = history.sample(tick, entity);
    if (!sample) return std::nullopt;
    return Body(game.rigs[sample->head.rig], *sample, *sample, 0);
}

std::optional<Drive> fit_drive(const Attack& attack, const Attacker& attacker, const Body& drawn, Tick first,
                               const Game& game, const History& history) {
    const EntityId ridden = drawn.state().entity;
    const Vec3 origin = decode(attack.aim.origin);
    std::optional<Drive> best;
    const auto consider = [&](const RideSample& from, const RideSample& to, double most_fraction) {
        const Vec3 step = to.eye - from.eye;
        const bool moves = length(to.vehicle.position() - from.vehicle.position()) >= least_step_m;
        if (!moves || length(step) < least_step_m || !is_continuous(from.vehicle.state(), to.vehicle.state()))
            return;
        const double fraction =
            std::clamp(dot(origin - from.eye, step) / length_squared(step), 0.0, most_fraction);
        const double miss_m = length(origin - (from.eye + step * fraction));
        if (best && miss_m >= best->miss_m) return;
        const auto span = static_cast<double>(Duration::ticks(to.tick - from.tick).fractions);
        const MatchTime time = MatchTime::at(from.tick) + Duration{round_to<std::int64_t>(span * fraction)};
        // Until the snapshots get there, the vehicle is turned as at this sample, and moved to the origin.
        best = Drive{VehicleShift::between(drawn, to.vehicle), time - attack.view.time, miss_m, true};
        best->shift.translation += origin - to.eye;
    };

    std::optional<RideSample> before, last;
    for (Tick tick = first; tick <= history.newest_tick(); tick = tick + 1) {
        const auto vehicle = body_at(tick, ridden, game, history);
        if (!vehicle) continue;
        const auto rider = body_at(tick, attacker.entity, game, history);
        const bool rides = rider && is_riding(*rider, tick, attacker, history);
        if (!rides && !last) continue;
        const Vec3 eye =
            rides ? rider->eye() : VehicleShift::between(last->vehicle, *vehicle).apply(last->eye);
        before = std::exchange(last, RideSample{tick, *vehicle, eye});
        if (before) consider(*before, *last, 1);
    }
    if (!before || !last) return std::nullopt;
    const TimeRules& rules = game.rules.time;
    const Duration longest = rules.tick_rate.duration(rules.max_view_age);
    consider(*before, *last, static_cast<double>(longest.fractions) / fractions_per_tick);
    if (!best) return std::nullopt;

    best->lead = std::clamp(best->lead, Duration{}, longest);
    const auto view = history.snapshot_view(attack.view.time + best->lead);
    if (const auto ahead = view ? history.rewind_always(ridden, *view) : std::nullopt) {
        best->shift = VehicleShift::between(drawn, *ahead);
        best->is_extrapolated = false;
    }
    return best;
}

}  // namespace hantei
