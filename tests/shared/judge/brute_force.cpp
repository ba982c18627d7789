#include "tests/shared/judge/brute_force.hpp"

#include <set>
#include <tuple>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/separation.hpp"

namespace hantei::test {
namespace {

struct Touch {
    double distance;
    Contact contact;
    /// For a box: where the centre line enters and leaves it, and where the radius last touches it.
    double in = 0, out = 0, last_touch = 0;
    /// It is a further box of a body in a wall that the shot has entered already.
    bool is_joined = false;

    [[nodiscard]] bool is_capsule() const { return contact.part < 96; }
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

/// A box of the level, or of a body, in which case `local` is in that body's root space.
struct Solid {
    OrientedBox world, local;
    std::uint8_t material;
    std::optional<Body> body;
    std::size_t index = 0;
};

/// Reads the mask as the wire gives it: the last six values, of which the sixth is the boxes'.
bool is_off(const Body& body, std::size_t part) {
    const PoseView pose = body.from();
    return pose.head.has_parts_off != 0 &&
           (pose.ends.last(6)[std::min<std::size_t>(part / 16, 5)] >> part % 16 & 1) != 0;
}

bool departs(const Separation& gap, const Vec3& direction, double radius) {
    return gap.distance <= 2e-5 && gap.distance + radius > 2e-5 && dot(gap.normal, direction) >= -1e-4;
}

/// For each solid, whether only the centre line can meet it.
std::vector<bool> find_thin(const std::vector<Solid>& solids, const Ray& ray, double radius) {
    std::vector<Separation> gaps;
    std::vector<std::size_t> order;
    for (const Solid& solid : solids) {
        order.push_back(gaps.size());
        gaps.push_back(separation(Capsule{ray.origin, ray.origin, radius}, solid.world));
    }
    std::sort(order.begin(), order.end(),
              [&](auto a, auto b) { return gaps[a].distance < gaps[b].distance; });
    std::vector<bool> thin(solids.size());
    int planes = 0;
    for (const std::size_t left : order) {
        if (thin[left] || !departs(gaps[left], ray.direction, radius) || ++planes > 4) continue;
        for (std::size_t i = 0; i < solids.size(); ++i) {
            const OrientedBox& box = solids[i].world;
            bool is_flush = true;
            for (int corner = 0; corner < 8; ++corner) {
                const Vec3 signs(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
                const Vec3 point = box.centre + box.axes.to_world(box.half_size * signs);
                is_flush = is_flush && dot(point - gaps[left].point, gaps[left].normal) <= 0.001;
            }
            if (is_flush) thin[i] = true;
        }
    }
    return thin;
}

void touch_solid(const Solid& solid, const Ray& world_ray, double radius, std::vector<Touch>& touches) {
    const Ray ray = solid.body ? solid.body->to_local(world_ray) : world_ray;
    const OrientedBox& box = solid.local;
    const auto hit = sphere_cast(ray, radius, box);
    if (!hit) return;
    Touch touch{hit->distance, solid.body
                                   ? contact_on(*solid.body, *hit, ContactKind::pierced, solid.material)
                                   : contact_at(*hit, ContactKind::pierced, solid.material)};
    if (solid.body) touch.contact.part = static_cast<std::uint8_t>(96 + solid.index);
    // Clips the centre line to each pair of faces in turn.
    const Vec3 from = box.axes.to_local(ray.origin - box.centre), along = box.axes.to_local(ray.direction);
    touch.out = 1e9;
    for (int axis = 0; axis < 3; ++axis) {
        const double one = (-box.half_size[axis] - from[axis]) / along[axis];
        const double other = (box.half_size[axis] - from[axis]) / along[axis];
        touch.in = std::max(touch.in, std::min(one, other));
        touch.out = std::min(touch.out, std::max(one, other));
    }
    // Bisects for the end of the one stretch over which a sphere touches a convex shape.
    touch.last_touch = hit->distance;
    for (int halvings = 0; halvings < 40; ++halvings) {
        const double further = touch.last_touch + std::ldexp(512, -halvings);
        if (separation(Capsule{ray.at(further), ray.at(further), radius}, box).distance <= 1e-9)
            touch.last_touch = further;
    }
    touches.push_back(touch);
}

void touch_capsules(const Body& body, const Ray& ray, const Weapon& weapon, std::vector<Touch>& touches) {
    const Ray local = body.to_local(ray);
    const double radius = std::get<RayWeapon>(weapon.kind).radius_m;
    std::vector<std::size_t> tested;
    Separation nearest{1e9};
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        if ((body.rig().capsules[i].layers & weapon.layers) == 0 || is_off(body, i)) continue;
        tested.push_back(i);
        const Separation gap = separation(Capsule{local.origin, local.origin, radius}, body.local_capsule(i));
        if (gap.distance < nearest.distance) nearest = gap;
    }
    for (const std::size_t i : tested) {
        const auto hit =
            sphere_cast(local, departs(nearest, local.direction, radius) ? 0 : radius, body.local_capsule(i));
        if (!hit) continue;
        Contact contact = contact_on(body, *hit, ContactKind::crossed, no_index);
        contact.part = static_cast<std::uint8_t>(i);
        contact.group = body.rig().capsules[i].group;
        touches.push_back({hit->distance, contact});
    }
}

std::set<EntityId> ancestors_of(const Body& body, const View& view, const History& history) {
    std::set<EntityId> found;
    std::optional<Body> child = body;
    while (child && child->state().parent != EntityId::none && found.insert(child->state().parent).second) {
        child = history.rewind_always(child->state().parent, view);
    }
    return found;
}

std::vector<Touch> all_touches(const Attack& attack, const Attacker& attacker, const Ray& ray,
                               const Game& game, const History& history) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const std::set<EntityId> ridden(attacker.ancestors.begin(), attacker.ancestors.end());
    const EntityId vehicle = ridden.empty() ? attacker.entity : attacker.ancestors.back();
    std::vector<Touch> touches;
    std::vector<Solid> solids;
    history.for_each_body(attack.view, [&](const Body& placed) {
        const PoseHead& other = placed.state();
        const std::set<EntityId> under = ancestors_of(placed, attack.view, history);
        const bool is_carried = under.contains(attacker.entity);
        if (other.entity == attacker.entity || (other.flags & pose_flags::dead) != 0) return;
        if (!weapon.hits_own_vehicle && (is_carried || ridden.contains(other.entity))) return;
        if (!game.rules.friendly_fire && attacker.team != 0 && attacker.team == other.team) return;
        const bool is_shifted =
            !attacker.vehicle_shift.is_identity() && (other.entity == vehicle || under.contains(vehicle));
        const Body body =
            is_shifted ? ShiftSpan{attacker.vehicle_shift, attacker.vehicle_shift}.apply(placed) : placed;
        touch_capsules(body, ray, weapon, touches);
        for (std::size_t i = 0; !is_carried && i < body.rig().boxes.size(); ++i) {
            if (!is_off(body, 96 + i))
                solids.push_back({body.box(i), body.local_box(i), body.rig().boxes[i].material, body, i});
        }
    });
    for (const LevelBox& box : game.level.shapes().boxes) {
        solids.push_back({box.box, box.box, box.material, std::nullopt});
    }
    const double radius = std::get<RayWeapon>(weapon.kind).radius_m;
    const std::vector<bool> thin = find_thin(solids, ray, radius);
    for (std::size_t i = 0; i < solids.size(); ++i) {
        touch_solid(solids[i], ray, thin[i] ? 0 : radius, touches);
    }
    std::stable_sort(touches.begin(), touches.end(), [](const Touch& a, const Touch& b) {
        return std::tie(a.distance, a.contact.entity, a.contact.part) <
               std::tie(b.distance, b.contact.entity, b.contact.part);
    });
    return touches;
}

bool has_capsule_in_own_box(const std::vector<Touch>& touches) {
    return std::ranges::any_of(touches, [&](const Touch& box) {
        return !box.is_capsule() && std::ranges::any_of(touches, [&](const Touch& other) {
            return other.is_capsule() && other.contact.entity == box.contact.entity &&
                   other.distance >= box.distance && other.distance <= box.last_touch;
        });
    });
}

/// Cuts the centre line at every face, and charges each slice by the boxes that hold its middle.
double cost_through(const std::vector<Touch>& boxes, const Game& game) {
    std::set<double> cuts;
    for (const Touch& box : boxes) {
        if (!game.materials[box.contact.material].resistance) return HUGE_VAL;
        if (box.in < box.out) cuts.insert({box.in, box.out});
    }
    double cost = 0, previous = 0;
    for (const double cut : cuts) {
        double hardest = 0;
        for (const Touch& box : boxes) {
            if (box.in < (previous + cut) / 2 && (previous + cut) / 2 < box.out)
                hardest = std::max(hardest, game.materials[box.contact.material].resistance.value_or(0));
        }
        cost += hardest * (cut - previous);
        previous = cut;
    }
    return cost;
}

/// Keeps the first box of each wall and those of bodies, and ends the list with the box that stops the shot.
std::vector<Touch> join_walls(const std::vector<Touch>& touches, const RayWeapon& weapon, const Game& game) {
    std::vector<Touch> kept, boxes;
    std::size_t walls = 0, front = 0;
    for (const Touch& touch : touches) {
        if (touch.is_capsule()) {
            kept.push_back(touch);
            continue;
        }
        const auto joins = [&](const Touch& earlier) { return touch.distance <= earlier.last_touch + 0.005; };
        const bool is_front = std::none_of(boxes.begin(), boxes.end(), joins);
        if (is_front) {
            ++walls;
            front = kept.size();
            kept.push_back(touch);
        }
        boxes.push_back(touch);
        if (weapon.pierce_walls_m > 0 && walls <= max_pierced &&
            cost_through(boxes, game) <= weapon.pierce_walls_m) {
            if (!is_front && touch.contact.entity != EntityId::none)
                kept.emplace_back(touch).is_joined = true;
            continue;
        }
        const Contact& first = kept[front].contact;
        if (front + 1 < kept.size() || first.entity != touch.contact.entity ||
            first.part != touch.contact.part || first.material != touch.contact.material) {
            if (kept[front].distance == touch.distance)
                kept.erase(std::remove_if(kept.begin() + static_cast<std::ptrdiff_t>(front), kept.end(),
                                          [](const Touch& other) { return !other.is_capsule(); }),
                           kept.end());
            kept.push_back(touch);
        }
        kept.back().contact.kind = ContactKind::stopped;
        break;
    }
    return kept;
}

/// Which of the capsules of the body that `first` enters would take the most.
const Touch& best_of(const Touch& first, const std::vector<Touch>& touches, const Weapon& weapon,
                     const Game& game) {
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    const auto worth = [&](const Touch& capsule) {
        const auto walls = std::count_if(
            &first, &capsule, [](const Touch& touch) { return !touch.is_capsule() && !touch.is_joined; });
        return game.groups[capsule.contact.group].multiplier * std::pow(ballistics.pierce_share, walls);
    };
    const Touch* counted = &first;
    for (const Touch* touch = &first; touch != touches.data() + touches.size(); ++touch) {
        const bool is_rival = touch->is_capsule() && touch->contact.entity == first.contact.entity;
        if (ballistics.counts == CapsuleRule::best && is_rival && worth(*touch) > worth(*counted))
            counted = touch;
    }
    return *counted;
}

Reason walk(const std::vector<Touch>& touches, const Weapon& weapon, const Game& game,
            std::vector<Contact>& path) {
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    std::set<EntityId> wounded;
    std::set<const Touch*> passed;
    double share = 1;
    const auto damage_at = [&](const Touch& touch) {
        const double multiplier = touch.is_capsule() ? game.groups[touch.contact.group].multiplier : 1;
        return static_cast<float>(weapon.damage * multiplier * share_at(weapon.falloff, touch.distance) *
                                  share);
    };
    const auto pass = [&](const Touch& box) {
        if (!passed.insert(&box).second) return;
        path.push_back(box.contact);
        if (box.contact.entity != EntityId::none && (box.contact.flags & pose_flags::invulnerable) == 0)
            path.back().damage = damage_at(box);
        if (!box.is_joined) share *= ballistics.pierce_share;
    };
    for (const Touch& touch : touches) {
        const EntityId entity = touch.contact.entity;
        if (!touch.is_capsule()) {
            pass(touch);
            if (touch.contact.kind == ContactKind::stopped)
                return entity == EntityId::none ? Reason::wall : Reason::blocker;
        } else if ((touch.contact.flags & pose_flags::invulnerable) != 0) {
            path.push_back(touch.contact);
            path.back().kind = ContactKind::stopped;
            return Reason::invulnerable;
        } else if (wounded.insert(entity).second) {
            const Touch& counted = best_of(touch, touches, weapon, game);
            for (const Touch& other : touches) {
                if (!other.is_capsule() && &other < &counted) pass(other);
                if (!other.is_capsule() || other.contact.entity != entity) continue;
                path.push_back(other.contact);
                if (&other != &counted) continue;
                path.back().kind = ContactKind::hit;
                path.back().damage = damage_at(other);
            }
            if (wounded.size() > ballistics.pierce_bodies) break;
            share *= ballistics.pierce_share;
        }
    }
    return Reason::none;
}

}  // namespace

std::optional<Ruling> brute_force_shot(const Attack& attack, const Attacker& attacker, SpreadSeed seed,
                                       const Game& game, const History& history) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    Ruling ruling{Outcome::miss};
    std::uint8_t pellet = 0;
    for (const FixedDirection& direction : pellet_directions(attack, seed, game.weapons[attack.weapon])) {
        const Ray ray{decode(attack.aim.origin), decode(direction), ballistics.range_m};
        const auto all = all_touches(attack, attacker, ray, game, history);
        if (has_capsule_in_own_box(all)) return std::nullopt;
        const auto touches = join_walls(all, ballistics, game);
        std::vector<Contact> path;
        const Reason reason = walk(touches, weapon, game, path);
        if (ruling.outcome == Outcome::miss && reason != Reason::none) {
            ruling.outcome = Outcome::blocked;
            ruling.reason = reason;
        }
        std::stable_sort(path.begin(), path.end(), [](const Contact& a, const Contact& b) {
            return std::tie(a.distance_m, a.entity, a.part) < std::tie(b.distance_m, b.entity, b.part);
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
