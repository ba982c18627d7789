#pragma once

#include <algorithm>
#include <utility>

#include "shared/geometry/vector.hpp"

namespace hantei {

/// In metres per second: along the ground, and up or down.
struct Speeds {
    double level_mps = 0, upright_mps = 0;

    [[nodiscard]] static Speeds of(const Vec3& velocity) {
        return {length({velocity.x, 0, velocity.z}), std::abs(velocity.y)};
    }
    [[nodiscard]] friend Speeds fastest(const Speeds& a, const Speeds& b) {
        return {std::max(a.level_mps, b.level_mps), std::max(a.upright_mps, b.upright_mps)};
    }
};

/// The highest speeds that the bodies of one rig have lately had, at scale 1. A rig's speed limit is set with
/// room to spare, and is the same upward as along the ground, so it makes a loose look-ahead.
///
/// It is a sliding maximum over two windows. They are measured in seconds of movement, summed over the
/// bodies, so that a match in which everyone stands still neither learns nor forgets.
class TopSpeeds {
public:
    /// A body has had this mean velocity for this long.
    void add(const Vec3& velocity, double seconds) {
        const Speeds speeds = Speeds::of(velocity);
        if (speeds.level_mps + speeds.upright_mps < still_mps) return;
        current_ = fastest(current_, speeds);
        moved_s_ += seconds;
        is_known_ = is_known_ || moved_s_ >= learning_s;
        if (moved_s_ < window_s) return;
        previous_ = std::exchange(current_, {});
        moved_s_ = 0;
    }

    /// What to expect of a body that has this velocity now. It is the limit until enough movement is known.
    [[nodiscard]] Speeds expected(const Vec3& velocity, double limit_mps) const {
        if (!is_known_) return {limit_mps, limit_mps};
        const Speeds top = fastest(fastest(current_, previous_), Speeds::of(velocity));
        const auto bounded = [&](double mps) { return std::clamp(mps, least_share * limit_mps, limit_mps); };
        return {bounded(top.level_mps), bounded(top.upright_mps)};
    }

private:
    static constexpr double still_mps = 0.5;
    static constexpr double learning_s = 30, window_s = 600;
    /// This share of the limit is expected in any case, for the first jump or sprint.
    static constexpr double least_share = 0.4;

    Speeds current_, previous_;
    double moved_s_ = 0;
    bool is_known_ = false;
};

}  // namespace hantei
