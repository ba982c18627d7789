#include "shared/judge/launch.hpp"

#include <tuple>

#include "shared/geometry/backdrop.hpp"
#include "shared/geometry/direction.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/world/insert_sorted.hpp"
#include "shared/world/mesh_shells.hpp"

namespace hantei {
namespace {

/// A point this near to a surface is on it. It is more than the thinnest projectile's radius.
constexpr double on_surface_m = 0.0006;
/// How far such a point is moved at a time, and how often. A corner takes more than one move.
constexpr double lift_m = 0.001;
constexpr int max_lifts = 4;
/// Shapes are looked for this far beyond a sphere, which covers any gap that counts as touching.
constexpr double search_margin_m = 0.001;

/// A total order, so that no result depends on the order in which bodies are visited.
auto order_of(const Separation& gap) {
    return std::tuple(gap.distance, gap.normal.x, gap.normal.y, gap.normal.z, gap.point.x, gap.point.y,
                      gap.point.z);
}

/// The faces that a point is on, and the way off them.
class NearFaces {
public:
    NearFaces(const Vec3& point, const Level& level, const std::optional<Vec3>& eye)
        : point_(point), level_(level), eye_(eye) {}

    void add(const LevelContact& contact) {
        level_.shapes().with_shape(contact.primitive, [&]<typename Shape>(const Shape& shape) {
            if constexpr (std::is_same_v<Shape, Triangle>) {
                add_triangle(contact.primitive, shape);
            } else {
                add(shape);
            }
        });
    }

    void add(const Plane& plane) { add_face(plane.normal, dot(point_ - plane.point, plane.normal)); }

    void add(const OrientedBox& box) {
        if (separation(Capsule{point_, point_, 0}, box).distance > on_surface_m) return;
        const Vec3 local = box.axes.to_local(point_ - box.centre);
        const std::array axes{box.axes.x, box.axes.y, box.axes.z};
        for (int axis = 0; axis < 3; ++axis) {
            add_face(axes[axis], local[axis] - box.half_size[axis]);
            add_face(-axes[axis], -local[axis] - box.half_size[axis]);
        }
    }

    /// The sum of the faces' distinct normals, in which those of a joint between two solids cancel. If all of
    /// them cancel, it is the normal of the face that the point is furthest in front of. Nothing if it is on
    /// no face.
    [[nodiscard]] std::optional<Vec3> way_off() const {
        if (faces_.empty()) return std::nullopt;
        Vec3 sum(0);
        for (const Separation* face = faces_.begin(); face != faces_.end(); ++face) {
            const auto is_same = [&](const Separation& other) {
                return dot(other.normal, face->normal) > 0.999;
            };
            if (std::none_of(faces_.begin(), face, is_same)) sum += face->normal;
        }
        return length(sum) > 0.05 ? normalised(sum) : faces_.back().normal;
    }

private:
    void add_triangle(PrimitiveId id, const Triangle& triangle) {
        const Vec3 outward = level_.shells().outward(level_.shapes(), id);
        if (length(outward) == 0) return;
        Vec3 normal = normalised(outward);
        // A back that the attacker can see is in the open, whatever the winding says.
        if (eye_ && dot(*eye_ - triangle.a, normal) < -lift_m &&
            !level_.blocks(*eye_, point_ - normal * lift_m))
            normal = -normal;
        add_face(normal, dot(point_ - triangle.a, normal));
    }

    void add_face(const Vec3& normal, double height_m) {
        if (std::abs(height_m) <= on_surface_m) insert_sorted(faces_, {height_m, point_, normal}, order_of);
    }

    Vec3 point_;
    const Level& level_;
    const std::optional<Vec3>& eye_;
    FixedVector<Separation, 32> faces_;
};

}  // namespace

Backdrop backdrop_of(const Sphere& start, const Vec3& heading, const Level& level,
                     FunctionRef<void(BoxVisitor)> for_each_box) {
    Backdrop backdrop;
    while (!backdrop.full()) {
        std::optional<Separation> nearest;
        const auto consider = [&](const auto& shape, const Vec3& relative_heading) {
            const Separation gap = separation(as_capsule(start), shape);
            if (!is_leaving(gap, start.radius, relative_heading) || is_behind(backdrop, shape)) return;
            if (!nearest || order_of(gap) < order_of(*nearest)) nearest = gap;
        };
        level.overlap(as_capsule({start.centre, start.radius + search_margin_m}),
                      [&](const LevelContact& contact) {
                          level.shapes().with_shape(contact.primitive,
                                                    [&](const auto& shape) { consider(shape, heading); });
                      });
        for_each_box(
            [&](const OrientedBox& box, const Vec3& relative_heading) { consider(box, relative_heading); });
        if (!nearest) break;
        backdrop.push_back({nearest->point, nearest->normal});
    }
    return backdrop;
}

bool is_leaving(const Body& body, LayerMask layers, const Sphere& start, const Vec3& heading) {
    const Capsule sphere = as_capsule({body.axes().to_local(start.centre - body.position()), start.radius});
    std::optional<Separation> nearest;
    for (const std::uint8_t index : body.capsules(layers)) {
        const Separation gap = separation(sphere, body.local_capsule(index));
        if (!nearest || gap.distance < nearest->distance) nearest = gap;
    }
    return nearest && is_leaving(*nearest, start.radius, body.axes().to_local(heading));
}

Vec3 in_the_open(const Vec3& point, const Level& level, const Targets& targets) {
    const auto attacker = targets.rewind(targets.attacker().entity);
    const auto eye = attacker ? std::optional(attacker->eye()) : std::nullopt;
    Vec3 place = point;
    for (int lifts = 0; lifts < max_lifts; ++lifts) {
        NearFaces faces(place, level, eye);
        level.overlap({place, place, on_surface_m}, [&](const LevelContact& contact) { faces.add(contact); });
        targets.for_each_with_boxes_near({place, Vec3(0), 0}, on_surface_m, [&](const Body& body) {
            for (const std::uint8_t index : body.boxes()) {
                faces.add(body.box(index));
            }
        });
        const auto way = faces.way_off();
        if (!way) break;
        place += *way * lift_m;
    }
    return place;
}

}  // namespace hantei
