#include "client-sim/oracle/sight.hpp"

#include "base/core/fixed_vector.hpp"

namespace hantei::sim {
namespace {

/// The shadow volume of one face: what it hides from the eye. Positions are relative to the eye.
class Shadow {
public:
    Shadow() = default;
    Shadow(std::uint32_t index, const Triangle& face, const Vec3& eye) : index_(index) {
        const Vec3 a = face.a - eye, b = face.b - eye, c = face.c - eye;
        const double side = glm::dot(glm::cross(a, b), c) < 0 ? -1 : 1;
        inward_ = {glm::cross(a, b), glm::cross(b, c), glm::cross(c, a), glm::cross(b - a, c - a)};
        for (Vec3& normal : inward_) {
            normal *= side / std::max(glm::length(normal), 1e-100);
        }
        face_m_ = glm::dot(inward_[3], a);
    }

    [[nodiscard]] std::uint32_t index() const { return index_; }
    [[nodiscard]] bool holds(const Vec3& centre, double radius_m) const {
        return glm::dot(inward_[0], centre) > radius_m && glm::dot(inward_[1], centre) > radius_m &&
               glm::dot(inward_[2], centre) > radius_m && glm::dot(inward_[3], centre) > face_m_ + radius_m;
    }

    bool is_used = false;

private:
    std::uint32_t index_ = 0;
    /// The unit normals of its three sides, and of the face.
    std::array<Vec3, 4> inward_{};
    /// From the eye to the face's plane.
    double face_m_ = 0;
};

/// A unit vector at right angles to both, or to the first alone if they are parallel.
Vec3 across(const Vec3& unit, const Vec3& other) {
    for (const Vec3& second : {other, up}) {
        const Vec3 normal = glm::cross(unit, second);
        if (glm::dot(normal, normal) > 1e-12) return glm::normalize(normal);
    }
    return {1, 0, 0};
}

/// Casts the rays from one eye to one body. It skips those that a face which it has met already must stop.
class SightTest {
public:
    SightTest(const Vec3& eye, const Figure& body, const OpaqueFaces& level, std::span<const Cover> covers,
              std::span<const std::uint32_t> faces)
        : eye_(eye), body_(body), level_(level), covers_(covers) {
        for (const std::uint32_t face : faces) {
            shadows_.push_back({face, level.face(face), eye});
        }
    }

    bool sees_body() {
        const Rig& rig = body_.rig();
        for (std::size_t i = 0; !rig.sets.empty() && i < rig.sets.front().count; ++i) {
            const std::size_t part = rig.sets.front().first + i;
            if (body_.is_on(part) && sees(body_.capsule(part))) return true;
        }
        for (std::size_t i = 0; i < rig.boxes.size(); ++i) {
            if (body_.is_on(part_of_box(i)) && sees(body_.box(i))) return true;
        }
        return false;
    }

    void list_used(std::vector<std::uint32_t>& faces) const {
        faces.clear();
        for (const Shadow& shadow : shadows_) {
            if (shadow.is_used) faces.push_back(shadow.index());
        }
    }

private:
    bool sees(const Capsule& capsule) {
        if (is_in_shadow(capsule)) return false;
        const Vec3 middle = (capsule.a + capsule.b) / 2.0;
        if (glm::distance(middle, eye_) <= capsule.radius) return true;
        const Vec3 back = glm::normalize(eye_ - middle), unit_side = across(back, capsule.b - capsule.a);
        const Vec3 side = unit_side * capsule.radius, along = glm::cross(back, side);
        for (const Vec3& end : {capsule.a, capsule.b}) {
            for (const Vec3& offset : {back * capsule.radius, side, -side, along, -along}) {
                if (sees(end + offset)) return true;
            }
        }
        return sees(middle + side) || sees(middle - side);
    }

    bool sees(const OrientedBox& box) {
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 offset = box.half_size * (Vec3(corner & 1, corner >> 1 & 1, corner >> 2) * 2.0 - 1.0);
            if (sees(box.centre + box.axes.x * offset.x + box.axes.y * offset.y + box.axes.z * offset.z))
                return true;
        }
        return false;
    }

    bool sees(const Vec3& point) {
        if (is_in_shadow({point, point, 0}) || level_.is_plane_between(eye_, point)) return false;
        if (const auto face = level_.face_between(eye_, point)) {
            if (shadows_.push_back({*face, level_.face(*face), eye_})) shadows_.back().is_used = true;
            return false;
        }
        return std::ranges::none_of(covers_, [&](const Cover& cover) {
            return cover.entity != body_.entity() && enters(eye_, point, cover.box);
        });
    }

    /// A shadow is convex, so it holds a capsule if it holds the spheres at both ends.
    bool is_in_shadow(const Capsule& capsule) {
        for (Shadow& shadow : shadows_) {
            if (shadow.holds(capsule.a - eye_, capsule.radius) &&
                shadow.holds(capsule.b - eye_, capsule.radius))
                return shadow.is_used = true;
        }
        return false;
    }

    Vec3 eye_;
    const Figure& body_;
    const OpaqueFaces& level_;
    std::span<const Cover> covers_;
    FixedVector<Shadow, 16> shadows_;
};

}  // namespace

bool is_visible(const Vec3& eye, const Figure& body, const OpaqueFaces& level, std::span<const Cover> covers,
                std::vector<std::uint32_t>& faces) {
    SightTest test(eye, body, level, covers, faces);
    const bool is_seen = test.sees_body();
    test.list_used(faces);
    return is_seen;
}

}  // namespace hantei::sim
