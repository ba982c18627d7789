#pragma once

#include <hantei/hantei.h>

#include <cstring>
#include <exception>
#include <new>

#include "base/core/instant.hpp"
#include "shared/capi/defs.hpp"
#include "shared/capi/handles.hpp"
#include "shared/geometry/shapes.hpp"
#include "shared/history/time.hpp"
#include "shared/net/failure.hpp"

// What every C function does at the boundary: check its arguments, let no exception out, and keep the error.

namespace hantei::capi {

/// Keeps the message for `hantei_last_error`, and logs it unless the failure is an everyday one.
hantei_status report(const char* function, Failure::Code code, const char* message);

/// Runs the body of the C function of this name. `pointers` are the arguments that must not be null.
template <typename Body>
hantei_status call(const char* function, std::initializer_list<const void*> pointers, Body body) noexcept {
    for (const void* pointer : pointers) {
        if (pointer == nullptr)
            return report(function, Failure::Code::invalid_argument, "an argument is null");
    }
    try {
        const CallResult result = body();
        return result ? HANTEI_OK : report(function, result.error().code, result.error().message);
    } catch (const std::bad_alloc&) {
        return report(function, Failure::Code::system_error, "out of memory");
    } catch (const std::exception& error) {
        return report(function, Failure::Code::system_error, error.what());
    }
}

/// The same for a function on a handle: `body` is given the object, and runs under its game's hooks.
template <typename Opaque, typename Body>
hantei_status call(const char* function, Opaque* opaque, std::initializer_list<const void*> pointers,
                   Body body) noexcept {
    using Traits = HandleTraits<std::remove_const_t<Opaque>>;
    constexpr auto bad_handle = Failure::Code::invalid_argument;
    if (opaque == nullptr) return report(function, bad_handle, "an argument is null");
    const auto* handle = reinterpret_cast<const Handle*>(opaque);
    if (handle->kind == Kind::destroyed) return report(function, bad_handle, "the handle was destroyed");
    if (handle->kind != Traits::kind) return report(function, bad_handle, Traits::wrong);

    const HookScope scope(*handle->hooks);
    return call(function, pointers,
                [&] { return body(*static_cast<typename Traits::Object*>(handle->object)); });
}

/// The body of a `_destroy` function.
template <typename Opaque>
void destroy(const char* function, Opaque* opaque) noexcept {
    if (opaque == nullptr) return;
    call(function, opaque, {}, [](auto& object) {
        delete &object;
        return CallResult{};
    });
}

/// The body of a `_create` function for what is made from a game. `check` validates its definition.
template <typename Def, typename Opaque, typename Check>
hantei_status create(const char* function, const Def* given, Opaque** made, Check check) noexcept {
    if (given == nullptr) return report(function, Failure::Code::invalid_argument, "an argument is null");
    const auto def = read_def(given);
    if (!def) return report(function, def.error().code, def.error().message);
    if (def->game == nullptr)
        return report(function, Failure::Code::invalid_argument, "the definition has no game");
    return call(function, def->game, {made}, [&](const GameParts& game) {
        if (const CallResult valid = check(*def); !valid) return valid;
        // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): `call` catches it.
        *made = (new typename HandleTraits<Opaque>::Object(*def, game))->handle.get();
        return CallResult{};
    });
}

/// A failure with a message that is not a literal. It must be returned before another is made.
[[nodiscard]] Failure failure_of(Failure::Code code, const char* message);

[[nodiscard]] constexpr Failure invalid(const char* message) {
    return Failure{Failure::Code::invalid_argument, message};
}

inline constexpr Failure bad_instant = invalid("now_ns must lie from 0 up to 2^62");
inline constexpr Failure bad_time = invalid("a time is out of range");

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
