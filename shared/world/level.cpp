#include "shared/world/level.hpp"

#include <glm/common.hpp>

#include "shared/geometry/backdrop.hpp"
#include "shared/geometry/cast.hpp"
#include "shared/geometry/direction.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/world/insert_sorted.hpp"
#include "shared/world/level_checks.hpp"
#include "shared/world/mesh_shells.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

/// How many overlap candidates are put in order by one search.
constexpr std::size_t overlap_batch = 256;

/// The search radius that `nearest` tries first. It widens from there, so a generous limit costs nothing near
/// a wall.
constexpr double first_search_gap_m = 1;

/// The least (distance, primitive) so far, among those no further than a limit.
struct Closest {
    static constexpr PrimitiveId none = ~PrimitiveId{0};

    double distance;
    PrimitiveId primitive = none;

    bool improved_by(double other_distance, PrimitiveId other) {
        const bool closer = other_distance < distance || (other_distance == distance && other < primitive);
        if (closer) *this = {other_distance, other};
        return closer;
    }
};

SweptBounds sweep_of(const Capsule& capsule, const Vec3& direction, double travel) {
    const Vec3 half_axis = (capsule.b - capsule.a) * 0.5;
    return {{capsule.a + half_axis, direction, travel},
            glm::abs(half_axis) + capsule.radius,
            length(half_axis) + capsule.radius};
}

/// Visits at least the primitives within `gap` of the capsule.
template <typename Visit>
void search_around(const LevelShapes& shapes, const SearchTree& tree, const Capsule& capsule, double gap,
                   Visit visit) {
    const SweptBounds still =
        sweep_of({capsule.a, capsule.b, capsule.radius + std::max(gap, 0.0)}, {0, 1, 0}, 0);
    search(shapes, tree, still, ShearedRay(still.ray), [&](PrimitiveId id, const auto&) {
        visit(id);
        return 0.0;
    });
}

LevelContact contact_with(const LevelShapes& shapes, PrimitiveId id, const Capsule& capsule) {
    return {shapes.with_shape(id, [&](const auto& shape) { return separation(capsule, shape); }),
            shapes.material(id), id};
}

/// The nearest hit that `cast_at(shape)` finds along the sweep.
template <typename Cast>
std::optional<LevelHit> first_hit(const LevelShapes& shapes, const SearchTree& tree, const SweptBounds& sweep,
                                  Cast cast_at) {
    Closest closest{sweep.ray.length};
    std::optional<LevelHit> first;
    search(shapes, tree, sweep, ShearedRay(sweep.ray), [&](PrimitiveId id, const auto& shape) {
        const std::optional<RayHit> hit = cast_at(shape);
        if (hit && closest.improved_by(hit->distance, id)) first = LevelHit{*hit, tree.materials[id], id};
        return closest.distance;
    });
    return first;
}

/// A thin ray, sheared once for all the triangles that it is tested against.
class ThinRay {
public:
    explicit ThinRay(const Ray& ray) : sweep_{ray, Vec3(0), 0}, sheared_(ray) {}

    template <typename Visit>
    void search_in(const LevelShapes& shapes, const SearchTree& tree, Visit visit) const {
        search(shapes, tree, sweep_, sheared_, visit);
    }

    [[nodiscard]] std::optional<double> distance_to(const Triangle& triangle) const {
        return sheared_.distance_to(triangle);
    }

    template <typename Solid>
    [[nodiscard]] std::optional<double> distance_to(const Solid& solid) const {
        const auto hit = raycast(sweep_.ray, solid);
        return hit ? std::optional(hit->distance) : std::nullopt;
    }

private:
    SweptBounds sweep_;
    ShearedRay sheared_;
};

/// Computes a normal for the nearest hit alone. Flattened, so that the traversal keeps its query in
/// registers.
[[gnu::flatten]] std::optional<LevelHit> first_thin_hit(const LevelShapes& shapes, const SearchTree& tree,
                                                        const Ray& ray) {
    const ThinRay thin(ray);
    Closest closest{ray.length};
    Triangle triangle{};
    thin.search_in(shapes, tree, [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
        const auto distance = thin.distance_to(shape);
        if (distance && closest.improved_by(*distance, id)) {
            if constexpr (std::is_same_v<Shape, Triangle>) triangle = shape;
        }
        return closest.distance;
    });
    const PrimitiveId id = closest.primitive;
    if (id == Closest::none) return std::nullopt;
    const MaterialIndex material = tree.materials[id];
    if (id >= shapes.first_triangle()) return LevelHit{hit_on(triangle, ray, closest.distance), material, id};
    return LevelHit{*shapes.with_shape(id, [&](const auto& solid) { return raycast(ray, solid); }), material,
                    id};
}

}  // namespace

