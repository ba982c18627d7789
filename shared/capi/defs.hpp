#pragma once

#include <hantei/hantei.h>

#include <algorithm>
#include <cstring>

#include "base/core/result.hpp"
#include "shared/net/failure.hpp"

// The structs that a caller fills in. They grow only at the end, and their `size` says how much of one the
// caller's header had.

namespace hantei::capi {

/// Gives a struct's `defaults`, and its `first_size`: up to the last field that it had when it was first
/// released. That never changes.
template <typename Def>
struct DefTraits;

#define HANTEI_DEF(Def, first_last_field, ...)                               \
    template <>                                                              \
    struct DefTraits<Def> {                                                  \
        static constexpr std::size_t first_size =                            \
            offsetof(Def, first_last_field) + sizeof(Def::first_last_field); \
        static constexpr Def defaults{__VA_ARGS__};                          \
    }

HANTEI_DEF(hantei_attack, claimed_group, .direction = {0, 0, 1}, .claimed_group = HANTEI_NO_INDEX,
           .values = {-1, -1, -1, -1, -1, -1, -1, {0, 0, 0}});
HANTEI_DEF(hantei_bounds, added_speed_mps, .spread_degrees = {-1, -1}, .speed_mps = {-1, -1},
           .range_m = {-1, -1}, .damage_scale = {-1, -1}, .play_rate = {-1, -1}, .cooldown_ms = {-1, -1},
           .added_speed_mps = {-1, -1});
HANTEI_DEF(hantei_client_def, user, .game = nullptr);
HANTEI_DEF(hantei_connection_def, user, .timeout_ms = 1500);
HANTEI_DEF(hantei_end_def, number, .player = HANTEI_ANY, .attacker = HANTEI_ANY, .weapon = HANTEI_ANY);
HANTEI_DEF(hantei_filter, reserved, .layers = UINT32_MAX, .walls = true);
HANTEI_DEF(hantei_game_def, user, .path = nullptr);
HANTEI_DEF(hantei_host_def, record, .game = nullptr);
HANTEI_DEF(hantei_pose, reserved, .rotation = {0, 0, 0, 1}, .scale = 1, .weapons = UINT32_MAX);
HANTEI_DEF(hantei_relay_def, steers, .fire = HANTEI_NOW, .view = HANTEI_NOW, .delay_ms = -1);
HANTEI_DEF(hantei_token_def, reserved, .role = HANTEI_ROLE_PLAYER, .deployment = HANTEI_HOSTED,
           .lifetime_s = 30, .timeout_s = 5, .rewind = true);

inline constexpr std::size_t max_def_size = 4096;

/// The body of an `_init` function. It writes `size` bytes, of which those of a newer header are zero.
template <typename Def>
[[nodiscard]] CallResult initialise(Def* def, std::size_t size) {
    if (size < DefTraits<Def>::first_size || size > max_def_size) {
        return Failure{Failure::Code::invalid_argument, "size must be sizeof the struct"};
    }
    Def whole = DefTraits<Def>::defaults;
    whole.size = static_cast<std::uint32_t>(size);
    std::memset(def, 0, size);
    std::memcpy(def, &whole, std::min(size, sizeof(Def)));
    return {};
}

/// The caller's struct in this version's form. The fields that an older header lacks have their defaults.
template <typename Def>
[[nodiscard]] Result<Def, Failure> read_def(const Def* given) {
    // As bytes, since an older struct is not a whole `Def`.
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(given);
    std::uint32_t size = 0;
    std::memcpy(&size, bytes, sizeof(size));
    if (size < DefTraits<Def>::first_size || size > max_def_size) {
        return Failure{Failure::Code::invalid_argument,
                       "a struct's size is wrong: fill it in with its _init function"};
    }
    const std::size_t known = std::min<std::size_t>(size, sizeof(Def));
    const auto is_set = [&](std::size_t from, std::size_t to) {
        return std::any_of(bytes + from, bytes + to, [](std::uint8_t byte) { return byte != 0; });
    };
    bool sets_unknown = is_set(known, size);
    if constexpr (requires { given->reserved; }) {
        sets_unknown |= is_set(offsetof(Def, reserved), offsetof(Def, reserved) + sizeof(Def::reserved));
    }
    if (sets_unknown)
        return Failure{Failure::Code::not_allowed, "a struct sets a field that this version does not have"};
    Def whole = DefTraits<Def>::defaults;
    std::memcpy(&whole, bytes, known);
    return whole;
}

}  // namespace hantei::capi
