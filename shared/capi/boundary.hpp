#pragma once

#include <hantei/hantei.h>

#include <cstring>
#include <exception>

#include "protocol/base/instant.hpp"
#include "shared/client/failure.hpp"
#include "shared/geometry/shapes.hpp"
#include "shared/history/time.hpp"

// What every C function does at the boundary: check its arguments, let no exception out, and keep the error.

namespace hantei::capi {

/// Keeps the message for `hantei_last_error`.
hantei_status report(const char* function, Failure::Code code, const char* message);

/// Runs the body of the C function of this name. `pointers` are the arguments that must not be null.
template <typename Body>
hantei_status call(const char* function, std::initializer_list<const void*> pointers, Body body) noexcept {
    for (const void* pointer : pointers) {
        if (pointer == nullptr)
            return report(function, Failure::Code::invalid_argument, "an argument is null");
    }
    try {
        const Failure failure = body();
        return failure ? report(function, failure.code, failure.message) : HANTEI_OK;
    } catch (const std::exception& error) {
        return report(function, Failure::Code::system_error, error.what());
    }
}

/// A failure with a message that is not a literal. It must be returned before another is made.
[[nodiscard]] Failure failure_of(Failure::Code code, const char* message);

[[nodiscard]] constexpr Failure invalid(const char* message) {
    return {Failure::Code::invalid_argument, message};
}

inline constexpr Failure not_initialised =
    invalid("a struct's size is wrong: fill it in with its _init function");
inline constexpr Failure bad_instant = invalid("now_ns must lie from 0 up to 2^62");
inline constexpr Failure bad_time = invalid("a time is out of range");

/// The body of an `_init` function. A caller with a newer header has a larger struct, whose rest is zeroed.
template <typename Def>
[[nodiscard]] Failure initialise(Def& def, std::size_t size, const Def& defaults) {
    if (size < sizeof(Def) || size > 4096) return invalid("size must be sizeof the struct");
    std::memset(&def, 0, size);
    def = defaults;
    def.size = static_cast<std::uint32_t>(size);
    return {};
}

template <typename Def>
[[nodiscard]] bool is_initialised(const Def& def) {
    return def.size >= sizeof(Def) && def.size <= 4096;
}

[[nodiscard]] inline bool is_instant(std::int64_t now_ns) {
    return now_ns >= 0 && now_ns < std::int64_t{1} << 62;
}

[[nodiscard]] inline Instant instant(std::int64_t now_ns) {
    return Instant(Nanos(now_ns));
}

[[nodiscard]] inline bool is_time_or_now(hantei_time time) {
    const std::int64_t limit = MatchTime::at(max_tick).fractions / 2;
    return time == HANTEI_NOW || (time > -limit && time < limit);
}

[[nodiscard]] inline Vec3 from_c(const hantei_vec3& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline Quat from_c(const hantei_quat& q) {
    return {q.x, q.y, q.z, q.w};
}

[[nodiscard]] inline hantei_vec3 to_c(const Vec3& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline hantei_quat to_c(const Quat& q) {
    return {q.x, q.y, q.z, q.w};
}

[[nodiscard]] inline hantei_capsule to_c(const Capsule& capsule) {
    return {to_c(capsule.a), to_c(capsule.b), capsule.radius};
}

}  // namespace hantei::capi
