#pragma once

#include "tools/assets/character/import.hpp"

// The inside of `import_character`.

namespace hantei {

/// Adds the meshes that are part of the body. The character must have the model's nodes and clips already.
[[nodiscard]] Result<void> add_meshes(const Model& model, const CharacterOptions& options,
                                      Character& character);

/// Changes the placement, where it must, so that an upright character faces +Z with its feet at the origin.
void stand_at_origin(Character& character);

/// The clips of `source`, a skeleton in the character's root space, as clips of the character. Bones are
/// matched by name. The two may differ in units, in proportions, in the axes of their bones and in their rest
/// poses. `file_origin` is where the origin of both files lies.
[[nodiscard]] Result<std::vector<AnimationClip>> retarget(Character source, const Character& character,
                                                          const Vec3& file_origin);

}  // namespace hantei
