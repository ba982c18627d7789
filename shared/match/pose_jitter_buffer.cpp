#include "shared/match/pose_jitter_buffer.hpp"

#include "shared/geometry/raycast.hpp"
#include "shared/match/plausibility.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei {
namespace {

/// A pose that is later than this is refused. Otherwise an owner could fall behind on purpose, and then spend
/// the time that it had banked on a burst of speed.
constexpr Millis max_late{150};
constexpr Millis max_early{500};
/// Tolerance on the respawn delay: the owner's and the server's times of death differ by a few lost packets.
constexpr Millis respawn_slack{250};
/// How far above or below its root a rider's floor may be.
constexpr double riding_slack_m = 1;

Pose blend_ends(const Pose& from, const Pose& to, double fraction, const Rig& rig) {
    const Body body(rig, from.view(), to.view(), fraction);
    Pose pose = from;
    for (std::size_t i = 0; i < values_per_capsule * posed_parts(rig); ++i) {
        pose.ends[i] = round_to<std::int16_t>(from.ends[i] + (to.ends[i] - from.ends[i]) * fraction);
    }
    for (std::size_t box = 0; box < rig.boxes.size(); ++box) {
        if (rig.boxes[box].follows_bone())
            std::ranges::copy(quantise_turn(body.box_turn(box)), &pose.ends[box_offset(rig, box) + 3]);
    }
    round_ends(pose, rig);
    return pose;
}

Pose blend(const Pose& from, const Pose& to, double fraction, const Rig& rig) {
    Pose pose = from.head.form == to.head.form && from.head.form != PoseForm::ends
                    ? blend_bones(from.view(), to.view(), fraction, rig)
                    : blend_ends(with_ends(from.view(), rig), with_ends(to.view(), rig), fraction, rig);
    // Only its root is read.
    const Body body(rig, from.view(), to.view(), fraction);
    pose.head.position = saturate_point(body.position());
    pose.head.rotation = quantise_rotation(body.rotation()).value_or(from.head.rotation);
    pose.head.scale = round_to<std::uint16_t>(body.scale() * unit_scale);
    return pose;
}

}  // namespace

PoseJitterBuffer::PoseJitterBuffer(const Game& game, const DamageLayer& damage_layer, Instant start)
    : game_(game), damage_layer_(damage_layer), start_(start), props_(game.rigs, history_shape(game.rules)) {
    if (most_values_per_prop(game.rigs)) props_.restart(1);
    entities_.reserve(game.rules.max_bodies);
    tracks_.reserve(game.rules.max_bodies);
}

Result<void, Reason> PoseJitterBuffer::offer(MatchTime time, const PoseView& pose,
                                             const std::optional<Avatar>& avatar, Instant at) {
    const TickRate rate = game_.rules.time.tick_rate;
    const MatchTime now = MatchTime{} + rate.duration(at - start_);
    if (time < now - rate.duration(max_late)) return Reason::pose_in_past;
    if (time > now + rate.duration(max_early)) return Reason::pose_in_future;
    if (avatar && pose.head.rig != avatar->rig) return Reason::pose_rig;
    const Rig& rig = game_.rigs[pose.head.rig];
    if (rig.is_prop) return avatar ? Reason::pose_rig : offer_prop(pose);
    if (props_.find(pose.head.entity)) return Reason::pose_rig;
    if (!avatar || pose.head.has_parts_off == 0) return offer_body(time, pose, avatar);

    const PartBits allowed = parts_where(rig, [](const Part& part) { return part.rules.removable; }) |
                             damage_layer_.broken_parts(pose.head);
    const PartBits off = parts_off(pose, rig);
    Pose honest = Pose::copy_of(pose);
    set_parts_off(honest, rig, off & allowed);
    const auto taken = offer_body(time, honest.view(), avatar);
    return (off - allowed).empty() ? taken : Reason::pose_parts;
}

Result<void, Reason> PoseJitterBuffer::offer_prop(const PoseView& pose) {
    if (index_of(pose.head.entity)) return Reason::pose_rig;
    if (const auto shape = check_shape(pose, game_.rigs[pose.head.rig]); !shape) return shape;
    Pose shown = Pose::copy_of(pose);
    // A prop that has been removed is a new one if it is posed again.
    if (props_.find(pose.head.entity)) damage_layer_.show_in(shown);
    if (!props_.set(next_tick_, shown.view())) return Reason::too_many_bodies;
    return {};
}

