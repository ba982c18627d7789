#include "shared/relevance/occluders.hpp"

#include <glm/common.hpp>
#include <glm/ext/vector_float3.hpp>

#include "shared/geometry/raycast.hpp"
#include "shared/relevance/pending_subtrees.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

/// A line that is shorter than this, in metres, has no direction.
constexpr double shortest_line_m = 1e-3;

/// An affine function of position, for four points or boxes at once.
class Affine4 {
public:
    /// Its value is zero at `origin`.
    Affine4(const Vec3& gradient, const Vec3& origin) : at_zero_(static_cast<float>(-dot(gradient, origin))) {
        for (int axis = 0; axis < 3; ++axis) {
            gradient_[axis] = Float4(static_cast<float>(gradient[axis]));
            low_row_[axis] = row_start(gradient[axis] < 0 ? axis + 3 : axis);
            high_row_[axis] = row_start(gradient[axis] < 0 ? axis : axis + 3);
        }
    }

    [[nodiscard]] Float4 at(const Rows<3>& points) const {
        return of(points, {row_start(0), row_start(1), row_start(2)});
    }
    [[nodiscard]] Float4 least(const SearchTree::Bounds& bounds) const { return of(bounds, low_row_); }
    [[nodiscard]] Float4 most(const SearchTree::Bounds& bounds) const { return of(bounds, high_row_); }

private:
    using RowStarts = std::array<std::size_t, 3>;

    template <std::size_t Count>
    [[nodiscard]] Float4 of(const Rows<Count>& rows, const RowStarts& starts) const {
        return gradient_[0] * Float4(rows, starts[0]) + gradient_[1] * Float4(rows, starts[1]) +
               gradient_[2] * Float4(rows, starts[2]) + at_zero_;
    }

    std::array<Float4, 3> gradient_;
    Float4 at_zero_;
    RowStarts low_row_, high_row_;
};

/// Where the slice's line is within `wall_depth_m` of its wall.
Gate gate_of(const Slice& slice, const Vec3& forward) {
    const double approach = dot(forward, slice.wall.normal),
                 least = std::copysign(std::max(std::abs(approach), 1e-6), approach);
    const double middle_m = dot(slice.wall.point - slice.line.eye, slice.wall.normal) / least,
                 half_m = wall_depth_m / std::abs(least);
    return {static_cast<float>(middle_m - half_m), static_cast<float>(middle_m + half_m)};
}

/// Cuts shapes with a slice's plane, and hands the segments to its `Barriers`.
class Slicer {
public:
    Slicer(const Slice& slice, std::size_t max_segments)
        : slice_(slice),
          distance_m_(length(slice.line.target - slice.line.eye)),
          forward_((slice.line.target - slice.line.eye) / distance_m_),
          normal_(cross(slice.side, forward_)),
          swept_normal_(cross(slice.side, slice.swept_to.target - slice.swept_to.eye) / distance_m_),
          gate_(gate_of(slice, forward_)),
          barriers_(static_cast<float>(distance_m_), static_cast<float>(slice.eye_radius_m),
                    static_cast<float>(slice.target_radius_m), gate_, max_segments) {}

    [[nodiscard]] const Barriers& barriers() const { return barriers_; }

    void add(const Plane& plane) {
        const Vec3 gradient{dot(plane.normal, forward_), dot(plane.normal, slice_.side), 0};
        if (length_squared(gradient) < 1e-12) return;
        const Vec3 nearest =
            gradient * (dot(plane.normal, plane.point - slice_.line.eye) / length_squared(gradient));
        const Vec3 half = normalised({-gradient.y, gradient.x, 0}) *
                          (4 * (distance_m_ + slice_.eye_radius_m + slice_.target_radius_m));
        const auto flat = [](const Vec3& v) {
            return SlicePoint{static_cast<float>(v.x), static_cast<float>(v.y)};
        };
        barriers_.add(flat(nearest - half), flat(nearest + half), {});
    }

    void add(const OrientedBox& box, bool is_movable) {
        if (!may_cut(box)) return;
        std::array<Corner, 8> corners;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            const Vec3 signs{(i & 1) != 0 ? 1 : -1, (i & 2) != 0 ? 1 : -1, (i & 4) != 0 ? 1 : -1};
            corners[i] = corner_at(box.centre + box.axes.to_world(box.half_size * signs));
        }
        constexpr int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                     {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
        for (const auto& [a, b, c, d] : faces) {
            add_polygon(std::array{corners[a], corners[b], corners[c], corners[d]}, is_movable);
        }
    }

