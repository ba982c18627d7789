#pragma once

#include <string>

#include "shared/world/level_shapes.hpp"
#include "tests/support/dice.hpp"

namespace hantei::test {

/// The positions and faces of a Wavefront OBJ file. Empty if it cannot be read.
[[nodiscard]] LevelShapes read_obj(const std::string& path);

/// Rough hills on an uneven grid of `cells` by `cells` squares of about a metre, two triangles each.
[[nodiscard]] LevelShapes terrain(std::uint32_t cells);

/// Adds a triangle with vertices of its own.
void add_triangle(LevelShapes& shapes, const Triangle& triangle, MaterialIndex material = 0);

/// Adds a closed mesh of twelve triangles that face outwards.
void add_mesh_box(LevelShapes& shapes, const AlignedBox& box, MaterialIndex material = 0);

/// A ray of up to 100 m in any direction, from between 0.5 and 2 m in front of one of the level's triangles.
/// Its origin is exact as floats, and its direction is a vector of floats made unit.
[[nodiscard]] Ray shot_in(const LevelShapes& shapes, Dice& dice);

}  // namespace hantei::test
