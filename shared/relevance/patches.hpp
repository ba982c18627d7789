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

    void join_seams(const Materials& opaque);

    const LevelShapes& shapes_;
    /// The triangle beyond each edge. At a rim it is the number of triangles.
    std::vector<std::array<std::uint32_t, 3>> neighbours_;
    /// A quad of two triangles closes each seam. A ray through it counts as crossing that seam's entry in
    /// `seam_triangles_`, or the parity would be wrong.
    LevelShapes seams_;
    SearchTree seam_tree_;
    std::vector<std::uint32_t> seam_triangles_;
};

}  // namespace hantei
