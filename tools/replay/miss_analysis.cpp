#include "tools/replay/miss_analysis.hpp"

#include "shared/game/filled_in.hpp"
#include "shared/geometry/separation.hpp"

namespace hantei {
namespace {

/// The search for the nearest body widens in these steps.
constexpr std::array search_radii_m{1.0, 4.0, 16.0, 4 * world_limit_m};
/// A body is behind an obstacle if the line passes it this much further on, and otherwise level with it.
constexpr double level_with_m = 0.5;
/// An attack that passes this near to a body in plain view was aimed at it, whoever is behind the next wall.
constexpr double close_pass_m = 0.3;
/// An attack was not aimed at a body that it misses by more than both of these. The angle is in radians.
constexpr double max_aim_gap_m = 1, max_aim_angle = 0.1;
/// How far the line of a projectile is followed beyond what stopped it.
constexpr double beyond_obstacle_m = 100;
/// How far beyond a trigger's radius a passer-by is noted.
constexpr double beyond_trigger_m = 3;

/// Whom the attacker's screen or claim names.
EntityId named_in(const AttackRecord& record) {
    const auto& claim = record.arrival.submit.attack().claim;
    if (record.on_screen && record.on_screen->hit) return record.on_screen->hit->entity;
    return claim ? claim->victim : EntityId::none;
}

/// Keeps the likelier target: the one that the attacker's screen or claim names, one that the attacker
/// had been sent, a body before a prop, one that was passed closely, and then by the angle from the aim.
void consider_aim(const AimedAt& candidate, const Vec3& origin, const Game& game, AttackRecord& record) {
    const EntityId named = named_in(record);
    const auto out_m = [&](const Approach& of) { return length(of.on_attack - origin); };
    const auto angle = [&](const Approach& of) { return std::max(of.gap_m, 0.0) / std::max(out_m(of), 1.0); };
    const auto rank = [&](const AimedAt& aim) {
        const Approach& of = aim.approach;
        return std::tuple(of.entity != named, record.was_withheld(of.entity), game.rigs[of.rig].is_prop,
                          aim.is_behind_obstacle || of.gap_m > close_pass_m, angle(of), out_m(of));
    };
    const Approach& found = candidate.approach;
    if (found.entity != named && found.gap_m > max_aim_gap_m && angle(found) > max_aim_angle) return;
    if (!record.aimed_at || rank(candidate) < rank(*record.aimed_at)) record.aimed_at = candidate;
}

PartBits soft_capsules_off(const Body& body, LayerMask layers) {
    PartBits found;
    for (const std::uint8_t part : body.parts_off() - armour_of(body.rig())) {
        if (!is_box(part) && (body.rig().capsules[part].layers & layers) != 0) found.add(part);
    }
    return found;
}

Capsule capsule_around(const AttackShape& shape) {
    if (const auto* capsule = std::get_if<Capsule>(&shape)) return *capsule;
    const auto& box = std::get<OrientedBox>(shape);
    return as_capsule({box.centre, length(box.half_size)});
}

Ray axis_of(const Capsule& capsule) {
    const double length_m = length(capsule.b - capsule.a);
    return {capsule.a, length_m > 0 ? (capsule.b - capsule.a) / length_m : Vec3(0), length_m};
}

/// Whether the capsule's bounding sphere is over `gap_m` from the axis, so that the exact test can be
/// skipped.
bool is_further_than(const Capsule& capsule, const Ray& axis, double gap_m) {
    const Vec3 middle = (capsule.a + capsule.b) * 0.5;
    const Vec3 nearest = axis.at(std::clamp(dot(middle - axis.origin, axis.direction), 0.0, axis.length));
    const double reach_m = length(capsule.b - capsule.a) / 2 + capsule.radius + gap_m;
    return length_squared(middle - nearest) > reach_m * reach_m;
}

/// How far a pellet flew: to what stopped it, to the last body that it could enter, or to its range.
double flown_m(std::size_t pellet, const RayWeapon& weapon, double range_m,
               std::span<const TimedContact> contacts) {
    std::size_t bodies = 0;
    for (const RuledContact& ruled : contacts) {
        const Contact& contact = ruled.contact;
        if (contact.pellet != pellet) continue;
        if (contact.kind == ContactKind::stopped ||
            (contact.kind == ContactKind::hit && ++bodies > weapon.pierce_bodies))
            return contact.distance_m;
    }
    return range_m;
}

}  // namespace

MissAnalysis::MissAnalysis(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                           const History& history)
    : game_(game),
      history_(history),
      weapon_(game.weapons[attack.weapon]),
      view_(attack.view),
      origin_(decode(attack.aim.origin)),
      ignored_(attacker, weapon_, game.rules),
      range_m_(judged_value(weapon_, attack.values, Varied::range_m)) {
    if (std::holds_alternative<RayWeapon>(weapon_.kind)) pellets_ = pellet_directions(attack, seed, weapon_);
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon_.kind))
        paths_.emplace(game, projectile->radius_m);
}

