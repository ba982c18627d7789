#include "client-sim/oracle/opaque_faces.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>

namespace hantei::sim {
namespace {

constexpr std::uint32_t faces_per_leaf = 4;
/// As a share of a face's size. It closes the seam between two faces that share an edge.
constexpr double seam_share = 1e-9;

/// The slab test, for the segment from `from` to `from + 1 / inverse_span`.
bool meets_slabs(const Vec3& from, const Vec3& inverse_span, const AlignedBox& box) {
    const Vec3 low = (box.min - from) * inverse_span, high = (box.max - from) * inverse_span;
    const Vec3 in = glm::min(low, high), out = glm::max(low, high);
    return std::max({in.x, in.y, in.z, 0.0}) <= std::min({out.x, out.y, out.z, 1.0});
}

/// It is finite, so that a segment in the plane of a slab gives no NaN.
Vec3 inverse_of(const Vec3& span) {
    const auto inverse = [](double value) { return 1 / (value != 0 ? value : 1e-100); };
    return {inverse(span.x), inverse(span.y), inverse(span.z)};
}

/// Möller and Trumbore's test.
bool crosses(const Vec3& from, const Vec3& span, const Triangle& face) {
    const Vec3 ab = face.b - face.a, ac = face.c - face.a, offset = from - face.a;
    const Vec3 p = glm::cross(span, ac), q = glm::cross(offset, ab);
    const double determinant = glm::dot(ab, p);
    if (determinant == 0) return false;
    const double u = glm::dot(offset, p) / determinant, v = glm::dot(span, q) / determinant,
                 fraction = glm::dot(ac, q) / determinant;
    return u >= -seam_share && v >= -seam_share && u + v <= 1 + seam_share && fraction > 0 && fraction < 1;
}

}  // namespace

OpaqueFaces::OpaqueFaces(const Game& game) {
    const LevelShapes& level = game.level.shapes();
    for (const LevelPlane& plane : level.planes) {
        if (is_opaque(game.materials[plane.material])) planes_.push_back(plane.plane);
    }
    for (const LevelBox& box : level.boxes) {
        if (is_opaque(game.materials[box.material])) add_box(box.box);
    }
    for (PrimitiveId id = level.first_triangle(); id < level.primitive_count(); ++id) {
        if (is_opaque(game.materials[level.material(id)])) faces_.push_back(level.triangle(id));
    }
    if (!faces_.empty()) build(0, static_cast<std::uint32_t>(faces_.size()));
}

void OpaqueFaces::add_box(const OrientedBox& box) {
    const std::array<Vec3, 3> half{box.axes.x * box.half_size.x, box.axes.y * box.half_size.y,
                                   box.axes.z * box.half_size.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const Vec3 &u = half[(axis + 1) % 3], &v = half[(axis + 2) % 3];
        for (const Vec3& middle : {box.centre - half[axis], box.centre + half[axis]}) {
            faces_.push_back({middle - u - v, middle + u - v, middle + u + v});
            faces_.push_back({middle - u - v, middle + u + v, middle - u + v});
        }
    }
}

/// Splits at the median, along the longest axis.
void OpaqueFaces::build(std::uint32_t first, std::uint32_t count) {
    const std::span faces = std::span(faces_).subspan(first, count);
    AlignedBox bounds{faces.front().a, faces.front().a};
    for (const Triangle& face : faces) {
        for (const Vec3& corner : {face.a, face.b, face.c}) {
            bounds = {glm::min(bounds.min, corner - 1e-6), glm::max(bounds.max, corner + 1e-6)};
        }
    }
    const std::size_t node = nodes_.size();
    nodes_.push_back({bounds, first, count <= faces_per_leaf ? count : 0});
    if (count > faces_per_leaf) {
        const Vec3 size = bounds.max - bounds.min;
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        std::ranges::nth_element(faces, faces.begin() + count / 2, {},
                                 [axis](const Triangle& face) { return (face.a + face.b + face.c)[axis]; });
        build(first, count / 2);
        build(first + count / 2, count - count / 2);
    }
    nodes_[node].next = static_cast<std::uint32_t>(nodes_.size());
}

std::optional<std::uint32_t> OpaqueFaces::face_between(const Vec3& from, const Vec3& to) const {
    const Vec3 span = to - from, inverse_span = inverse_of(span);
    for (std::uint32_t at = 0; at < nodes_.size();) {
        const Node& node = nodes_[at];
        if (!meets_slabs(from, inverse_span, node.bounds)) {
            at = node.next;
            continue;
        }
        for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
            if (crosses(from, span, faces_[i])) return i;
        }
        ++at;
    }
    return std::nullopt;
}

bool OpaqueFaces::is_plane_between(const Vec3& from, const Vec3& to) const {
    return std::ranges::any_of(planes_, [&](const Plane& plane) {
        return glm::dot(from - plane.point, plane.normal) * glm::dot(to - plane.point, plane.normal) < 0;
    });
}

bool enters(const Vec3& from, const Vec3& to, const OrientedBox& box) {
    const auto along_axes = [&](const Vec3& v) {
        return Vec3(glm::dot(v, box.axes.x), glm::dot(v, box.axes.y), glm::dot(v, box.axes.z));
    };
    const Vec3 start = along_axes(from - box.centre), beyond = glm::abs(start) - box.half_size;
    return std::max({beyond.x, beyond.y, beyond.z}) > 0 &&
           meets_slabs(start, inverse_of(along_axes(to - from)), {-box.half_size, box.half_size});
}

}  // namespace hantei::sim
