#pragma once

#include "tools/assets/character/character.hpp"

namespace hantei {

/// A character that wears a rig.
class RiggedCharacter {
public:
    enum class Size : std::uint8_t { of_rig, of_model };

    /// Finds the rig's bones by name. It also turns and moves the character until they lie as the rig has
    /// them at rest, and by default scales it to the rig's size.
    [[nodiscard]] static Result<RiggedCharacter> from(Character character, Rig rig, Size size = Size::of_rig);

    /// The size that the model's skeleton had before any scaling, over the size of the rig's.
    [[nodiscard]] double growth() const { return growth_; }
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
    double growth_ = 1;
};

}  // namespace hantei
