#include "client-sim/oracle/figure.hpp"

namespace hantei::sim {

Rotation nlerp(const Rotation& from, const Rotation& to, double share) {
    return glm::normalize(from * (1 - share) + to * (glm::dot(from, to) < 0 ? -share : share));
}

double peak_turn(const Rotation& from, const Rotation& to) {
    const double cosine = std::min(std::abs(glm::dot(from, to)), 1.0);
    return 4 * std::sqrt((1 - cosine) / (1 + cosine));
}

OrientedBox box_at(const Vec3& centre, const Rotation& rotation, const Vec3& half_size) {
    return {
        centre, {rotation * Vec3(1, 0, 0), rotation * Vec3(0, 1, 0), rotation * Vec3(0, 0, 1)}, half_size};
}

Figure::Figure(const Rig& rig, const Sample& from, const Sample* to, double fraction)
    : rig_(&rig),
      from_(&from),
      to_(to != nullptr && to->rig == from.rig && to->status.continues(from.status) ? to : &from),
      fraction_(fraction),
      position_(glm::mix(from.position, to_->position, fraction)),
      rotation_(nlerp(from.rotation, to_->rotation, fraction)) {}

Figure Figure::carried(std::shared_ptr<const Carriage> carriage) const {
    const RigidTransform shift = carriage->at(fraction_);
    Figure figure = *this;
    figure.carriage_ = std::move(carriage);
    figure.position_ = shift * position_;
    figure.rotation_ = shift.rotation * rotation_;
    return figure;
}

Capsule Figure::capsule(std::size_t index) const {
    const Ends &from = from_->ends[index], &to = to_->ends[index];
    return {to_world(glm::mix(from.a, to.a, fraction_)), to_world(glm::mix(from.b, to.b, fraction_)),
            rig_->capsules[index].radius_m * scale()};
}

OrientedBox Figure::box(std::size_t index) const {
    const OrientedBox& rest = rig_->boxes[index].shape;
    if (!from_->boxes.empty()) {
        const RigidTransform &from = from_->boxes[index], &to = to_->boxes[index];
        return box_at(to_world(glm::mix(from.position, to.position, fraction_)),
                      rotation_ * nlerp(from.rotation, to.rotation, fraction_), rest.half_size * scale());
    }
    return {to_world(rest.centre),
            {rotation_ * rest.axes.x, rotation_ * rest.axes.y, rotation_ * rest.axes.z},
            rest.half_size * scale()};
}

Vec3 Figure::eye() const {
    if (rig_->capsules.empty()) return position_;
    const auto rest = [&](std::size_t index) { return rig_->capsules[index].a + rig_->capsules[index].b; };
    std::size_t eye = rig_->eye;
    for (std::size_t i = 0; i < rig_->capsules.size() && !is_on(rig_->eye); ++i) {
        const bool is_nearer =
            glm::distance(rest(i), rest(rig_->eye)) < glm::distance(rest(eye), rest(rig_->eye));
        if (is_on(i) && (!is_on(eye) || is_nearer)) eye = i;
    }
    const Capsule head = capsule(eye);
    return (head.a + head.b) / 2.0;
}

double Figure::extent_m() const {
    double squared = 0, radius_m = 0;
    for (std::size_t i = 0; i < rig_->capsules.size(); ++i) {
        for (const Vec3& end : {from_->ends[i].a, from_->ends[i].b, to_->ends[i].a, to_->ends[i].b}) {
            squared = std::max(squared, glm::dot(end, end));
        }
        radius_m = std::max(radius_m, rig_->capsules[i].radius_m);
    }
    double extent = std::sqrt(squared) + radius_m;
    for (std::size_t i = 0; i < rig_->boxes.size(); ++i) {
        const OrientedBox& rest = rig_->boxes[i].shape;
        const double centre_m = from_->boxes.empty() ? glm::length(rest.centre)
                                                     : std::max(glm::length(from_->boxes[i].position),
                                                                glm::length(to_->boxes[i].position));
        extent = std::max(extent, centre_m + glm::length(rest.half_size));
    }
    return extent;
}

Sphere Figure::bounds() const {
    const Vec3 middle = (from_->position + to_->position) / 2.0;
    return {carriage_ ? carriage_->at(fraction_) * middle : middle,
            extent_m() * largest_scale() + glm::distance(from_->position, to_->position) / 2 + carried_m()};
}

double Figure::travel_m() const {
    double limbs_m = 0;
    for (std::size_t i = 0; i < from_->ends.size(); ++i) {
        limbs_m = std::max({limbs_m, glm::distance(from_->ends[i].a, to_->ends[i].a),
                            glm::distance(from_->ends[i].b, to_->ends[i].b)});
    }
    for (std::size_t i = 0; i < from_->boxes.size(); ++i) {
        const RigidTransform &from = from_->boxes[i], &to = to_->boxes[i];
        const double turn_m =
            peak_turn(from.rotation, to.rotation) * glm::length(rig_->boxes[i].shape.half_size);
        limbs_m = std::max(limbs_m, glm::distance(from.position, to.position) + turn_m);
    }
    return root_travel_m(extent_m()) + limbs_m * largest_scale();
}

double Figure::root_travel_m(double reach_m) const {
    return glm::distance(from_->position, to_->position) + carried_m() +
           (peak_turn(from_->rotation, to_->rotation) * largest_scale() +
            std::abs(to_->scale - from_->scale)) *
               reach_m;
}

}  // namespace hantei::sim
