#include "tools/viewer/export/tracks.hpp"

#include <set>

namespace hantei::viewer {
namespace {

constexpr std::int64_t frames_per_second = 32;
/// Times the history's own step.
constexpr double film_end_steps = 8;
/// A body that is missing for longer is gone for that time, and is not blended across it.
constexpr double max_gap_s = 0.1;
/// Time, flags, position and rotation.
constexpr std::size_t head_columns = 9;
/// Its centre and its turn.
constexpr std::size_t columns_per_box = 7;
/// What the JSON of a track, and of a change of its mask, adds to the compressed data.
constexpr std::size_t track_bytes = 20, mask_bytes = 8;

void put(Table& poses, const Quat& rotation) {
    for (const double part : {rotation.x, rotation.y, rotation.z, rotation.w}) {
        poses.put(part, 1.0 / INT16_MAX);
    }
}

/// A track has one rig and one scale, and is blended throughout.
bool is_same_track(const PoseHead& last, const PoseHead& next) {
    return is_continuous(last, next) && last.scale == next.scale;
}

BodyTrack empty_track(const Body& body, double end_steps, double time_s) {
    const std::size_t capsules = body.rig().capsules.size(), boxes = posed_parts(body.rig()) - capsules;
    return {.entity = body.state().entity,
            .rig = body.state().rig,
            .scale = body.scale(),
            .end_unit_m = end_step_m(body.rig()) * body.scale() * end_steps,
            .from_s = time_s,
            .to_s = time_s,
            .poses = Table(head_columns + values_per_capsule * capsules + columns_per_box * boxes)};
}

void add_row(BodyTrack& track, const Body& body, double since_origin_s) {
    Table& poses = track.poses;
    poses.put(since_origin_s, time_unit_s);
    poses.put(body.state().flags);
    poses.put(body.position());
    put(poses, body.rotation());
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        const Capsule capsule = body.local_capsule(i);
        poses.put(capsule.a, track.end_unit_m);
        poses.put(capsule.b, track.end_unit_m);
    }
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        if (!body.rig().boxes[i].follows_bone()) continue;
        poses.put(body.local_box(i).centre, track.end_unit_m);
        put(poses, body.box_turn(i));
    }
}

void repeat_last_row(Table& poses, double since_origin_s) {
    const std::size_t last = poses.rows() - 1;
    poses.put(since_origin_s, time_unit_s);
    for (std::size_t column = 1; column < poses.columns(); ++column) {
        poses.put(poses.at(last, column));
    }
}

}  // namespace

BodyTrack single_frame(const Body& body, double time_s) {
    BodyTrack track = empty_track(body, 1, time_s);
    add_row(track, body, 0);
    if (!body.parts_off().empty()) track.masks = {{time_s, body.parts_off()}};
    return track;
}

TrackSampler::TrackSampler(const Game& game, double origin_s)
    : game_(game),
      origin_s_(origin_s),
      ticks_per_frame_(std::max<std::int64_t>(game.rules.time.tick_rate.hz / frames_per_second, 1)),
      frame_s_(game.rules.time.tick_rate.seconds(Duration::ticks(ticks_per_frame_))) {}

void TrackSampler::add(const History& history, Tick tick, double time_s) {
    const std::int64_t frame = tick.number / ticks_per_frame_;
    const bool is_frame_due = std::exchange(last_frame_, frame) != frame;
    history.for_each_sample(tick, [&](const PoseView& pose) {
        const Body body(game_.rigs[pose.head.rig], pose, pose, 0);
        if (is_frame_due) return add_frame(track_of(body, time_s), body, time_s);
        const auto found = running_.find(pose.head.entity);
        if (found != running_.end() && is_same_track(found->second.last, pose.head))
            note_mask(tracks_[found->second.track], body, time_s);
    });
    add_props(history.props(), tick, time_s);
    last_tick_s_ = time_s;
}

void TrackSampler::add_props(const Props& props, Tick tick, double time_s) {
    if (props.cursor().generation != next_prop_change_.generation) {
        end_props(time_s);
        next_prop_change_ = {props.cursor().generation, 0};
    }
    // Only the last of a slot's changes up to this tick shows.
    std::set<std::uint16_t> changed;
    props.for_each_change(next_prop_change_.serial, [&](const PropChange& change) {
        if (change.tick > tick) return false;
        changed.insert(change.id.slot);
        next_prop_change_.serial = change.serial + 1;
        return true;
    });
    for (const std::uint16_t slot : changed) {
        if (const auto change = props.change_at(slot, tick)) change_prop(*change, time_s);
    }
}

void TrackSampler::change_prop(const PropChange& change, double time_s) {
    const PoseHead& head = change.pose.head;
    const Body body(game_.rigs[head.rig], change.pose, change.pose, 0);
    if (const auto found = props_.find(change.id.slot); found != props_.end()) {
        Running& prop = found->second;
        BodyTrack& track = tracks_[prop.track];
        if (!change.is_removal && prop.id == change.id && is_same_track(prop.last, head)) {
            // It stood still until the tick before this one.
            if (prop.frame_s < last_tick_s_) {
                repeat_last_row(track.poses, last_tick_s_ - origin_s_);
                values_ += track.poses.columns();
            }
            prop.frame_s = time_s;
            return add_frame(track, body, time_s);
        }
        track.to_s = time_s;
        props_.erase(found);
    }
    if (change.is_removal) return;
    props_[change.id.slot] = {tracks_.size(), head, change.id, time_s};
    add_frame(tracks_.emplace_back(empty_track(body, film_end_steps, time_s)), body, time_s);
}

void TrackSampler::end_props(double time_s) {
    for (const auto& [slot, prop] : props_) {
        tracks_[prop.track].to_s = time_s;
    }
    props_.clear();
}

BodyTrack& TrackSampler::track_of(const Body& body, double time_s) {
    const PoseHead& head = body.state();
    if (const auto found = running_.find(head.entity); found != running_.end()) {
        BodyTrack& track = tracks_[found->second.track];
        if (is_same_track(found->second.last, head) && time_s - track.to_s <= max_gap_s) return track;
        track.to_s = std::min(track.to_s, time_s);
    }
    running_[head.entity] = {tracks_.size(), head};
    return tracks_.emplace_back(empty_track(body, film_end_steps, time_s));
}

void TrackSampler::add_frame(BodyTrack& track, const Body& body, double time_s) {
    values_ += track.poses.columns() + (track.poses.rows() == 0 ? track_bytes : 0);
    add_row(track, body, time_s - origin_s_);
    track.to_s = time_s + frame_s_;
    note_mask(track, body, time_s);
}

void TrackSampler::note_mask(BodyTrack& track, const Body& body, double time_s) {
    if (body.parts_off() == (track.masks.empty() ? PartBits{} : track.masks.back().off)) return;
    track.masks.push_back({time_s, body.parts_off()});
    values_ += mask_bytes;
}

std::vector<BodyTrack> TrackSampler::finish() && {
    end_props(last_tick_s_ + frame_s_);
    return std::move(tracks_);
}

}  // namespace hantei::viewer
