#pragma once

#include <cstdint>

namespace hantei {

/// Why a call on a client or a host did nothing. The codes are those of the C API.
struct Failure {
    enum class Code : std::uint8_t {
        none = 0,
        invalid_argument = 1,
        bad_data = 2,
        not_found = 3,
        not_ready = 4,
        cooling_down = 5,
        full = 6,
        not_allowed = 7,
        system_error = 8,
    };

    Code code = Code::none;
    /// A literal, so that failing never allocates.
    const char* message = "";

    explicit operator bool() const { return code != Code::none; }
};

}  // namespace hantei
