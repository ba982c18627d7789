#pragma once

#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {

/// What lies along one pellet's straight path, and how far through it the pellet gets. Windows are distances
/// along the ray.
class PelletPath {
public:
    PelletPath(const Screen& screen, const Ray& ray, double radius_m);

    /// A body's soft capsules, taken as one.
    void add_body(const Encounter& body) { bodies_.push_back(body); }
    void add_barrier(const Obstacle& obstacle, const Window& when);

    /// Whom the pellet hits, and the box or the armour that it meets first.
    void note_hits(Seen& seen) const;

    /// Whether the pellet gets as far as `when` in the victim, with every graze against it or for it.
    [[nodiscard]] bool reaches(hantei_entity victim, const Window& when, bool against) const;
    /// How many other bodies, and how many pieces of wall, come before that.
    [[nodiscard]] std::size_t bodies_before(hantei_entity victim, const Window& when, bool against) const;
    [[nodiscard]] std::size_t barriers_before(const Window& when, bool against) const;

private:
    /// A wall, a box or armour.
    struct Barrier {
        Window when;
        Solid solid;
        BodyPart owner;
        /// Nothing if it stops the pellet outright.
        std::optional<double> resistance;
    };

    const Game& game_;
    PelletRules rules_;
    Ray ray_;
    double radius_m_;
    std::vector<Encounter> bodies_;
    std::vector<Barrier> barriers_;
};

}  // namespace hantei::sim
