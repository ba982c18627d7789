#pragma once

#include "tools/assets/fit/study.hpp"

namespace hantei {

/// In pixels. The centre of the pixel in column i and row j is at (i + 0.5, j + 0.5).
struct ImagePoint {
    double x, y;
};

/// One pose of a study, as seen from far away in one direction.
struct Silhouette {
    const StudyPose* pose = nullptr;
    /// The image's axes, in pixels per metre, and where the root is in it.
    Vec3 across{0}, down{0};
    ImagePoint root{};
    double pixels_per_m = 0;
    int width = 0, height = 0;
    /// Row by row: every part that covers the pixel, whether in front or behind.
    std::vector<PartSet> parts;

    [[nodiscard]] ImagePoint project(const Vec3& point) const {
        return {root.x + dot(across, point), root.y + dot(down, point)};
    }
};

/// Every pose, from directions that are spread evenly over the sphere. They point into the study.
[[nodiscard]] std::vector<Silhouette> draw_silhouettes(const Character& character, const Study& study);

}  // namespace hantei
