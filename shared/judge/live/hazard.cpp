#include "shared/judge/live/hazard.hpp"

#include "shared/geometry/cast.hpp"
#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/volume.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei::live {
namespace {

/// The sort key of a hazard's contacts, which have no distance. Those of one body at one instant stay in the
/// order in which they happened.
auto sequence_of(const Contact& contact) {
    return std::pair(contact.delay, contact.entity);
}

const HazardWeapon& hazard_of(const Step& step) {
    return *std::get_if<HazardWeapon>(&step.weapon().kind);
}

/// The copy of a spreading hazard that a body carries. It is centred on the body's capsules at rest, and
/// faces as the body does.
Volume carried_by(const Step& step, const BodyMotion& carrier) {
    Vec3 sum(0);
    double ends = 0;
    for (const RigCapsule& capsule : carrier.rig().capsules) {
        if ((capsule.layers & step.weapon().layers) == 0) continue;
        sum += capsule.a + capsule.b;
        ends += 2;
    }
    const double scale = carrier.at(0).scale();
    return {step, hazard_of(step), {sum * (scale / std::max(ends, 1.0)), {}}, carrier};
}

/// The parts that take a body's dose. A carrier takes its own copy's, whatever its pose and whatever hides
/// it.
SurfacePoints dosed_parts(const Step& step, const Volume& volume, const BodyMotion& motion, double fraction) {
    const HazardWeapon& weapon = hazard_of(step);
    const Body body = motion.at(fraction);
    if (!weapon.spreads) return volume.soft_parts_inside(body, fraction, weapon.reports);
    const Vec3 middle = carried_by(step, motion).transform_at(fraction).position;
    return soft_parts_of(step, {fraction, middle, HUGE_VAL, nullptr, weapon.reports}, body);
}

/// Reports one dose, shared among the parts. Near the limit of contacts the nearest takes it all, since every
/// body must still have room to enter, stay and leave.
void report_dose(const Step& step, ContactKind kind, const Body& body, SurfacePoints spots, Contacts& out) {
    if (out.size() + spots.size() > Contacts::capacity() - 4 * max_victims) spots.truncate(1);
    for (const Hit& hit : hits_on(step, step.rules(), body, spots, false)) {
        insert_sorted(out, make_contact(step.rules(), kind, hit), sequence_of);
    }
}

/// How long after the first dose this many pulses are due. Rounding never adds up, and there is at most one a
/// tick.
Duration after_pulses(const Step& step, std::uint32_t pulses) {
    return std::max(step.game().rules.time.tick_rate.duration(hazard_of(step).pulse * pulses),
                    Duration::ticks(pulses));
}

/// Reports the boxes and the armour that are inside at this fraction: of the `max_victims` nearest parts.
void report_solids(const Step& step, const Volume& volume, double fraction, Contacts& out) {
    FixedVector<Hit, max_victims> hits;
    step.for_each_with_solids_near(volume.region(), [&](const BodyMotion& motion) {
        if (!step.tests_capsules(motion.state())) return;
        const Body body = motion.at(fraction);
        for (const Hit& hit :
             hits_on(step, step.rules(), body, volume.solid_parts_inside(body, fraction), true)) {
            if (!is_box(hit.crossing.part) || step.tests_own_boxes(body)) insert_sorted(hits, hit, order_of);
        }
    });
    for (Hit& hit : hits) {
        hit.crossing.distance_m = 0;
        insert_sorted(out, make_contact(step.rules(), ContactKind::stayed, hit), sequence_of);
    }
}

/// How far the aim goes before it meets something, and the body that it meets, if any.
std::pair<double, EntityId> landing_of(const Ray& aim, LayerMask layers, const Targets& targets,
                                       const Level& level) {
    // The radius leaves the position clear of the wall, which would otherwise hide everyone from it.
    const auto wall = level.cast(aim, min_swept_radius_m);
    const Ray path{aim.origin, aim.direction, wall ? wall->distance : aim.length};
    std::pair first(path.length, EntityId::none);
    const auto wanted = [&](const Rig& rig, const PoseHead& body) {
        return targets.tests_capsules(body) || targets.tests_boxes(rig, body);
    };
    targets.for_each_near(path, min_swept_radius_m, wanted, [&](const Body& body) {
        const Ray local = body.to_local(path);
        const auto consider = [&](const auto& shape) {
            if (const auto hit = sphere_cast(local, min_swept_radius_m, shape))
                first = std::min(first, std::pair(hit->distance, body.state().entity));
        };
        for (const std::uint8_t index :
             targets.tests_capsules(body.state()) ? body.capsules(layers) : PartBits{}) {
            consider(body.local_capsule(index));
        }
        if (!targets.tests_boxes(body.rig(), body.state())) return;
        for (const std::uint8_t index : body.boxes()) {
            consider(body.local_box(index));
        }
    });
    return first;
}

}  // namespace