const Props& PoseJitterBuffer::update_props() {
    props_.forget_before(next_tick_ - static_cast<std::int64_t>(history_shape(game_.rules).ticks - 1));
    if (losses_shown_ == damage_layer_.losses()) return props_;
    losses_shown_ = damage_layer_.losses();
    for (const HealthTable::Life& life : damage_layer_.table().props()) {
        const auto prop = props_.find(life.entity);
        if (!prop || prop->id != life.prop) continue;
        Pose shown = Pose::copy_of(prop->pose);
        damage_layer_.show_in(shown);
        // At the limit of changes it is tried again in the next tick.
        if (!props_.set(next_tick_, shown.view())) losses_shown_ = 0;
    }
    return props_;
}

Result<void, Reason> PoseJitterBuffer::offer_body(MatchTime time, const PoseView& pose,
                                                  const std::optional<Avatar>& avatar) {
    const Rig& rig = game_.rigs[pose.head.rig];
    const Pose judged = with_ends(pose, rig);
    if (const auto shape = check_shape(judged.view(), rig); !shape) return shape;

    auto index = index_of(pose.head.entity);
    if (index) {
        const Track& known = tracks_[*index];
        if (time <= known.poses.back().time) {
            // A pose for a closed tick would rewrite history. Any other was only overtaken on the way.
            if (time.tick() < next_tick_) return Reason::pose_in_past;
            return {};
        }
        if (const auto step = check_against(known, time, judged.view(), avatar.has_value()); !step)
            return step;
    } else {
        if (tracks_.size() == game_.rules.max_bodies) return Reason::too_many_bodies;
        index = tracks_.size();
        entities_.push_back(pose.head.entity);
        tracks_.emplace_back();
    }

    Track& track = tracks_[*index];
    if (!track.poses.empty() && track.newest().life != pose.head.life) track.died.reset();
    if ((pose.head.flags & pose_flags::dead) != 0 && !track.died) track.died = time;

    DatedPose dated{time, Pose::copy_of(pose)};
    if (!track.poses.empty() && track.newest().rig == pose.head.rig)
        hold_parts_off(dated.pose, track.poses.back().pose.view(), rig);
    PoseHead& head = dated.pose.head;
    head.flags &= static_cast<std::uint16_t>(~(pose_flags::stale | pose_flags::hidden));
    if (track.died) head.flags |= pose_flags::dead;
    if (avatar) {
        head.team = avatar->team;
        head.flags &= static_cast<std::uint16_t>(~pose_flags::invulnerable);
        if (!stands_on_parent(head)) head.parent = EntityId::none;
    }
    if (track.poses.full()) track.poses.pop_back();
    track.poses.push_back(dated);
    if (rig.boxes.empty()) return {};
    if (track.trail.full()) track.trail.erase(track.trail.begin());
    track.trail.push_back({time, head});
    return {};
}

Result<void, Reason> PoseJitterBuffer::check_against(const Track& track, MatchTime time, const PoseView& pose,
                                                     bool is_avatar) const {
    const TickRate rate = game_.rules.time.tick_rate;
    const DatedPose& last = track.poses.back();
    if (pose.head.life == last.pose.head.life) {
        return check_motion(with_ends(last.pose.view(), game_.rigs[last.pose.head.rig]).view(), pose,
                            rate.seconds(time - last.time), game_.rigs[pose.head.rig]);
    }
    // A new life starts anywhere and at full health, so it has to be earned by dying.
    const auto death = death_of(track);
    const Duration wait = is_avatar ? rate.duration(game_.rules.damage.respawn - respawn_slack) : Duration{};
    if (!death || time - *death < wait) return Reason::pose_respawn;
    return {};
}

std::optional<MatchTime> PoseJitterBuffer::death_of(const Track& track) const {
    const auto killed = damage_layer_.death_of(track.newest());
    return killed ? killed : track.died;
}

