#include "shared/relevance/barriers.hpp"

#include <bit>

namespace hantei {
namespace {

SlicePoint operator-(SlicePoint a, SlicePoint b) {
    return {a.x - b.x, a.y - b.y};
}

float dot(SlicePoint a, SlicePoint b) {
    return a.x * b.x + a.y * b.y;
}

float cross(SlicePoint a, SlicePoint b) {
    return a.x * b.y - a.y * b.x;
}

SlicePoint along(SlicePoint a, SlicePoint b, float fraction) {
    return {a.x + (b.x - a.x) * fraction, a.y + (b.y - a.y) * fraction};
}

bool are_welded(SlicePoint a, SlicePoint b) {
    return dot(a - b, a - b) <= Barriers::weld_m * Barriers::weld_m;
}

bool is_on(SlicePoint point, SlicePoint a, SlicePoint b) {
    const float fraction = dot(point - a, b - a) / std::max(dot(b - a, b - a), 1e-12F);
    return are_welded(point, along(a, b, std::clamp(fraction, 0.0F, 1.0F)));
}

/// A point at which the segments ab and cd touch.
std::optional<SlicePoint> contact_of(SlicePoint a, SlicePoint b, SlicePoint c, SlicePoint d) {
    // Neighbours in a mesh share an end.
    if (are_welded(a, c) || are_welded(a, d)) return a;
    if (are_welded(b, c) || are_welded(b, d)) return b;
    const float side_a = cross(d - c, a - c), side_b = cross(d - c, b - c);
    if (side_a * side_b < 0) {
        const SlicePoint crossing = along(a, b, side_a / (side_a - side_b));
        if (is_on(crossing, c, d)) return crossing;
    }
    if (is_on(a, c, d)) return a;
    if (is_on(b, c, d)) return b;
    if (is_on(c, a, b)) return c;
    if (is_on(d, a, b)) return d;
    return std::nullopt;
}

}  // namespace

Barriers::Barriers(float distance_m, float eye_radius_m, float target_radius_m, Gate gate,
                   std::size_t max_segments)
    : distance_m_(distance_m), gate_(gate), max_segments_(std::min(max_segments, capacity)) {
    const auto around_discs = [&](float x, float y) {
        return HalfPlane{x, y, std::max(eye_radius_m, x * distance_m + target_radius_m)};
    };
    // The long sides are the discs' common tangents, unless one disc nearly holds the other.
    const float sine = std::clamp((eye_radius_m - target_radius_m) / distance_m, -0.7F, 0.7F);
    const float cosine = std::sqrt(1 - sine * sine);
    rim_ = {around_discs(sine, cosine), around_discs(sine, -cosine), around_discs(1, 0), around_discs(-1, 0)};
}

void Barriers::add(SlicePoint a, SlicePoint b, const Barrier& wall) {
    if (is_done()) return;
    bool a_on_rim = false, b_on_rim = false;
    for (const HalfPlane& side : rim_) {
        const float out_a = side.distance_to(a), out_b = side.distance_to(b);
        if (out_a <= 0 && out_b <= 0) continue;
        if (out_a > 0 && out_b > 0) return;
        (out_a > 0 ? a_on_rim : b_on_rim) = true;
        (out_a > 0 ? a : b) = along(a, b, out_a / (out_a - out_b));
    }

    const auto crossing = crossing_of(a, b);
    if (crossing && (*crossing < gate_.from_m || *crossing > gate_.to_m)) return;

    const std::size_t index = count_++;
    const auto rim_parities =
        static_cast<std::uint8_t>((a_on_rim ? 1 : 0) | (b_on_rim ? (crossing ? 2 : 1) : 0));
    segments_[index] = {
        a, b, static_cast<std::uint16_t>(index), false, rim_parities, wall.lasts, 1, wall.is_movable};
    if (rim_parities == 3) return finish(segments_[index]);

    const std::array<float, 4> own{std::min(a.x, b.x) - weld_m, std::min(a.y, b.y) - weld_m,
                                   std::max(a.x, b.x) + weld_m, std::max(a.y, b.y) + weld_m};
    if (index % 4 == 0) bounds_[index / 4].fill(std::nanf(""));  // An unused lane overlaps nothing.
    for (std::size_t first = 0; first < index; first += 4) {
        const auto row = [&](std::size_t number) { return Float4(bounds_[first / 4], row_start(number)); };
        unsigned lanes = at_most(row(0), Float4(own[2])) & at_most(Float4(own[0]), row(2)) &
                         at_most(row(1), Float4(own[3])) & at_most(Float4(own[1]), row(3));
        for (; lanes != 0; lanes &= lanes - 1) {
            const std::size_t other = first + std::countr_zero(lanes);
            if (const auto contact = contact_of(a, b, segments_[other].a, segments_[other].b))
                join(index, other, *contact);
            if (found_) return;
        }
    }
    for (std::size_t number = 0; number < own.size(); ++number) {
        bounds_[index / 4][row_start(number) + index % 4] = own[number];
    }
}

std::optional<float> Barriers::crossing_of(SlicePoint a, SlicePoint b) const {
    if ((a.y > 0) == (b.y > 0)) return std::nullopt;
    const float x = along(a, b, a.y / (a.y - b.y)).x;
    return x > 0 && x < distance_m_ ? std::optional(x) : std::nullopt;
}

Barriers::Root Barriers::root_of(std::size_t index) const {
    bool parity = false;
    for (; segments_[index].parent != index; index = segments_[index].parent) {
        parity = parity != segments_[index].parity;
    }
    return {index, parity};
}

void Barriers::join(std::size_t first, std::size_t second, SlicePoint contact) {
    Root small = root_of(first), large = root_of(second);
    const bool parity = (small.parity != large.parity) != (crosses_sight_line(segments_[first].a, contact) !=
                                                           crosses_sight_line(segments_[second].a, contact));
    if (small.index == large.index) {
        if (parity) finish(segments_[large.index]);
        return;
    }
    if (segments_[small.index].size > segments_[large.index].size) std::swap(small, large);
    Segment &child = segments_[small.index], &root = segments_[large.index];
    child.parent = static_cast<std::uint16_t>(large.index);
    child.parity = parity;
    root.rim_parities |= static_cast<std::uint8_t>(
        parity ? (child.rim_parities & 1) << 1 | child.rim_parities >> 1 : child.rim_parities);
    root.lasts = std::min(root.lasts, child.lasts);
    root.size += child.size;
    root.is_movable |= child.is_movable;
    if (root.rim_parities == 3) finish(root);
}

}  // namespace hantei
