#pragma once

#include "shared/rig/parts.hpp"
#include "shared/rig/pose.hpp"

namespace hantei {

/// One rewound body: two samples, read in place, and the interpolation fraction between them. It is valid
/// until the history next stores a pose. The root and the capsule ends are interpolated separately, so a fast
/// turn cannot collapse the body.
class Body {
public:
    /// The samples' roots must be continuous, and `rig` is the earlier one's. A held sample is given twice.
    Body(const Rig& rig, const PoseView& from, const PoseView& to, double fraction)
        : Body(rig, end_step_m(rig), from.head, from.ends.data(), to.head, to.ends.data(), fraction) {}
    /// The same, for a caller that already knows the rig's `end_step_m`.
    Body(const Rig& rig, double step_m, const PoseHead& from, const std::int16_t* from_ends,
         const PoseHead& to, const std::int16_t* to_ends, double fraction);

    [[nodiscard]] const Rig& rig() const { return *rig_; }
    /// Life, flags, team and the rest come from the earlier sample.
    [[nodiscard]] const PoseHead& state() const { return state_; }
    [[nodiscard]] const Vec3& position() const { return position_; }
    /// The root's rotation, normalised.
    [[nodiscard]] Quat rotation() const;
    [[nodiscard]] const Basis& axes() const { return axes_; }
    [[nodiscard]] double scale() const { return scale_; }

    [[nodiscard]] PoseView from() const { return {state_, {from_ends_, value_count(*rig_, state_)}}; }
    /// At a change of rig, this has the later sample's root and the earlier one's rig, scale and ends.
    [[nodiscard]] PoseView to() const { return {to_, {to_ends_, value_count(*rig_, to_)}}; }
    /// The interpolation fraction, from 0 at the earlier sample to 1 at the later.
    [[nodiscard]] double fraction() const { return fraction_; }
    /// The body at another fraction between the same two samples.
    [[nodiscard]] Body at(double fraction) const;
    /// The body translated in world space, at this and every other fraction.
    [[nodiscard]] Body shifted(const Vec3& shift) const;

    /// Like the flags, this comes from the earlier sample.
    [[nodiscard]] PartBits parts_off() const {
        return state_.has_parts_off != 0 ? decode_parts_off(from_ends_, *rig_) : PartBits{};
    }
    /// The capsules that are on, and that share one of these layers.
    [[nodiscard]] PartBits capsules(LayerMask layers) const;
    /// Those of them that are not armour.
    [[nodiscard]] PartBits soft_capsules(LayerMask layers) const {
        return capsules(layers) - armour_of(*rig_);
    }
    /// The boxes that are on, by their indexes among the rig's boxes.
    [[nodiscard]] PartBits boxes() const {
        return {(all_parts(*rig_) - parts_off()).high >> first_box_part % 64};
    }
    /// Visits the armour on these layers and the boxes, if they are on: `visit(part, shape)`, in world space.
    template <typename Visit>
    void for_each_solid(LayerMask layers, const Visit& visit) const {
        if (const PartBits armour = armour_of(*rig_); !armour.empty()) {
            for (const std::uint8_t index : capsules(layers) & armour) {
                visit(index, capsule(index));
            }
        }
        for (const std::uint8_t index : boxes()) {
            visit(box_part(index), box(index));
        }
    }

    /// A part in root space, with the scale applied. Queries run there, so their error does not grow with the
    /// distance from the world's origin.
    [[nodiscard]] Capsule local_capsule(std::size_t index) const;
    [[nodiscard]] OrientedBox local_box(std::size_t index) const;
    [[nodiscard]] Capsule capsule(std::size_t index) const;
    [[nodiscard]] OrientedBox box(std::size_t index) const;
    /// How a box that follows a bone has turned from rest. The quaternion is not normalised.
    [[nodiscard]] Quat box_turn(std::size_t index) const;
    /// The middle of the eye's capsule or, while that is off, of the capsule that is nearest to it at rest.
    [[nodiscard]] Vec3 eye() const;

    [[nodiscard]] Vec3 to_world(const Vec3& point) const { return position_ + axes_.to_world(point); }
    [[nodiscard]] RayHit to_world(const RayHit& hit) const {
        return {hit.distance, to_world(hit.point), axes_.to_world(hit.normal)};
    }
    [[nodiscard]] Ray to_local(const Ray& ray) const {
        return {axes_.to_local(ray.origin - position_), axes_.to_local(ray.direction), ray.length};
    }

private:
    void place_root(const PoseHead& from, const PoseHead& to, double fraction);

    const Rig* rig_;
    const std::int16_t* from_ends_;
    const std::int16_t* to_ends_;
    std::size_t capsules_;
    PoseHead state_;
    PoseHead to_;
    /// Metres per unit of a capsule end, before the scale.
    double step_m_;
    double scale_;
    double fraction_;
    Vec3 position_;
    /// What `shifted` has added to the position.
    Vec3 shift_{0};
    /// The interpolated rotation. It is not normalised: `axes_` does not need that, and most bodies are
    /// missed.
    Quat turn_;
    Basis axes_;
};

inline Body::Body(const Rig& rig, double step_m, const PoseHead& from, const std::int16_t* from_ends,
                  const PoseHead& to, const std::int16_t* to_ends, double fraction)
    : rig_(&rig),
      from_ends_(from_ends),
      to_ends_(to_ends),
      capsules_(rig.capsules.size()),
      state_(from),
      to_(to),
      step_m_(step_m) {
    if (to.rig != from.rig) [[unlikely]] {
        to_ends_ = from_ends;
        to_.rig = from.rig;
        to_.scale = from.scale;
        to_.has_parts_off = from.has_parts_off;
    }
    place_root(from, to_, fraction);
}

inline void Body::place_root(const PoseHead& from, const PoseHead& to, double fraction) {
    const FixedRotation& a = from.rotation;
    const FixedRotation& b = to.rotation;
    const auto blend = [&](std::int32_t start, std::int32_t end) { return start + (end - start) * fraction; };
    const FixedPoint& p = from.position;
    const FixedPoint& q = to.position;
    fraction_ = fraction;
    scale_ = blend(from.scale, to.scale) * (1.0 / unit_scale);
    position_ = Vec3{blend(p.x, q.x), blend(p.y, q.y), blend(p.z, q.z)} * position_step_m;
    turn_ = alignment(a, b) >= 0
                ? Quat{blend(a.x, b.x), blend(a.y, b.y), blend(a.z, b.z), blend(a.w, b.w)}
                : Quat{blend(a.x, -b.x), blend(a.y, -b.y), blend(a.z, -b.z), blend(a.w, -b.w)};
    axes_ = basis_of(turn_);
}

inline Quat Body::rotation() const {
    const double shrink = 1 / std::sqrt(length_squared({turn_.x, turn_.y, turn_.z}) + turn_.w * turn_.w);
    return {turn_.x * shrink, turn_.y * shrink, turn_.z * shrink, turn_.w * shrink};
}

inline Capsule Body::local_capsule(std::size_t index) const {
    const auto value = [&](std::size_t plane) {
        const int from = from_ends_[plane * capsules_ + index];
        const int to = to_ends_[plane * capsules_ + index];
        return (from + (to - from) * fraction_) * (step_m_ * scale_);
    };
    return {{value(0), value(1), value(2)},
            {value(3), value(4), value(5)},
            rig_->capsules[index].radius_m * scale()};
}

}  // namespace hantei
