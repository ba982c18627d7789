#include "shared/judge/pellet.hpp"

#include "shared/geometry/cast.hpp"
#include "shared/geometry/chord.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// One step of an insertion sort: moves the last element down to its place, after its equals.
template <typename T, typename Less>
void sift_last(T* first, T* end, Less less) {
    for (T* at = end - 1; at != first && less(at[0], at[-1]); --at) {
        std::swap(at[0], at[-1]);
    }
}

/// How far the ray's centre line runs inside the box, in metres.
double thickness_of(const OrientedBox& box, const Ray& ray) {
    const auto entry = raycast(Ray{ray.origin, ray.direction, infinity}, box);
    if (!entry) return 0;
    return std::max(exit_distance(ray, box).value_or(0) - entry->distance, 0.0);
}

}  // namespace

void Pellet::trace(Ruling& ruling, std::size_t& spare) {
    const Attack& attack = shot_.attack;
    const Beam beam(attack.aim.origin, direction_, shot_.ballistics.range_m, shot_.ballistics.radius_m);
    shot_.history.for_each_body_along(beam, shot_.weapon.layers, attack.view, attack.attacker,
                                      [&](const Candidate& candidate) { return test_body(candidate); });
    if (!shot_.game.level.empty()) test_level();
    if (victim_count_ != 0 || !obstacles_.empty()) resolve(ruling, spare);
}

inline double Pellet::test_body(const Candidate& candidate) {
    const View& view = shot_.attack.view;
    if (!shot_.ignored.body(candidate.state(), view, shot_.history)) test_capsules(candidate);
    if (candidate.bounds.has_boxes && !shot_.ignored.boxes(candidate.state(), view, shot_.history))
        test_boxes(candidate.body());
    return std::min(ends_in_victim_ ? victims_[order_[victim_count_ - 1]].crossings[0].distance_m : infinity,
                    ends_in_obstacle_ ? obstacles_.back().crossing.distance_m : infinity);
}

/// The narrow phase. Flattened, so that the body and each chord stay in registers.
[[gnu::flatten]] void Pellet::test_capsules(const Candidate& candidate) {
    const Body body = candidate.body();
    const Ray local = body.to_local(ray());

    // All the casts come first, so that the CPU can overlap their square roots and divisions.
    std::array<RayHit, max_capsules_per_rig> hits;
    std::array<std::uint8_t, max_capsules_per_rig> capsules;
    std::size_t count = 0;
    const double radius = shot_.ballistics.radius_m;
    for (const std::uint8_t capsule : candidate.capsules) {
        const Capsule bone = body.local_capsule(capsule);
        const auto hit = radius == 0 ? chord::first_hit(local, bone) : sphere_cast(local, radius, bone);
        if (!hit) continue;
        capsules[count] = capsule;
        hits[count++] = {hit->distance, hit->point, hit->normal};
    }
    if (count == 0) return;

    Victim& victim = victims_[order_[victim_count_]];
    victim.target = target_of(body);
    victim.count = count;
    for (std::size_t i = 0; i < count; ++i) {
        // A stable rank sort. It is quadratic but never branches on a distance, so it is quickest for a
        // handful.
        std::size_t rank = 0;
        for (std::size_t j = 0; j < count; ++j) {
            rank += j < i ? hits[j].distance <= hits[i].distance : hits[j].distance < hits[i].distance;
        }
        victim.crossings[rank] = capsule_crossing(body.to_world(hits[i]), body.rig(), capsules[i]);
    }
    add_victim();
}

/// Sorts the victim that was just filled in into the path, and drops those that the pellet no longer reaches.
void Pellet::add_victim() {
    ++victim_count_;
    sift_last(order_.data(), order_.data() + victim_count_,
              [&](std::uint8_t a, std::uint8_t b) { return victims_[a].key() < victims_[b].key(); });
    for (std::size_t i = 0; i < victim_count_; ++i) {
        if (shot_.rules.pierces_body(victims_[order_[i]].target, i)) continue;
        victim_count_ = i + 1;
        ends_in_victim_ = true;
    }
}

