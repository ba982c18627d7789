#pragma once

#include <string>

#include "tests/support/catch.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei::test {

/// Nine lines. What a test appends begins on line 10, inside the weapon.
inline const std::string minimal_game = R"([[rigs]]
name = "player"
[[rigs.sets]]
name = "damage"
capsules = [{ name = "body", from_m = [0, 0.3, 0], to_m = [0, 1.5, 0], radius_m = 0.3 }]
[[weapons]]
name = "rifle"
kind = "ray"
cooldown_ms = 100
)";

/// Replaces every `from`, of which there must be one at least.
inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

template <typename T>
T value_of(Result<T> result) {
    if (!result) FAIL(result.error().message);
    return *std::move(result);
}

template <typename T>
std::string error_of(const Result<T>& result) {
    return result ? "accepted" : result.error().message;
}

inline bool near(const Vec3& a, const Vec3& b) {
    return length(a - b) < 1e-5;
}

}  // namespace hantei::test
