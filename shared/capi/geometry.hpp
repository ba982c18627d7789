#pragma once

#include <optional>

#include "shared/capi/boundary.hpp"

namespace hantei::capi {

inline constexpr Failure bad_capsule =
    invalid("a capsule needs finite ends and a radius that is not negative, all under 1e9");
inline constexpr Failure bad_ray =
    invalid("a ray needs a finite origin under 1e9, a direction, and a finite length that is not negative");

/// Each gives nothing for a value that is not valid.
[[nodiscard]] std::optional<Capsule> checked(const hantei_capsule& capsule);
[[nodiscard]] std::optional<Ray> checked(const hantei_ray& ray);

}  // namespace hantei::capi
