#include "shared/relevance/sight_check.hpp"

#include "shared/relevance/snapshot_rules.hpp"

namespace hantei {
namespace {

/// No proof is trusted for longer, since a body that passes through a wall leaves it.
constexpr Millis proof_time{1000};
/// The first is for a pair that is only just hidden, and lasts only while both stand still.
constexpr std::array<ProofMargin, 4> margins{{{0.02, 0.02}, {0.3, 0.15}, {1.2, 0.5}, {3, 1.2}}};

/// How far ahead of a moving party a proof is centred, so that it lasts longer.
Vec3 drift_of(const Vec3& velocity, const ProofMargin& margin) {
    constexpr double most_s = 0.5, most_share = 0.8;
    const double seconds = std::min(most_s, most_share * margin.level_m / (length(velocity) + 1e-9));
    const double most_rise_m = most_share * margin.upright_m / 2;
    return {velocity.x * seconds, std::clamp(velocity.y * seconds, -most_rise_m, most_rise_m),
            velocity.z * seconds};
}

}  // namespace

Relevance::SightCheck::SightCheck(const Relevance& relevance, const Viewer::Eye& eye, const TickBody& body)
    : relevance_(relevance),
      eye_(eye),
      body_(body),
      travel_m_(body.speed_mps * eye.drawn_s),
      climb_m_(body.climb_mps * eye.drawn_s) {}

bool Relevance::SightCheck::is_covered_by(const Viewer::Proof& proof) const {
    const auto stays = [&](const Viewer::Point& then, const Vec3& now, double wider_m, double taller_m) {
        const Vec3 moved = now - Vec3{then[0], then[1], then[2]};
        const double room_m = margins[proof.margin].level_m - wider_m;
        return room_m >= 0 && moved.x * moved.x + moved.z * moved.z <= room_m * room_m &&
               std::abs(moved.y) + taller_m <= margins[proof.margin].upright_m;
    };

    const bool has_new_points = body_.through_walls.size() > proof.points_through_walls;
    return proof.eye_track == eye_.track && relevance_.tick_ < proof.expires &&
           (!has_new_points || proof.cover == Cover::short_patch) &&
           (proof.cover != Cover::movable || proof.boxes_version == relevance_.bodies_->boxes_version()) &&
           stays(proof.eye, eye_.position, eye_.reach_m - proof.eye_reach_m,
                 eye_.climb_m - proof.eye_climb_m) &&
           stays(proof.target, body_.centre,
                 body_.radius_m + travel_m_ + (has_new_points ? poke_m : 0) - proof.target_radius_m,
                 body_.half_height_m + climb_m_ - proof.target_half_height_m);
}

bool Relevance::SightCheck::is_in_plain_sight() const {
    return is_in_sight_from(eye_.position);
}

bool Relevance::SightCheck::is_in_sight_from_aside() const {
    const Vec3 side = cross({0, 1, 0}, level_direction(body_.centre - eye_.position));
    return std::ranges::any_of(std::array{side, -side}, [&](const Vec3& way) {
        return is_in_sight_from(moved(*relevance_.occluders_, eye_.position, way, eye_.reach_m));
    });
}

bool Relevance::SightCheck::is_in_sight_from(const Vec3& place) const {
    const SightLine line{place, body_.centre + Vec3{0, 0.6 * body_.half_height_m, 0}};
    return !relevance_.occluders_->blocks(line) &&
           !relevance_.occluders_->blocks(line, relevance_.bodies_->boxes_near(line, 0));
}

bool Relevance::SightCheck::prove_hidden(Viewer::Proof& proof) const {
    proof.eye_track = 0;
    const std::size_t first = std::exchange(proof.next_margin, 0);
    const TickBodies::Boxes boxes = relevance_.bodies_->boxes_near(
        {eye_.position, body_.centre},
        margins[first].level_m +
            std::max({eye_.reach_m, eye_.climb_m,
                      body_.radius_m + body_.half_height_m + std::max(travel_m_, climb_m_)}));
    for (std::size_t margin = first + 1; margin-- > 0;) {
        // Where a patch hid the pair last time, a sweep would seldom do so with a wider margin.
        const bool has_patch = margin > 0 && proof.cover >= Cover::patch;
        const Cover cover = cover_with(margins[margin], boxes,
                                       has_patch ? CoverSearch::patches_only : CoverSearch::with_sweeps);
        if (cover == Cover::none) continue;
        proof = {.eye_track = eye_.track,
                 .expires = relevance_.tick_ + ticks_in(proof_time, relevance_.game_.rules.time),
                 .eye = to_floats(eye_.position + drift_of(eye_.velocity, margins[margin])),
                 .target = to_floats(body_.centre + drift_of(body_.velocity, margins[margin])),
                 .eye_reach_m = static_cast<float>(eye_.reach_m),
                 .eye_climb_m = static_cast<float>(eye_.climb_m),
                 .target_radius_m = static_cast<float>(body_.radius_m + travel_m_),
                 .target_half_height_m = static_cast<float>(body_.half_height_m + climb_m_),
                 .boxes_version = relevance_.bodies_->boxes_version(),
                 .cover = cover,
                 .margin = static_cast<std::uint8_t>(margin),
                 .next_margin = static_cast<std::uint8_t>(
                     margin == first ? std::min(margin + 1, margins.size() - 1) : margin),
                 .points_through_walls =
                     static_cast<std::uint8_t>(cover == Cover::short_patch ? 0 : body_.through_walls.size())};
        return true;
    }
    return false;
}

Cover Relevance::SightCheck::cover_with(const ProofMargin& margin, MovableBoxes boxes,
                                        CoverSearch search) const {
    const Reach eye{eye_.position, eye_.reach_m + margin.level_m, 0, eye_.climb_m + margin.upright_m,
                    drift_of(eye_.velocity, margin)};
    const Vec3 drift = drift_of(body_.velocity, margin);
    Cover cover = find_cover(*relevance_.occluders_, boxes, eye,
                             {body_.centre, body_.radius_m + travel_m_ + margin.level_m, body_.half_height_m,
                              climb_m_ + margin.upright_m, drift},
                             search);
    if (cover == Cover::short_patch && length({drift.x, 0, drift.z}) + poke_m <= margin.level_m) return cover;
    cover = std::min(cover, Cover::patch);
    for (const Vec3& point : body_.through_walls) {
        if (cover == Cover::none) break;
        cover = std::min(
            cover,
            find_cover(*relevance_.occluders_, boxes, eye,
                       {point, travel_m_ + margin.level_m, 0, climb_m_ + margin.upright_m, drift}, search));
    }
    return cover;
}

}  // namespace hantei