    /// Adds the tree's opaque shapes, roughly from the gate outward, until a barrier is found. Rounding can
    /// only leave a shape out, which errs toward sight.
    void add(const SearchTree& tree, const LevelShapes& shapes, const Materials& opaque) {
        const Vec3& eye = slice_.line.eye;
        const auto& [left, right, front, back] = barriers_.rim();
        const auto outward = [&](const HalfPlane& side) {
            return Affine4(forward_ * double{side.x} + slice_.side * double{side.y}, eye);
        };
        const Affine4 height(normal_, eye), ahead(forward_, eye), leftward = outward(left),
                                                                  rightward = outward(right);
        const Float4 zero(0.0F), weld(Barriers::weld_m);

        PendingSubtrees pending;
        SearchTree::Link link = tree.root;
        while (!barriers_.is_done()) {
            if ((link & SearchTree::leaf_bit) == 0) {
                const SearchTree::Branch& branch = tree.branches[link];
                const SearchTree::Bounds& bounds = branch.bounds;
                const Float4 entry = ahead.least(bounds), exit = ahead.most(bounds);
                const unsigned lanes =
                    at_most(height.least(bounds), weld) & at_most(zero - weld, height.most(bounds)) &
                    at_most(leftward.least(bounds), Float4(left.limit)) &
                    at_most(rightward.least(bounds), Float4(right.limit)) &
                    at_most(entry, Float4(front.limit)) & at_most(Float4(-back.limit), exit);
                if (lanes != 0) {
                    Lanes entries;
                    max(max(entry - Float4(gate_.to_m), Float4(gate_.from_m) - exit), zero).store(entries);
                    link = pending.descend(branch, lanes, entries);
                    continue;
                }
            } else {
                const SearchTree::Leaf& leaf = tree.leaves[link & ~SearchTree::leaf_bit];
                const Float4 a = height.at(leaf.corners[0]), b = height.at(leaf.corners[1]),
                             c = height.at(leaf.corners[2]);
                const unsigned cut =
                    at_most(min(a, min(b, c)), weld) & at_most(zero - weld, max(a, max(b, c)));
                add(leaf, (cut & leaf.triangle_lanes) | leaf.box_lanes, tree, shapes, opaque);
            }
            if (!pending.pop(HUGE_VALF, link)) return;
        }
    }

private:
    struct Corner {
        SlicePoint point;
        /// Above the plane, and above the plane at the end of the sweep.
        float height, swept_height;
    };

    /// False if the box lies wholly on one side of the plane, or outside the rim.
    [[nodiscard]] bool may_cut(const OrientedBox& box) const {
        const auto is_beyond = [&](const Vec3& way, double limit_m) {
            const double half_m = dot(glm::abs(box.axes.to_local(way)), box.half_size);
            return dot(box.centre - slice_.line.eye, way) - half_m > limit_m + Barriers::weld_m;
        };
        const auto is_outside = [&](const HalfPlane& side) {
            return is_beyond(forward_ * double{side.x} + slice_.side * double{side.y}, side.limit);
        };
        return std::ranges::none_of(barriers_.rim(), is_outside) && !is_beyond(normal_, 0) &&
               !is_beyond(-normal_, 0);
    }

    [[nodiscard]] Corner corner_at(const Vec3& point) const {
        const Vec3 offset = point - slice_.line.eye;
        return {{static_cast<float>(dot(offset, forward_)), static_cast<float>(dot(offset, slice_.side))},
                static_cast<float>(dot(offset, normal_)),
                static_cast<float>(dot(point - slice_.swept_to.eye, swept_normal_))};
    }

    void add(const SearchTree::Leaf& leaf, unsigned lanes, const SearchTree& tree, const LevelShapes& shapes,
             const Materials& opaque) {
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const PrimitiveId id = leaf.primitives[lane];
            if (!opaque[tree.materials[id]]) continue;
            if ((leaf.box_lanes >> lane & 1) != 0) {
                add(shapes.boxes[id - shapes.first_box()].box, false);
            } else {
                const auto [a, b, c] = leaf.triangle(lane);
                add_polygon(std::array{corner_at(a), corner_at(b), corner_at(c)}, false);
            }
        }
    }

    /// The polygon is convex.
    template <std::size_t Count>
    void add_polygon(const std::array<Corner, Count>& corners, bool is_movable) {
        FixedVector<SlicePoint, 2> ends;
        for (std::size_t i = 0; i < Count; ++i) {
            const Corner &a = corners[i], &b = corners[(i + 1) % Count];
            if ((a.height > 0) == (b.height > 0)) continue;
            const float fraction = a.height / (a.height - b.height);
            ends.push_back({a.point.x + (b.point.x - a.point.x) * fraction,
                            a.point.y + (b.point.y - a.point.y) * fraction});
        }
        if (ends.full()) barriers_.add(ends[0], ends[1], {lasts_of(corners), is_movable});
    }

    /// How far the sweep can go before it passes a corner of the polygon, or a point where one of its edges
    /// crosses a side of the rim. There a slanting slit comes into the slice.
    template <std::size_t Count>
    [[nodiscard]] float lasts_of(const std::array<Corner, Count>& corners) const {
        float lasts = 1;
        const auto pass = [&](float height, float swept_height) {
            if ((height > 0) != (swept_height > 0)) lasts = std::min(lasts, height / (height - swept_height));
        };
        for (std::size_t i = 0; i < Count; ++i) {
            const Corner &a = corners[i], &b = corners[(i + 1) % Count];
            pass(a.height, a.swept_height);
            for (const HalfPlane& side : std::span(barriers_.rim()).first(2)) {
                const float out_a = side.distance_to(a.point), out_b = side.distance_to(b.point);
                if ((out_a > 0) == (out_b > 0)) continue;
                const float fraction = out_a / (out_a - out_b);
                pass(a.height + (b.height - a.height) * fraction,
                     a.swept_height + (b.swept_height - a.swept_height) * fraction);
            }
        }
        return lasts;
    }

    const Slice& slice_;
    double distance_m_;
    Vec3 forward_, normal_, swept_normal_;
    Gate gate_;
    Barriers barriers_;
};

}  // namespace

