#include "shared/judge/query.hpp"

#include <limits>
#include <tuple>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/chord.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

/// Casts are cut to this length, which is longer than any line through the world.
constexpr double max_cast_m = 4 * world_limit_m;
/// How many overlapping bodies are put in order at once.
constexpr std::size_t bodies_per_pass = 64;

Capsule to_local(const Body& body, const Capsule& capsule) {
    return {body.axes().to_local(capsule.a - body.position()),
            body.axes().to_local(capsule.b - body.position()), capsule.radius};
}

Sphere bounds_of(std::span<const Capsule> capsules) {
    Sphere bounds{lerp(capsules.front().a, capsules.back().b, 0.5), 0};
    for (const Capsule& capsule : capsules) {
        const double furthest_m =
            std::max(length(capsule.a - bounds.centre), length(capsule.b - bounds.centre));
        bounds.radius = std::max(bounds.radius, furthest_m + capsule.radius);
    }
    return bounds;
}

/// A sphere takes the routine that shots take, so that a query and a shot agree in every bit.
template <typename Shape>
std::optional<RayHit> cast_at(const Capsule& capsule, const Vec3& direction, double length_m,
                              const Shape& shape) {
    if (capsule.a == capsule.b) return sphere_cast({capsule.a, direction, length_m}, capsule.radius, shape);
    return capsule_cast(capsule, direction, length_m, shape);
}

std::optional<LevelHit> cast_at(const Capsule& capsule, const Vec3& direction, double length_m,
                                const Level& level) {
    if (capsule.a == capsule.b) return level.cast({capsule.a, direction, length_m}, capsule.radius);
    return level.cast(capsule, direction, length_m);
}

/// `place` is in the body's root space.
QueryHit hit_on(const Body& body, std::uint8_t part, const RayHit& place) {
    const RayHit world = body.to_world(place);
    return {body.state().entity, part,        part_of(body.rig(), part).material,
            world.distance,      world.point, world.normal};
}

/// Whether a hit sorts before the first one so far, by distance, entity and part.
bool comes_first(double distance_m, EntityId entity, std::uint8_t part,
                 const std::optional<QueryHit>& first) {
    return !first ||
           std::tuple(distance_m, entity, part) < std::tuple(first->distance_m, first->entity, first->part);
}

/// Replaces `first` if this hit comes before it. It is filled in place: copying a hit that was just put
/// together stalls store forwarding.
void consider(const Body& body, std::uint8_t part, const RayHit& place, std::optional<QueryHit>& first) {
    if (!comes_first(place.distance, body.state().entity, part, first)) return;
    QueryHit& hit = first.emplace();
    hit.entity = body.state().entity;
    hit.part = part;
    hit.material = part_of(body.rig(), part).material;
    hit.distance_m = place.distance;
    hit.point = body.to_world(place.point);
    hit.normal = body.axes().to_world(place.normal);
}

/// Not inlined, or the flattened routine below would hold all of this too.
[[gnu::noinline]] void test_capsules(const Capsule& capsule, const Vec3& direction, double length_m,
                                     const Candidate& candidate, std::optional<QueryHit>& first) {
    const Body body = candidate.body();
    const Capsule mover = to_local(body, capsule);
    const Vec3 local_direction = body.axes().to_local(direction);
    for (const std::uint8_t i : candidate.capsules) {
        if (const auto hit = cast_at(mover, local_direction, length_m, body.local_capsule(i)))
            consider(body, i, *hit, first);
    }
}

/// The same for a thin ray. Flattened, so that the body and each chord go from step to step in registers.
[[gnu::flatten]] void test_capsules(const Ray& ray, const Candidate& candidate,
                                    std::optional<QueryHit>& first) {
    const Body body = candidate.body();
    const Ray local = body.to_local(ray);
    // Keeping every chord lets the nearest be chosen without a branch, which no CPU could predict.
    std::array<std::array<double, 5>, max_capsules_per_rig> chords;
    std::size_t nearest = no_index;
    double nearest_m = std::numeric_limits<double>::infinity();
    for (const std::uint8_t i : candidate.capsules) {
        const auto found = chord::of_capsule<chord::End::entry>(local, body.local_capsule(i));
        if (!found) continue;
        const auto [depth, across] = found->centre;
        chords[i] = {depth, across.x, across.y, across.z, found->half_length};
        nearest += (i - nearest) * (found->entry() < nearest_m);
        nearest_m = std::min(nearest_m, found->entry());
    }
    if (nearest == no_index || nearest_m > ray.length) return;
    // A capsule at or behind the origin may or may not hold it.
    if (nearest_m <= 0)
        return test_capsules({ray.origin, ray.origin, 0}, ray.direction, ray.length, candidate, first);
    const auto [depth, x, y, z, half_length] = chords[nearest];
    const double radius = candidate.rig.capsules[nearest].radius_m * body.scale();
    consider(body, static_cast<std::uint8_t>(nearest),
             chord::hit_at_entry(local, {{depth, {x, y, z}}, half_length}, radius), first);
}

