#pragma once

#include <optional>
#include <string>
#include <vector>

namespace hantei::sim {

/// Lines over positive x, on axes that start at zero.
struct Plot {
    struct Point {
        double x = 0, y = 0;
    };
    struct Line {
        std::string name;
        std::vector<Point> points;
    };

    std::string title, x_label;
    /// At most four.
    std::vector<Line> lines;
    /// Drawn across, dashed. Points far above it are held at the top edge.
    std::optional<double> bound;
};

/// Its text must need no escaping.
[[nodiscard]] std::string to_svg(const Plot& plot);

}  // namespace hantei::sim
