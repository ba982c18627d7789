#pragma once

#include <map>

#include "shared/history/history.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// One body at one instant, at the history's own precision.
[[nodiscard]] BodyTrack single_frame(const Body& body, double time_s);

/// Collects every body's motion for the timeline: about 32 frames a second, with ends to a millimetre.
class TrackSampler {
public:
    /// The times in the tables count from `origin_s`.
    TrackSampler(const Game& game, double origin_s);

    /// Takes a frame of this closed tick, if one is due.
    void add(const History& history, Tick tick, double time_s);

    [[nodiscard]] std::size_t values() const { return values_; }
    [[nodiscard]] std::vector<BodyTrack> finish() && { return std::move(tracks_); }

private:
    struct Running {
        std::size_t track;
        PoseHead last;
    };

    [[nodiscard]] BodyTrack& track_of(const Body& body, double time_s);

    const Game& game_;
    double origin_s_;
    std::int64_t ticks_per_frame_;
    std::int64_t last_frame_ = -1;
    std::size_t values_ = 0;
    std::vector<BodyTrack> tracks_;
    std::map<EntityId, Running> running_;
};

}  // namespace hantei::viewer
