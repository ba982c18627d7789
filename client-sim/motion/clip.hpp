#pragma once

#include "client-sim/motion/recording.hpp"
#include "client-sim/motion/stance.hpp"

namespace hantei::sim {

/// Recorded motion as stances: on the spot and facing +Z, whatever the actor's size and the file's units.
class Clip {
public:
    /// Finds the limbs by the names of the hands, the feet and the head. The first frame is left out, since
    /// converters put a T-pose there.
    [[nodiscard]] static Result<Clip> from(const Recording& recording);

    [[nodiscard]] double length_s() const { return frame_s_ * static_cast<double>(stances_.size() - 1); }
    /// It plays forward and then backward, so that it never jumps.
    [[nodiscard]] Stance at(double time_s) const;

private:
    Clip() = default;

    std::vector<Stance> stances_;
    double frame_s_ = 0;
};

}  // namespace hantei::sim
