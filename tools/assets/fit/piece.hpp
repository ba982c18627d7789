#pragma once

#include <optional>

#include "tools/assets/fit/study.hpp"

namespace hantei {

/// Some of the skin, and a first guess at the one capsule that follows it.
struct Piece {
    std::vector<std::uint32_t> spots;
    DraftCapsule capsule;
    /// The square of how far a spot lies from the capsule's surface: the mean over poses, summed over spots.
    double misfit = 0;
};

/// There must be at least one spot.
[[nodiscard]] Piece make_piece(const Study& study, std::vector<std::uint32_t> spots);

/// The best cut through its middle, across one of its principal axes. Nothing if it is too small to cut.
[[nodiscard]] std::optional<std::array<Piece, 2>> cut_in_two(const Study& study, const Piece& piece);

/// Ties both ends to one node if the capsule's length varies much. A match bounds all of a rig's lengths by
/// one share, so a single capsule that folds up would let a cheat shrink the rest.
[[nodiscard]] DraftCapsule stiffened(const Study& study, DraftCapsule capsule);

}  // namespace hantei
