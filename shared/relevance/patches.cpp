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
constexpr std::array<std::uint8_t, 4> next_corner{1, 2, 0};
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
        bool is_large, is_short_of_target;
    };

    Fill(const Patches& mesh, const Shaft& shaft, std::span<std::uint8_t> patch_of)
        : mesh_(mesh), shaft_(shaft), patch_of_(patch_of) {}
    Fill(const Fill&) = delete;
    Fill& operator=(const Fill&) = delete;
    ~Fill() {
        for (std::size_t i = 0; i < count_; ++i) {
            patch_of_[queue_[i].link.triangle] = 0;
        }
    }

    [[nodiscard]] bool is_full() const { return count_ >= max_triangles; }

    Patch grow(std::uint32_t seed, std::uint8_t number) {
        const std::size_t first = next_ = count_;
        number_ = number;
        has_leak_ = false;
        furthest_ = Float4(-HUGE_VALF);
        reach({seed & Link::triangle_mask, 0, false, true});
        // After a leak it goes on only to learn whether the patch is large.
        const std::size_t large = std::min(first + large_patch_triangles, max_triangles);
        while (next_ < count_ && count_ < (has_leak_ ? large : max_triangles)) {
            expand(large);
            cross_doubtful_edges();
        }
        return {!has_leak_ && next_ == count_ && !is_full(), count_ - first >= large_patch_triangles,
                shaft_.is_short_of_target(furthest_)};
    }

private:
    /// A triangle that has been reached, with the planes that each end of the edge into it lies outside.
    struct Entry {
        Link link;
        std::array<std::uint16_t, 2> outside;
    };

    void reach(Link link) {
        link.is_loose = true;
        patch_of_[link.triangle] = number_;
        queue_[count_++] = {link, {}};
    }

    /// Takes triangles from the queue, and adds those beyond edges that have an end in the shaft. Nearly all
    /// of a fill's time is spent here, so it has no branch that the CPU would mispredict.
    [[gnu::flatten]] void expand(std::size_t enough_after_leak) {
        // Locals, because a store through a byte pointer would make the compiler reload every member.
        const Shaft shaft = shaft_;
        const auto* const vertices = mesh_.shapes_.vertices.data();
        const auto* const triangles = mesh_.shapes_.triangles.data();
        const auto* const links = mesh_.links_.data();
        std::uint8_t* const patch_of = patch_of_.data();
        const unsigned number = number_;
        std::size_t next = next_, count = count_, doubts = 0;
        unsigned leaks = has_leak_ ? 1 : 0;
        Float4 furthest = furthest_;
        for (; next < count && count < (leaks != 0 ? enough_after_leak : max_triangles); ++next) {
            const Entry entry = queue_[next];
            const std::uint32_t triangle = entry.link.triangle;
            const auto outside_of = [&](unsigned corner) {
                const Shaft::Place place = shaft.place_of(vertices[triangles[triangle].vertices[corner]]);
                furthest = max(furthest, place.distances[1]);
                return static_cast<std::uint16_t>(place.outside);
            };
            const auto cross_edge = [&](unsigned side, std::uint16_t at_start, std::uint16_t at_end) {
                const Link beyond = links[triangle][side];
                const unsigned mark = patch_of[beyond.triangle],
                               is_inside = unsigned{at_start * unsigned{at_end} == 0},
                               is_new = is_inside & unsigned{mark == 0};
                leaks |= is_inside & unsigned{mark != 0} & unsigned{mark != number};
                patch_of[beyond.triangle] = static_cast<std::uint8_t>(mark + is_new * number);
                queue_[count] = {beyond, {at_start, at_end}};
                count += is_new;
                doubtful_[doubts] = 4 * triangle + side;
                doubts += unsigned{(at_start & at_end) == 0} - is_inside;
            };
            // The edge from corner a to b is the one that led here, so only c is new.
            const unsigned a = entry.link.side, b = next_corner[a], c = next_corner[b];
            std::uint16_t at_a = queue_[next].outside[1 - entry.link.is_parallel],
                          at_b = queue_[next].outside[entry.link.is_parallel];
            if (entry.link.is_loose) [[unlikely]] {
                at_a = outside_of(a);
                at_b = outside_of(b);
                cross_edge(a, at_a, at_b);
            }
            const std::uint16_t at_c = outside_of(c);
            cross_edge(b, at_b, at_c);
            cross_edge(c, at_c, at_a);
        }
        next_ = next;
        count_ = count;
        doubts_ = doubts;
        has_leak_ = leaks != 0;
        furthest_ = furthest;
    }

    /// Few of them lead to a triangle that has not been reached in another way.
    void cross_doubtful_edges() {
        for (const std::uint32_t edge : std::span(doubtful_).first(doubts_)) {
            const std::uint32_t triangle = edge / 4, side = edge % 4;
            const Link beyond = mesh_.links_[triangle][side];
            const std::uint8_t mark = patch_of_[beyond.triangle];
            const auto place_of = [&](std::uint32_t corner) {
                return shaft_.place_of(
                    mesh_.shapes_.vertices[mesh_.shapes_.triangles[triangle].vertices[corner]]);
            };
            if (mark == number_ || is_full() ||
                !Shaft::cuts_corner(place_of(side), place_of(next_corner[side])))
                continue;
            has_leak_ |= mark != 0;
            if (mark == 0) reach(beyond);
        }
    }

    const Patches& mesh_;
    const Shaft& shaft_;
    std::span<std::uint8_t> patch_of_;
    /// The last triangle to be expanded may add three. Those from `next_` on are yet to be.
    std::array<Entry, max_triangles + 3> queue_;
    std::size_t next_ = 0, count_ = 0;
    /// Edges, as four times the triangle plus the side, that have no end in the shaft but may cut a corner of
    /// it.
    std::array<std::uint32_t, 3 * max_triangles + 1> doubtful_;
    std::size_t doubts_ = 0;

    // Of the patch that is growing.
    std::uint8_t number_ = 0;
    bool has_leak_ = false;
    Float4 furthest_{0.0F};
};

