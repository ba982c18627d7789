#pragma once

#include <optional>
#include <vector>

#include "client-sim/motion/stance.hpp"
#include "shared/rig/bones.hpp"

namespace hantei::sim {

struct Ends {
    Vec3 a, b;
};

/// A rig with a skeleton in it. Each of the rig's own bones, and each capsule end that has none, moves
/// rigidly with one bone of that skeleton.
///
/// A rig whose capsules are named as the built-in humanoid's takes any stance. Any other stays at rest.
class Puppet {
public:
    /// The eye stays this near the upright through the root, so that it is clear of walls when the root is.
    static constexpr double max_eye_lean_m = 0.3;

    explicit Puppet(const Rig& rig);

    [[nodiscard]] const Rig& rig() const { return *rig_; }
    [[nodiscard]] bool is_humanoid() const { return skeleton_.has_value(); }
    /// At rest.
    [[nodiscard]] double height_m() const { return height_m_; }

    /// One pair per capsule, in root space. `rig_bones`, unless it is null, gets one for each of the rig's,
    /// or none if they would not move every capsule.
    void pose(const Stance& stance, std::vector<Ends>& ends,
              std::vector<BoneTransform>* rig_bones = nullptr) const;

private:
    static constexpr std::size_t trunk_bones = 3, bone_count = trunk_bones + 3 * std::size_t{limb_count};

    /// The pelvis, the chest, the head, then each limb's three. A parent comes before its children.
    struct Bone {
        std::size_t parent = 0;
        /// At rest: where it turns, and for a limb's, which way it points.
        Vec3 pivot{0}, direction{0};
    };

    struct Skeleton {
        std::array<Bone, bone_count> bones;
        std::vector<std::size_t> bone_of_capsule, bone_of_rig_bone;
        /// The capsules that may rest on the ground: the feet and the shins.
        std::vector<std::size_t> soles;
        double leg_m = 0;
    };

    [[nodiscard]] static std::optional<Skeleton> find_skeleton(const Rig& rig);
    static void bind_rig_bones(const Rig& rig, Skeleton& skeleton);
    [[nodiscard]] Vec3 settling_shift(double lift, const std::vector<Ends>& ends) const;

    const Rig* rig_;
    std::optional<Skeleton> skeleton_;
    double height_m_ = 0;
};

}  // namespace hantei::sim
