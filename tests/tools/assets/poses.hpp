#pragma once

#include <algorithm>

#include "tests/support/catch.hpp"
#include "tools/assets/character/import.hpp"

namespace hantei::test {

template <typename Value>
Value needed(Result<Value> result) {
    if (!result) FAIL(result.error().message);
    return *std::move(result);
}

/// How far the furthest of `points` is from any of `others`.
inline double gap_m(const std::vector<Vec3>& points, const std::vector<Vec3>& others) {
    double worst = 0;
    for (const Vec3& point : points) {
        double least = 1e9;
        for (const Vec3& other : others) {
            least = std::min(least, length(point - other));
        }
        worst = std::max(worst, least);
    }
    return worst;
}

inline std::size_t node_named(const Character& character, const std::string& name) {
    const std::vector<std::string> names = node_names(character);
    const auto found = std::find(names.begin(), names.end(), name);
    REQUIRE(found != names.end());
    return static_cast<std::size_t>(found - names.begin());
}

/// Where a bone is in the character's last clip.
inline Vec3 bone_at(const Character& character, const std::string& name, double time_s) {
    return place_nodes(character,
                       sample(character, character.clips.back(), time_s))[node_named(character, name)]
        .origin;
}

}  // namespace hantei::test
