#pragma once

#include <array>
#include <cstdio>
#include <string>

namespace hantei::sim {

/// With this many digits after the point.
[[nodiscard]] inline std::string fixed(double value, int decimals) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "%.*f", decimals, value);
    return text.data();
}

}  // namespace hantei::sim
