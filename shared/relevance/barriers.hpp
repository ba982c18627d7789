#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "shared/world/float4.hpp"

namespace hantei {

/// A point in a slice, in metres. The eye is at the origin and the target on the positive x axis.
struct SlicePoint {
    float x, y;
};

/// The points of a slice for which `x * p.x + y * p.y <= limit`.
struct HalfPlane {
    float x, y, limit;

    /// Positive outside it.
    [[nodiscard]] float distance_to(SlicePoint p) const { return x * p.x + y * p.y - limit; }
};

/// A stretch of the x axis.
struct Gate {
    float from_m, to_m;
};

/// A connected run of wall segments.
struct Barrier {
    /// How far a sweep of the slice can go before it passes a corner of one of the walls, from 0 to 1.
    float lasts = 1;
    /// Whether a door or a prop is part of it.
    bool is_movable = false;
};

/// Finds whether wall segments in a plane cut the eye off from the target, within a trapezoid around the
/// discs that the two can move in. If they do, no line of sight in that plane joins any two places that they
/// can get to.
///
/// Segments that touch are merged by union-find, with the parity of a path's crossings of the line from eye
/// to target. A loop of odd parity has the two on different sides, and so has such a path from rim to rim.
class Barriers {
public:
    /// Walls that are nearer to each other than this, in metres, have no gap between them.
    static constexpr float weld_m = 0.002F;

    /// A barrier may cross the line from eye to target only within `gate`.
    Barriers(float distance_m, float eye_radius_m, float target_radius_m, Gate gate,
             std::size_t max_segments);

    /// The left and right sides, then the front and the back.
    [[nodiscard]] const std::array<HalfPlane, 4>& rim() const { return rim_; }
    /// `wall` describes this segment alone.
    void add(SlicePoint a, SlicePoint b, const Barrier& wall);
    /// How many segments lay within the rim.
    [[nodiscard]] std::size_t size() const { return count_; }
    /// The first barrier that cut the two off.
    [[nodiscard]] const std::optional<Barrier>& found() const { return found_; }
    /// Whether more segments would change nothing, because a barrier is found or there is no room.
    [[nodiscard]] bool is_done() const { return found_ || count_ == max_segments_; }

private:
    static constexpr std::size_t capacity = 512;

    struct Segment {
        SlicePoint a, b;
        std::uint16_t parent;
        /// Of the path from `a` to the parent's `a`.
        bool parity;
        /// For a root: bit p is set if a path of parity p leads from `a` to the rim.
        std::uint8_t rim_parities;
        /// For a root.
        float lasts;
        std::uint16_t size;
        bool is_movable;
    };

    struct Root {
        std::size_t index;
        bool parity;
    };

    /// Where the segment crosses the line from eye to target.
    [[nodiscard]] std::optional<float> crossing_of(SlicePoint a, SlicePoint b) const;
    [[nodiscard]] bool crosses_sight_line(SlicePoint a, SlicePoint b) const {
        return crossing_of(a, b).has_value();
    }
    [[nodiscard]] Root root_of(std::size_t index) const;
    void join(std::size_t first, std::size_t second, SlicePoint contact);
    void finish(const Segment& root) { found_ = {root.lasts, root.is_movable}; }

    float distance_m_;
    Gate gate_;
    std::array<HalfPlane, 4> rim_;
    std::optional<Barrier> found_;
    std::size_t count_ = 0, max_segments_;
    std::array<Segment, capacity> segments_;
    /// The bounds of four segments each: rows of the least x and y, then the greatest.
    std::array<Rows<4>, capacity / 4> bounds_;
};

}  // namespace hantei
