#pragma once

#include "tools/assets/character/character.hpp"

namespace hantei {

/// A character that wears a rig.
class RiggedCharacter {
public:
    /// Finds the rig's bones by name. It also scales, turns and moves the character until they lie as the
    /// rig has them at rest, so nobody has to repeat the `--scale` or `--up` that the rig was fitted with.
    [[nodiscard]] static Result<RiggedCharacter> from(Character character, Rig rig);

    [[nodiscard]] const Character& character() const { return character_; }
    [[nodiscard]] const Rig& rig() const { return rig_; }
    /// The node of each of the rig's bones.
    [[nodiscard]] const std::vector<std::uint32_t>& nodes() const { return nodes_; }

    /// One pair per capsule, by the same `ends_from_bones` that a game calls.
    [[nodiscard]] std::vector<CapsuleEnds> ends(const NodePose& pose) const;

private:
    RiggedCharacter() = default;

    Character character_;
    Rig rig_;
    std::vector<std::uint32_t> nodes_;
    NodePose rest_;
};

}  // namespace hantei
