#pragma once

#include <cmath>

#include "base/core/instant.hpp"

namespace hantei::sim {

[[nodiscard]] inline Nanos from_seconds(double seconds) {
    return Nanos(std::llround(seconds * 1e9));
}

[[nodiscard]] inline Nanos from_ms(double ms) {
    return Nanos(std::llround(ms * 1e6));
}

[[nodiscard]] inline double to_seconds(Nanos span) {
    return static_cast<double>(span.count()) / 1e9;
}

[[nodiscard]] inline double to_ms(Nanos span) {
    return static_cast<double>(span.count()) / 1e6;
}

}  // namespace hantei::sim