void test_boxes(const Capsule& capsule, const Vec3& direction, double length_m, const Body& body,
                std::optional<QueryHit>& first) {
    const Capsule mover = to_local(body, capsule);
    for (const std::uint8_t i : body.boxes()) {
        const auto hit = cast_at(mover, body.axes().to_local(direction), length_m, body.local_box(i));
        if (hit) consider(body, box_part(i), *hit, first);
    }
}

std::optional<QueryHit> deepest_overlap(std::span<const Capsule> capsules, const QueryFilter& filter,
                                        const Body& body) {
    std::optional<QueryHit> deepest;
    const auto weigh = [&](const Separation& found, std::uint8_t part) {
        if (!found.touching() || (deepest && -found.distance <= deepest->distance_m)) return;
        deepest = hit_on(body, part, {-found.distance, found.point, found.normal});
    };
    for (const Capsule& capsule : capsules) {
        const Capsule local = to_local(body, capsule);
        for (const std::uint8_t i : body.capsules(filter.layers)) {
            weigh(separation(local, body.local_capsule(i)), i);
        }
        for (const std::uint8_t i : filter.walls ? body.boxes() : PartBits{}) {
            weigh(separation(local, body.local_box(i)), box_part(i));
        }
    }
    return deepest;
}

void overlap_bodies(std::span<const Capsule> capsules, const QueryFilter& filter, const View& view,
                    const History& history, FunctionRef<void(const QueryHit&)> visit) {
    const Sphere bounds = bounds_of(capsules);
    for (EntityId visited = EntityId::none;;) {
        FixedVector<QueryHit, bodies_per_pass> hits;
        history.for_each_body_near({bounds.centre, Vec3(0), 0}, bounds.radius, view, [&](const Body& body) {
            if (body.state().entity <= visited || body.state().entity == filter.ignore) return;
            if (const auto hit = deepest_overlap(capsules, filter, body)) {
                insert_sorted(hits, *hit, [](const QueryHit& of) { return of.entity; });
            }
        });
        std::for_each(hits.begin(), hits.end(), visit);
        if (!hits.full()) return;
        visited = hits.back().entity;
    }
}

/// Whether no other capsule lies deeper in the primitive, nor an earlier one as deep.
bool is_deepest(std::span<const Capsule> capsules, std::size_t index, const Level& level,
                PrimitiveId primitive) {
    return level.shapes().with_shape(primitive, [&](const auto& shape) {
        const std::pair own(separation(capsules[index], shape).distance, index);
        for (std::size_t other = 0; other < capsules.size(); ++other) {
            if (other != index && std::pair(separation(capsules[other], shape).distance, other) < own)
                return false;
        }
        return true;
    });
}

}  // namespace

std::optional<QueryHit> cast(const Capsule& capsule, const Vec3& direction, double length_m,
                             const QueryFilter& filter, const View& view, const Game& game,
                             const History& history) {
    length_m = std::min(length_m, max_cast_m);
    std::optional<QueryHit> first;
    const bool has_walls = filter.walls && !game.level.empty();
    if (const auto wall = has_walls ? cast_at(capsule, direction, length_m, game.level) : std::nullopt) {
        first = {EntityId::none, no_index, wall->material, wall->distance, wall->point, wall->normal};
    }

    const bool is_ball = capsule.a == capsule.b;
    const Sphere bounds = is_ball ? Sphere{capsule.a, capsule.radius} : bounds_of({&capsule, 1});
    const Ray path{bounds.centre, direction, first ? first->distance_m : length_m};
    const auto test_body = [&](const Candidate& candidate) {
        if (is_ball && capsule.radius == 0) {
            test_capsules({capsule.a, direction, length_m}, candidate, first);
        } else {
            test_capsules(capsule, direction, length_m, candidate, first);
        }
        if (filter.walls && candidate.bounds.has_boxes)
            test_boxes(capsule, direction, length_m, candidate.body(), first);
        return first ? first->distance_m : length_m;
    };
    const Beam beam(path, bounds.radius);
    history.for_each_body_along(beam, filter.layers, view, filter.ignore, test_body);
    if (!history.props().empty()) {
        history.for_each_prop_along(beam, filter.layers, view, filter.ignore,
                                    first ? first->distance_m : length_m, test_body);
    }
    return first;
}

void overlap(std::span<const Capsule> capsules, const QueryFilter& filter, const View& view, const Game& game,
             const History& history, FunctionRef<void(const QueryHit&)> visit) {
    if (capsules.empty()) return;
    overlap_bodies(capsules, filter, view, history, visit);
    for (std::size_t index = 0; filter.walls && index < capsules.size(); ++index) {
        game.level.overlap(capsules[index], [&](const LevelContact& wall) {
            if (!is_deepest(capsules, index, game.level, wall.primitive)) return;
            visit({EntityId::none, no_index, wall.material, -wall.distance, wall.point, wall.normal});
        });
    }
}

}  // namespace hantei