Hazard::Hazard(const Ray& aim, const Weapon& weapon, const Targets& targets, const Game& game)
    : aim_(aim), duration_(game.rules.time.tick_rate.duration(std::get<HazardWeapon>(weapon.kind).duration)) {
    place_by_aim(weapon, targets, game.level);
}

void Hazard::place_by_aim(const Weapon& weapon, const Targets& targets, const Level& level) {
    const auto& hazard = std::get<HazardWeapon>(weapon.kind);
    const Vec3 &origin = aim_.origin, &aim = aim_.direction;
    attachment_.reset();
    transform_ = {origin,
                  basis_of(hazard.shape == HazardShape::box ? yaw_toward(aim) : rotation_toward(aim))};
    if (hazard.range_m == 0) {
        awaits_attacker_ = hazard.follows;
        const auto attacker = hazard.follows ? targets.rewind(targets.attacker().entity) : std::nullopt;
        if (attacker) follow_attacker(*attacker, targets.attacker());
        return;
    }
    const auto [distance_m, met] = landing_of(aim_, weapon.layers, targets, level);
    transform_.position = origin + aim * distance_m;
    if (const auto body = hazard.follows || hazard.held ? targets.rewind(met) : std::nullopt) follow(*body);
}

void Hazard::follow_attacker(const Body& body, const Attacker& attacker) {
    if (body.state().life != attacker.life || body.state().discontinuity != attacker.discontinuity) return;
    // The attack's origin is ahead of the rewound attacker, and following would keep that offset, so the eye
    // is used.
    transform_.position = body.eye();
    follow(body);
    awaits_attacker_ = false;
}

void Hazard::follow(const Body& body) {
    const Basis& root = body.axes();
    const Basis axes{root.to_local(transform_.axes.x), root.to_local(transform_.axes.y),
                     root.to_local(transform_.axes.z)};
    attachment_ = {
        body.state().entity, body.state().life, {root.to_local(transform_.position - body.position()), axes}};
}

Volume Hazard::volume_in(const Step& step, const HazardWeapon& weapon) {
    const Attacker& attacker = step.ignored().attacker();
    if (const auto body = awaits_attacker_ ? step.motion_of(attacker.entity) : std::nullopt)
        follow_attacker(body->at(0), attacker);
    if (attachment_) {
        const auto body = step.motion_of(attachment_->entity);
        if (body && body->state().life == attachment_->life)
            return {step, weapon, attachment_->transform, body};
        attachment_.reset();
    }
    return {step, weapon, transform_, std::nullopt};
}

Duration Hazard::next_dose(const Step& step, const Occupant& occupant) {
    return Duration{occupant.entered} + after_pulses(step, occupant.pulses);
}

std::size_t Hazard::count_inside() const {
    const auto all = occupants();
    return std::count_if(all.begin(), all.end(), [](const Occupant& occupant) { return occupant.is_inside; });
}

void Hazard::report_left(const Occupant& occupant, Duration elapsed, Contacts& out) const {
    const Contact left{.entity = occupant.entity,
                       .point = saturate_point(transform_.position),
                       .delay = as_delay(elapsed),
                       .life = occupant.life,
                       .kind = ContactKind::left};
    insert_sorted(out, left, sequence_of);
}

void Hazard::remove_invalid_occupants(const Step& step, Contacts& out) {
    for (Occupant& occupant : occupants()) {
        const PoseHead* body = step.state_of(occupant.entity);
        if (!occupant.is_inside ||
            (body != nullptr && body->life == occupant.life && step.tests_capsules(*body)))
            continue;
        report_left(occupant, step.start(), out);
        occupant.is_inside = false;
    }
    const auto all = occupants();
    count_ = std::remove_if(all.begin(), all.end(),
                            [&](const Occupant& occupant) {
                                return !occupant.is_inside && next_dose(step, occupant) <= step.start();
                            }) -
             all.begin();
}

