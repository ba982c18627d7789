#pragma once

#include <functional>

#include "client-sim/oracle/archive.hpp"
#include "client-sim/oracle/solids.hpp"

namespace hantei::sim {

/// A body as it is drawn: between two samples, which must outlive it.
class Figure {
public:
    /// Without a second sample that continues the first, it holds the first.
    Figure(const Rig& rig, const Sample& from, const Sample* to, double fraction);

    /// A rigid transform that changes between the two samples.
    struct Carriage {
        std::function<RigidTransform(double fraction)> at;
        /// It moves no point of the body by more than this over the whole way.
        double travel_m = 0;
    };

    [[nodiscard]] Figure at(double fraction) const {
        Figure figure(*rig_, *from_, to_, fraction);
        figure.has_capsules_ = has_capsules_;
        figure.has_boxes_ = has_boxes_;
        return carriage_ ? figure.carried(carriage_) : figure;
    }
    /// For an attack that passes through them. They then count as off.
    void drop_capsules() { has_capsules_ = false; }
    void drop_boxes() { has_boxes_ = false; }
    /// The same body, with the transform applied to all of its motion. It must not have one already.
    [[nodiscard]] Figure carried(std::shared_ptr<const Carriage> carriage) const;

    [[nodiscard]] const Rig& rig() const { return *rig_; }
    [[nodiscard]] hantei_entity entity() const { return from_->entity; }
    [[nodiscard]] hantei_entity parent() const { return from_->parent; }
    [[nodiscard]] const Status& status() const { return from_->status; }
    [[nodiscard]] const Vec3& position() const { return position_; }
    [[nodiscard]] const Rotation& rotation() const { return rotation_; }
    [[nodiscard]] RigidTransform root() const { return {position_, rotation_}; }
    [[nodiscard]] double scale() const { return glm::mix(from_->scale, to_->scale, fraction_); }
    /// Root space is before the scale.
    [[nodiscard]] Vec3 to_world(const Vec3& local) const { return position_ + rotation_ * (local * scale()); }
    [[nodiscard]] Vec3 to_local(const Vec3& point) const {
        return glm::conjugate(rotation_) * (point - position_) / scale();
    }

    [[nodiscard]] Capsule capsule(std::size_t index) const;
    [[nodiscard]] OrientedBox box(std::size_t index) const;
    /// The middle of the rig's eye capsule or, while that is off, of the nearest one at rest that is on.
    [[nodiscard]] Vec3 eye() const;
    [[nodiscard]] bool is_on(std::size_t part) const {
        return (part < part_of_box(0) ? has_capsules_ : has_boxes_) && !status().parts_off[part];
    }
    [[nodiscard]] bool is_armour(std::size_t index) const {
        return rig_->capsules[index].material != HANTEI_NO_INDEX;
    }

    /// Visits each soft capsule that is on.
    template <typename Visit>
    void for_each_capsule(LayerMask layers, Visit visit) const {
        for_each_soft(layers, [&](std::size_t, const Capsule& soft) { visit(soft); });
    }
    /// The same, with its part.
    template <typename Visit>
    void for_each_soft(LayerMask layers, Visit visit) const {
        for (std::size_t i = 0; i < rig_->capsules.size(); ++i) {
            if (is_tested(i, layers) && !is_armour(i)) visit(i, capsule(i));
        }
    }
    /// Visits each piece of armour that is on, with its part.
    template <typename Visit>
    void for_each_armour(LayerMask layers, Visit visit) const {
        for (std::size_t i = 0; i < rig_->capsules.size(); ++i) {
            if (is_armour(i) && is_tested(i, layers)) visit(i, capsule(i));
        }
    }
    /// Visits each piece of armour and each box that is on, with its part and its material.
    template <typename Visit>
    void for_each_solid(LayerMask layers, Visit visit) const {
        for_each_armour(layers, [&](std::size_t part, const Capsule& armour) {
            visit(part, Solid(armour), rig_->capsules[part].material);
        });
        for (std::size_t i = 0; i < rig_->boxes.size(); ++i) {
            if (is_on(part_of_box(i))) visit(part_of_box(i), Solid(box(i)), rig_->boxes[i].material);
        }
    }

    /// Holds the body at every fraction.
    [[nodiscard]] Sphere bounds() const;
    /// No point of the body moves faster, in metres for the whole way from one sample to the other.
    [[nodiscard]] double travel_m() const;
    /// The same for a point that is fixed in root space, at most this far from the root.
    [[nodiscard]] double root_travel_m(double reach_m) const;

private:
    [[nodiscard]] bool is_tested(std::size_t index, LayerMask layers) const {
        return (rig_->capsules[index].layers & layers) != 0 && is_on(index);
    }
    /// Before the scale.
    [[nodiscard]] double extent_m() const;
    [[nodiscard]] double carried_m() const { return carriage_ ? carriage_->travel_m : 0; }
    [[nodiscard]] double largest_scale() const { return std::max(from_->scale, to_->scale); }

    const Rig* rig_;
    const Sample *from_, *to_;
    double fraction_;
    Vec3 position_;
    Rotation rotation_;
    std::shared_ptr<const Carriage> carriage_;
    bool has_capsules_ = true, has_boxes_ = true;
};

/// The normalised straight-line blend, the shorter way round.
[[nodiscard]] Rotation nlerp(const Rotation& from, const Rotation& to, double share);

/// No blend of the two turns faster, in radians for the whole way.
[[nodiscard]] double peak_turn(const Rotation& from, const Rotation& to);

[[nodiscard]] OrientedBox box_at(const Vec3& centre, const Rotation& rotation, const Vec3& half_size);

}  // namespace hantei::sim
