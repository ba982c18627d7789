#include "shared/judge/pellet.hpp"

#include "shared/geometry/backdrop.hpp"
#include "shared/geometry/cast.hpp"
#include "shared/geometry/chord.hpp"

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

}  // namespace

inline void Pellet::collect() {
    const Beam beam(shot_.origin, direction_, shot_.range_m, shot_.radius_m);
    if (shot_.radius_m > 0) find_backdrop();
    if (shot_.targets().has_shift()) [[unlikely]] {
        test_with_shift(beam);
    } else {
        shot_.history.for_each_body_along(
            beam, shot_.weapon.layers, shot_.view, shot_.attacker(),
            [&](const Candidate& candidate) { return test_body<false>(candidate); });
    }
    if (!shot_.history.props().empty()) test_props(beam);
    if (!shot_.game.level.empty()) test_level();
}

// Flattened, as is `HitResolver::add_body`: the calls between them cost 7 % of a shot.
[[gnu::flatten]] void Pellet::trace(std::uint8_t index, Ruling& ruling, std::size_t& spare) {
    collect();
    if (victim_count_ == 0 && walls_.empty()) return;
    HitResolver resolver(shot_.rules, ruling.contacts, index);
    resolve(resolver, ruling.contacts, spare);
    if (resolver.has_hit()) {
        ruling.outcome = Outcome::hit;
        ruling.reason = Reason::none;
    } else if (const auto ending = resolver.ending(); ending && ruling.outcome == Outcome::miss) {
        ruling.outcome = Outcome::blocked;
        ruling.reason = *ending;
    }
}

double Pellet::trace_first_run(double near_m, HitResolver& resolver, Contacts& out, std::size_t& spare) {
    collect();
    double end_m = walls_.release_m(near_m);
    std::size_t reached = 0;
    for (; reached < victim_count_; ++reached) {
        const Victim& victim = victims_[order_[reached]];
        if (victim.crossings[0].distance_m > end_m) break;
        end_m = walls_.release_m(std::max(end_m, victim.crossings[victim.count - 1].distance_m));
    }
    victim_count_ = reached;
    walls_.drop_beyond(end_m);
    resolve(resolver, out, spare);
    return end_m;
}

[[gnu::noinline]] void Pellet::find_backdrop() {
    const Ray path = ray();
    const Sphere start{path.origin, shot_.radius_m};
    backdrop_ = backdrop_of(start, path.direction, shot_.game.level, [&](BoxVisitor visit) {
        shot_.targets().for_each_with_boxes_near({start.centre, Vec3(0), 0}, start.radius,
                                                 [&](const Body& body) {
                                                     for (const std::uint8_t i : body.boxes()) {
                                                         visit(body.box(i), path.direction);
                                                     }
                                                 });
    });
}

[[gnu::noinline]] void Pellet::test_with_shift(const Beam& beam) {
    const Targets targets = shot_.targets();
    shot_.history.for_each_body_along(
        beam, shot_.weapon.layers, shot_.view, shot_.attacker(), [&](const Candidate& candidate) {
            return targets.is_aboard(candidate.state()) ? horizon_m() : test_body<false>(candidate);
        });
    const Ray unshifted = targets.attacker().vehicle_shift.undo(ray());
    shot_.history.for_each_body_along(
        Beam(unshifted, shot_.radius_m + shift_rounding_m), shot_.weapon.layers, shot_.view, shot_.attacker(),
        [&](const Candidate& candidate) {
            return targets.is_aboard(candidate.state()) ? test_body<true>(candidate) : horizon_m();
        });
}

inline double Pellet::horizon_m() const {
    return std::min(ends_in_victim_ ? victims_[order_[victim_count_ - 1]].crossings[0].distance_m : infinity,
                    walls_.horizon_m());
}

template <bool IsShifted>
inline Body Pellet::place(const Candidate& candidate) const {
    if constexpr (IsShifted) return shot_.targets().as_met(candidate.body());
    return candidate.body();
}

