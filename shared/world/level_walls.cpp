#include <algorithm>
#include <limits>
#include <tuple>

#include "shared/geometry/backdrop.hpp"
#include "shared/geometry/cast.hpp"
#include "shared/geometry/direction.hpp"
#include "shared/geometry/passage.hpp"
#include "shared/world/insert_sorted.hpp"
#include "shared/world/mesh_shells.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Crossings this close together are one surface, met where its triangles join.
constexpr double same_surface_m = 1e-6;

/// The part of a ray that one piece of wall, or one primitive, takes up, in metres.
struct Piece {
    /// Where the ray, with its radius, first touches the primitive.
    double entry;
    PrimitiveId primitive;
    Passage passage;

    bool operator<(const Piece& other) const {
        return std::tie(entry, primitive, passage.thickness, passage.release) <
               std::tie(other.entry, other.primitive, other.passage.thickness, other.passage.release);
    }
};

using Surfaces = FixedVector<Piece, max_surfaces_per_ray>;

/// Room for each of the three `SurfaceLists`, and for the infinitely thick piece that ends a full one.
using Pieces = FixedVector<Piece, 3 * (max_surfaces_per_ray + 1)>;

/// The surfaces that a ray meets, each list in order of distance.
struct SurfaceLists {
    /// Planes and boxes, which know their own thickness.
    Surfaces solids;
    /// Triangles that the centre line crosses, even beyond the ray's length, where a wall's back may be.
    Surfaces crossings;
    /// Triangles that the radius touches.
    Surfaces touches;
};

/// A ray with a radius, which is thin against what lies behind its backdrop.
struct ThickRay {
    const Ray& ray;
    double radius;
    std::span<const Plane> backdrop;

    template <typename Shape>
    [[nodiscard]] double radius_against(const Shape& shape) const {
        return radius <= negligible_distance || is_behind(backdrop, shape) ? 0 : radius;
    }
    template <typename Shape>
    [[nodiscard]] std::optional<RayHit> cast_at(const Shape& shape) const {
        return sphere_cast(ray, radius_against(shape), shape);
    }
};

void collect(const ThickRay& thick, const LevelShapes& shapes, const SearchTree& tree, SurfaceLists& found) {
    const Ray& ray = thick.ray;
    const ShearedRay sheared(ray);
    const double reach = shapes.triangles.empty() ? ray.length : endless;
    const SweptBounds sweep{{ray.origin, ray.direction, reach}, Vec3(thick.radius), thick.radius};
    search(shapes, tree, sweep, sheared, [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
        constexpr bool is_triangle = std::is_same_v<Shape, Triangle>;
        const double radius = thick.radius_against(shape);
        if constexpr (is_triangle) {
            if (const auto at = sheared.distance_to(shape))
                insert_sorted(found.crossings, {*at, id, {*at, 0, *at}});
            if (radius == 0) return reach;
        }
        const auto hit = sphere_cast(ray, radius, shape);
        if (!hit) return reach;
        Passage passage{hit->distance, endless, endless};
        if constexpr (!std::is_same_v<Shape, Plane>)
            passage = passage_through(ray, radius, shape, hit->distance);
        insert_sorted(is_triangle ? found.touches : found.solids, {hit->distance, id, passage});
        return reach;
    });
}

/// Pairs front faces with back faces like brackets, so that solids that overlap, nest or are hollow come out
/// right.
class FacePairing {
public:
    FacePairing(const Level& level, const Ray& ray, Pieces& pieces)
        : shapes_(level.shapes()), shells_(level.shells()), ray_(ray), pieces_(pieces) {}

    /// The crossings of one surface. Where two solids meet, the first is left before the second is entered.
    void cross(std::span<const Piece> surface) {
        FixedVector<const Piece*, max_surfaces_per_ray> fronts, backs;
        for (const Piece& face : surface) {
            if (shells_.is_overlay(face.primitive)) {
                pieces_.push_back(face);
                continue;
            }
            auto& side = dot(shells_.outward(shapes_, face.primitive), ray_.direction) < 0 ? fronts : backs;
            const auto is_twin = [&](const Piece* other) { return are_one_shell(*other, face); };
            if (std::none_of(side.begin(), side.end(), is_twin)) side.push_back(&face);
        }
        for (const Piece*& back : backs) {
            if (leave_own_shell(*back)) back = nullptr;
        }
        for (const Piece* front : fronts) {
            open_.push_back(*front);
        }
        for (const Piece* back : backs) {
            if (back != nullptr && !leave_own_shell(*back) && !leave_other_shell(*back)) add_unmatched(*back);
        }
    }

