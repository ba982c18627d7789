#pragma once

#include "tests/shared/geometry/oracle.hpp"
#include "tests/support/dice.hpp"

namespace hantei::test {

enum class Kind { ordinary, degenerate, nearly_parallel, far_from_origin, grazing };

/// A few random shapes of one kind, close enough together to touch about half the time.
class Scene {
public:
    Scene(Kind kind, Dice& dice)
        : kind_(kind),
          dice_(dice),
          centre_(kind == Kind::far_from_origin ? dice.direction() * 10'000.0 : Vec3(0)),
          grain_(kind == Kind::degenerate || dice.one_in(4) ? Basis{} : dice.rotation()) {}

    /// Degenerate scenes lie on a coarse grid, where things coincide, touch and line up exactly.
    Vec3 point() {
        if (kind_ != Kind::degenerate) return centre_ + dice_.point(1);
        return {grid(-2, 2), grid(-2, 2), grid(-2, 2)};
    }
    double radius() { return kind_ == Kind::degenerate ? grid(0, 2) / 2 : dice_.between(0.02, 0.5); }
    Vec3 direction() {
        if (kind_ == Kind::nearly_parallel) return along_grain();
        if (kind_ != Kind::degenerate) return dice_.direction();
        const Vec3 v{grid(-1, 1), grid(-1, 1), grid(-1, 1)};
        return v == Vec3(0) ? Vec3{0, -1, 0} : normalised(v);
    }

    void fill(Sphere& sphere) { sphere = {point(), radius()}; }
    void fill(Capsule& capsule) {
        const Vec3 a = point();
        capsule = {a, other_end(a), radius()};
    }
    void fill(Plane& plane) { plane = {point(), kind_ == Kind::nearly_parallel ? grain_.y : direction()}; }
    void fill(AlignedBox& box) {
        const Vec3 centre = point(), half = half_size();
        box = {centre - half, centre + half};
    }
    void fill(OrientedBox& box) { box = {point(), grain_, half_size()}; }
    void fill(Triangle& triangle) {
        const Vec3 a = point();
        triangle = {a, other_end(a), dice_.one_in(4) ? other_end(a) : point()};
    }
    template <typename Shape>
    Shape shape() {
        Shape made{};
        fill(made);
        return made;
    }

    /// A path for the origin of `mover`, which is centred on zero, that comes near the target.
    Ray path(const oracle::Body& mover, const oracle::Body& target) {
        if (kind_ == Kind::grazing) return graze(mover, target);
        const Vec3 heading = direction();
        const Vec3 aim = kind_ == Kind::degenerate || dice_.one_in(2) ? point() : near(target);
        const double run_up = grid(0, 8);
        return {aim - heading * run_up, heading, dice_.between(0, 8)};
    }

private:
    static Vec3 narrow(const oracle::Point& p) {
        return {static_cast<double>(p.x), static_cast<double>(p.y), static_cast<double>(p.z)};
    }

    double grid(int low, int high) { return (low + static_cast<int>(dice_.below(high - low + 1))) * 0.5; }
    Vec3 half_size() { return Vec3{radius(), radius(), radius()} * 2.0; }

    /// Off the scene's x axis by anything from a rounding error to a degree.
    Vec3 along_grain() {
        const double angle = dice_.magnitude(-56, -6);
        const Vec3 tilted = normalised(grain_.x + dice_.direction() * angle);
        return dice_.one_in(2) ? tilted : -tilted;
    }

    Vec3 other_end(const Vec3& start) {
        if (kind_ == Kind::degenerate && dice_.one_in(4)) return start;
        if (kind_ != Kind::nearly_parallel) return point();
        const double span = dice_.between(0.1, 3);
        return start + along_grain() * span;
    }

    Vec3 corner_of(const oracle::Body& body) { return narrow(body.points[dice_.below(body.points.size())]); }

    Vec3 near(const oracle::Body& body) {
        Vec3 inside = corner_of(body);
        for (const oracle::Point& p : body.points) {
            inside = lerp(inside, narrow(p), dice_.between(0, 0.6));
        }
        return inside;
    }

    /// The middle of the part of the body that is furthest along `side`.
    static Vec3 outermost(const oracle::Body& body, const Vec3& side) {
        Vec3 best = narrow(body.points[0]);
        for (const oracle::Point& p : body.points) {
            const double gain = dot(narrow(p) - best, side);
            if (gain > -1e-12) best = gain > 1e-12 ? narrow(p) : lerp(best, narrow(p), 0.5);
        }
        return best + side * static_cast<double>(body.radius);
    }

    /// From 500 m away, passing between 1 µm and 1 mm inside or outside a corner or an edge.
    Ray graze(const oracle::Body& mover, const oracle::Body& target) {
        const double depth = dice_.magnitude(-20, -10);
        const double clearance = dice_.one_in(2) ? depth : -depth;
        Vec3 heading = dice_.direction();
        Vec3 edge = corner_of(target);
        edge -= corner_of(target);
        Vec3 side = normalised(cross(heading, edge == Vec3(0) ? dice_.direction() : edge));
        if (target.half_space) {
            side = narrow(*target.half_space);
            heading = normalised(normalised(cross(side, heading)) - side * 1e-3);
        }
        const Vec3 aim = outermost(target, side) - outermost(mover, -side) + side * clearance;
        return {aim - heading * 500.0, heading, target.half_space ? 500.0 : 510.0};
    }

    Kind kind_;
    Dice& dice_;
    Vec3 centre_;
    Basis grain_;
};

}  // namespace hantei::test
