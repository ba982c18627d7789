#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"
#include "shared/geometry/vector.hpp"

namespace hantei::sim {

/// An animated skeleton as its file has it: any names, any units, any axis up.
struct Recording {
    struct Joint {
        std::string name;
        /// It comes before its children. The root is its own parent.
        std::size_t parent = 0;
    };

    std::vector<Joint> joints;
    /// Where each joint is, frame by frame.
    std::vector<std::vector<Vec3>> frames;
    double frame_s = 0;
};

[[nodiscard]] inline bool is_bvh(std::string_view file) {
    return file.substr(0, 256).find("HIERARCHY") != std::string_view::npos;
}

/// Reads the first animation of a BVH file, or of any other that Assimp knows by the `extension` given. The
/// caller adds the file's name to an error.
[[nodiscard]] Result<Recording> import_recording(Bytes file, const std::string& extension);

}  // namespace hantei::sim
