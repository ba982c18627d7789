#include "tests/shared/judge/brute_force.hpp"

#include <limits>
#include <tuple>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/raycast.hpp"

namespace hantei::test {
namespace {

struct Touch {
    double distance;
    Contact contact;
    double thickness = 0;

    [[nodiscard]] bool is_capsule() const { return contact.capsule != no_index; }
};

Contact contact_at(const RayHit& hit, ContactKind kind, std::uint8_t material) {
    return {.point = saturate_point(hit.point),
            .distance_m = static_cast<float>(hit.distance),
            .normal = quantise_normal(hit.normal),
            .kind = kind,
            .material = material};
}

Contact contact_on(const Body& body, const RayHit& local, ContactKind kind, std::uint8_t material) {
    Contact contact = contact_at(body.to_world(local), kind, material);
    const Quat turn = body.rotation();
    const auto steps = [](double value) { return static_cast<std::int16_t>(std::lround(value * 32767)); };
    contact.facing = {steps(turn.x), steps(turn.y), steps(turn.z), steps(turn.w)};
    contact.entity = body.state().entity;
    contact.life = body.state().life;
    contact.flags = body.state().flags;
    contact.rig = body.state().rig;
    return contact;
}

double share_at(const Falloff& falloff, double distance_m) {
    if (distance_m <= falloff.start_m) return 1;
    const double along = (distance_m - falloff.start_m) / (falloff.end_m - falloff.start_m);
    return distance_m < falloff.end_m ? std::lerp(1.0, falloff.end_share, along) : falloff.end_share;
}

void touch_body(const Body& body, const Ray& ray, const Weapon& weapon, bool boxes,
                std::vector<Touch>& touches) {
    const Ray local = body.to_local(ray);
    const double radius = std::get<RayWeapon>(weapon.kind).radius_m;
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        const auto hit = sphere_cast(local, radius, body.local_capsule(i));
        if (!hit || (body.rig().capsules[i].layers & weapon.layers) == 0) continue;
        Contact contact = contact_on(body, *hit, ContactKind::crossed, no_index);
        contact.capsule = static_cast<std::uint8_t>(i);
        contact.group = body.rig().capsules[i].group;
        touches.push_back({hit->distance, contact});
    }
    for (std::size_t i = 0; boxes && i < body.rig().boxes.size(); ++i) {
        const OrientedBox box = body.local_box(i);
        const auto hit = sphere_cast(local, radius, box);
        if (!hit) continue;
        const auto in =
            raycast({local.origin, local.direction, std::numeric_limits<double>::infinity()}, box);
        touches.push_back({hit->distance,
                           contact_on(body, *hit, ContactKind::pierced, body.rig().boxes[i].material),
                           in ? exit_distance(local, box).value() - in->distance : 0});
    }
}

std::vector<Touch> all_touches(const Attack& attack, const Ray& ray, const Game& game,
                               const History& history) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const auto attacker = history.rewind_always(attack.attacker, attack.view);
    const PoseHead own = attacker ? attacker->state() : PoseHead{};
    std::vector<Touch> touches;
    history.for_each_body(attack.view, [&](const Body& body) {
        const PoseHead& other = body.state();
        if (other.entity == attack.attacker || other.entity == own.parent) return;
        if ((other.flags & pose_flags::dead) != 0) return;
        if (!game.rules.friendly_fire && own.team != 0 && own.team == other.team) return;
        touch_body(body, ray, weapon, other.parent != attack.attacker, touches);
    });
    game.level.for_each_wall(ray, std::get<RayWeapon>(weapon.kind).radius_m, [&](const Wall& wall) {
        touches.push_back({wall.entry.distance,
                           contact_at(wall.entry, ContactKind::pierced, wall.entry.material),
                           wall.thickness});
        return true;
    });
    std::stable_sort(touches.begin(), touches.end(), [](const Touch& a, const Touch& b) {
        return std::tie(a.distance, a.contact.entity, a.contact.capsule) <
               std::tie(b.distance, b.contact.entity, b.contact.capsule);
    });
    return touches;
}

