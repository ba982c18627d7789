#include "shared/relevance/patches.hpp"

#include "shared/world/mesh_edges.hpp"
#include "shared/world/search.hpp"

namespace hantei {
namespace {

/// The most triangles that all the patches of one shaft may have.
constexpr std::size_t max_triangles = 2048;
/// A smaller patch may be one block of a wall that is built from several.
constexpr std::size_t large_patch_triangles = 48;
constexpr std::uint8_t rim_patch = 255;
/// The pieces of a modular level seldom meet exactly. Two open edges are joined if their ends are within
/// `seam_m` of each other's, as a step or an overlap, and leave a gap of at most `seam_gap_m` when seen face
/// on.
constexpr double seam_m = 0.12, seam_gap_m = 0.025;
constexpr std::size_t max_seams = max_level_triangles / 2;
/// How many of the open edges that follow one in their order are tried as its partner.
constexpr std::size_t max_seam_candidates = 256;

struct OpenEdge {
    Vec3 from, to;
    /// The unit vector in its triangle's plane that points out across it.
    Vec3 outward;
    /// Where its middle lies along a skew axis, on which the edges of an axis-aligned level do not pile up.
    double order_m;
    std::uint32_t triangle, side;
};

/// The ends of `b` in the order of the ends of `a` that they meet. Nothing unless the two form a seam.
std::optional<std::array<Vec3, 2>> seam_between(const OpenEdge& a, const OpenEdge& b) {
    const auto meet = [&](const Vec3& on_a, const Vec3& on_b) {
        const Vec3 offset = on_b - on_a;
        return length_squared(offset) <= seam_m * seam_m &&
               std::min(dot(offset, a.outward), -dot(offset, b.outward)) <= seam_gap_m;
    };
    if (a.triangle == b.triangle) return std::nullopt;
    const auto ends =
        dot(a.to - a.from, b.to - b.from) > 0 ? std::array{b.from, b.to} : std::array{b.to, b.from};
    return meet(a.from, ends[0]) && meet(a.to, ends[1]) ? std::optional(ends) : std::nullopt;
}

void add_quad(LevelShapes& shapes, const std::array<Vec3, 4>& corners) {
    const auto first = static_cast<std::uint32_t>(shapes.vertices.size());
    for (const Vec3& corner : corners) {
        shapes.vertices.push_back(
            {static_cast<float>(corner.x), static_cast<float>(corner.y), static_cast<float>(corner.z)});
    }
    shapes.triangles.push_back({{first, first + 1, first + 2}});
    shapes.triangles.push_back({{first, first + 2, first + 3}});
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

    Fill(const Patches& mesh, const Shaft& shaft, std::span<std::uint8_t> patch_of)
        : mesh_(mesh), shaft_(shaft), patch_of_(patch_of) {}
    Fill(const Fill&) = delete;
    Fill& operator=(const Fill&) = delete;
    ~Fill() {
        for (std::size_t i = 0; i < count_; ++i) {
            patch_of_[queue_[i]] = 0;
        }
    }

    [[nodiscard]] bool is_full() const { return count_ >= max_triangles; }

    Patch grow(std::uint32_t seed, std::uint8_t number) {
        // Locals, because a store through a byte pointer would make the compiler reload every member.
        const Shaft shaft = shaft_;
        const auto* const vertices = mesh_.shapes_.vertices.data();
        const auto* const triangles = mesh_.shapes_.triangles.data();
        const auto* const neighbours = mesh_.neighbours_.data();
        std::uint8_t* const patch_of = patch_of_.data();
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
    std::span<std::uint8_t> patch_of_;
    std::size_t count_ = 0;
    /// The last triangle to be expanded may add three.
    std::array<std::uint32_t, max_triangles + 3> queue_;
};

Patches::Patches(const LevelShapes& shapes, const Materials& opaque) : shapes_(shapes) {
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
    // This cannot fail: the corners are the level's own, and `max_seams` keeps the quads within its limits.
    seam_tree_ = SearchTree(*build_level_tree(seams_), seams_);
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
            const Vec3 &from = corners[side], &to = corners[side + 1],
                       outward = cross(to - from, cross(b - a, c - a));
            if (length_squared(outward) > 0)
                edges.push_back({from, to, normalised(outward), dot(from + to, skew) / 2, triangle, side});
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
            const auto ends = beyond(edges[j]) == rim ? seam_between(edges[i], edges[j]) : std::nullopt;
            if (!ends || seam_triangles_.size() == max_seams) continue;
            add_quad(seams_, {edges[i].from, edges[i].to, (*ends)[1], (*ends)[0]});
            seam_triangles_.push_back(edges[i].triangle);
            beyond(edges[i]) = edges[j].triangle;
            beyond(edges[j]) = edges[i].triangle;
        }
    }
}

std::vector<std::uint8_t> Patches::make_marks() const {
    std::vector<std::uint8_t> marks(shapes_.triangles.size() + 1);
    marks.back() = rim_patch;
    return marks;
}

Seal Patches::find_seal(const Shaft& shaft, const Ray& ray, Crossed crossed,
                        std::span<std::uint8_t> patch_of) const {
    const ShearedRay sheared(ray);
    search(seams_, seam_tree_, {ray, Vec3(0), 0}, sheared,
           [&]<typename Shape>(PrimitiveId id, const Shape& shape) {
               if constexpr (std::is_same_v<Shape, Triangle>) {
                   const auto distance = sheared.distance_to(shape);
                   if (distance && *distance <= ray.length) crossed.push_back(seam_triangles_[id / 2]);
               }
               return ray.length;
           });
    if (crossed.empty() || crossed.full()) return Seal::unknown;

    Fill fill(*this, shaft, patch_of);
    Seal seal = Seal::unknown;
    std::uint8_t number = 0;
    for (const std::uint32_t seed : crossed) {
        if (patch_of[seed] != 0) continue;
        if (fill.is_full() || ++number == rim_patch) break;
        const Fill::Patch patch = fill.grow(seed, number);
        const auto is_in_patch = [&](std::uint32_t triangle) { return patch_of[triangle] == number; };
        if (patch.is_whole && std::ranges::count_if(crossed, is_in_patch) % 2 == 1) return Seal::sealed;
        if (patch.is_large) seal = Seal::open;
    }
    return seal;
}

}  // namespace hantei
