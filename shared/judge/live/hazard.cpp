#include "shared/judge/live/hazard.hpp"

#include "shared/judge/live/heading.hpp"
#include "shared/judge/live/ordered.hpp"
#include "shared/judge/live/volume.hpp"
#include "shared/judge/query.hpp"

namespace hantei::live {
namespace {

/// A hazard's contacts have no distance. Those of one body at one instant stay in the order they happened.
auto sequence_of(const Contact& contact) {
    return std::pair(contact.delay, contact.entity);
}

const HazardWeapon& hazard_of(const Step& step) {
    return *std::get_if<HazardWeapon>(&step.weapon().kind);
}

bool can_be_hurt(const Step& step, const PoseHead& body) {
    return step.meets_capsules(body) && (body.flags & pose_flags::invulnerable) == 0;
}

/// The copy that a body carries sits in the middle of its capsules at rest, and faces as it does.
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

/// Where a carrier burns, whatever its pose and whatever stands around it.
std::optional<Spot> core_of(const Step& step, const BodyMotion& carrier, double share) {
    const Body body = carrier.at(share);
    const Vec3 middle = carried_by(step, carrier).stand_at(share).position;
    std::optional<Spot> nearest;
    for (std::size_t index = 0; index < body.rig().capsules.size(); ++index) {
        if ((body.rig().capsules[index].layers & step.weapon().layers) == 0) continue;
        const Spot spot = nearest_spot(body.capsule(index), index, share, middle);
        if (!nearest || spot.distance_m < nearest->distance_m) nearest = spot;
    }
    return nearest;
}

Contact hurt(const Step& step, ContactKind kind, const BodyMotion& motion, const Spot& spot) {
    return step.hit(kind, motion.at(spot.touch.share), spot.touch, 0, step.weapon().damage);
}

}  // namespace

Hazard::Hazard(const Attack& attack, const HazardWeapon& weapon, const Ignored& ignored, const Game& game,
               const History& history)
    : duration_(game.rules.time.tick_rate.duration(weapon.duration)) {
    const Vec3 origin = decode(attack.aim.origin), aim = decode(attack.aim.direction);
    stand_ = {origin, basis_of(weapon.shape == HazardShape::box ? yaw_toward(aim) : rotation_toward(aim))};
    if (weapon.range_m == 0) {
        const auto attacker = history.rewind_always(attack.attacker, attack.view);
        if (!weapon.follows || !attacker) return;
        // The origin runs ahead of the rewound attacker, and would stay ahead for good.
        stand_.position = attacker->eye();
        follow(*attacker);
        return;
    }
    const auto solid = [&](const PoseHead& body) {
        return SolidParts{!ignored.body(body), !ignored.boxes(body)};
    };
    // The radius leaves the position clear of the wall, which would otherwise hide everyone from it.
    const auto met = cast({origin, origin, min_swept_radius_m}, aim, weapon.range_m,
                          {.layers = game.weapons[attack.weapon].layers}, solid, attack.view, game, history);
    stand_.position = origin + aim * (met ? met->distance_m : weapon.range_m);
    if (!weapon.follows || !met) return;
    if (const auto body = history.rewind(met->entity, attack.view)) follow(*body);
}

void Hazard::follow(const Body& body) {
    const Basis& root = body.axes();
    const Basis axes{root.to_local(stand_.axes.x), root.to_local(stand_.axes.y),
                     root.to_local(stand_.axes.z)};
    anchor_ = {
        body.state().entity, body.state().life, {root.to_local(stand_.position - body.position()), axes}};
}

Volume Hazard::volume_in(const Step& step, const HazardWeapon& weapon) {
    if (anchor_) {
        const auto body = step.motion_of(anchor_->entity);
        if (body && body->state().life == anchor_->life) return {step, weapon, anchor_->stand, body};
        anchor_.reset();
    }
    return {step, weapon, stand_, std::nullopt};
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
                       .point = saturate_point(stand_.position),
                       .delay = as_delay(elapsed),
                       .life = occupant.life,
                       .kind = ContactKind::left};
    insert_ordered(out, left, sequence_of);
}

