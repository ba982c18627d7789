#pragma once

#include <string_view>

#include "base/core/bytes.hpp"
#include "base/core/function_ref.hpp"
#include "tools/assets/model/model.hpp"

// One reader for each format. An error lacks the file's name, and begins with "line: " where it has one.

namespace hantei {

/// Faces, material names, and a node for each object and group. A malformed line is an error, because a lost
/// vertex would shift every later face.
[[nodiscard]] Result<Model> read_obj(std::string_view file);

[[nodiscard]] Result<Model> read_bvh(std::string_view file);

[[nodiscard]] Result<Model> read_fbx(Bytes file, ModelParts parts);

/// Gives the contents of a file that a glTF file names, by a path relative to it.
using ReadBeside = FunctionRef<Result<std::vector<std::uint8_t>>(const std::string&)>;

/// A few bytes of glTF can declare billions of vertices, so what a file expands to is limited.
inline constexpr std::size_t max_gltf_elements = 50'000'000;

/// glTF 2.0, as JSON or as GLB. `max_elements` bounds the sum of its vertices, indices, instances and keys.
[[nodiscard]] Result<Model> read_gltf(Bytes file, ModelParts parts, ReadBeside read_beside,
                                      std::size_t max_elements = max_gltf_elements);

}  // namespace hantei
