#pragma once

#include <string>

#include "base/core/result.hpp"

namespace hantei::sim {

/// What the players do besides running and attacking. docs/simulator.md describes each.
struct Behaviours {
    bool vehicle = false;
    bool blink = false;
    bool swap = false;
    bool corners = false;
    bool spawn_fire = false;
    bool sever = false;
    bool dodge = false;

    friend bool operator==(const Behaviours&, const Behaviours&) = default;
};

/// Reads the value of `--behaviour`: names parted by commas, of which one may be `all`.
[[nodiscard]] Result<Behaviours> parse_behaviours(const std::string& list);

/// The names of those that are on, parted by commas.
[[nodiscard]] std::string to_string(const Behaviours& behaviours);

}  // namespace hantei::sim
