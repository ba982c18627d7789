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

    /// What to expect of a body that has this velocity now. It is at least the limit until enough movement is
    /// known. Only a body's own speed can take it past the limit, so one that is flung teaches nothing.
    [[nodiscard]] Speeds expected(const Vec3& velocity, double limit_mps) const {
        const Speeds top = is_known_ ? fastest(current_, previous_) : Speeds{limit_mps, limit_mps};
        const Speeds own = Speeds::of(velocity);
        const auto of = [&](double top_mps, double own_mps) {
            return std::max(std::clamp(top_mps, least_share * limit_mps, limit_mps),
                            std::min(own_mps, most_share * limit_mps));
        };
        return {of(top.level_mps, own.level_mps), of(top.upright_mps, own.upright_mps)};
    }

private:
    static constexpr double still_mps = 0.5;
    static constexpr double learning_s = 30, window_s = 600;
    /// This share of the limit is expected in any case, for the first jump or sprint.
    static constexpr double least_share = 0.4;
    /// Anything faster is taken for a teleport that the game did not flag.
    static constexpr double most_share = 8;

    Speeds current_, previous_;
    double moved_s_ = 0;
    bool is_known_ = false;
};

}  // namespace hantei
