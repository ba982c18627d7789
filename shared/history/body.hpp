#pragma once

#include "shared/rig/pose.hpp"

namespace hantei {

/// One body at one moment: two samples, read in place, and how far between them it lies. It is valid until
/// the history next stores a pose. The root and the ends are blended apart, so a fast turn cannot collapse
/// it.
class Body {
public:
    /// The samples must be continuous. A held sample is given twice.
    Body(const Rig& rig, const PoseView& from, const PoseView& to, double fraction);

    [[nodiscard]] const Rig& rig() const;
    /// Life, flags, team and the rest come from the earlier sample.
    [[nodiscard]] const PoseHead& state() const;
    [[nodiscard]] const Vec3& position() const;
    /// Of unit length.
    [[nodiscard]] Quat rotation() const;
    [[nodiscard]] const Basis& axes() const;
    [[nodiscard]] double scale() const;

    /// Scaled, in root space, where queries are made so that their error does not grow with the world.
    [[nodiscard]] Capsule local_capsule(std::size_t index) const;
    [[nodiscard]] Capsule capsule(std::size_t index) const;
    [[nodiscard]] OrientedBox box(std::size_t index) const;
    [[nodiscard]] Vec3 eye() const;
};

}  // namespace hantei
