#pragma once

#include "tools/assets/mesh.hpp"

namespace hantei {

/// The `MeshImporter` for OBJ, glTF, GLB and FBX: every triangle of every node, placed in the level. Points
/// and lines are left out. A file without a triangle is an error.
[[nodiscard]] Result<Mesh> import_mesh(const std::string& path, const MeshPlacement& placement);

}  // namespace hantei
