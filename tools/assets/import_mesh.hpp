#pragma once

#include "tools/assets/mesh.hpp"

namespace hantei {

struct Model;

/// The triangles of the model's solid nodes, placed in the level. A model without any is an error.
[[nodiscard]] Result<Mesh> level_mesh(const Model& model, const MeshPlacement& placement);

/// The `MeshImporter` for OBJ, glTF, GLB and FBX files.
[[nodiscard]] Result<Mesh> import_mesh(const std::string& path, const MeshPlacement& placement);

/// `import_mesh`, which also adds to `notes` a line for each kind of node that it leaves out of a file.
[[nodiscard]] MeshImporter noting_importer(std::vector<std::string>& notes);

}  // namespace hantei
