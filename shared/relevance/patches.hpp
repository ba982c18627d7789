#pragma once

#include <bitset>
#include <span>

#include "base/core/fixed_vector.hpp"
#include "shared/relevance/shaft.hpp"
#include "shared/world/search_tree.hpp"

namespace hantei {

/// One bit for each material.
using Materials = std::bitset<256>;

enum class Seal : std::uint8_t {
    sealed,
    /// Sealed by a patch that ends short of the target's reach, so that all of the reach is behind it.
    sealed_short,
    /// A large patch leaves a way through. Other walls are unlikely to close it.
    open,
    /// Walls that merely touch may still close the shaft together.
    unknown,
};

/// How a level's opaque triangles are joined. It never changes, and a query allocates nothing.
class Patches {
public:
    using Crossed = FixedVector<std::uint32_t, 128>;

    /// The shapes must outlive it.
    Patches(const LevelShapes& shapes, const Materials& opaque);

    /// Whether one connected patch of the mesh divides the shaft, with the eye on one side and the target on
    /// the other. `crossed` are the indexes of all the opaque triangles that `ray` meets between the two.
    ///
    /// A patch is flood-filled from a crossed triangle, over the edges that pass through the shaft. If it has
    /// no rim there, and is crossed an odd number of times, then every path within the shaft crosses it too.
    [[nodiscard]] Seal find_seal(const Shaft& shaft, const Ray& ray, Crossed crossed,
                                 std::span<std::uint8_t> patch_of) const;
    /// The scratch memory that `find_seal` takes, and leaves as it was: the number of the patch that has
    /// reached each triangle, or zero. The rim has a number of its own.
    [[nodiscard]] std::vector<std::uint8_t> make_marks() const;

private:
    class Fill;

    /// The triangle beyond an edge, and its side of that edge. Side i runs from corner i to the next.
    struct Link {
        static constexpr std::uint32_t triangle_mask = (1U << 28) - 1;
        static_assert(max_level_triangles <= triangle_mask);

        /// At a rim it is the number of triangles.
        std::uint32_t triangle : 28;
        std::uint32_t side : 2;
        /// Whether that side runs the same way as this one.
        std::uint32_t is_parallel : 1;
        /// Whether the two are not the same edge, as at a seam.
        std::uint32_t is_loose : 1;
    };

    /// The triangle beyond each edge.
    using Neighbours = std::vector<std::array<std::uint32_t, 3>>;

    void join_seams(Neighbours& neighbours, const Materials& opaque);
    [[nodiscard]] Link link_of(const Neighbours& neighbours, std::uint32_t triangle,
                               std::uint32_t side) const;

    const LevelShapes& shapes_;
    std::vector<std::array<Link, 3>> links_;
    /// A quad of two triangles closes each seam. A ray through it counts as crossing that seam's entry in
    /// `seam_triangles_`, or the parity would be wrong.
    LevelShapes seams_;
    SearchTree seam_tree_;
    std::vector<std::uint32_t> seam_triangles_;
};

}  // namespace hantei
