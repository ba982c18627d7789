#pragma once

#include <optional>
#include <span>

#include "protocol/base/function_ref.hpp"
#include "shared/history/body.hpp"
#include "shared/history/view.hpp"

namespace hantei {

struct HistoryShape {
    /// How many ticks each ring holds.
    std::size_t ticks = 0;
    /// How many entities have a ring at once. One that leaves keeps its ring until its last sample is gone.
    std::size_t bodies = 0;
    /// Clients are sent the ticks that are multiples of this.
    std::int64_t snapshot_interval = 1;
};

/// The recent samples of every body. All its memory is taken at construction, and rewinding only reads.
class History {
public:
    /// `rigs` must outlive the history.
    History(std::span<const Rig> rigs, const HistoryShape& shape);

    /// Stores one sample, in any order of ticks. A tick beyond the newest pushes the oldest out. A pose that
    /// is refused changes nothing.
    [[nodiscard]] PoseProblem store(Tick tick, const PoseView& pose);
    /// Says how many bodies a tick has. The tick is closed once it holds that many samples.
    void set_roster_size(Tick tick, std::size_t bodies);
    /// Closes a tick with the samples that it holds now.
    void close(Tick tick);
    /// Forgets everything.
    void clear();

    [[nodiscard]] const HistoryShape& shape() const;
    [[nodiscard]] bool is_closed(Tick tick) const;
    [[nodiscard]] std::optional<Tick> newest_closed() const;
    [[nodiscard]] std::optional<PoseView> sample(Tick tick, EntityId entity) const;
    /// Visits the samples of one tick, in no particular order.
    void for_each_sample(Tick tick, FunctionRef<void(const PoseView&)> visit) const;
    /// The entity's ring, below `shape().bodies`: an index for tables that are kept beside the history. It
    /// passes to another entity only after this one's last sample is gone.
    [[nodiscard]] std::optional<std::size_t> ring_of(EntityId entity) const;

    /// The view of someone who lost nothing: the nearest closed snapshot ticks around `time`, or a hold when
    /// `time` is one of them. Nothing when either side has none within a placement's range.
    [[nodiscard]] std::optional<View> snapshot_view(MatchTime time) const;
    /// The same over all closed ticks.
    [[nodiscard]] std::optional<View> closest_view(MatchTime time) const;

    /// One body as the view places it. A body with boxes cannot be `absent`, or claiming so would open a
    /// door: it is then placed as `rewind_always` does.
    [[nodiscard]] std::optional<Body> rewind(EntityId entity, const View& view) const;
    /// Like `rewind`, but where the view says `absent` the body holds its newest sample at or before the
    /// view's time, unless a closed tick since then shows that it had left.
    [[nodiscard]] std::optional<Body> rewind_always(EntityId entity, const View& view) const;
    /// Visits every body that the view places, in no particular order.
    void for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const;
};

}  // namespace hantei
