#pragma once

#include <span>

#include "client-sim/oracle/figure.hpp"
#include "client-sim/oracle/opaque_faces.hpp"

namespace hantei::sim {

/// An opaque box of a body, such as a door's leaf.
struct Cover {
    hantei_entity entity = 0;
    OrientedBox box;
};

/// Whether any of a body is on the screen of a camera that may look in any direction. It casts rays to 12
/// points of each capsule in the rig's first set, ten of them on its outline, and to the corners of each box.
///
/// `faces` are tried first, and are replaced by those that hid some of the body. They change only the cost.
[[nodiscard]] bool is_visible(const Vec3& eye, const Figure& body, const OpaqueFaces& level,
                              std::span<const Cover> covers, std::vector<std::uint32_t>& faces);

}  // namespace hantei::sim