/// A rider draws its vehicle in the past, so it stands where the vehicle was up to `max_view_age` ago.
bool PoseJitterBuffer::stands_on_parent(const PoseHead& head) const {
    const auto index = index_of(head.parent);
    if (!index || head.parent == head.entity || tracks_[*index].poses.empty()) return false;
    const Track& track = tracks_[*index];
    const TimeRules& rules = game_.rules.time;
    const MatchTime oldest = track.poses.back().time - rules.tick_rate.duration(rules.max_view_age);
    const Ray down{decode(head.position) + Vec3(0, riding_slack_m, 0), {0, -1, 0}, 2 * riding_slack_m};
    const Pose newest = with_ends(track.poses.back().pose.view(), game_.rigs[track.newest().rig]);
    for (const DatedHead& then : track.trail) {
        if (then.time < oldest || then.head.rig != track.newest().rig) continue;
        PoseView pose{then.head, newest.ends};
        pose.head.form = PoseForm::ends;
        pose.head.has_parts_off = track.newest().has_parts_off;
        const Body parent(game_.rigs[pose.head.rig], pose, pose, 0);
        for (const std::uint8_t box : parent.boxes()) {
            const auto floor = raycast(parent.to_local(down), parent.local_box(box));
            if (floor && floor->distance > 0) return true;
        }
    }
    return false;
}

void PoseJitterBuffer::remove_if(FunctionRef<bool(EntityId)> is_gone) {
    for (std::size_t i = entities_.size(); i-- > 0;) {
        if (!is_gone(entities_[i])) continue;
        entities_[i] = entities_.back();
        tracks_[i] = tracks_.back();
        entities_.pop_back();
        tracks_.pop_back();
    }
    for (std::size_t slot = 0; slot < props_.slot_count(); ++slot) {
        const auto last = props_.change_at(slot);
        // A removal is repeated for a second, so one that meets the limit of changes is tried again.
        if (last && !last->is_removal && is_gone(last->pose.head.entity))
            (void)props_.remove(next_tick_, last->pose.head.entity);
    }
}

Instant PoseJitterBuffer::next_tick_at() const {
    return start_ + game_.rules.time.tick_rate.nanos(Duration::ticks(next_tick_.number));
}

void PoseJitterBuffer::advance(Instant at, FunctionRef<void(Instant, const Samples&)> deliver) {
    const TimeRules& rules = game_.rules.time;
    // After a long stall, ticks that would leave the history at once are not worth making.
    next_tick_ =
        std::max(next_tick_, (MatchTime{} + rules.tick_rate.duration(at - start_ - rules.history)).tick());
    for (; next_tick_at() <= at; next_tick_ = next_tick_ + 1) {
        Samples samples{epoch, next_tick_, static_cast<std::uint32_t>(tracks_.size()),
                        {},    {},         props_.cursor()};
        if (tracks_.empty()) deliver(next_tick_at(), samples);
        for (Track& track : tracks_) {
            const Pose pose = pose_at(track, MatchTime::at(next_tick_));
            samples.poses = {{&pose.head, 1}, pose.ends};
            deliver(next_tick_at(), samples);
        }
    }
}

Pose PoseJitterBuffer::pose_at(Track& track, MatchTime time) const {
    while (track.poses.size() > 1 && track.poses[1].time <= time) {
        track.poses.erase(track.poses.begin());
    }
    // With no later pose to blend toward, the body holds its last one, so a silent player can still be hit.
    const DatedPose& from = track.poses.front();
    Pose pose = from.pose;
    if (from.time < time && track.poses.size() > 1 && is_continuous(pose.head, track.poses[1].pose.head)) {
        const DatedPose& to = track.poses[1];
        const double fraction = static_cast<double>((time - from.time).fractions) /
                                static_cast<double>((to.time - from.time).fractions);
        pose = blend(from.pose, to.pose, fraction, game_.rigs[pose.head.rig]);
    } else if (from.time < time) {
        pose.head.flags |= pose_flags::stale;
    }
    damage_layer_.show_in(pose);
    return pose;
}

std::optional<std::size_t> PoseJitterBuffer::index_of(EntityId entity) const {
    const auto place = std::find(entities_.begin(), entities_.end(), entity);
    if (place == entities_.end()) return std::nullopt;
    return static_cast<std::size_t>(place - entities_.begin());
}

}  // namespace hantei
