#include "shared/world/mesh_edges.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <tuple>
#include <unordered_map>

namespace hantei {
namespace {

/// How many later triangles at an edge are considered as a partner. It keeps the pairing linear.
constexpr std::size_t max_partners = 16;

/// Two normals with a larger cosine than this are parallel.
constexpr double same_plane_cosine = 0.9999;

struct HalfEdge {
    /// The closed run of triangles that it belongs to, counted from 1, or 0.
    std::uint32_t run;
    /// The welded vertices at its ends.
    std::uint32_t low, high;
    std::uint32_t triangle;
    std::uint8_t side;
    /// Whether the triangle runs from `low` to `high`.
    bool rises;
    bool is_paired = false;
};

/// For each vertex, the lowest index of a vertex at the same position.
std::vector<std::uint32_t> weld(const LevelShapes& shapes) {
    const auto& vertices = shapes.vertices;
    std::vector<std::uint32_t> order(vertices.size()), welded(vertices.size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return vertices[a] < vertices[b]; });
    for (std::size_t i = 0; i < order.size(); ++i) {
        welded[order[i]] =
            i > 0 && vertices[order[i]] == vertices[order[i - 1]] ? welded[order[i - 1]] : order[i];
    }
    return welded;
}

/// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/// The normal of the edge's triangle, were that wound to run from `low` to `high`. It has any length.
Vec3 normal_at(const LevelShapes& shapes, const HalfEdge& edge) {
    const auto [a, b, c] = shapes.triangle(shapes.first_triangle() + edge.triangle);
    return cross(b - a, c - a) * (edge.rises ? 1.0 : -1.0);
}

double cosine(const Vec3& u, const Vec3& v) {
    const double lengths = length(u) * length(v);
    return lengths > 0 ? dot(u, v) / lengths : 1;
}

/// Numbers the runs of consecutive triangles of one material that close by themselves and are not flat. A run
/// is closed if it has every edge an even number of times, so that the XOR of all the edges' hashes so far
/// repeats an earlier value.
void mark_closed_runs(const LevelShapes& shapes, std::span<HalfEdge> edges) {
    using Starts = std::unordered_map<std::uint64_t, std::size_t>;
    Starts starts{{0, 0}};
    std::uint64_t sum = 0;
    std::uint32_t runs = 0;
    // The triangles from this edge on lie in parallel planes.
    std::size_t flat_from = 0;
    for (std::size_t next = 0; next < edges.size(); next += 3) {
        if (std::abs(cosine(normal_at(shapes, edges[flat_from]), normal_at(shapes, edges[next]))) <
            same_plane_cosine)
            flat_from = next;
        for (const HalfEdge& edge : edges.subspan(next, 3)) {
            sum ^= mix(mix(std::uint64_t{edge.low} << 32 | edge.high) +
                       shapes.triangles[edge.triangle].material);
        }
        const std::size_t end = next + 3;
        if (const auto start = starts.find(sum); start != starts.end() && start->second < flat_from) {
            ++runs;
            for (HalfEdge& edge : edges.subspan(start->second, end - start->second)) {
                edge.run = runs;
            }
            starts = Starts();
        }
        starts[sum] = end;
    }
}

/// Whether two triangles lie on top of each other at their common edge, as a face and its duplicate do.
bool are_folded(const LevelShapes& shapes, const HalfEdge& one, const HalfEdge& other) {
    return cosine(normal_at(shapes, one), normal_at(shapes, other)) > same_plane_cosine;
}

auto key_of(const HalfEdge& edge) {
    return std::tie(edge.low, edge.high, edge.run);
}

/// Sorts by `key_of`, then by triangle: a counting sort on the lower vertex, which leaves only short lists.
std::vector<HalfEdge> sorted(std::span<const HalfEdge> edges, std::size_t vertices) {
    std::vector<std::uint32_t> next(vertices + 1);
    for (const HalfEdge& edge : edges) {
        ++next[edge.low + 1];
    }
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<HalfEdge> out(edges.size());
    for (const HalfEdge& edge : edges) {
        out[next[edge.low]++] = edge;
    }
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        std::sort(out.begin() + (vertex == 0 ? 0 : next[vertex - 1]), out.begin() + next[vertex],
                  [](const HalfEdge& a, const HalfEdge& b) {
                      return std::pair(key_of(a), a.triangle) < std::pair(key_of(b), b.triangle);
                  });
    }
    return out;
}

/// Whether more than two triangles meet at any of the sorted edges.
bool has_fans(std::span<const HalfEdge> edges) {
    for (std::size_t i = 2; i < edges.size(); ++i) {
        if (key_of(edges[i - 2]) == key_of(edges[i])) return true;
    }
    return false;
}

void pair_up(const LevelShapes& shapes, std::span<HalfEdge> fan, std::vector<std::array<Neighbour, 3>>& out) {
    const auto rising =
        std::count_if(fan.begin(), fan.end(), [](const HalfEdge& edge) { return edge.rises; });
    // Where as many run each way, no face need be wound backward, so none is taken to be.
    const bool is_balanced = 2 * static_cast<std::size_t>(rising) == fan.size();
    for (std::size_t i = 0; i < fan.size(); ++i) {
        HalfEdge& edge = fan[i];
        const auto later = fan.subspan(i + 1, std::min(fan.size() - i - 1, max_partners));
        if (edge.is_paired || later.empty()) continue;
        const auto unfitness = [&](const HalfEdge& other) {
            return std::tuple(other.is_paired, is_balanced && other.rises == edge.rises,
                              are_folded(shapes, edge, other));
        };
        HalfEdge& partner = *std::min_element(later.begin(), later.end(), [&](const auto& a, const auto& b) {
            return unfitness(a) < unfitness(b);
        });
        if (partner.is_paired) continue;
        partner.is_paired = true;
        const bool disagrees = edge.rises == partner.rises;
        out[edge.triangle][edge.side] = {partner.triangle & Neighbour::none, disagrees};
        out[partner.triangle][partner.side] = {edge.triangle & Neighbour::none, disagrees};
    }
}

}  // namespace

std::vector<std::array<Neighbour, 3>> find_neighbours(const LevelShapes& shapes) {
    const std::vector<std::uint32_t> welded = weld(shapes);
    std::vector<std::array<Neighbour, 3>> neighbours(shapes.triangles.size());
    std::vector<HalfEdge> edges;
    edges.reserve(3 * shapes.triangles.size());
    for (std::uint32_t triangle = 0; triangle < shapes.triangles.size(); ++triangle) {
        const auto& corners = shapes.triangles[triangle].vertices;
        const std::array at{welded[corners[0]], welded[corners[1]], welded[corners[2]]};
        if (at[0] == at[1] || at[1] == at[2] || at[2] == at[0]) {
            neighbours[triangle].fill({triangle & Neighbour::none, 0});
            continue;
        }
        for (std::uint8_t side = 0; side < 3; ++side) {
            const std::uint32_t from = at[side], to = at[(side + 1) % 3];
            edges.push_back({0, std::min(from, to), std::max(from, to), triangle, side, from < to});
        }
    }
    std::vector<HalfEdge> fans = sorted(edges, welded.size());
    if (has_fans(fans)) {
        mark_closed_runs(shapes, edges);
        fans = sorted(edges, welded.size());
    }
    for (auto first = fans.begin(); first != fans.end();) {
        const auto last = std::find_if(first, fans.end(),
                                       [&](const HalfEdge& edge) { return key_of(edge) != key_of(*first); });
        pair_up(shapes, {first, last}, neighbours);
        first = last;
    }
    return neighbours;
}

}  // namespace hantei