Patches::Patches(const LevelShapes& shapes, const Materials& opaque) : shapes_(shapes) {
    const auto rim = static_cast<std::uint32_t>(shapes.triangles.size());
    const auto beyond = [&](Neighbour neighbour) {
        return neighbour.triangle != Neighbour::none && opaque[shapes.triangles[neighbour.triangle].material]
                   ? neighbour.triangle
                   : rim;
    };
    Neighbours neighbours;
    neighbours.reserve(rim);
    for (const auto& [a, b, c] : find_neighbours(shapes)) {
        neighbours.push_back({beyond(a), beyond(b), beyond(c)});
    }
    join_seams(neighbours, opaque);
    links_.reserve(rim);
    for (std::uint32_t i = 0; i < rim; ++i) {
        links_.push_back({link_of(neighbours, i, 0), link_of(neighbours, i, 1), link_of(neighbours, i, 2)});
    }
    // This cannot fail: the corners are the level's own, and `max_seams` keeps the quads within its limits.
    seam_tree_ = SearchTree(*build_level_tree(seams_), seams_);
}

Patches::Link Patches::link_of(const Neighbours& neighbours, std::uint32_t triangle,
                               std::uint32_t side) const {
    const std::uint32_t beyond = neighbours[triangle][side];
    const auto edge_of = [&](std::uint32_t whose, std::uint32_t which) {
        const auto& corners = shapes_.triangles[whose].vertices;
        return std::pair(shapes_.vertices[corners[which]], shapes_.vertices[corners[(which + 1) % 3]]);
    };
    const auto [from, to] = edge_of(triangle, side);
    for (std::uint32_t other = 0; beyond < neighbours.size() && other < 3; ++other) {
        const auto edge = edge_of(beyond, other);
        if (neighbours[beyond][other] == triangle &&
            (edge == std::pair(from, to) || edge == std::pair(to, from)))
            return {beyond & Link::triangle_mask, other & 3, edge.first == from, false};
    }
    return {beyond & Link::triangle_mask, 0, false, true};
}

void Patches::join_seams(Neighbours& neighbours, const Materials& opaque) {
    const auto rim = static_cast<std::uint32_t>(neighbours.size());
    const Vec3 skew = normalised({0.62, 0.27, 0.73});
    std::vector<OpenEdge> edges;
    for (std::uint32_t triangle = 0; triangle < rim; ++triangle) {
        const auto [a, b, c] = shapes_.triangle(shapes_.first_triangle() + triangle);
        const std::array corners{a, b, c, a};
        for (std::uint32_t side = 0; side < 3; ++side) {
            if (neighbours[triangle][side] != rim || !opaque[shapes_.triangles[triangle].material]) continue;
            const Vec3 &from = corners[side], &to = corners[side + 1],
                       outward = cross(to - from, cross(b - a, c - a));
            if (length_squared(outward) > 0)
                edges.push_back({from, to, normalised(outward), dot(from + to, skew) / 2, triangle, side});
        }
    }
    std::ranges::stable_sort(edges, {}, &OpenEdge::order_m);
    const auto beyond = [&](const OpenEdge& edge) -> std::uint32_t& {
        return neighbours[edge.triangle][edge.side];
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
        if (patch.is_whole && std::ranges::count_if(crossed, is_in_patch) % 2 == 1)
            return patch.is_short_of_target ? Seal::sealed_short : Seal::sealed;
        if (patch.is_large) seal = Seal::open;
    }
    return seal;
}

}  // namespace hantei
