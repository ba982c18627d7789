#pragma once

#include <string>
#include <string_view>

#include "base/core/result.hpp"

namespace hantei {

/// The vertices, faces and material names of an OBJ file, in the one plain spelling that Assimp is sure to
/// read. Assimp skips a line that it does not understand, and a lost vertex shifts every later face, so a
/// malformed one is an error here: "path:line: what would be right".
[[nodiscard]] Result<std::string> obj_geometry(std::string_view file, const std::string& path);

}  // namespace hantei
