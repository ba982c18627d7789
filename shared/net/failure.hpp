#pragma once

#include <cstdint>

#include "base/core/result.hpp"

namespace hantei {

/// Why a call on a client or a host did nothing. The codes are those of the C API.
struct Failure {
    enum class Code : std::uint8_t {
        invalid_argument = 1,
        bad_data = 2,
        not_found = 3,
        not_ready = 4,
        cooling_down = 5,
        full = 6,
        not_allowed = 7,
        system_error = 8,
    };

    Code code;
    /// A literal, so that failing never allocates.
    const char* message;
};

using CallResult = Result<void, Failure>;

inline constexpr Failure no_damage_layer{Failure::Code::not_allowed, "this game has no damage layer"};

}  // namespace hantei
