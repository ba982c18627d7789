#include <algorithm>
#include <limits>
#include <tuple>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/direction.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/world/insert_sorted.hpp"
#include "shared/world/level.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Crossings this close together are one surface, met where its triangles join.
constexpr double same_surface_m = 1e-6;

/// The part of a ray that one wall, or one primitive, takes up, in metres.
struct RayInterval {
    double entry;
    PrimitiveId primitive;
    double thickness = 0;
    /// Whether the entry is where the ray's radius touches, rather than where its centre line does.
    bool by_radius = false;

    [[nodiscard]] double exit() const { return entry + thickness; }
    bool operator<(const RayInterval& other) const {
        return std::tie(entry, primitive) < std::tie(other.entry, other.primitive);
    }
};

using Surfaces = FixedVector<RayInterval, max_surfaces_per_ray>;

/// Room for each of the three `SurfaceLists`, and for the infinitely thick wall that ends a full one.
using Walls = FixedVector<RayInterval, 3 * (max_surfaces_per_ray + 1)>;

/// The surfaces that a ray meets, each list in order of distance.
struct SurfaceLists {
    /// Planes and boxes, which know their own thickness.
    Surfaces solids;
    /// Triangles that the centre line crosses, even beyond the ray's length, where a wall's back may be.
    Surfaces crossings;
    /// Triangles that the radius touches, each with how long it stays in touch.
    Surfaces touches;
};

class SurfaceCollector {
public:
    SurfaceCollector(const Ray& ray, double radius) : ray_(ray), sheared_(ray), radius_(radius) {}

    const SurfaceLists& collect(const LevelShapes& shapes, const SearchTree& tree) {
        double reach = endless;
        if (shapes.triangles.empty()) reach = ray_.length;
        const SweptBounds sweep{{ray_.origin, ray_.direction, reach}, Vec3(radius_), radius_};
        search(shapes, tree, sweep, sheared_, [&](PrimitiveId id, const auto& shape) {
            add(id, shape);
            return reach;
        });
        return found_;
    }

private:
    void add(PrimitiveId id, const Plane& plane) {
        const auto hit = sphere_cast(ray_, radius_, plane);
        if (hit) insert_sorted(found_.solids, {hit->distance, id, endless, true});
    }

    void add(PrimitiveId id, const OrientedBox& box) {
        const auto hit = sphere_cast(ray_, radius_, box);
        if (!hit) return;
        const Ray line{ray_.origin, ray_.direction, endless};
        const auto entry = raycast(line, box);
        const auto exit = exit_distance(line, box);
        insert_sorted(found_.solids, {hit->distance, id, entry && exit ? *exit - entry->distance : 0, true});
    }

    void add(PrimitiveId id, const Triangle& triangle) {
        if (const auto distance = sheared_.distance_to(triangle))
            insert_sorted(found_.crossings, {*distance, id});
        if (radius_ <= negligible_distance) return;
        const auto first = sphere_cast(ray_, radius_, triangle);
        if (!first) return;

        const double size = length(triangle.b - triangle.a) + length(triangle.c - triangle.a);
        const double beyond = size + 3 * radius_;
        const auto last =
            sphere_cast({ray_.at(first->distance + beyond), -ray_.direction, beyond}, radius_, triangle);
        insert_sorted(found_.touches, {first->distance, id, last ? beyond - last->distance : 0, true});
    }

    Ray ray_;
    ShearedRay sheared_;
    double radius_;
    SurfaceLists found_;
};

/// Pairs front faces with back faces like brackets, so that a sheet before a wall, or one solid within
/// another, comes out right.
class FacePairing {
public:
    FacePairing(const LevelShapes& shapes, Walls& walls) : shapes_(shapes), walls_(walls) {}

    /// One surface, as the first of its triangles that face the ray and the first that face away. With both,
    /// it is either where two solids meet or a sheet that has two sides.
    void cross(const RayInterval* entering, const RayInterval* leaving) {
        if (entering && leaving && innermost_like(*leaving)) {
            leave(*leaving);
            enter(*entering);
        } else if (entering && leaving) {
            walls_.push_back(*entering);
        } else if (entering) {
            enter(*entering);
        } else if (leaving) {
            leave(*leaving);
        }
    }

private:
    /// The latest unfinished wall of the same material, as a place in `open_`.
    std::size_t* innermost_like(const RayInterval& crossing) {
        const MaterialIndex material = shapes_.material(crossing.primitive);
        for (std::size_t i = open_.size(); i-- > 0;) {
            if (shapes_.material(walls_[open_[i]].primitive) == material) return &open_[i];
        }
        return nullptr;
    }

