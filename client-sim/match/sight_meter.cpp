#include "client-sim/match/sight_meter.hpp"

namespace hantei::sim {

SightMeter::SightMeter(const Game& game, const OpaqueFaces& level, const Archive& archive,
                       std::uint32_t actors, hantei_entity self, SightFigures& figures)
    : game_(game),
      level_(level),
      archive_(archive),
      actors_(actors),
      self_(self),
      figures_(figures),
      interval_(game.rules.time.snapshot_interval()),
      enemies_(actors + 1) {}

void SightMeter::received(std::int64_t tick, std::vector<hantei_entity> entities) {
    snapshots_.emplace_back(tick, std::move(entities));
    for (; !snapshots_.empty() && snapshots_.front().first <= archive_.newest_tick();
         snapshots_.pop_front()) {
        count_hidden(snapshots_.front().first, snapshots_.front().second);
    }
}

void SightMeter::drew(Frame frame) {
    frames_.push_back(std::move(frame));
    for (; !frames_.empty(); frames_.pop_front()) {
        const std::int64_t tick = static_cast<std::int64_t>(frames_.front().view) / interval_ * interval_;
        if (tick + interval_ > archive_.newest_tick()) return;
        count_frozen(frames_.front());
        if (const Snapshot* from = archive_.find(tick))
            count_reveals(frames_.front(), *from, archive_.find(tick + interval_));
    }
}

bool SightMeter::is_living_enemy(const Sample& body, std::uint8_t team) const {
    return body.entity <= actors_ && body.status.team != team && !body.status.has(HANTEI_POSE_DEAD);
}

void SightMeter::count_hidden(std::int64_t tick, std::span<const hantei_entity> entities) {
    const Snapshot* truth = archive_.find(tick);
    const Sample* self = truth != nullptr ? truth->find(self_) : nullptr;
    if (self == nullptr) return;
    for (const Sample& body : truth->bodies) {
        if (!is_living_enemy(body, self->status.team)) continue;
        ++figures_.enemies;
        if (std::ranges::find(entities, body.entity) == entities.end()) ++figures_.hidden;
    }
}

/// A body that is held before its own teleport or removal is not waiting for a sample.
void SightMeter::count_frozen(const Frame& frame) {
    for (const Drawn& drawn : frame.drawn) {
        const Snapshot *from = archive_.at_or_before(drawn.from_tick), *to = archive_.after(drawn.from_tick);
        const Sample* held = from != nullptr ? from->find(drawn.entity) : nullptr;
        if (held == nullptr || game_.rigs[held->rig].is_prop) continue;
        ++figures_.drawn;
        if (drawn.from_tick != drawn.to_tick || frame.view <= static_cast<double>(drawn.from_tick)) continue;
        const Sample* next = to != nullptr ? to->find(drawn.entity) : nullptr;
        if (next != nullptr && next->status.continues(held->status)) ++figures_.frozen;
    }
}

/// After a respawn, a teleport or a blink, the camera is at its new place before the view has reached the
/// first snapshot that was made for that place. Those frames are counted apart. Once the view is there, every
/// enemy in sight is a reveal.
void SightMeter::count_reveals(const Frame& frame, const Snapshot& from, const Snapshot* to) {
    const double fraction = (frame.view - static_cast<double>(from.tick)) / static_cast<double>(interval_);
    const auto figure_of = [&](const Sample& body) {
        return Figure(game_.rigs[body.rig], body, to != nullptr ? to->find(body.entity) : nullptr, fraction);
    };
    const auto is_drawn = [&](const Sample& body) {
        return std::ranges::find(frame.drawn, body.entity, &Drawn::entity) != frame.drawn.end();
    };
    std::vector<Cover> covers;
    for (const Sample& body : from.bodies) {
        const std::vector<RigBox>& boxes = game_.rigs[body.rig].boxes;
        if (boxes.empty() || body.entity == self_ || body.entity == frame.parent || !is_drawn(body)) continue;
        const Figure figure = figure_of(body);
        for (std::size_t i = 0; i < boxes.size(); ++i) {
            if (figure.is_on(part_of_box(i)) && is_opaque(game_.materials[boxes[i].material]))
                covers.push_back({body.entity, figure.box(i)});
        }
    }

    const Sample* self = from.find(self_);
    const bool has_jumped = self == nullptr || !self->status.continues(frame.status);
    for (hantei_entity entity = 1; entity <= actors_; ++entity) {
        Enemy& enemy = enemies_[entity];
        const Sample* body = from.find(entity);
        const bool is_watched = body != nullptr && is_living_enemy(*body, frame.status.team);
        const bool is_in_sight =
            is_watched && is_visible(frame.eye, figure_of(*body), level_, covers, enemy.faces);
        if (is_watched) ++figures_.watched;
        if (is_watched && !is_in_sight) ++figures_.occluded;
        const bool is_missing = is_in_sight && !is_drawn(*body);
        if (has_jumped) {
            if (is_missing && !std::exchange(enemy.was_late, true)) ++figures_.late_after_jumps;
            enemy.was_in_sight = false;
            continue;
        }
        enemy.was_late = false;
        if (std::exchange(enemy.was_in_sight, is_in_sight) || !is_in_sight || is_first_frame_) continue;
        ++figures_.reveals;
        if (is_missing) ++figures_.pop_ins;
    }
    is_first_frame_ = false;
}

}  // namespace hantei::sim
