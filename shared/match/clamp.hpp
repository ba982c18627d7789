#pragma once

#include "shared/history/view.hpp"

namespace hantei {

/// Why a verdict is flagged `clamped`. Each comment says what `Clamp::found` and `Clamp::limit` hold.
enum class ClampCause : std::uint8_t {
    // The rewind that the attack asked for; the rewind allowed. That is the game's `max_rewind`, or less by
    // the
    // player's round trip, or zero for a player without lag compensation.
    rewind_cap,
    rewind_limit,
    rewind_off,
    /// The age of a sample that the view holds or blends from; the rewind allowed.
    old_sample,
    /// The rewind that a steer or an end asked for; the rewind allowed.
    late_update,
    /// A steer or an end broke a rule, and was dropped.
    refused_update,
    /// How far the attack had fallen behind the match, waiting for its player; how far it may.
    silent_attacker,
};

[[nodiscard]] constexpr const char* name(ClampCause cause) {
    constexpr const char* names[] = {"rewind_cap",  "rewind_limit",   "rewind_off",     "old_sample",
                                     "late_update", "refused_update", "silent_attacker"};
    return names[static_cast<std::size_t>(cause)];
}

/// A cause of a clamp, with the very values that were compared.
struct Clamp {
    ClampCause cause{};
    Duration found{}, limit{};
    /// The body whose sample was too old, or `none` if the whole view's was.
    EntityId entity = EntityId::none;
};

}  // namespace hantei