    void enter(const RayInterval& crossing) {
        open_.push_back(walls_.size());
        walls_.push_back(crossing);
    }

    void leave(const RayInterval& crossing) {
        if (open_.empty()) {
            walls_.push_back(crossing);
            return;
        }
        const std::size_t* place = innermost_like(crossing);
        if (!place) place = &open_.back();
        RayInterval& wall = walls_[*place];
        wall.thickness = crossing.entry - wall.entry;
        open_.erase(place);
    }

    const LevelShapes& shapes_;
    Walls& walls_;
    /// The walls entered and not yet left, as indices.
    FixedVector<std::size_t, max_surfaces_per_ray> open_;
};

void add_crossed_walls(Walls& walls, const Surfaces& crossings, const LevelShapes& shapes,
                       const Vec3& direction) {
    FacePairing pairing(shapes, walls);
    for (const RayInterval* next = crossings.begin(); next != crossings.end();) {
        const RayInterval* entering = nullptr;
        const RayInterval* leaving = nullptr;
        for (const double end = next->entry + same_surface_m; next != crossings.end() && next->entry <= end;
             ++next) {
            const auto [a, b, c] = shapes.triangle(next->primitive);
            const RayInterval*& side = dot(cross(b - a, c - a), direction) < 0 ? entering : leaving;
            if (!side) side = next;
        }
        pairing.cross(entering, leaving);
    }
}

/// Joins touches of one material that follow without a break.
Surfaces joined_touches(const Surfaces& touches, const LevelShapes& shapes) {
    Surfaces runs;
    for (const RayInterval& touch : touches) {
        RayInterval* const run = std::find_if(runs.begin(), runs.end(), [&](const RayInterval& earlier) {
            return touch.entry <= earlier.exit() + same_surface_m &&
                   shapes.material(earlier.primitive) == shapes.material(touch.primitive);
        });
        if (run == runs.end()) {
            runs.push_back(touch);
        } else {
            run->thickness = std::max(run->thickness, touch.exit() - run->entry);
        }
    }
    return runs;
}

/// A run of touches is the radius arriving at a crossed wall, leaving one, or grazing something else.
void add_touched_walls(Walls& walls, const Surfaces& touches, const LevelShapes& shapes) {
    const Walls crossed = walls;
    for (const RayInterval& run : joined_touches(touches, shapes)) {
        const RayInterval* const wall =
            std::find_if(crossed.begin(), crossed.end(), [&](const RayInterval& other) {
                return other.entry <= run.exit() && run.entry <= other.exit() &&
                       shapes.material(other.primitive) == shapes.material(run.primitive);
            });
        if (wall == crossed.end()) {
            walls.push_back({run.entry, run.primitive, 0, true});
        } else if (run.entry <= wall->entry) {
            walls[static_cast<std::size_t>(wall - crossed.begin())] = {run.entry, run.primitive,
                                                                       wall->thickness, true};
        }
    }
}

Walls walls_in(const SurfaceLists& surfaces, const LevelShapes& shapes, const Vec3& direction) {
    Walls walls;
    add_crossed_walls(walls, surfaces.crossings, shapes, direction);
    add_touched_walls(walls, surfaces.touches, shapes);
    for (const RayInterval& solid : surfaces.solids) {
        walls.push_back(solid);
    }
    for (const Surfaces* list : {&surfaces.solids, &surfaces.crossings, &surfaces.touches}) {
        if (list->full())
            walls.push_back({list->back().entry, list->back().primitive, endless, list->back().by_radius});
    }
    std::sort(walls.begin(), walls.end(), [](const RayInterval& a, const RayInterval& b) {
        return std::tie(a.entry, a.primitive, a.thickness, a.by_radius) <
               std::tie(b.entry, b.primitive, b.thickness, b.by_radius);
    });
    return walls;
}

}  // namespace

void Level::for_each_wall(const Ray& ray, double radius, FunctionRef<bool(const Wall&)> visit,
                          std::span<const Plane> /*backdrop*/) const {
    if (empty()) return;
    SurfaceCollector collector(ray, radius);
    for (const RayInterval& wall :
         walls_in(collector.collect(shapes_, search_tree_), shapes_, ray.direction)) {
        const auto hit = shapes_.with_shape(wall.primitive, [&](const auto& shape) {
            return sphere_cast(ray, wall.by_radius ? radius : 0, shape);
        });
        // There is no hit when the wall begins beyond the ray's length.
        if (!hit || !visit({{*hit, shapes_.material(wall.primitive), wall.primitive}, wall.thickness}))
            return;
    }
}

}  // namespace hantei
