#pragma once

#include <span>
#include <vector>

#include "base/core/function_ref.hpp"
#include "shared/game/weapon.hpp"

// Resampling of a motion to evenly spaced keys that are blended linearly.

namespace hantei {

/// How far a baked hitbox may lie from the animated one.
inline constexpr double track_tolerance_m = 0.003;

struct EvenKeys {
    std::vector<Hitbox::Key> keys;
    /// The farthest that a blended end lies from the motion, and the share of the way at which it does.
    double error_m = 0, error_share = 0;
};

/// The fewest keys that follow `motion` from share 0 to share 1 within `track_tolerance_m`. If no number up
/// to `max_track_keys` does, those that come nearest. `corners` are the shares at which the motion may turn
/// sharply.
[[nodiscard]] EvenKeys fit_even_keys(FunctionRef<Hitbox::Key(double share)> motion,
                                     std::span<const double> corners);

/// There must be at least two keys.
[[nodiscard]] Hitbox::Key blend_keys(std::span<const Hitbox::Key> keys, double share);

}  // namespace hantei
