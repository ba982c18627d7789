#include "client-sim/oracle/mount.hpp"

namespace hantei::sim {
namespace {

/// The least rotation that takes one direction to the other. None if either has no length.
Rotation swing_between(const Vec3& from, const Vec3& to) {
    const Vec3 pivot = glm::cross(from, to);
    if (glm::length(pivot) < 1e-12) return {1, 0, 0, 0};
    return glm::angleAxis(std::atan2(glm::length(pivot), glm::dot(from, to)), glm::normalize(pivot));
}

}  // namespace

Mount::Mount(const Figure& carrier, std::size_t part, const Vec3& centre)
    : entity_(carrier.entity()), rig_(&carrier.rig()), status_(carrier.status()), part_(part) {
    if (part >= part_of_box(0)) {
        const OrientedBox box = carrier.box(part - part_of_box(0));
        const Vec3 way = centre - box.centre;
        offset_ = {glm::dot(way, box.axes.x), glm::dot(way, box.axes.y), glm::dot(way, box.axes.z)};
        return;
    }
    const Capsule capsule = carrier.capsule(part);
    const Vec3 base = nearest_on_axis(capsule, centre);
    const Rotation to_root = glm::conjugate(carrier.rotation());
    axis_ = to_root * (capsule.b - capsule.a);
    offset_ = to_root * (centre - base);
    if (capsule.a != capsule.b) fraction_ = glm::distance(capsule.a, base) / glm::length(axis_);
}

bool Mount::is_held_by(const Figure* carrier) const {
    return carrier != nullptr && carrier->status().life == status_.life && &carrier->rig() == rig_ &&
           !carrier->status().parts_off[part_];
}

Vec3 Mount::follow(const Figure& carrier, const Screen& screen) {
    status_ = carrier.status();
    if (part_ >= part_of_box(0)) {
        const OrientedBox box = carrier.box(part_ - part_of_box(0));
        return box.centre + box.axes.x * offset_.x + box.axes.y * offset_.y + box.axes.z * offset_.z;
    }
    const Capsule capsule = carrier.capsule(part_);
    const Vec3 axis = glm::conjugate(carrier.rotation()) * (capsule.b - capsule.a);
    offset_ = swing_between(axis_, axis) * offset_;
    axis_ = axis;
    const Vec3 base = glm::mix(capsule.a, capsule.b, fraction_), way = carrier.rotation() * offset_;
    // By the game's rule it is on the axis while its own place is beyond a wall.
    bool is_behind_wall = false;
    screen.for_each_obstacle(
        {}, {base, glm::normalize(way), glm::length(way)}, 0,
        [&](const Obstacle&, const Window& when) { is_behind_wall |= when.exact != never; });
    return is_behind_wall ? base : base + way;
}

}  // namespace hantei::sim