void cut_at_wall(std::vector<Touch>& touches, const RayWeapon& weapon, const Game& game) {
    double spent = 0;
    std::size_t walls = 0;
    for (std::size_t i = 0; i < touches.size(); ++i) {
        if (touches[i].is_capsule()) continue;
        const auto resistance = game.materials[touches[i].contact.material].resistance;
        spent += touches[i].thickness * resistance.value_or(0);
        if (!resistance || weapon.pierce_walls_m == 0 || spent > weapon.pierce_walls_m ||
            ++walls > max_pierced) {
            touches[i].contact.kind = ContactKind::stopped;
            touches.resize(i + 1);
        }
    }
}

/// Lists the capsules of the body that `first` enters.
void wound(const Touch& first, const std::vector<Touch>& touches, double share, const Weapon& weapon,
           const Game& game, std::vector<Contact>& path) {
    const bool takes_best = std::get<RayWeapon>(weapon.kind).counts == CapsuleRule::best;
    const auto worth = [&](const Touch& touch) { return game.groups[touch.contact.group].multiplier; };
    const Touch* counted = &first;
    std::size_t counted_at = path.size();
    for (const Touch& touch : touches) {
        if (!touch.is_capsule() || touch.contact.entity != first.contact.entity) continue;
        if (takes_best && worth(touch) > worth(*counted)) {
            counted = &touch;
            counted_at = path.size();
        }
        path.push_back(touch.contact);
    }
    path[counted_at].kind = ContactKind::hit;
    path[counted_at].damage = static_cast<float>(weapon.damage * worth(*counted) *
                                                 share_at(weapon.falloff, counted->distance) * share);
}

Reason walk(const std::vector<Touch>& touches, const Weapon& weapon, const Game& game,
            std::vector<Contact>& path) {
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    std::vector<EntityId> wounded;
    double share = 1;
    for (const Touch& touch : touches) {
        const EntityId entity = touch.contact.entity;
        if (!touch.is_capsule()) {
            path.push_back(touch.contact);
            if (touch.contact.kind == ContactKind::stopped)
                return entity == EntityId::none ? Reason::wall : Reason::blocker;
        } else if ((touch.contact.flags & pose_flags::invulnerable) != 0) {
            path.push_back(touch.contact);
            path.back().kind = ContactKind::stopped;
            return Reason::invulnerable;
        } else if (std::count(wounded.begin(), wounded.end(), entity) > 0) {
            continue;
        } else {
            wound(touch, touches, share, weapon, game, path);
            wounded.push_back(entity);
            if (wounded.size() > ballistics.pierce_bodies) break;
        }
        share *= ballistics.pierce_share;
    }
    return Reason::none;
}

}  // namespace

Ruling brute_force_shot(const Attack& attack, SpreadSeed seed, const Game& game, const History& history) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    Ruling ruling{Outcome::miss};
    std::uint8_t pellet = 0;
    for (const FixedDirection& direction : pellet_directions(attack, seed, ballistics)) {
        std::vector<Touch> touches = all_touches(
            attack, {decode(attack.aim.origin), decode(direction), ballistics.range_m}, game, history);
        cut_at_wall(touches, ballistics, game);
        std::vector<Contact> path;
        const Reason reason = walk(touches, weapon, game, path);
        if (ruling.outcome == Outcome::miss && reason != Reason::none) {
            ruling.outcome = Outcome::blocked;
            ruling.reason = reason;
        }
        std::stable_sort(path.begin(), path.end(), [](const Contact& a, const Contact& b) {
            return std::tie(a.distance_m, a.entity, a.capsule) < std::tie(b.distance_m, b.entity, b.capsule);
        });
        for (Contact& contact : path) {
            contact.pellet = pellet;
            ruling.contacts.push_back(contact);
            if (contact.kind == ContactKind::hit) ruling.outcome = Outcome::hit;
        }
        ++pellet;
    }
    if (ruling.outcome == Outcome::hit) ruling.reason = Reason::none;
    return ruling;
}

}  // namespace hantei::test
