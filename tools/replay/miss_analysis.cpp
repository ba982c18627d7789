#include "tools/replay/miss_analysis.hpp"

#include "shared/geometry/separation.hpp"

namespace hantei {
namespace {

/// Rounds of the ternary search for the time of closest approach. They resolve any step to under 1 mm.
constexpr int search_rounds = 24;

void keep_nearer(std::optional<Approach>& best, const std::optional<Approach>& other) {
    if (other && (!best || other->gap_m < best->gap_m)) best = other;
}

/// A body is behind an obstacle if the line passes it this much further on, and otherwise level with it.
constexpr double level_with_m = 0.5;
/// An attack that passes this near to a body in plain view was aimed at it, whoever is behind the next wall.
constexpr double close_pass_m = 0.3;
/// An attack was not aimed at a body that it misses by more than both of these. The angle is in radians.
constexpr double max_aim_gap_m = 1, max_aim_angle = 0.1;
/// How far the line of a projectile is followed beyond what stopped it.
constexpr double beyond_obstacle_m = 100;

/// Keeps the likelier target: the one that the attacker's screen or claim names, a body before a prop, one
/// that was passed closely, and then by the angle from the aim.
void consider_aim(const AimedAt& candidate, const Vec3& origin, const Game& game, AttackRecord& record) {
    const auto& claim = record.arrival.submit.attack().claim;
    const EntityId named = record.on_screen && record.on_screen->hit ? record.on_screen->hit->entity
                           : claim                                   ? claim->victim
                                                                     : EntityId::none;
    const auto out_m = [&](const Approach& of) { return length(of.on_attack - origin); };
    const auto angle = [&](const Approach& of) { return std::max(of.gap_m, 0.0) / std::max(out_m(of), 1.0); };
    const auto rank = [&](const AimedAt& aim) {
        const Approach& of = aim.approach;
        return std::tuple(of.entity != named, game.rigs[of.rig].is_prop,
                          aim.is_behind_obstacle || of.gap_m > close_pass_m, angle(of), out_m(of));
    };
    const Approach& found = candidate.approach;
    if (found.entity != named && found.gap_m > max_aim_gap_m && angle(found) > max_aim_angle) return;
    if (!record.aimed_at || rank(candidate) < rank(*record.aimed_at)) record.aimed_at = candidate;
}

bool has_hit(const std::vector<RuledContact>& contacts) {
    return std::any_of(contacts.begin(), contacts.end(),
                       [](const RuledContact& ruled) { return is_hit(ruled.contact.kind); });
}

PartBits soft_capsules_off(const Body& body, LayerMask layers) {
    PartBits found;
    for (const std::uint8_t part : body.parts_off() - armour_of(body.rig())) {
        if (!is_box(part) && (body.rig().capsules[part].layers & layers) != 0) found.add(part);
    }
    return found;
}

Sphere bounds_of(const AttackShape& shape) {
    if (const auto* box = std::get_if<OrientedBox>(&shape)) return {box->centre, length(box->half_size)};
    const auto& capsule = std::get<Capsule>(shape);
    return {lerp(capsule.a, capsule.b, 0.5), length(capsule.b - capsule.a) / 2 + capsule.radius};
}

/// About how far any point of the shape moves.
double travel_m(const AttackShape& from, const AttackShape& to) {
    const auto *first = std::get_if<Capsule>(&from), *last = std::get_if<Capsule>(&to);
    if (first == nullptr || last == nullptr) return length(bounds_of(to).centre - bounds_of(from).centre);
    return std::max(length(last->a - first->a), length(last->b - first->b));
}

/// How far a pellet flew: to what stopped it, to the last body that it could enter, or to its range.
double flown_m(std::size_t pellet, const RayWeapon& weapon, const std::vector<RuledContact>& contacts) {
    std::size_t bodies = 0;
    for (const RuledContact& ruled : contacts) {
        const Contact& contact = ruled.contact;
        if (contact.pellet != pellet) continue;
        if (contact.kind == ContactKind::stopped ||
            (contact.kind == ContactKind::hit && ++bodies > weapon.pierce_bodies))
            return contact.distance_m;
    }
    return weapon.range_m;
}

}  // namespace

MissAnalysis::MissAnalysis(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                           const History& history)
    : game_(game),
      history_(history),
      weapon_(game.weapons[attack.weapon]),
      view_(attack.view),
      origin_(decode(attack.aim.origin)),
      ignored_(attacker, weapon_, game.rules) {
    if (const auto* ray = std::get_if<RayWeapon>(&weapon_.kind))
        pellets_ = pellet_directions(attack, seed, *ray);
}

void MissAnalysis::for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const {
    const Targets targets(ignored_, view, history_);
    history_.for_each_body(view, [&](const Body& body) {
        if (!body.rig().capsules.empty()) visit(targets.as_met(body));
    });
}

std::optional<Approach> MissAnalysis::approach(const Trace& trace, const Body& body, bool is_off) const {
    const PoseHead& state = body.state();
    std::optional<Approach> best;
    for (const std::uint8_t index :
         is_off ? soft_capsules_off(body, weapon_.layers) : body.soft_capsules(weapon_.layers)) {
        const Separation gap = std::visit(
            [&](const auto& shape) { return separation(body.capsule(index), shape); }, trace.shape);
        keep_nearer(best, Approach{state.entity, state.rig, index, 0, state.flags, trace.time, gap.distance,
                                   gap.point + gap.normal * gap.distance, gap.point});
    }
    return best;
}

void MissAnalysis::for_each_slot(const Body& body, const View& view, AttackRecord& record,
                                 FunctionRef<void(const Slot&)> visit) const {
    const PoseHead& state = body.state();
    if (!ignored_.body(state, view, history_)) {
        visit({record.nearest});
        if (state.has_parts_off != 0) visit({record.through_off, true, true});
    } else if (state.entity != ignored_.attacker().entity && !ignored_.is_family(state, view, history_)) {
        visit({record.ignored, false, true});
    }
}

void MissAnalysis::finish(AttackRecord& record) const {
    const std::vector<RuledContact> contacts = contacts_of(record.replayed);
    if (const auto* ray = std::get_if<RayWeapon>(&weapon_.kind)) {
        finish_shot(*ray, contacts, record);
    } else {
        finish_path(contacts, record);
    }
    for (std::optional<Approach>* passed : {&record.ignored, &record.through_off}) {
        if (*passed && (*passed)->gap_m > 0) passed->reset();
    }
    if (!has_hit(contacts)) return;
    record.nearest = record.sheltered = record.ignored = record.through_off = record.near_blast =
        std::nullopt;
    record.aimed_at.reset();
}

void MissAnalysis::finish_shot(const RayWeapon& weapon, const std::vector<RuledContact>& contacts,
                               AttackRecord& record) const {
    std::vector<Line> lines;
    for (std::size_t pellet = 0; pellet < pellets_.size(); ++pellet) {
        record.rays.push_back({origin_, decode(pellets_[pellet]), flown_m(pellet, weapon, contacts)});
        lines.push_back(
            {record.rays.back(), weapon.range_m, weapon.radius_m, static_cast<std::uint8_t>(pellet)});
    }
    if (has_hit(contacts)) return;
    for_each_body(view_, [&](const Body& body) {
        for_each_slot(body, view_, record, [&](const Slot& slot) {
            for (const Line& line : lines) {
                keep_nearer(slot.best, approach(line, 0, line.flown.length, view_.time, body, slot.is_off));
            }
        });
    });
    look_along(lines, view_, record);
}

std::optional<Approach> MissAnalysis::approach(const Line& line, double from_m, double to_m, MatchTime time,
                                               const Body& body, bool is_off) const {
    auto found =
        approach({time, Capsule{line.flown.at(from_m), line.flown.at(to_m), line.radius_m}}, body, is_off);
    if (found) found->pellet = line.pellet;
    return found;
}

void MissAnalysis::look_along(std::span<const Line> lines, const View& view, AttackRecord& record) const {
    const auto out_m = [&](const Approach& of) { return length(of.on_attack - origin_); };
    for_each_body(view, [&](const Body& body) {
        if (ignored_.body(body.state(), view, history_)) return;
        for (const Line& line : lines) {
            const auto passed = approach(line, 0, line.flown.length, view.time, body);
            if (!passed) return;
            const bool was_stopped = line.flown.length < line.reach_m;
            const auto beyond =
                was_stopped ? approach(line, line.flown.length, line.reach_m, view.time, body) : std::nullopt;
            if (beyond && beyond->gap_m <= 0 &&
                (!record.sheltered || out_m(*beyond) < out_m(*record.sheltered)))
                record.sheltered = beyond;
            const bool is_behind =
                beyond && (beyond->gap_m <= 0 ||
                           (beyond->gap_m < passed->gap_m &&
                            length(beyond->on_attack - line.flown.at(line.flown.length)) > level_with_m));
            consider_aim({is_behind ? *beyond : *passed, is_behind}, origin_, game_, record);
        }
    });
}

void MissAnalysis::step(const LiveAttack& attack, AttackRecord& record) const {
    // A stretch is measured only once the next begins, since the attack may have ended partway through it.
    if (!has_hit(contacts_of(record.replayed))) sweep(record);
    bool is_first = true;
    attack.outline(game_, history_, [&](const AttackShape& shape) {
        if (std::exchange(is_first, false)) record.path.push_back({attack.time(), shape});
    });
}

void MissAnalysis::finish_path(const std::vector<RuledContact>& contacts, AttackRecord& record) const {
    std::vector<Trace>& path = record.path;
    const bool ends_at_a_hit = std::holds_alternative<ProjectileWeapon>(weapon_.kind);
    for (const RuledContact& ruled : contacts) {
        const Contact& contact = ruled.contact;
        const MatchTime time = view_.time + Duration{contact.delay};
        const bool ends =
            contact.kind == ContactKind::stopped || (ends_at_a_hit && contact.kind == ContactKind::hit);
        if (ends && path.size() >= 2 && time < path.back().time) {
            const Trace& from = path[path.size() - 2];
            const auto span =
                static_cast<double>(std::max<std::int64_t>((path.back().time - from.time).fractions, 1));
            path.back() = between(from, path.back(),
                                  std::max(static_cast<double>((time - from.time).fractions) / span, 0.0));
        }
        const auto view = contact.kind == ContactKind::exploded ? history_.snapshot_view(time) : std::nullopt;
        if (!view) continue;
        for_each_body(*view, [&](const Body& body) {
            if (!ignored_.body(body.state(), *view, history_))
                keep_nearer(record.near_blast,
                            approach({time, as_capsule({decode(contact.point), 0})}, body));
        });
    }
    if (has_hit(contacts)) return;
    sweep(record);
    if (record.nearest) consider_aim({*record.nearest}, origin_, game_, record);
}

Trace MissAnalysis::between(const Trace& from, const Trace& to, double fraction) const {
    const auto span = static_cast<double>((to.time - from.time).fractions);
    Trace trace{from.time + Duration{round_to<std::int64_t>(span * fraction)}, to.shape};
    if (auto* box = std::get_if<OrientedBox>(&trace.shape)) {
        box->centre = lerp(bounds_of(from.shape).centre, box->centre, fraction);
        return trace;
    }
    const auto &first = std::get<Capsule>(from.shape), &last = std::get<Capsule>(to.shape);
    Capsule blend{lerp(first.a, last.a, fraction), lerp(first.b, last.b, fraction), last.radius};
    const auto* melee = std::get_if<MeleeWeapon>(&weapon_.kind);
    if (const double blended_m = length(blend.b - blend.a); melee != nullptr && blended_m > 0) {
        // A blade turns about the hand, so its ends move on arcs, outside their chords.
        const Vec3 along = (blend.b - blend.a) / blended_m;
        const Vec3 hand = blend.a - along * (melee->hilt_m * blended_m / (melee->tip_m - melee->hilt_m));
        blend = {hand + along * melee->hilt_m, hand + along * melee->tip_m, last.radius};
    }
    trace.shape = blend;
    return trace;
}

void MissAnalysis::sweep(AttackRecord& record) const {
    if (record.path.size() < 2) return;
    const Trace &from = record.path[record.path.size() - 2], &to = record.path.back();
    const Trace middle = between(from, to, 0.5);
    const auto view = history_.snapshot_view(middle.time);
    if (!view) return;
    for_each_body(*view, [&](const Body& body) {
        for_each_slot(body, *view, record,
                      [&](const Slot& slot) { sweep_body(from, to, *view, body, slot); });
    });
}

void MissAnalysis::sweep_body(const Trace& from, const Trace& to, const View& view, const Body& body,
                              const Slot& slot) const {
    const Trace middle = between(from, to, 0.5);
    const Sphere bounds = bounds_of(middle.shape);
    const double seconds = game_.rules.time.tick_rate.seconds(to.time - from.time);
    const RigLimits& limits = body.rig().limits;
    const double slack_m = (travel_m(from.shape, to.shape) +
                            (limits.speed_mps + limits.joint_speed_mps) * body.scale() * seconds) /
                           2;
    const auto is_too_far = [&](double gap_m) {
        return slot.needs_overlap ? gap_m > slack_m : slot.best && gap_m - slack_m > slot.best->gap_m;
    };
    if (is_too_far(length(body.position() - bounds.centre) - bounds.radius -
                   2 * body.rig().reach_m * body.scale()))
        return;
    const auto rough = approach(middle, body, slot.is_off);
    if (!rough || is_too_far(rough->gap_m)) return;
    keep_nearer(slot.best, rough);

    const auto gap_at = [&](double fraction) {
        const Trace trace = between(from, to, fraction);
        const View then{trace.time, history_.snapshot_view(trace.time).value_or(view).placement};
        const auto placed = Targets(ignored_, then, history_).rewind(body.state().entity);
        const auto found = placed ? approach(trace, *placed, slot.is_off) : std::nullopt;
        keep_nearer(slot.best, found);
        return found ? found->gap_m : rough->gap_m;
    };
    double low = 0, high = 1;
    for (int round = 0; round < search_rounds; ++round) {
        const double third = (high - low) / 3;
        if (gap_at(low + third) < gap_at(high - third)) {
            high -= third;
        } else {
            low += third;
        }
    }
}

}  // namespace hantei
