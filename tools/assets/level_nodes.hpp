#pragma once

#include "tools/assets/model/model.hpp"

namespace hantei {

/// For each of the model's instances, why it is no part of the level, or nothing if it is solid. The user's
/// patterns decide first, and then the naming conventions of Unreal, Godot and Unity. A pattern that matches
/// no node is an error.
[[nodiscard]] Result<std::vector<std::optional<Omission>>> choose_level_nodes(const Model& model,
                                                                              const NodeChoice& choice);

/// Why meshes are left out, in words that follow their names.
[[nodiscard]] std::string_view explain(Omission why);

}  // namespace hantei
