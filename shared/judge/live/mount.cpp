#include "shared/judge/live/mount.hpp"

namespace hantei::live {
namespace {

/// Zero for a sphere.
Vec3 axis_of(const Capsule& capsule) {
    const double length_m = length(capsule.b - capsule.a);
    return length_m > 0 ? (capsule.b - capsule.a) / length_m : Vec3(0);
}

/// Turns a vector by the shortest rotation that takes one axis to the other.
Vec3 turned(const Vec3& vector, const Vec3& from, const Vec3& to) {
    const double cosine = dot(from, to);
    if (from == to || from == Vec3(0) || to == Vec3(0) || cosine < -0.999) return vector;
    return vector - (from + to) * (dot(vector, from + to) / (1 + cosine)) + to * (2 * dot(vector, from));
}

}  // namespace

Mount::Mount(const Body& body, std::uint8_t part, const Vec3& point)
    : entity_(body.state().entity), life_(body.state().life), rig_(body.state().rig), part_(part) {
    if (is_box(part)) {
        const OrientedBox box = body.box(part - first_box_part);
        offset_ = box.axes.to_local(point - box.centre);
        return;
    }
    const Capsule capsule = body.local_capsule(part);
    const Vec3 local = body.axes().to_local(point - body.position());
    axis_ = axis_of(capsule);
    if (axis_ != Vec3(0))
        share_ = std::clamp(dot(local - capsule.a, axis_) / length(capsule.b - capsule.a), 0.0, 1.0);
    offset_ = local - lerp(capsule.a, capsule.b, share_);
}

bool Mount::is_held_by(const Body& body) const {
    return body.state().life == life_ && body.state().rig == rig_ && !body.parts_off().has(part_);
}

Vec3 Mount::follow(const Body& body, const Level& level) {
    if (is_box(part_)) {
        const OrientedBox box = body.box(part_ - first_box_part);
        return box.centre + box.axes.to_world(offset_);
    }
    const Capsule capsule = body.local_capsule(part_);
    offset_ = turned(offset_, axis_, axis_of(capsule));
    axis_ = axis_of(capsule);
    const Vec3 base = lerp(capsule.a, capsule.b, share_);
    const Vec3 inside = body.to_world(base), point = body.to_world(base + offset_);
    return level.blocks(inside, point) ? inside : point;
}

}  // namespace hantei::live