Occluders::Occluders(const Game& game)
    : shapes_(game.level.shapes()),
      mesh_(SightMesh::of(game)),
      tree_(mesh_->tree),
      opaque_(mesh_->opaque),
      marks_(mesh_->patches.make_marks()) {}

template <typename Visit>
void Occluders::for_each_hit(const Ray& ray, const Visit& visit) const {
    const ShearedRay sheared(ray);
    search(shapes_, tree_, {ray, Vec3(0), 0}, sheared,
           [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
               std::optional<double> distance;
               if constexpr (std::is_same_v<Shape, Triangle>) {
                   distance = sheared.distance_to(shape);
               } else if (const auto hit = raycast(ray, shape)) {
                   distance = hit->distance;
               }
               return distance && *distance <= ray.length && opaque_[tree_.materials[id]]
                          ? visit(id, shape, *distance)
                          : ray.length;
           });
}

std::optional<RayHit> Occluders::cast(const Ray& ray, MovableBoxes boxes) const {
    std::optional<RayHit> first;
    const auto take = [&](const auto& shape) {
        const auto hit = raycast(ray, shape);
        if (hit && (!first || hit->distance < first->distance)) first = hit;
        return first ? first->distance : ray.length;
    };
    std::ranges::for_each(boxes, take);
    for_each_hit(ray, [&](PrimitiveId, const auto& shape, double) { return take(shape); });
    return first;
}

bool Occluders::blocks(const SightLine& line, MovableBoxes boxes) const {
    const double distance_m = length(line.target - line.eye);
    if (distance_m < shortest_line_m) return false;
    const Ray ray{line.eye, (line.target - line.eye) / distance_m, distance_m};
    bool is_blocked =
        std::ranges::any_of(boxes, [&](const OrientedBox& box) { return raycast(ray, box).has_value(); });
    if (is_blocked) return true;
    for_each_hit(ray, [&](PrimitiveId, const auto&, double) {
        is_blocked = true;
        return stop_search;
    });
    return is_blocked;
}

bool Occluders::may_touch(const AlignedBox& box) const {
    const Vec3 half_size = (box.max - box.min) * 0.5;
    const SweptBounds still{{box.min + half_size, {0, 1, 0}, 0}, half_size, length(half_size)};
    bool touches = false;
    search(shapes_, tree_, still, ShearedRay(still.ray),
           [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
               touches = opaque_[tree_.materials[id]];
               if constexpr (std::is_same_v<Shape, Plane>) {
                   const double height_m = dot(still.ray.origin - shape.point, shape.normal);
                   touches = touches && height_m <= dot(glm::abs(shape.normal), half_size);
               }
               return touches ? stop_search : 0;
           });
    return touches;
}

Seal Occluders::find_seal(const Shaft& shaft, const SightLine& line) const {
    const Vec3 offset = line.target - line.eye;
    if (shapes_.triangles.empty() || length(offset) < shortest_line_m) return Seal::unknown;
    // A ray through an edge would cross one surface twice. Round coordinates make that likely, so it is
    // nudged.
    const Ray ray{line.eye + Vec3{1.41421e-5, 1.73205e-5, 2.23607e-5}, normalised(offset), length(offset)};
    Patches::Crossed crossed;
    bool crosses_solids = false;
    for_each_hit(ray, [&](PrimitiveId id, const auto&, double) {
        if (id >= shapes_.first_triangle()) crossed.push_back(id - shapes_.first_triangle());
        crosses_solids |= id < shapes_.first_triangle();
        return ray.length;
    });
    const Seal seal = mesh_->patches.find_seal(shaft, ray, crossed, marks_);
    return seal == Seal::open && crosses_solids ? Seal::unknown : seal;
}

std::optional<Barrier> Occluders::find_barrier(const Slice& slice, MovableBoxes boxes,
                                               std::size_t& budget) const {
    if (length(slice.line.target - slice.line.eye) < shortest_line_m) return std::nullopt;
    Slicer slicer(slice, budget);
    for (const LevelPlane& plane : shapes_.planes) {
        if (opaque_[plane.material]) slicer.add(plane.plane);
    }
    // These come before the level, whose search stops at the first barrier, so that a door ends it early.
    for (const OrientedBox& box : boxes) {
        slicer.add(box, true);
    }
    if (!tree_.empty()) slicer.add(tree_, shapes_, opaque_);
    budget -= slicer.barriers().size();
    return slicer.barriers().found();
}

}  // namespace hantei
