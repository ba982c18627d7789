#pragma once

#include "shared/world/level_shapes.hpp"

namespace hantei::bench {

struct LevelTimes {
    /// Median time for one ray's nearest hit, with warm caches.
    double hantei_ns, embree_ns;
    /// The share of the rays that hit something.
    double hit_share;
    /// Whether every ray had the same answer from both, beyond 1 mm of an edge.
    bool agreed;
};

/// Times the same incoherent rays through a valid level of triangles with Level::cast and with Embree. The
/// two take turns in each round, so that they suffer alike from whatever else the machine is doing.
[[nodiscard]] LevelTimes time_level_rays(const LevelShapes& shapes, int rounds);

}  // namespace hantei::bench