void Hazard::drop_the_departed(const Step& step, Contacts& out) {
    keep_occupants([&](const Occupant& occupant) {
        const auto body = step.motion_of(occupant.entity);
        if (body && body->state().life == occupant.life && can_be_hurt(step, body->state())) return true;
        report_left(occupant, step.start(), out);
        return false;
    });
}

void Hazard::find_entries(const Step& step, const Volume& volume, Entries& entries) const {
    if (count_ == max_victims) return;
    const auto is_outside = [&](const Body& body) {
        const auto is_body = [&](const Occupant& occupant) { return occupant.entity == body.state().entity; };
        const auto inside = occupants();
        return can_be_hurt(step, body.state()) && std::none_of(inside.begin(), inside.end(), is_body);
    };
    step.for_each_near(volume.region(), is_outside, [&](const BodyMotion& motion) {
        const auto spot = volume.entry(motion);
        if (!spot) return;
        const Entry entry{hurt(step, ContactKind::entered, motion, *spot), spot->touch.share};
        const Entry* other = std::find_if(entries.begin(), entries.end(), [&](const Entry& listed) {
            return listed.contact.entity == entry.contact.entity;
        });
        if (other != entries.end()) {
            if (other->contact.delay <= entry.contact.delay) return;
            entries.erase(other);
        }
        insert_ordered(entries, entry, [](const Entry& of) { return sequence_of(of.contact); });
    });
}

bool Hazard::tend(const Step& step, const Volume& volume, Occupant& occupant, double since,
                  Contacts& out) const {
    const HazardWeapon& weapon = hazard_of(step);
    const auto body = step.motion_of(occupant.entity);
    if (!body) return true;
    const auto exit = weapon.spreads ? std::nullopt : volume.exit(*body, since);

    // Counted from the entry, so that rounding never adds up; and at most one a tick.
    const Duration due = Duration{occupant.entered} +
                         std::max(step.game().rules.time.tick_rate.duration(weapon.pulse * occupant.pulses),
                                  Duration::ticks(occupant.pulses));
    if (due < step.elapsed_at(exit.value_or(1))) {
        ++occupant.pulses;
        const double share = step.share_at(due);
        if (const auto spot = weapon.spreads ? core_of(step, *body, share) : volume.holds(*body, share)) {
            insert_ordered(out, hurt(step, ContactKind::stayed, *body, *spot), sequence_of);
        }
    }
    if (exit) report_left(occupant, step.elapsed_at(*exit), out);
    return !exit;
}

std::optional<Reason> Hazard::advance(const Step& step, Contacts& out) {
    const HazardWeapon& weapon = hazard_of(step);
    const Volume volume = volume_in(step, weapon);
    stand_ = volume.stand_at(1);
    drop_the_departed(step, out);

    Entries entries;
    find_entries(step, volume, entries);
    for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<const Occupant>{}) {
        if (const auto carrier = step.motion_of(occupant.entity)) {
            find_entries(step, carried_by(step, *carrier), entries);
        }
    }
    entries.truncate(max_victims - count_);

    keep_occupants([&](Occupant& occupant) { return tend(step, volume, occupant, 0, out); });
    for (const Entry& entry : entries) {
        insert_ordered(out, entry.contact, sequence_of);
        Occupant occupant{entry.contact.entity, entry.contact.life, entry.contact.delay, 1};
        if (tend(step, volume, occupant, entry.share, out)) occupants_[count_++] = occupant;
    }
    if (step.end() == duration_) empty(duration_, out);
    return std::nullopt;
}

void Hazard::outline(const Step& step, AttackShapeVisitor visit) const {
    const HazardWeapon& weapon = hazard_of(step);
    visit(Volume(step, weapon, stand_, std::nullopt).shape_at(1));
    for (const Occupant& occupant : weapon.spreads ? occupants() : std::span<const Occupant>{}) {
        if (const auto carrier = step.motion_of(occupant.entity))
            visit(carried_by(step, *carrier).shape_at(1));
    }
}

void Hazard::empty(Duration elapsed, Contacts& out) {
    for (const Occupant& occupant : occupants()) {
        report_left(occupant, elapsed, out);
    }
    count_ = 0;
}

}  // namespace hantei::live