void Hazard::find_entries(const Step& step, const Volume& volume, IsSaturated is_saturated,
                          Entries& entries) {
    const auto is_outside = [&](const Rig&, const PoseHead& body) {
        const auto is_body = [&](const Occupant& occupant) {
            return occupant.entity == body.entity && occupant.is_inside;
        };
        // Only the first body that is kept out needs the exact test, which decides `was_kept_out`.
        if (was_kept_out_ && is_saturated(body.entity)) return false;
        const auto all = occupants();
        return step.tests_capsules(body) && std::none_of(all.begin(), all.end(), is_body);
    };
    step.for_each_near(volume.region(), is_outside, [&](const BodyMotion& motion) {
        const auto spot = volume.entry(motion);
        if (!spot) return;
        if (is_saturated(motion.state().entity)) {
            was_kept_out_ = true;
            return;
        }
        const Hit hit = step.part_hit(motion.at(spot->impact.fraction), spot->impact, 0);
        const Entry entry{make_contact(step.rules(), ContactKind::entered, hit), spot->impact.fraction};
        const Entry* other = std::find_if(entries.begin(), entries.end(), [&](const Entry& listed) {
            return listed.contact.entity == entry.contact.entity;
        });
        if (other != entries.end()) {
            if (other->contact.delay <= entry.contact.delay) return;
            entries.erase(other);
        }
        insert_sorted(entries, entry, [](const Entry& of) { return sequence_of(of.contact); });
    });
}

void Hazard::update_occupant(const Step& step, const Volume& volume, Occupant& occupant, double since,
                             Contacts& out) const {
    const HazardWeapon& weapon = hazard_of(step);
    const auto body = step.motion_of(occupant.entity);
    if (!body) return;
    const auto exit = weapon.spreads ? std::nullopt : volume.exit(*body, since);

    const Duration due = next_dose(step, occupant);
    if (due < step.elapsed_at(exit.value_or(1))) {
        ++occupant.pulses;
        const double fraction = step.fraction_at(due);
        report_dose(step, ContactKind::stayed, body->at(fraction), dosed_parts(step, volume, *body, fraction),
                    out);
    }
    if (exit) report_left(occupant, step.elapsed_at(*exit), out);
    occupant.is_inside = !exit;
}

void Hazard::admit(const Step& step, const Volume& volume, const Entry& entry, Contacts& out) {
    Contact contact = entry.contact;
    Occupant* const end = occupants_.data() + count_;
    Occupant* const occupant = std::find_if(occupants_.data(), end, [&](const Occupant& known) {
        return known.entity == contact.entity && known.life == contact.life;
    });
    SurfacePoints parts;
    const auto body =
        hazard_of(step).reports != Reports::body ? step.motion_of(contact.entity) : std::nullopt;
    if (occupant != end && Duration{contact.delay} < next_dose(step, *occupant)) {
        contact.damage = 0;
    } else {
        if (occupant == end && count_ == occupants_.size()) return;
        count_ += occupant == end ? 1 : 0;
        *occupant = {contact.entity, contact.life, true, contact.delay, 1};
        if (body) parts = dosed_parts(step, volume, *body, entry.fraction);
    }
    if (body && !parts.empty()) {
        report_dose(step, ContactKind::entered, body->at(entry.fraction), parts, out);
    } else {
        insert_sorted(out, contact, sequence_of);
    }
    update_occupant(step, volume, *occupant, entry.fraction, out);
}

void Hazard::advance(const Step& step, IsSaturated is_saturated, Contacts& out) {
    const HazardWeapon& weapon = hazard_of(step);
    if (const auto targets =
            weapon.held ? step.targets_within({aim_.origin, aim_.at(aim_.length), 0}) : std::nullopt)
        place_by_aim(step.weapon(), *targets, step.game().level);
    const Volume volume = volume_in(step, weapon);
    transform_ = volume.transform_at(1);
    remove_invalid_occupants(step, out);
    if (const Duration due = after_pulses(step, solid_pulses_); due < step.end()) {
        ++solid_pulses_;
        report_solids(step, volume, step.fraction_at(due), out);
    }

    Entries entries;
    if (const std::size_t room = max_victims - count_inside(); room > 0) {
        find_entries(step, volume, is_saturated, entries);
        for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<Occupant>{}) {
            if (const auto carrier = occupant.is_inside ? step.motion_of(occupant.entity) : std::nullopt)
                find_entries(step, carried_by(step, *carrier), is_saturated, entries);
        }
        entries.truncate(room);
    }

    for (Occupant& occupant : occupants()) {
        if (occupant.is_inside) update_occupant(step, volume, occupant, 0, out);
    }
    for (const Entry& entry : entries) {
        admit(step, volume, entry, out);
    }
}

void Hazard::outline(const Step& step, AttackShapeVisitor visit) const {
    const HazardWeapon& weapon = hazard_of(step);
    visit(Volume(step, weapon, transform_, std::nullopt).shape_at(1));
    for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<const Occupant>{}) {
        if (const auto carrier = occupant.is_inside ? step.motion_of(occupant.entity) : std::nullopt)
            visit(carried_by(step, *carrier).shape_at(1));
    }
}

void Hazard::evict_all(Duration elapsed, Contacts& out) {
    for (const Occupant& occupant : occupants()) {
        if (occupant.is_inside) report_left(occupant, elapsed, out);
    }
    count_ = 0;
}

}  // namespace hantei::live
