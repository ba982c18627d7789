#pragma once

#include "shared/game/rules.hpp"
#include "shared/history/history.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Why the match replaced this attack's view. Call it as the attack is judged, before the history moves on.
[[nodiscard]] Clamp view_clamp(const Arrival& arrival, const TimeRules& rules, const History& history);

}  // namespace hantei
