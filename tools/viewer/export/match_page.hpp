#pragma once

#include <functional>

#include "tools/replay/replay.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

struct Located {
    AttackId id;
    double arrival_s;
    std::uint64_t index;
};

/// Which attacks a page holds, by when they arrived, in seconds on the page's timeline.
struct Window {
    double from_s = 0;
    std::optional<double> to_s;
    /// The attack to open on. The window never ends before it, whatever the budget.
    std::optional<Located> opening;
};

/// The first attack that is `wanted`, if there is one.
[[nodiscard]] Result<std::optional<Located>> locate(Recording recording,
                                                    const std::function<bool(const AttackRecord&)>& wanted);

/// Replays the recording, and keeps the window with some motion on either side. Where the page's data would
/// pass about `budget_bytes`, the window ends early and a note says so.
[[nodiscard]] Result<MatchPage> collect(Recording& recording, const Window& window, std::size_t budget_bytes);

}  // namespace hantei::viewer