void MissAnalysis::for_each_body_near(const Capsule& place, const View& view,
                                      FunctionRef<void(const Body&)> visit) const {
    Targets(ignored_, view, history_)
        .for_each_near(
            axis_of(place), place.radius,
            [](const Rig& rig, const PoseHead&) { return !rig.capsules.empty(); }, visit);
}

void MissAnalysis::for_each_rival(const AttackShape& shape, double slack_m,
                                  const std::optional<Approach>& best, const View& view,
                                  FunctionRef<void(const Body&)> visit) const {
    const Capsule around = capsule_around(shape);
    for (const double limit_m : search_radii_m) {
        const double within_m = best ? std::clamp(best->gap_m, 0.0, limit_m) : limit_m;
        for_each_body_near({around.a, around.b, around.radius + slack_m + within_m}, view, visit);
        if (best && best->gap_m <= limit_m) return;
    }
}

std::optional<Approach> MissAnalysis::approach(const Trace& trace, const Body& body, bool is_off,
                                               double limit_m) const {
    const PoseHead& state = body.state();
    const Capsule around = capsule_around(trace.shape);
    const Ray axis = body.to_local(axis_of(around));
    std::optional<Approach> best;
    for (const std::uint8_t index :
         is_off ? soft_capsules_off(body, weapon_.layers) : body.soft_capsules(weapon_.layers)) {
        const Capsule local = body.local_capsule(index);
        if (is_further_than(local, axis, around.radius + std::max(best ? best->gap_m : limit_m, 0.0)))
            continue;
        const Capsule capsule{body.to_world(local.a), body.to_world(local.b), local.radius};
        const Separation gap =
            std::visit([&](const auto& shape) { return separation(capsule, shape); }, trace.shape);
        if (best ? gap.distance >= best->gap_m : gap.distance > limit_m) continue;
        best = Approach{state.entity, state.rig,  index,        trace.pellet,
                        state.flags,  trace.time, gap.distance, gap.point + gap.normal * gap.distance,
                        gap.point};
    }
    return best;
}

void MissAnalysis::for_each_slot(const Body& body, const View& view, AttackRecord& record,
                                 FunctionRef<void(const Slot&)> visit) const {
    const PoseHead& state = body.state();
    if (is_target(body, view)) {
        visit({record.nearest});
        if (state.has_parts_off != 0) visit({record.through_off, true, true});
    } else if (state.entity != ignored_.attacker().entity && !ignored_.is_family(state, view, history_)) {
        visit({record.ignored, false, true});
    }
}

MissAnalysis::Trace MissAnalysis::piece_of(const Line& line, double from_m, double to_m, MatchTime time) {
    return {time, Capsule{line.flown.at(from_m), line.flown.at(to_m), line.radius_m}, line.pellet};
}

void MissAnalysis::measure(const Trace& trace, const View& view, AttackRecord& record) const {
    for_each_rival(trace.shape, 0, record.nearest, view, [&](const Body& body) {
        for_each_slot(body, view, record, [&](const Slot& slot) {
            keep_nearer(slot.best, approach(trace, body, slot.is_off, slot.limit_m()));
        });
    });
}

void MissAnalysis::look_along(const Line& line, const View& view, AttackRecord& record) const {
    const auto out_m = [&](const Approach& of) { return length(of.on_attack - origin_); };
    const double stop_m = line.flown.length;
    const auto look_at = [&](const Body& body) {
        const auto passed =
            is_target(body, view) ? approach(piece_of(line, 0, stop_m, view.time), body) : std::nullopt;
        if (!passed) return;
        const auto beyond = stop_m < line.reach_m
                                ? approach(piece_of(line, stop_m, line.reach_m, view.time), body)
                                : std::nullopt;
        const bool is_in_line = beyond && beyond->gap_m <= 0;
        if (is_in_line && (!record.sheltered || out_m(*beyond) < out_m(*record.sheltered)))
            record.sheltered = beyond;
        const bool is_behind =
            is_in_line || (beyond && beyond->gap_m < passed->gap_m &&
                           length(beyond->on_attack - line.flown.at(stop_m)) > level_with_m);
        // A projectile has flown none of this line, so what it passed has been measured already.
        if (is_behind || !paths_)
            consider_aim({is_behind ? *beyond : *passed, is_behind}, origin_, game_, record);
    };
    if (const auto named = history_.rewind(named_in(record), view))
        look_at(Targets(ignored_, view, history_).as_met(*named));
    // Anyone else must be in the cone of the aim, which pieces of doubling length cover.
    const double start_m = length(line.flown.origin - origin_) + line.radius_m;
    for (double from_m = 0; from_m < line.reach_m;) {
        const double to_m = std::min(std::max(2 * from_m, max_aim_gap_m / max_aim_angle), line.reach_m);
        const double width_m = std::max(max_aim_gap_m, max_aim_angle * (start_m + to_m));
        for_each_body_near({line.flown.at(from_m), line.flown.at(to_m), line.radius_m + width_m}, view,
                           look_at);
        from_m = to_m;
    }
}

