#pragma once

#include <optional>
#include <vector>

#include "shared/game/game.hpp"

namespace hantei::sim {

/// The level's opaque faces, in a bounding volume hierarchy of the oracle's own. Every material is opaque
/// unless it says `blocks_sight = false`, and a face hides from both of its sides.
class OpaqueFaces {
public:
    explicit OpaqueFaces(const Game& game);

    /// The index of any face that the segment crosses.
    [[nodiscard]] std::optional<std::uint32_t> face_between(const Vec3& from, const Vec3& to) const;
    [[nodiscard]] const Triangle& face(std::uint32_t index) const { return faces_[index]; }
    [[nodiscard]] bool is_plane_between(const Vec3& from, const Vec3& to) const;

private:
    /// Nodes are in depth-first order, so an inner node's first child is the next one.
    struct Node {
        AlignedBox bounds;
        /// A leaf's faces. An inner node has none.
        std::uint32_t first = 0, count = 0;
        /// The first node that is not below this one.
        std::uint32_t next = 0;
    };

    void add_box(const OrientedBox& box);
    void build(std::uint32_t first, std::uint32_t count);

    std::vector<Plane> planes_;
    std::vector<Triangle> faces_;
    std::vector<Node> nodes_;
};

[[nodiscard]] inline bool is_opaque(const Material& material) {
    return material.blocks_sight.value_or(true);
}

/// Whether the segment enters the box. One that starts inside does not.
[[nodiscard]] bool enters(const Vec3& from, const Vec3& to, const OrientedBox& box);

}  // namespace hantei::sim
