#pragma once

#include <map>

#include "shared/history/history.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// One body at one instant, at the history's own precision.
[[nodiscard]] BodyTrack single_frame(const Body& body, double time_s);

/// Collects every body's motion for the timeline: about 32 frames a second, with ends to a millimetre. Parts
/// go off and on at their own tick. A prop gets frames only where it changes.
class TrackSampler {
public:
    /// The times in the tables count from `origin_s`.
    TrackSampler(const Game& game, double origin_s);

    /// Takes what is due of this closed tick.
    void add(const History& history, Tick tick, double time_s);

    /// About how many bytes the tracks add to the compressed data.
    [[nodiscard]] std::size_t values() const { return values_; }
    [[nodiscard]] std::vector<BodyTrack> finish() &&;

private:
    struct Running {
        std::size_t track;
        PoseHead last;
        /// Of a prop: which one it is, and the time of its last frame.
        PropId id{};
        double frame_s = 0;
    };

    void add_props(const Props& props, Tick tick, double time_s);
    void change_prop(const PropChange& change, double time_s);
    void end_props(double time_s);
    [[nodiscard]] BodyTrack& track_of(const Body& body, double time_s);
    void add_frame(BodyTrack& track, const Body& body, double time_s);
    void note_mask(BodyTrack& track, const Body& body, double time_s);

    const Game& game_;
    double origin_s_;
    std::int64_t ticks_per_frame_;
    double frame_s_;
    std::int64_t last_frame_ = -1;
    double last_tick_s_ = 0;
    std::size_t values_ = 0;
    std::vector<BodyTrack> tracks_;
    std::map<EntityId, Running> running_;
    /// By slot.
    std::map<std::uint16_t, Running> props_;
    PropCursor next_prop_change_;
};

}  // namespace hantei::viewer
