#include "shared/relevance/patches.hpp"

#include "base/core/fixed_vector.hpp"

namespace hantei {
namespace {

/// The most triangles that all the patches of one shaft may have.
constexpr std::size_t max_triangles = 1024;
/// A smaller patch may be one block of a wall that is built from several.
constexpr std::size_t large_patch_triangles = 48;

/// The triangles reached so far, in that order, with an open-addressed hash table of them.
class Reached {
public:
    static constexpr std::size_t nowhere = max_triangles;

    [[nodiscard]] const FixedVector<std::uint32_t, max_triangles>& order() const { return order_; }

    /// The triangle's place in `order`, or `nowhere`.
    [[nodiscard]] std::size_t find(std::uint32_t triangle) const {
        const std::size_t entry = table_[slot_of(triangle)];
        return entry == 0 ? nowhere : entry - 1;
    }

    /// The same, but a new triangle is added if there is room.
    std::size_t add(std::uint32_t triangle) {
        std::uint16_t& entry = table_[slot_of(triangle)];
        if (entry == 0 && order_.push_back(triangle)) entry = static_cast<std::uint16_t>(order_.size());
        return entry == 0 ? nowhere : entry - std::size_t{1};
    }

private:
    static constexpr int table_bits = 11;
    static_assert(std::size_t{1} << table_bits == 2 * max_triangles);

    [[nodiscard]] std::size_t slot_of(std::uint32_t triangle) const {
        std::size_t slot = triangle * 0x9e3779b1U >> (32 - table_bits);
        while (table_[slot] != 0 && order_[table_[slot] - 1] != triangle) {
            slot = (slot + 1) % table_.size();
        }
        return slot;
    }

    FixedVector<std::uint32_t, max_triangles> order_;
    /// One more than a place in `order_`, or zero.
    std::array<std::uint16_t, std::size_t{1} << table_bits> table_{};
};

/// Grows the patch whose one triangle so far is at `first` in the order. Returns false at a rim, at an
/// earlier patch, which must have had one, or when there is no room.
bool fill(const LevelShapes& shapes, const MeshNeighbours& neighbours, const Shaft& shaft, Reached& reached,
          std::size_t first) {
    bool is_whole = true;
    // After a rim it goes on only to learn whether the patch is large.
    for (std::size_t next = first;
         next < reached.order().size() && (is_whole || next < first + large_patch_triangles); ++next) {
        const std::uint32_t triangle = reached.order()[next];
        const auto corner = [&](int which) {
            return shaft.place_of(shapes.vertices[shapes.triangles[triangle].vertices[which]]);
        };
        const std::array corners{corner(0), corner(1), corner(2)};
        for (std::size_t edge = 0; edge < 3; ++edge) {
            if (!Shaft::meets(corners[edge], corners[(edge + 1) % 3])) continue;
            const std::uint32_t neighbour = neighbours[triangle][edge].triangle;
            const std::size_t place =
                neighbour == Neighbour::none ? Reached::nowhere : reached.add(neighbour);
            is_whole &= place >= first && place != Reached::nowhere;
        }
    }
    return is_whole;
}

}  // namespace

Seal fill_patches(const LevelShapes& shapes, const MeshNeighbours& neighbours, const Shaft& shaft,
                  std::span<const std::uint32_t> crossed) {
    Reached reached;
    Seal seal = Seal::open;
    for (const std::uint32_t seed : crossed) {
        const std::size_t first = reached.order().size();
        if (reached.order().full()) return Seal::unknown;
        if (reached.add(seed) != first) continue;
        const bool is_whole = fill(shapes, neighbours, shaft, reached, first);
        const auto is_in_patch = [&](std::uint32_t triangle) {
            const std::size_t place = reached.find(triangle);
            return place >= first && place != Reached::nowhere;
        };
        if (is_whole && std::ranges::count_if(crossed, is_in_patch) % 2 == 1) return Seal::sealed;
        if (reached.order().size() - first < large_patch_triangles) seal = Seal::unknown;
    }
    return seal;
}

}  // namespace hantei
