#include "shared/judge/live/hazard.hpp"

#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/volume.hpp"
#include "shared/judge/query.hpp"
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
    const double scale = carrier.state().scale * (1.0 / unit_scale);
    return {step, hazard_of(step), {sum * (scale / std::max(ends, 1.0)), {}}, carrier};
}

/// The point at which a carrier takes its own copy's damage, whatever its pose and whatever hides it.
std::optional<SurfacePoint> carrier_point(const Step& step, const BodyMotion& carrier, double fraction) {
    const Body body = carrier.at(fraction);
    const Vec3 middle = carried_by(step, carrier).transform_at(fraction).position;
    std::optional<SurfacePoint> nearest;
    for (std::size_t index = 0; index < body.rig().capsules.size(); ++index) {
        if ((body.rig().capsules[index].layers & step.weapon().layers) == 0) continue;
        const SurfacePoint spot = nearest_point(body.capsule(index), index, fraction, middle);
        if (!nearest || spot.distance_m < nearest->distance_m) nearest = spot;
    }
    return nearest;
}

Contact damage_contact(const Step& step, ContactKind kind, const BodyMotion& motion,
                       const SurfacePoint& spot) {
    return make_contact(step.rules(), kind,
                        step.capsule_hit(motion.at(spot.impact.fraction), spot.impact, 0));
}

}  // namespace

Hazard::Hazard(const Attack& attack, const HazardWeapon& weapon, const Ignored& ignored, const Game& game,
               const History& history)
    : duration_(game.rules.time.tick_rate.duration(weapon.duration)) {
    const Vec3 origin = decode(attack.aim.origin), aim = decode(attack.aim.direction);
    transform_ = {origin,
                  basis_of(weapon.shape == HazardShape::box ? yaw_toward(aim) : rotation_toward(aim))};
    if (weapon.range_m == 0) {
        const auto attacker = history.rewind_always(attack.attacker, attack.view);
        if (!weapon.follows || !attacker) return;
        // The attack's origin is ahead of the rewound attacker, and following would keep that offset, so the
        // eye is used.
        transform_.position = attacker->eye();
        follow(*attacker);
        return;
    }
    const auto solid = [&](const PoseHead& body) {
        return SolidParts{!ignored.body(body, attack.view, history),
                          !ignored.boxes(body, attack.view, history)};
    };
    // The radius leaves the position clear of the wall, which would otherwise hide everyone from it.
    const auto met = cast({origin, origin, min_swept_radius_m}, aim, weapon.range_m,
                          {.layers = game.weapons[attack.weapon].layers}, solid, attack.view, game, history);
    transform_.position = origin + aim * (met ? met->distance_m : weapon.range_m);
    if (!weapon.follows || !met) return;
    if (const auto body = history.rewind(met->entity, attack.view)) follow(*body);
}

void Hazard::follow(const Body& body) {
    const Basis& root = body.axes();
    const Basis axes{root.to_local(transform_.axes.x), root.to_local(transform_.axes.y),
                     root.to_local(transform_.axes.z)};
    attachment_ = {
        body.state().entity, body.state().life, {root.to_local(transform_.position - body.position()), axes}};
}

Volume Hazard::volume_in(const Step& step, const HazardWeapon& weapon) {
    if (attachment_) {
        const auto body = step.motion_of(attachment_->entity);
        if (body && body->state().life == attachment_->life)
            return {step, weapon, attachment_->transform, body};
        attachment_.reset();
    }
    return {step, weapon, transform_, std::nullopt};
}

template <typename Stays>
void Hazard::keep_occupants(const Stays& stays) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count_; ++i) {
        if (stays(occupants_[i])) occupants_[kept++] = occupants_[i];
    }
    count_ = kept;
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
    keep_occupants([&](const Occupant& occupant) {
        const auto body = step.motion_of(occupant.entity);
        if (body && body->state().life == occupant.life && step.tests_capsules(body->state())) return true;
        report_left(occupant, step.start(), out);
        return false;
    });
}

void Hazard::find_entries(const Step& step, const Volume& volume, Entries& entries) const {
    if (count_ == max_victims) return;
    const auto is_outside = [&](const Body& body) {
        const auto is_body = [&](const Occupant& occupant) { return occupant.entity == body.state().entity; };
        const auto inside = occupants();
        return step.tests_capsules(body.state()) && std::none_of(inside.begin(), inside.end(), is_body);
    };
    step.for_each_near(volume.region(), is_outside, [&](const BodyMotion& motion) {
        const auto spot = volume.entry(motion);
        if (!spot) return;
        const Entry entry{damage_contact(step, ContactKind::entered, motion, *spot), spot->impact.fraction};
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

bool Hazard::update_occupant(const Step& step, const Volume& volume, Occupant& occupant, double since,
                             Contacts& out) const {
    const HazardWeapon& weapon = hazard_of(step);
    const auto body = step.motion_of(occupant.entity);
    if (!body) return true;
    const auto exit = weapon.spreads ? std::nullopt : volume.exit(*body, since);

    // Pulses are timed from the entry, so that rounding never adds up. There is at most one a tick.
    const Duration due = Duration{occupant.entered} +
                         std::max(step.game().rules.time.tick_rate.duration(weapon.pulse * occupant.pulses),
                                  Duration::ticks(occupant.pulses));
    if (due < step.elapsed_at(exit.value_or(1))) {
        ++occupant.pulses;
        const double fraction = step.fraction_at(due);
        if (const auto spot =
                weapon.spreads ? carrier_point(step, *body, fraction) : volume.contains(*body, fraction)) {
            insert_sorted(out, damage_contact(step, ContactKind::stayed, *body, *spot), sequence_of);
        }
    }
    if (exit) report_left(occupant, step.elapsed_at(*exit), out);
    return !exit;
}

std::optional<Reason> Hazard::advance(const Step& step, Contacts& out) {
    const HazardWeapon& weapon = hazard_of(step);
    const Volume volume = volume_in(step, weapon);
    transform_ = volume.transform_at(1);
    remove_invalid_occupants(step, out);

    Entries entries;
    find_entries(step, volume, entries);
    for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<const Occupant>{}) {
        if (const auto carrier = step.motion_of(occupant.entity)) {
            find_entries(step, carried_by(step, *carrier), entries);
        }
    }
    entries.truncate(max_victims - count_);

    keep_occupants([&](Occupant& occupant) { return update_occupant(step, volume, occupant, 0, out); });
    for (const Entry& entry : entries) {
        insert_sorted(out, entry.contact, sequence_of);
        Occupant occupant{entry.contact.entity, entry.contact.life, entry.contact.delay, 1};
        if (update_occupant(step, volume, occupant, entry.fraction, out)) occupants_[count_++] = occupant;
    }
    if (step.end() == duration_) evict_all(duration_, out);
    return std::nullopt;
}

void Hazard::outline(const Step& step, AttackShapeVisitor visit) const {
    const HazardWeapon& weapon = hazard_of(step);
    visit(Volume(step, weapon, transform_, std::nullopt).shape_at(1));
    for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<const Occupant>{}) {
        if (const auto carrier = step.motion_of(occupant.entity))
            visit(carried_by(step, *carrier).shape_at(1));
    }
}

void Hazard::evict_all(Duration elapsed, Contacts& out) {
    for (const Occupant& occupant : occupants()) {
        report_left(occupant, elapsed, out);
    }
    count_ = 0;
}

}  // namespace hantei::live