Result<Level> Level::from(LevelShapes shapes, LevelTree tree) {
    if (const auto valid = check(shapes); !valid) return valid.error();
    if (const auto valid = check(tree, shapes); !valid) return valid.error();
    Level level;
    level.search_tree_ = SearchTree(tree, shapes);
    if (!shapes.triangles.empty())
        level.shells_ = std::make_shared<const MeshShells>(shapes, level.search_tree_);
    level.shapes_ = std::move(shapes);
    level.tree_ = std::move(tree);
    return level;
}

Result<Level> Level::from(LevelShapes shapes) {
    auto tree = build_level_tree(shapes);
    if (!tree) return tree.error();
    return from(std::move(shapes), *std::move(tree));
}

std::optional<LevelHit> Level::cast(const Ray& ray, double radius) const {
    if (empty()) return std::nullopt;
    if (radius <= negligible_distance) return first_thin_hit(shapes_, search_tree_, ray);
    return first_hit(shapes_, search_tree_, {ray, Vec3(radius), radius},
                     [&](const auto& shape) { return sphere_cast(ray, radius, shape); });
}

std::optional<LevelHit> Level::cast(const Ray& ray, double radius, std::span<const Plane> backdrop,
                                    double thin_radius) const {
    if (backdrop.empty() || empty()) return cast(ray, radius);
    return first_hit(shapes_, search_tree_, {ray, Vec3(radius), radius}, [&](const auto& shape) {
        return sphere_cast(ray, is_behind(backdrop, shape) ? thin_radius : radius, shape);
    });
}

std::optional<LevelHit> Level::cast(const Capsule& capsule, const Vec3& direction, double length) const {
    if (empty()) return std::nullopt;
    return first_hit(shapes_, search_tree_, sweep_of(capsule, direction, length),
                     [&](const auto& shape) { return capsule_cast(capsule, direction, length, shape); });
}

bool Level::blocks(const Vec3& from, const Vec3& to) const {
    if (empty()) return false;
    const double span = length(to - from);
    const ThinRay thin({from, span > negligible_distance ? (to - from) / span : Vec3{0, 1, 0}, span});
    bool blocked = false;
    thin.search_in(shapes_, search_tree_, [&](PrimitiveId, const auto& shape) {
        const auto distance = thin.distance_to(shape);
        blocked = distance && *distance <= span;
        return blocked ? stop_search : span;
    });
    return blocked;
}

void Level::overlap(const Capsule& capsule, FunctionRef<void(const LevelContact&)> visit) const {
    if (empty()) return;
    for (PrimitiveId next = 0;;) {
        FixedVector<PrimitiveId, overlap_batch> candidates;
        search_around(shapes_, search_tree_, capsule, 0, [&](PrimitiveId id) {
            if (id >= next) insert_sorted(candidates, id);
        });
        for (const PrimitiveId id : candidates) {
            const LevelContact contact = contact_with(shapes_, id, capsule);
            if (contact.touching()) visit(contact);
        }
        if (!candidates.full()) return;
        next = candidates.back() + 1;
    }
}

std::optional<LevelContact> Level::nearest(const Capsule& capsule, double within) const {
    if (empty()) return std::nullopt;
    const double limit = std::min(BvhQuery::max_scale / 2, within);
    double gap = std::min(first_search_gap_m, limit);
    while (true) {
        Closest closest{gap};
        std::optional<LevelContact> least;
        search_around(shapes_, search_tree_, capsule, gap, [&](PrimitiveId id) {
            const LevelContact contact = contact_with(shapes_, id, capsule);
            if (closest.improved_by(contact.distance, id)) least = contact;
        });
        if (least || gap >= limit) return least;
        gap = std::min(gap * 3, limit);
    }
}

}  // namespace hantei
