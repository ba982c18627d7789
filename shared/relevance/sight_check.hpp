#pragma once

#include "shared/relevance/relevance.hpp"
#include "shared/relevance/sight.hpp"
#include "shared/relevance/tick_bodies.hpp"

namespace hantei {

/// How far each party can move before a proof is made again, in metres. A wide one fails more often.
struct ProofMargin {
    double level_m, upright_m;
};

/// Whether one eye may see one body in this snapshot.
class Relevance::SightCheck {
public:
    SightCheck(const Relevance& relevance, const Viewer::Eye& eye, const TickBody& body);

    /// Whether the places that both can reach are still among those of the proof.
    [[nodiscard]] bool is_covered_by(const Viewer::Proof& proof) const;
    /// One ray, to the upper body.
    [[nodiscard]] bool is_in_plain_sight() const;
    /// The same from as far to either side as the eye can reach. That settles most pairs that no proof would
    /// hide, for much less than the attempt costs.
    [[nodiscard]] bool is_in_sight_from_aside() const;
    /// Returns whether the body is hidden, and if so renews the proof.
    bool prove_hidden(Viewer::Proof& proof) const;

private:
    [[nodiscard]] bool is_in_sight_from(const Vec3& place) const;
    [[nodiscard]] Cover cover_with(const ProofMargin& margin, MovableBoxes boxes, CoverSearch search) const;

    const Relevance& relevance_;
    const Viewer::Eye& eye_;
    const TickBody& body_;
    /// How far the body can move while this snapshot is drawn, along the ground and up or down.
    double travel_m_, climb_m_;
};

}  // namespace hantei