template <bool IsShifted>
inline double Pellet::test_body(const Candidate& candidate) {
    if (candidate.bounds.has_solids || !shot_.passed.empty()) [[unlikely]] {
        test_with_solids<IsShifted>(candidate);
    } else if (shot_.targets().tests_capsules(candidate.state())) {
        test_capsules<IsShifted>(candidate, candidate.capsules);
    }
    return horizon_m();
}

template <bool IsShifted>
[[gnu::noinline]] void Pellet::test_with_solids(const Candidate& candidate) {
    const PartBits tested =
        shot_.targets().tests_capsules(candidate.state()) ? candidate.capsules : PartBits{};
    const PartBits armour = tested & candidate.bounds.armour, soft = tested - armour;
    const bool is_passed = std::ranges::count(shot_.passed, candidate.state().entity) > 0;
    const auto capsules =
        soft.empty() || is_passed ? std::span<const Crossing>() : test_capsules<IsShifted>(candidate, soft);
    const Body body = place<IsShifted>(candidate);
    const Ray local = body.to_local(ray());
    const auto test = [&](std::uint8_t part, const auto& shape, double radius) {
        const auto hit = sphere_cast(local, radius, shape);
        if (!hit) return;
        walls_.add(target_of(body), part_crossing(body.to_world(*hit), body.rig(), part),
                   passage_through(local, radius, shape, hit->distance), capsules);
    };
    const double radius = shot_.radius_m;
    for (const std::uint8_t i : armour) {
        test(i, body.local_capsule(i), radius == 0 ? 0 : radius_against<IsShifted>(candidate));
    }
    if (!shot_.targets().tests_boxes(candidate.rig, candidate.state())) return;
    for (const std::uint8_t i : body.boxes()) {
        test(box_part(i), body.local_box(i),
             !backdrop_.empty() && is_behind(backdrop_, body.box(i)) ? 0 : radius);
    }
}

/// Props are tested only as far as the other bodies let the pellet get. A victim among them does not shorten
/// that, so the result does not depend on their order.
[[gnu::noinline]] void Pellet::test_props(const Beam& beam) {
    if (ends_in_victim_) length_m_ = last_crossing_m();
    shot_.history.for_each_prop_along(beam, shot_.weapon.layers, shot_.view, shot_.attacker(),
                                      std::min(length_m_, walls_.horizon_m()),
                                      [&](const Candidate& candidate) {
                                          test_body<false>(candidate);
                                          return walls_.horizon_m();
                                      });
}

double Pellet::last_crossing_m() const {
    double last_m = 0;
    for (std::size_t i = 0; i < victim_count_; ++i) {
        const Victim& victim = victims_[order_[i]];
        last_m = std::max(last_m, victim.crossings[victim.count - 1].distance_m);
    }
    return last_m;
}

template <bool IsShifted>
[[gnu::noinline]] double Pellet::radius_against(const Candidate& candidate) const {
    const Ray path = ray();
    const double radius = shot_.radius_m;
    return is_leaving(place<IsShifted>(candidate), shot_.weapon.layers, {path.origin, radius}, path.direction)
               ? 0
               : radius;
}

/// The narrow phase. The crossings are valid until it is next called. Flattened, so that the body and each
/// chord stay in registers.
template <bool IsShifted>
[[gnu::flatten]] std::span<const Crossing> Pellet::test_capsules(const Candidate& candidate, PartBits soft) {
    const double radius = shot_.radius_m == 0 ? 0 : radius_against<IsShifted>(candidate);
    const Body body = place<IsShifted>(candidate);
    const Ray local = body.to_local(ray());

    // All the casts come first, so that the CPU can overlap their square roots and divisions.
    std::array<RayHit, max_capsules_per_rig> hits;
    std::array<std::uint8_t, max_capsules_per_rig> capsules;
    std::size_t count = 0;
    for (const std::uint8_t capsule : soft) {
        const Capsule bone = body.local_capsule(capsule);
        const auto hit = radius == 0 ? chord::first_hit(local, bone) : sphere_cast(local, radius, bone);
        if (!hit) continue;
        capsules[count] = capsule;
        hits[count++] = {hit->distance, hit->point, hit->normal};
    }
    if (count == 0) return {};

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
        victim.crossings[rank] = part_crossing(body.to_world(hits[i]), body.rig(), capsules[i]);
    }
    add_victim();
    return {victim.crossings.data(), count};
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

