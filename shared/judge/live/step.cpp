#include "shared/judge/live/step.hpp"

namespace hantei::live {
namespace {

double ratio(Duration part, Duration whole) {
    return static_cast<double>(part.fractions) / static_cast<double>(whole.fractions);
}

RayHit place_of(const Impact& impact, double distance_m) {
    return {distance_m, impact.point, impact.normal};
}

}  // namespace

Step::Step(const Game& game, const History& history, const Weapon& weapon, const Ignored& ignored,
           MatchTime began, Duration start, Duration end)
    : game_(game),
      history_(history),
      weapon_(weapon),
      ignored_(ignored),
      rules_(hit_rules(game, weapon)),
      began_(began),
      start_(start),
      end_(end),
      // The middle of a tick is never a snapshot, so this view always has the samples on both sides.
      view_(history.snapshot_view(MatchTime::at((began + start).tick()) + Duration{fractions_per_tick / 2})) {
    if (!view_) return;
    const MatchTime from = MatchTime::at(view_->placement.from(view_->time));
    const Duration gap = MatchTime::at(view_->placement.to(view_->time)) - from;
    first_fraction_ = ratio(began + start - from, gap);
    last_fraction_ = ratio(began + end - from, gap);

    const Attacker& attacker = ignored.attacker();
    if (attacker.vehicle_lead <= Duration{} || start == end) return;
    const auto first = shift_at(attacker.ancestors.back(), began + start, attacker.vehicle_lead, history);
    const auto last = shift_at(attacker.ancestors.back(), began + end, attacker.vehicle_lead, history);
    if (first && last) shift_ = ShiftSpan{*first, *last, first_fraction_, last_fraction_};
}

Duration Step::elapsed_at(double fraction) const {
    return start_ +
           Duration{round_to<std::int64_t>(static_cast<double>((end_ - start_).fractions) * fraction)};
}

double Step::fraction_at(Duration elapsed) const {
    return ratio(elapsed - start_, end_ - start_);
}

bool Step::is_exact() const {
    return view_ && view_->placement.back + view_->placement.ahead == history_.shape().snapshot_interval &&
           history_.has_props_of(view_->placement.to(view_->time));
}

std::optional<BodyMotion> Step::motion_of(EntityId entity) const {
    const auto body = view_ ? targets().rewind(entity) : std::nullopt;
    if (!body) return std::nullopt;
    return BodyMotion(*body, first_fraction_, last_fraction_);
}

std::optional<Body> Step::attacker_to_come() const {
    const Attacker& attacker = ignored_.attacker();
    const PoseHead* shown = state_of(attacker.entity);
    const auto newest = history_.newest_closed();
    if (!newest || (shown != nullptr && shown->life == attacker.life)) return std::nullopt;
    // Snapshots are what a client has too. The newest tick serves for a life that is in none yet.
    for (Tick tick = snapshot_from(std::max(began_ + end_, MatchTime::at(history_.oldest_tick())), history_);;
         tick = tick + history_.shape().snapshot_interval) {
        const auto sample = history_.sample(std::min(tick, *newest), attacker.entity);
        if (sample && sample->head.life == attacker.life)
            return Body(game_.rigs[sample->head.rig], *sample, *sample, 0);
        if (tick >= *newest) return std::nullopt;
    }
}

std::optional<Body> Step::driver_at(double fraction) const {
    const Attacker& attacker = ignored_.attacker();
    if (attacker.vehicle_lead <= Duration{}) return std::nullopt;
    const auto view = history_.snapshot_view(time_at(fraction) + attacker.vehicle_lead);
    return view ? history_.rewind(attacker.entity, *view) : std::nullopt;
}

void Step::for_each_near(const Capsule& region, Targets::Filter wanted,
                         FunctionRef<void(const BodyMotion&)> visit) const {
    if (!view_) return;
    targets().for_each_near(ray_between(region.a, region.b), region.radius, wanted, [&](const Body& body) {
        visit(BodyMotion(body, first_fraction_, last_fraction_));
    });
}

void Step::for_each_with_solids_near(const Capsule& region,
                                     FunctionRef<void(const BodyMotion&)> visit) const {
    if (!history_.has_solids()) return;
    for_each_near(
        region,
        [&](const Rig& rig, const PoseHead& body) {
            return (!rig.boxes.empty() || !armour_of(rig).empty()) && tests_capsules(body, {game_});
        },
        visit);
}

Hit Step::hit_at(double fraction, const HitTarget& target, Crossing crossing) const {
    crossing.delay = as_delay(elapsed_at(fraction));
    return {target, crossing};
}

Hit Step::part_hit(const Body& body, const PartImpact& impact, double distance_m) const {
    return hit_at(impact.fraction, target_of(body),
                  part_crossing(place_of(impact, distance_m), body.rig(), impact.part));
}

Hit Step::level_hit(const Impact& impact, MaterialIndex material, double distance_m) const {
    return hit_at(impact.fraction, level_target, wall_crossing(place_of(impact, distance_m), material));
}

}  // namespace hantei::live
