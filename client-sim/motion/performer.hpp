#pragma once

#include "client-sim/motion/puppet.hpp"
#include "tools/assets/character/rigged.hpp"

namespace hantei::sim {

/// Moves a fitted rig as its own character moves: one clip after another, with a blend between them.
class Performer {
public:
    /// A bot shoots from its eye, so this leaves out the clips that take the eye near the floor or below it.
    explicit Performer(RiggedCharacter rigged);

    /// How long before it repeats. Zero if no clip is left, and then the rig stays at rest.
    [[nodiscard]] double length_s() const { return acts_.empty() ? 0 : acts_.back().end_s; }
    /// Of the eye's capsule, at its highest.
    [[nodiscard]] double height_m() const { return height_m_; }

    /// One pair per capsule and one transform per bone, in root space, with the eye within
    /// `Puppet::max_eye_lean_m` of the upright.
    void pose(double time_s, std::vector<Ends>& ends, std::vector<BoneTransform>& bones) const;

private:
    /// A clip, and the blend from it to the next.
    struct Act {
        std::size_t clip;
        double start_s, end_s;
    };

    [[nodiscard]] LocalPose local_pose(double time_s) const;

    RiggedCharacter rigged_;
    NodePose rest_;
    std::vector<Act> acts_;
    double height_m_ = 0;
};

}  // namespace hantei::sim
