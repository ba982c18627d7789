#include "shared/relevance/patches.hpp"

#include "shared/world/mesh_edges.hpp"

namespace hantei {
namespace {

/// The most triangles that all the patches of one shaft may have.
constexpr std::size_t max_triangles = 2048;
/// A smaller patch may be one block of a wall that is built from several.
constexpr std::size_t large_patch_triangles = 48;
constexpr std::uint8_t rim_patch = 255;
/// How many of the open edges that follow one in their order are tried as its partner.
constexpr std::size_t max_seam_candidates = 256;

struct OpenEdge {
    Vec3 from, to;
    /// Where its middle lies along a skew axis, on which the edges of an axis-aligned level do not pile up.
    double order_m;
    std::uint32_t triangle, side;
};

bool is_seam(const OpenEdge& a, const OpenEdge& b) {
    const auto meet = [](const Vec3& p, const Vec3& q) {
        return length_squared(p - q) <= Patches::seam_m * Patches::seam_m;
    };
    return a.triangle != b.triangle &&
           ((meet(a.from, b.to) && meet(a.to, b.from)) || (meet(a.from, b.from) && meet(a.to, b.to)));
}

}  // namespace

/// The breadth-first fills of one query. It wipes its marks when it ends.
class Patches::Fill {
public:
    struct Patch {
        /// Whether it was filled to its end, and met neither a rim nor an earlier patch, which had one.
        bool is_whole;
        bool is_large;
    };

    Fill(const Patches& mesh, const Shaft& shaft) : mesh_(mesh), shaft_(shaft) {}
    Fill(const Fill&) = delete;
    Fill& operator=(const Fill&) = delete;
    ~Fill() {
        for (std::size_t i = 0; i < count_; ++i) {
            mesh_.patch_of_[queue_[i]] = 0;
        }
    }

    [[nodiscard]] bool is_full() const { return count_ >= max_triangles; }

    Patch grow(std::uint32_t seed, std::uint8_t number) {
        // Locals, because a store through a byte pointer would make the compiler reload every member.
        const Shaft shaft = shaft_;
        const auto* const vertices = mesh_.shapes_.vertices.data();
        const auto* const triangles = mesh_.shapes_.triangles.data();
        const auto* const neighbours = mesh_.neighbours_.data();
        std::uint8_t* const patch_of = mesh_.patch_of_.data();
        const std::size_t first = count_;
        std::size_t next = first, count = first + 1;
        queue_[first] = seed;
        patch_of[seed] = number;
        unsigned leaks = 0;
        // After a leak it goes on only to learn whether the patch is large.
        for (; next < count && count < max_triangles && (leaks == 0 || count < first + large_patch_triangles);
             ++next) {
            const std::uint32_t triangle = queue_[next];
            const auto& [a, b, c] = triangles[triangle].vertices;
            const Shaft::Place at_a = shaft.place_of(vertices[a]), at_b = shaft.place_of(vertices[b]),
                               at_c = shaft.place_of(vertices[c]);
            // Without branches, which the CPU would mispredict.
            const auto cross_edge = [&](std::uint32_t beyond, unsigned is_in_shaft) {
                const unsigned mark = patch_of[beyond], is_new = is_in_shaft & unsigned{mark == 0};
                leaks |= is_in_shaft & unsigned{mark != 0} & unsigned{mark != number};
                patch_of[beyond] = static_cast<std::uint8_t>(mark + is_new * number);
                queue_[count] = beyond;
                count += is_new;
            };
            cross_edge(neighbours[triangle][0], Shaft::meets(at_a, at_b));
            cross_edge(neighbours[triangle][1], Shaft::meets(at_b, at_c));
            cross_edge(neighbours[triangle][2], Shaft::meets(at_c, at_a));
        }
        count_ = count;
        return {leaks == 0 && next == count, count - first >= large_patch_triangles};
    }

private:
    const Patches& mesh_;
    const Shaft& shaft_;
    std::size_t count_ = 0;
    /// The last triangle to be expanded may add three.
    std::array<std::uint32_t, max_triangles + 3> queue_;
};

Patches::Patches(const LevelShapes& shapes, const Materials& opaque)
    : shapes_(shapes), patch_of_(shapes.triangles.size() + 1) {
    patch_of_.back() = rim_patch;
    const auto rim = static_cast<std::uint32_t>(shapes.triangles.size());
    const auto beyond = [&](Neighbour neighbour) {
        return neighbour.triangle != Neighbour::none && opaque[shapes.triangles[neighbour.triangle].material]
                   ? neighbour.triangle
                   : rim;
    };
    neighbours_.reserve(rim);
    for (const auto& [a, b, c] : find_neighbours(shapes)) {
        neighbours_.push_back({beyond(a), beyond(b), beyond(c)});
    }
    join_seams(opaque);
}

void Patches::join_seams(const Materials& opaque) {
    const auto rim = static_cast<std::uint32_t>(neighbours_.size());
    const Vec3 skew = normalised({0.62, 0.27, 0.73});
    std::vector<OpenEdge> edges;
    for (std::uint32_t triangle = 0; triangle < rim; ++triangle) {
        const auto [a, b, c] = shapes_.triangle(shapes_.first_triangle() + triangle);
        const std::array corners{a, b, c, a};
        for (std::uint32_t side = 0; side < 3; ++side) {
            if (neighbours_[triangle][side] != rim || !opaque[shapes_.triangles[triangle].material]) continue;
            edges.push_back({corners[side], corners[side + 1],
                             dot(corners[side] + corners[side + 1], skew) / 2, triangle, side});
        }
    }
    std::ranges::stable_sort(edges, {}, &OpenEdge::order_m);
    const auto beyond = [&](const OpenEdge& edge) -> std::uint32_t& {
        return neighbours_[edge.triangle][edge.side];
    };
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const std::size_t end = std::min(edges.size(), i + max_seam_candidates);
        for (std::size_t j = i + 1;
             j < end && beyond(edges[i]) == rim && edges[j].order_m - edges[i].order_m <= seam_m; ++j) {
            if (beyond(edges[j]) != rim || !is_seam(edges[i], edges[j])) continue;
            beyond(edges[i]) = edges[j].triangle;
            beyond(edges[j]) = edges[i].triangle;
        }
    }
}

Seal Patches::find_seal(const Shaft& shaft, std::span<const std::uint32_t> crossed) const {
    Fill fill(*this, shaft);
    Seal seal = Seal::open;
    std::uint8_t number = 0;
    for (const std::uint32_t seed : crossed) {
        if (patch_of_[seed] != 0) continue;
        if (fill.is_full() || ++number == rim_patch) return Seal::unknown;
        const Fill::Patch patch = fill.grow(seed, number);
        const auto is_in_patch = [&](std::uint32_t triangle) { return patch_of_[triangle] == number; };
        if (patch.is_whole && std::ranges::count_if(crossed, is_in_patch) % 2 == 1) return Seal::sealed;
        if (!patch.is_large) seal = Seal::unknown;
    }
    return seal;
}

}  // namespace hantei
