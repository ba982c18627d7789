#include "shared/history/body.hpp"

#include "shared/geometry/quaternion.hpp"

namespace hantei {

Body Body::at(double fraction) const {
    Body moved = *this;
    moved.place_root(state_, to_, fraction);
    moved.position_ += shift_;
    return moved;
}

Body Body::shifted(const Vec3& shift) const {
    Body moved = *this;
    moved.shift_ += shift;
    moved.position_ += shift;
    return moved;
}

PartBits Body::capsules(LayerMask layers) const {
    PartBits found;
    for (std::size_t index = 0; index < capsules_; ++index) {
        if ((rig_->capsules[index].layers & layers) != 0) found.add(index);
    }
    return found - parts_off();
}

OrientedBox Body::local_box(std::size_t index) const {
    const OrientedBox& shape = rig_->boxes[index].shape;
    if (!rig_->boxes[index].follows_bone())
        return {shape.centre * scale(), shape.axes, shape.half_size * scale()};
    const std::size_t offset = box_offset(*rig_, index);
    const std::int16_t *from = from_ends_ + offset, *to = to_ends_ + offset;
    const Basis turn = basis_of(box_turn(index));
    return {lerp(Vec3(from[0], from[1], from[2]), Vec3(to[0], to[1], to[2]), fraction_) * (step_m_ * scale_),
            {turn.to_world(shape.axes.x), turn.to_world(shape.axes.y), turn.to_world(shape.axes.z)},
            shape.half_size * scale()};
}

Quat Body::box_turn(std::size_t index) const {
    const std::size_t offset = box_offset(*rig_, index) + 3;
    return lerp(decode_turn(from_ends_ + offset), decode_turn(to_ends_ + offset), fraction_);
}

Capsule Body::capsule(std::size_t index) const {
    const Capsule local = local_capsule(index);
    return {to_world(local.a), to_world(local.b), local.radius};
}

OrientedBox Body::box(std::size_t index) const {
    const OrientedBox local = local_box(index);
    return {to_world(local.centre),
            {axes_.to_world(local.axes.x), axes_.to_world(local.axes.y), axes_.to_world(local.axes.z)},
            local.half_size};
}

Vec3 Body::eye() const {
    if (rig_->eye >= capsules_) return position_;
    std::size_t eye = rig_->eye;
    if (parts_off().has(eye)) {
        const auto middle = [&](std::size_t index) {
            return rig_->capsules[index].a + rig_->capsules[index].b;
        };
        double nearest = HUGE_VAL;
        for (const std::uint8_t index : capsules(~LayerMask{0})) {
            const double gap = length_squared(middle(index) - middle(rig_->eye));
            if (gap < nearest) eye = index;
            nearest = std::min(nearest, gap);
        }
    }
    const Capsule head = local_capsule(eye);
    return to_world((head.a + head.b) * 0.5);
}

}  // namespace hantei