void Pellet::test_boxes(const Body& body) {
    const Ray local = body.to_local(ray());
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        const OrientedBox box = body.local_box(i);
        const auto hit = sphere_cast(local, shot_.ballistics.radius_m, box);
        if (!hit) continue;
        add_obstacle(target_of(body), obstacle_crossing(body.to_world(*hit), body.rig().boxes[i].material),
                     thickness_of(box, local));
    }
}

void Pellet::test_level() {
    const Level& level = shot_.game.level;

    // A wall inside the body that ends the pellet still hides capsules, so the ray runs to the last of them.
    Ray ray = this->ray();
    if (ends_in_victim_) {
        ray.length = 0;
        for (std::size_t i = 0; i < victim_count_; ++i) {
            const Victim& victim = victims_[order_[i]];
            ray.length = std::max(ray.length, victim.crossings[victim.count - 1].distance_m);
        }
    }
    const auto add_wall = [&](const LevelHit& hit, double thickness_m) {
        add_obstacle(level_target, obstacle_crossing(hit, hit.material), thickness_m);
        return !is_past_last_obstacle({hit.distance, EntityId::none, no_index});
    };
    const double radius = shot_.ballistics.radius_m;
    if (shot_.rules.pierce_walls_m > 0) {
        level.for_each_wall(ray, radius,
                            [&](const Wall& wall) { return add_wall(wall.entry, wall.thickness); });
    } else if (const auto hit = level.cast(ray, radius)) {
        add_wall(*hit, infinity);
    }
}

/// Sorts an obstacle into the path, and drops those that the pellet no longer reaches.
void Pellet::add_obstacle(const HitTarget& target, const Crossing& crossing, double thickness_m) {
    insert_sorted(obstacles_, {target, crossing, shot_.rules.pierce_cost_m(crossing.material, thickness_m)},
                  [](const Obstacle& obstacle) { return obstacle.key(); });
    double cost_m = 0;
    for (std::size_t i = 0; i < obstacles_.size(); ++i) {
        cost_m += obstacles_[i].cost_m;
        if (shot_.rules.pierces_obstacle(i, cost_m)) continue;
        obstacles_.truncate(i + 1);
        ends_in_obstacle_ = true;
    }
}

bool Pellet::is_past_last_obstacle(const SortKey& key) const {
    return ends_in_obstacle_ && obstacles_.back().key() < key;
}

/// Merges the victims and the obstacles into one path.
void Pellet::resolve(Ruling& ruling, std::size_t& spare) const {
    Contact* const first = ruling.contacts.end();
    HitResolver resolver(shot_.rules, ruling.contacts, index_);
    const Obstacle* obstacle = obstacles_.begin();
    for (std::size_t i = 0; i < victim_count_; ++i) {
        const Victim& victim = victims_[order_[i]];
        if (is_past_last_obstacle(victim.key())) break;
        for (; obstacle != obstacles_.end() && obstacle->key() < victim.key(); ++obstacle) {
            resolver.add_obstacle(obstacle->target, obstacle->crossing, obstacle->cost_m);
        }
        std::size_t reached = victim.count;
        while (ends_in_obstacle_ && is_past_last_obstacle(victim.key(reached - 1))) {
            --reached;
        }
        resolver.add_body(victim.target, {victim.crossings.data(), reached}, Reason::none, spare);
    }
    for (; obstacle != obstacles_.end(); ++obstacle) {
        resolver.add_obstacle(obstacle->target, obstacle->crossing, obstacle->cost_m);
    }

    // A body's contacts were appended together, though another body or a wall may lie between its capsules.
    for (Contact* next = first; next != ruling.contacts.end(); ++next) {
        sift_last(first, next + 1, [](const Contact& a, const Contact& b) {
            return a.distance_m <= b.distance_m &&
                   std::tie(a.distance_m, a.entity, a.capsule) < std::tie(b.distance_m, b.entity, b.capsule);
        });
    }
    if (resolver.has_hit()) {
        ruling.outcome = Outcome::hit;
        ruling.reason = Reason::none;
    } else if (const auto ending = resolver.ending(); ending && ruling.outcome == Outcome::miss) {
        ruling.outcome = Outcome::blocked;
        ruling.reason = *ending;
    }
}

}  // namespace hantei