void MissAnalysis::step(const LiveAttack& attack, AttackRecord& record) {
    if (paths_) return paths_->step(attack, history_, [&](const auto& stretch) { follow(stretch, record); });
    if (is_move(weapon_)) return follow_move(attack, record);
    std::optional<Trace> next;
    attack.outline(game_, history_, [&](const AttackShape& shape) {
        if (!next) next = {attack.time(), shape};
    });
    if (!next || has_hit_) return;
    if (const auto aim = attack.held_aim()) {
        if (latest_) follow_held(*aim, *next, record);
    } else {
        // A step is measured only once the next begins, since the attack may have ended partway through it.
        if (before_ && latest_) sweep(*before_, *latest_, record);
        before_ = latest_;
    }
    latest_ = next;
}

void MissAnalysis::follow_move(const LiveAttack& attack, AttackRecord& record) {
    if (has_hit_) return;
    sweep_strokes(attack.time(), record);
    const MatchTime start = attack.last_step_start();
    const auto span = static_cast<double>((attack.time() - start).fractions);
    attack.retrace(game_, history_, [&](const live::Stroke& stroke) {
        const auto trace_at = [&](double fraction) {
            return Trace{start + Duration{round_to<std::int64_t>(span * fraction)}, stroke.at(fraction),
                         stroke.hitbox};
        };
        strokes_.emplace_back(trace_at(stroke.first), trace_at(stroke.last));
    });
}

void MissAnalysis::sweep_strokes(MatchTime end, AttackRecord& record) {
    for (const auto& [from, to] : std::exchange(strokes_, {})) {
        if (from.time > end) continue;
        const auto span = static_cast<double>((to.time - from.time).fractions);
        sweep(
            from,
            to.time <= end ? to : between(from, to, static_cast<double>((end - from.time).fractions) / span),
            record);
    }
}

void MissAnalysis::note(const Verdict& verdict) {
    if (paths_) paths_->note(verdict);
    has_hit_ = has_hit_ || std::ranges::any_of(verdict.contacts, [](const RuledContact& ruled) {
                   return is_hit(ruled.contact.kind);
               });
}

void MissAnalysis::follow(const PelletPaths::Stretch& stretch, AttackRecord& record) {
    const auto& weapon = std::get<ProjectileWeapon>(weapon_.kind);
    const auto& [pellet, from, to, is_at_rest, ends_at_corner] = stretch;
    if (is_at_rest) {
        if (weapon.trigger && !has_hit_)
            watch_trigger({to.time, as_capsule({to.centre, 0})}, *weapon.trigger, record);
        return;
    }
    if (const double moved_m = length(to.centre - from.centre); moved_m > 0) {
        headings_.resize(std::max<std::size_t>(headings_.size(), pellet + 1U));
        headings_[pellet] = {to.centre, (to.centre - from.centre) / moved_m, 0};
        if (pellet == 0) record.flown_m += moved_m;
    }
    record.has_left_world =
        std::max({std::abs(to.centre.x), std::abs(to.centre.y), std::abs(to.centre.z)}) > world_limit_m;
    if (has_hit_) return;
    sweep({from.time, as_capsule({from.centre, weapon.radius_m}), pellet},
          {to.time, as_capsule({to.centre, weapon.radius_m}), pellet}, record);
}

void MissAnalysis::watch_trigger(const Trace& trace, const Trigger& trigger, AttackRecord& record) const {
    const auto view = history_.snapshot_view(trace.time);
    if (!view || trace.time - view_.time < game_.rules.time.tick_rate.duration(trigger.arm)) return;
    const auto is_wanted = [&](const Rig& rig, const PoseHead& state) {
        return !rig.is_prop && !ignored_.capsules(state, *view, history_);
    };
    Targets(ignored_, *view, history_)
        .for_each_near({centre_of(trace.shape), Vec3(0), 0}, trigger.radius_m + beyond_trigger_m, is_wanted,
                       [&](const Body& body) { keep_nearer(record.near_trigger, approach(trace, body)); });
}

