#pragma once

#include "base/text/toml_table.hpp"
#include "tools/assets/mesh.hpp"

// The keys that a level's meshes and a rig's model share.

namespace hantei {

inline constexpr std::size_t max_patterns = 1024;
inline constexpr double min_metres_per_unit = 1e-6, max_metres_per_unit = 1e6;

[[nodiscard]] inline std::vector<std::string> read_patterns(TomlTable& table, std::string_view key) {
    std::vector<std::string> patterns;
    for (const TomlValue& pattern : table.list(key, max_patterns)) {
        patterns.push_back(pattern.text());
    }
    return patterns;
}

/// From `scale` and `up`.
inline void read_units(TomlTable& table, std::optional<double>& scale, std::optional<UpAxis>& up) {
    if (const auto value = table.find("scale"))
        scale = value->number(min_metres_per_unit, max_metres_per_unit);
    if (const auto value = table.find("up")) up = static_cast<UpAxis>(value->choice({"y", "z"}, "axis"));
}

}  // namespace hantei
