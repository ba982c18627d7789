#pragma once

#include "tools/assets/model/model.hpp"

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

/// The model's first clip that moves. The caller adds the file's name to an error.
[[nodiscard]] Result<Recording> recording_of(const Model& model);

}  // namespace hantei::sim