/// A held hazard is placed anew as each step begins, so nothing lies between two of its places. A beam lands
/// on any target that its aim meets, so the line to where it did land counts too.
void MissAnalysis::follow_held(const Ray& aim, const Trace& volume, AttackRecord& record) const {
    if (const auto view = history_.snapshot_view(volume.time)) measure(volume, *view, record);
    const auto view = aim.length > 0 ? history_.snapshot_view(latest_->time) : std::nullopt;
    if (!view) return;
    const auto* capsule = std::get_if<Capsule>(&volume.shape);
    const Vec3 landing = capsule != nullptr ? capsule->a : centre_of(volume.shape);
    const double landing_m = std::clamp(dot(landing - aim.origin, aim.direction), 0.0, aim.length);
    measure({view->time, Capsule{aim.origin, aim.at(landing_m), 0}}, *view, record);
}

void MissAnalysis::finish(AttackRecord& record) {
    const std::vector<TimedContact> contacts = contacts_of(record.replayed);
    if (const auto* ray = std::get_if<RayWeapon>(&weapon_.kind)) finish_shot(*ray, contacts, record);
    if (is_live(weapon_)) finish_path(contacts, record);
    for (const TimedContact& timed : contacts) {
        if (timed.contact.kind == ContactKind::exploded) finish_blast(timed, record);
    }
    for (std::optional<Approach>* passed : {&record.ignored, &record.through_off}) {
        if (*passed && (*passed)->gap_m > 0) passed->reset();
    }
    if (!has_hit_) return;
    record.nearest = record.sheltered = record.ignored = record.through_off = record.near_trigger =
        std::nullopt;
    record.aimed_at.reset();
}

void MissAnalysis::finish_shot(const RayWeapon& weapon, std::span<const TimedContact> contacts,
                               AttackRecord& record) const {
    for (std::size_t pellet = 0; pellet < pellets_.size(); ++pellet) {
        record.rays.push_back(
            {origin_, decode(pellets_[pellet]), flown_m(pellet, weapon, range_m_, contacts)});
        if (has_hit_) continue;
        const Line line{record.rays.back(), range_m_, weapon.radius_m, static_cast<std::uint8_t>(pellet)};
        measure(piece_of(line, 0, line.flown.length, view_.time), view_, record);
        look_along(line, view_, record);
    }
}

void MissAnalysis::finish_path(std::span<const TimedContact> contacts, AttackRecord& record) {
    if (paths_) paths_->flush([&](const auto& stretch) { follow(stretch, record); });
    if (has_hit_) return;
    std::vector<const TimedContact*> stops;
    for (const TimedContact& timed : contacts) {
        if (timed.contact.kind == ContactKind::stopped) stops.push_back(&timed);
    }
    sweep_strokes(stops.empty() ? record.stepped_to.value_or(view_.time) : stops.front()->time, record);
    if (before_ && latest_) {
        const auto span =
            static_cast<double>(std::max<std::int64_t>((latest_->time - before_->time).fractions, 1));
        const MatchTime end = stops.empty() ? latest_->time : stops.front()->time;
        sweep(*before_,
              between(*before_, *latest_,
                      std::clamp(static_cast<double>((end - before_->time).fractions) / span, 0.0, 1.0)),
              record);
    }
    if (const auto& near = record.nearest) {
        // If it was nearest as it was stopped, it was still closing in.
        const bool was_cut_off = std::ranges::any_of(stops, [&](const TimedContact* stop) {
            return stop->contact.pellet == near->pellet &&
                   near->time + Duration{fractions_per_tick / 100} >= stop->time;
        });
        consider_aim({*near, was_cut_off}, origin_, game_, record);
    }
    // The history may have moved on from a pellet that was stopped long before the last.
    for (const TimedContact* stop : stops) {
        const std::uint8_t pellet = stop->contact.pellet;
        const auto view = pellet < headings_.size() ? history_.snapshot_view(stop->time) : std::nullopt;
        if (view)
            look_along({headings_[pellet], beyond_obstacle_m,
                        std::get<ProjectileWeapon>(weapon_.kind).radius_m, pellet},
                       *view, record);
    }
}

void MissAnalysis::finish_blast(const TimedContact& explosion, AttackRecord& record) const {
    const auto view = is_live(weapon_) ? history_.snapshot_view(explosion.time) : view_;
    if (!view) return;
    const Trace centre{explosion.time, as_capsule({decode(explosion.contact.point), 0})};
    for_each_rival(centre.shape, 0, record.near_blast, *view, [&](const Body& body) {
        if (is_target(body, *view)) keep_nearer(record.near_blast, approach(centre, body));
    });
}

}  // namespace hantei