    void finish() {
        for (const Piece& front : open_) {
            add_unmatched(front);
        }
    }

private:
    [[nodiscard]] bool are_one_shell(const Piece& a, const Piece& b) const {
        return shells_.shell_of(a.primitive) == shells_.shell_of(b.primitive);
    }

    /// Ends, at `back`, the innermost open piece that `matches`. Returns whether there was one.
    template <typename Matches>
    bool leave(const Piece& back, const Matches& matches) {
        for (std::size_t i = open_.size(); i-- > 0;) {
            const Piece& front = open_[i];
            if (!matches(front)) continue;
            const double thickness = std::max(back.entry - front.entry, 0.0);
            pieces_.push_back(
                {front.entry, front.primitive, {front.entry, thickness, front.entry + thickness}});
            open_.erase(&front);
            return true;
        }
        return false;
    }

    bool leave_own_shell(const Piece& back) {
        return leave(back, [&](const Piece& front) { return are_one_shell(front, back); });
    }

    /// A hollow ends the closed shell around it, and one sheet ends a wall that another began. A stray face
    /// cannot end a closed shell, nor the face that it lies on.
    bool leave_other_shell(const Piece& back) {
        return leave(back, [&](const Piece& front) {
            return shells_.is_closed(front.primitive) == shells_.is_closed(back.primitive) &&
                   back.entry > front.entry + same_surface_m;
        });
    }

    /// Nothing says how thick the solid behind such a face is, so it is taken to fill its shell's bounds.
    void add_unmatched(const Piece& face) {
        Passage passage = passage_through(ray_, 0, shells_.bounds(shapes_, face.primitive), face.entry);
        passage.release = std::max(passage.release, face.entry);
        pieces_.push_back({face.entry, face.primitive, passage});
    }

    const LevelShapes& shapes_;
    const MeshShells& shells_;
    const Ray& ray_;
    Pieces& pieces_;
    /// The front faces that have been crossed and not yet matched.
    Surfaces open_;
};

void add_crossed(Pieces& pieces, const Surfaces& crossings, const Level& level, const ThickRay& thick) {
    FacePairing pairing(level, thick.ray, pieces);
    for (const Piece* first = crossings.begin(); first != crossings.end();) {
        const Piece* last = std::find_if(first, crossings.end(), [&](const Piece& next) {
            return next.entry > first->entry + same_surface_m;
        });
        pairing.cross({first, last});
        first = last;
    }
    pairing.finish();
    if (crossings.full()) {
        const Piece& last = crossings.back();
        pieces.push_back({last.entry, last.primitive, {last.entry, endless, endless}});
    }
    for (Piece& piece : pieces) {
        if (const auto hit = thick.cast_at(level.shapes().triangle(piece.primitive)))
            piece.entry = hit->distance;
    }
}

/// Touches of one material that follow without a break are one piece, without thickness.
void add_touched(Pieces& pieces, const Surfaces& touches, const LevelShapes& shapes) {
    Piece* const runs = pieces.end();
    for (const Piece& touch : touches) {
        Piece* const run = std::find_if(runs, pieces.end(), [&](const Piece& earlier) {
            return touch.entry <= earlier.passage.release + same_surface_m &&
                   shapes.material(earlier.primitive) == shapes.material(touch.primitive);
        });
        if (run == pieces.end()) {
            pieces.push_back(touch);
        } else {
            run->passage.release = std::max(run->passage.release, touch.passage.release);
        }
    }
}

}  // namespace

void Level::for_each_wall(const Ray& ray, double radius, FunctionRef<bool(const Wall&)> visit,
                          std::span<const Plane> backdrop) const {
    if (empty()) return;
    const ThickRay thick{ray, radius, backdrop};
    SurfaceLists found;
    collect(thick, shapes_, search_tree_, found);

    Pieces pieces;
    if (!found.crossings.empty()) add_crossed(pieces, found.crossings, *this, thick);
    add_touched(pieces, found.touches, shapes_);
    pieces.append(found.solids.data(), found.solids.size());
    for (const Surfaces* list : {&found.solids, &found.touches}) {
        if (list->full())
            pieces.push_back(
                {list->back().entry, list->back().primitive, {list->back().entry, endless, endless}});
    }
    std::sort(pieces.begin(), pieces.end());

    for (const auto& [entry, id, passage] : pieces) {
        const auto hit = shapes_.with_shape(id, [&](const auto& shape) { return thick.cast_at(shape); });
        // There is no hit when the piece begins beyond the ray's length.
        if (!hit ||
            !visit({{*hit, shapes_.material(id), id}, passage.thickness, passage.start, passage.release}))
            return;
    }
}

}  // namespace hantei