void Pellet::test_level() {
    const Level& level = shot_.game.level;

    // A wall inside the body that ends the pellet still hides capsules, so the ray runs to the last of them.
    Ray ray = this->ray();
    if (ends_in_victim_) ray.length = last_crossing_m();
    const auto add_wall = [&](const Wall& wall) {
        walls_.add(level_target, wall_crossing(wall.entry, wall.entry.material),
                   {wall.start, wall.thickness, wall.release});
        return wall.entry.distance <= walls_.horizon_m();
    };
    const double radius = shot_.radius_m;
    if (shot_.rules.pierce_walls_m > 0) {
        level.for_each_wall(ray, radius, add_wall, backdrop_);
    } else if (const auto hit = level.cast(ray, radius, backdrop_, 0)) {
        add_wall({*hit, infinity, hit->distance, infinity});
    }
}

bool Pellet::enters_capsule(double from_m, double to_m) const {
    return std::any_of(order_.data(), order_.data() + victim_count_, [&](std::uint8_t index) {
        const Victim& victim = victims_[index];
        return std::any_of(
            victim.crossings.data(), victim.crossings.data() + victim.count,
            [&](const Crossing& at) { return at.distance_m >= from_m && at.distance_m < to_m; });
    });
}

/// Merges the victims and the obstacles into one path.
void Pellet::resolve(HitResolver& resolver, Contacts& out, std::size_t& spare) const {
    const Obstacles obstacles = walls_.empty() ? Obstacles{} : walls_.join([&](double from_m, double to_m) {
        return enters_capsule(from_m, to_m);
    });
    const auto key_of = [](const Obstacle& obstacle) {
        return SortKey{obstacle.crossing.distance_m, obstacle.target.entity, obstacle.crossing.part};
    };
    const bool ends_in_obstacle = !obstacles.empty() && obstacles.back().cost_m == infinity;

    Contact* const first = out.end();
    const Obstacle* obstacle = obstacles.begin();
    for (std::size_t i = 0; i < victim_count_; ++i) {
        const Victim& victim = victims_[order_[i]];
        std::size_t reached = victim.count;
        while (ends_in_obstacle && reached > 0 && key_of(obstacles.back()) < victim.key(reached - 1)) {
            --reached;
        }
        if (reached == 0) break;
        const auto pass_obstacles_before = [&](std::size_t capsule) {
            for (; obstacle != obstacles.end() && key_of(*obstacle) < victim.key(capsule); ++obstacle) {
                resolver.add_obstacle(*obstacle, spare);
            }
        };
        pass_obstacles_before(0);
        const std::span capsules(victim.crossings.data(), reached);
        const bool has_choice =
            shot_.rules.counts == CapsuleRule::best && shot_.rules.blocked_by(victim.target) == Reason::none;
        const std::size_t counted =
            has_choice ? counted_capsule(shot_.rules, capsules, {obstacle, obstacles.end()}) : 0;
        pass_obstacles_before(counted);
        resolver.add_body(victim.target, capsules, counted, Reason::none, spare);
    }
    for (; obstacle != obstacles.end(); ++obstacle) {
        resolver.add_obstacle(*obstacle, spare);
    }

    // A body's contacts were appended together, though another body or a wall may lie between its capsules.
    for (Contact* next = first; next != out.end(); ++next) {
        sift_last(first, next + 1, [](const Contact& a, const Contact& b) {
            return a.distance_m <= b.distance_m &&
                   std::tie(a.distance_m, a.entity, a.part) < std::tie(b.distance_m, b.entity, b.part);
        });
    }
}

}  // namespace hantei
