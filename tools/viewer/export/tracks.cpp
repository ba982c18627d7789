#include "tools/viewer/export/tracks.hpp"

namespace hantei::viewer {
namespace {

constexpr std::int64_t frames_per_second = 32;
/// Times the history's own step.
constexpr double film_end_steps = 8;
/// A body that is missing for longer is gone for that time, and is not blended across it.
constexpr double max_gap_s = 0.1;
/// Time, flags, position and rotation.
constexpr std::size_t head_columns = 9;

BodyTrack empty_track(const Body& body, double end_steps, double time_s) {
    return {.entity = body.state().entity,
            .rig = body.state().rig,
            .scale = body.scale(),
            .end_unit_m = end_step_m(body.rig()) * body.scale() * end_steps,
            .from_s = time_s,
            .to_s = time_s,
            .poses = Table(head_columns + values_per_capsule * body.rig().capsules.size())};
}

void add_row(BodyTrack& track, const Body& body, double since_origin_s) {
    Table& poses = track.poses;
    poses.put(since_origin_s, time_unit_s);
    poses.put(body.state().flags);
    poses.put(body.position());
    const Quat rotation = body.rotation();
    for (const double part : {rotation.x, rotation.y, rotation.z, rotation.w}) {
        poses.put(part, 1.0 / INT16_MAX);
    }
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        const Capsule capsule = body.local_capsule(i);
        poses.put(capsule.a, track.end_unit_m);
        poses.put(capsule.b, track.end_unit_m);
    }
}

}  // namespace

BodyTrack single_frame(const Body& body, double time_s) {
    BodyTrack track = empty_track(body, 1, time_s);
    add_row(track, body, 0);
    return track;
}

TrackSampler::TrackSampler(const Game& game, double origin_s)
    : game_(game),
      origin_s_(origin_s),
      ticks_per_frame_(std::max<std::int64_t>(game.rules.time.tick_rate.hz / frames_per_second, 1)) {}

void TrackSampler::add(const History& history, Tick tick, double time_s) {
    const std::int64_t frame = tick.number / ticks_per_frame_;
    if (std::exchange(last_frame_, frame) == frame) return;
    const double frame_s = game_.rules.time.tick_rate.seconds(Duration::ticks(ticks_per_frame_));
    history.for_each_sample(tick, [&](const PoseView& pose) {
        const Body body(game_.rigs[pose.head.rig], pose, pose, 0);
        BodyTrack& track = track_of(body, time_s);
        add_row(track, body, time_s - origin_s_);
        track.to_s = time_s + frame_s;
        values_ += track.poses.columns();
    });
}

BodyTrack& TrackSampler::track_of(const Body& body, double time_s) {
    const PoseHead& head = body.state();
    if (const auto found = running_.find(head.entity); found != running_.end()) {
        BodyTrack& track = tracks_[found->second.track];
        // A track has one rig and one scale.
        const PoseHead& last = found->second.last;
        if (is_continuous(last, head) && last.scale == head.scale && time_s - track.to_s <= max_gap_s)
            return track;
        track.to_s = std::min(track.to_s, time_s);
    }
    running_[head.entity] = {tracks_.size(), head};
    return tracks_.emplace_back(empty_track(body, film_end_steps, time_s));
}

}  // namespace hantei::viewer
