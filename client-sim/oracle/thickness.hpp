#pragma once

#include <span>
#include <vector>

#include "client-sim/oracle/solids.hpp"

// How much wall a bullet passes through. A player sees one wall however many pieces it was built from, so
// this measures the union of the solids.

namespace hantei::sim {

/// A solid that can be pierced, and what a metre of it costs.
struct Pierceable {
    Solid solid;
    double resistance = 0;
    /// For a box or a capsule: what lies further along the ray than this costs nothing.
    double until_m = never;
};

struct Penetration {
    /// Thickness times resistance. Where solids overlap, the most resistant one counts. It is infinite if one
    /// of them is a plane.
    double cost_m = 0;
    /// The separate stretches of wall.
    std::size_t walls = 0;
};

/// Along the ray's whole line from its origin on, with every solid grown by `margin_m`, which is a graze one
/// way or the other. Triangles enclose what lies between a front face and a back face, and one with no
/// partner is a sheet.
[[nodiscard]] Penetration penetrate(const Ray& ray, std::span<const Pierceable> solids, double margin_m);

}  // namespace hantei::sim
