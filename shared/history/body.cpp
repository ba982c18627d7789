#include "shared/history/body.hpp"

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

OrientedBox Body::local_box(std::size_t index) const {
    const OrientedBox& shape = rig_->boxes[index].shape;
    return {shape.centre * scale(), shape.axes, shape.half_size * scale()};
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
    const Capsule head = local_capsule(rig_->eye);
    return to_world((head.a + head.b) * 0.5);
}

}  // namespace hantei
