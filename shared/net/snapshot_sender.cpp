#include "shared/net/snapshot_sender.hpp"

namespace hantei {
namespace {

/// A peer can save up this many snapshots' budget, and one snapshot can spend this share of the savings. That
/// carries it over a burst, such as a first snapshot, which has no baseline.
constexpr std::int64_t most_saved = 8, spending_divisor = 4;
/// About what a datagram adds to its bits: the FlatBuffer, the session's header and tag, and the part's head.
constexpr std::int64_t datagram_bytes = 80;
/// A body that was sent last time ranks as this much nearer, so that two of like rank do not take turns.
constexpr float sent_rank_share = 0.8F;
/// A body that was not sent last time must leave this share of the budget spare, or it would come and go.
constexpr std::int64_t spare_divisor = 8;

std::int64_t with_datagrams(std::size_t bytes) {
    const auto size = static_cast<std::int64_t>(bytes);
    return size + datagram_bytes * (size / 1000 + 1);
}

/// Tells a peer that has just joined the health of every damaged prop, and of every damaged body that it is
/// sent. It has heard none of the verdicts that did the damage.
void tell_past_damage(const DamageLayer& damage, const History& history, const SnapshotFeed::Record& record,
                      FunctionRef<void(const HealthChange&)> tell) {
    const HealthTable& table = damage.table();
    const auto tell_part = [&](EntityId entity, std::uint8_t part) {
        if (const auto health = damage.health_of(entity, part)) tell({entity, part, *health, record.tick});
    };
    const auto tell_body = [&](EntityId entity) {
        tell_part(entity, no_index);
        for (const HealthTable::PartHealth& damaged : table.parts_of(entity)) {
            tell_part(entity, damaged.part);
        }
    };
    for (const HealthTable::Life& life : table.bodies()) {
        const auto ring = history.ring_of(life.entity);
        if (ring && record.sent.has(*ring)) tell_body(life.entity);
    }
    for (const HealthTable::Life& life : table.props()) {
        tell_body(life.entity);
    }
}

}  // namespace

SnapshotSender::SnapshotSender(const Game& game, const History& history, const DamageLayer& damage,
                               Relevance& relevance)
    : game_(game),
      history_(history),
      damage_(damage),
      relevance_(relevance),
      budget_(std::int64_t{game.rules.snapshots.budget_kb_per_s} * 1000 / game.rules.time.snapshot_hz),
      encoder_(game, history) {
    ranked_.reserve(game.rules.max_bodies);
}

void SnapshotSender::post(Epoch epoch, Tick tick, Pace pace) {
    const bool starts_over = epoch != newest_.epoch && tick <= newest_.tick;
    if (starts_over) {
        ++timeline_;
        begun_ = Tick{-1};
        recent_.fill({Epoch::none, Tick{-1}, {}});
    }
    recent_[posted_++ % recent_.size()] = {epoch, tick, pace};
    // A tick that a lost packet held back closes after later ones.
    if (starts_over || tick > newest_.tick) newest_ = {epoch, tick, pace};
    encoder_.refresh();
}

void SnapshotSender::begin(const Reader& reader, FunctionRef<void(const HealthChange&)> tell) {
    SnapshotFeed& feed = *(feed_ = &reader.feed);
    tick_.reset();
    encoder_.begin_reader();
    if (std::exchange(feed.timeline, timeline_) != timeline_) feed.clear();
    if (feed.snapshots_seen == 0) feed.savings = most_saved * budget_;
    const std::uint64_t kept =
        feed.snapshots_seen == 0 ? 1 : std::min<std::uint64_t>(recent_.size(), posted_);
    feed.snapshots_seen = std::max(feed.snapshots_seen, posted_ - kept) + 1;
    const Posted& posted = recent_[(feed.snapshots_seen - 1) % recent_.size()];
    if (!history_.is_closed(posted.tick) || feed.find(posted.tick) != nullptr) return;

    const Record* before = feed.newest();
    if (before != nullptr && !history_.is_closed(before->tick)) before = nullptr;
    Record& record = feed.add(posted.tick, posted.epoch);
    decide(reader, record, before);
    if (reader.is_listening) queue(reader, record, posted.pace);
    if (!std::exchange(feed.knows_past_damage, true) || before == nullptr)
        tell_past_damage(damage_, history_, record, tell);
    if (before != nullptr && before->tick < record.tick) tell_health(record, *before, tell);
}

void SnapshotSender::decide(const Reader& reader, Record& record, const Record* before) {
    if (reader.player == nullptr || !relevance_.can_hide()) {
        record.relevant.fill(true);
    } else if (before != nullptr && before->tick > record.tick) {
        record.relevant.assign(before->relevant);
        allow_for_jumps(reader, record, before->tick);
    } else if (history_.is_closed(newest_.tick)) {
        apply_rules(reader, record.relevant);
        record.has_sudden_reveal = reader.feed.viewer.has_sudden_reveal();
        if (record.tick != begun_) allow_for_jumps(reader, record, begun_);
    } else {
        record.relevant.fill(false);
    }
    record.sent.assign(record.relevant);
    if (!reader.is_listening || !relevance_.can_hide()) return;
    for (std::size_t ring = 0; ring < history_.ring_count(); ++ring) {
        if (!record.relevant.has(ring) && history_.presence(record.tick, ring) == Presence::present)
            ++counts_.irrelevant;
    }
}

void SnapshotSender::apply_rules(const Reader& reader, RingSet relevant) {
    // Relevance goes by the present, even for a tick that has waited behind another.
    if (std::exchange(begun_, newest_.tick) != newest_.tick) relevance_.begin_snapshot(history_, begun_);
    reader.feed.viewer.set_lossy(reader.feed.ack().wants_repeats);
    relevance_.decide(reader.feed.viewer, *reader.player, reader.rtt, relevant);
}

/// Where a body is after a teleport or a respawn, or that it has left, says nothing of whether its place
/// before was in sight. So it is as relevant as in the snapshot before. If the player itself has jumped, what
/// it saw then stays too.
void SnapshotSender::allow_for_jumps(const Reader& reader, Record& record, Tick later) const {
    const auto head_at = [&](Tick tick, std::size_t ring) {
        return history_.presence(tick, ring) == Presence::present ? std::optional(history_.head(tick, ring))
                                                                  : std::nullopt;
    };
    const auto goes_on = [&](std::size_t ring, Tick from, Tick to) {
        const auto first = head_at(from, ring), second = head_at(to, ring);
        return first && second && first->entity == second->entity && is_root_continuous(*first, *second);
    };
    bool has_player_jumped = false;
    for (std::size_t ring = 0; ring < history_.ring_count(); ++ring) {
        const auto head = head_at(record.tick, ring);
        has_player_jumped |=
            head && owns(reader.player->entities, head->entity) && !goes_on(ring, record.tick, later);
    }
    const Record* earlier = reader.feed.find(record.tick - history_.shape().snapshot_interval);
    for (std::size_t ring = 0; ring < history_.ring_count(); ++ring) {
        const auto head = head_at(record.tick, ring);
        if (!head) continue;
        const bool has_jumped = !goes_on(ring, record.tick, later);
        if (has_jumped) record.relevant.remove(ring);
        const bool was_known =
            earlier != nullptr && earlier->relevant.has(ring) && goes_on(ring, earlier->tick, record.tick) &&
            relevance_.override_for(reader.player->player, head->entity) != RelevanceOverride::Value::never;
        if (owns(reader.player->entities, head->entity) || ((has_jumped || has_player_jumped) && was_known))
            record.relevant.add(ring);
    }
}

void SnapshotSender::tell_health(const Record& record, const Record& before,
                                 FunctionRef<void(const HealthChange&)> tell) const {
    for (std::size_t ring = 0; game_.rules.damage.enabled && ring < history_.ring_count(); ++ring) {
        if (!record.sent.has(ring) || before.sent.has(ring) ||
            history_.presence(record.tick, ring) != Presence::present ||
            history_.presence(before.tick, ring) != Presence::present)
            continue;
        const PoseHead head = history_.head(record.tick, ring);
        const auto tell_of = [&](std::uint8_t part) {
            if (const auto health = damage_.health_of(head.entity, part))
                tell({head.entity, part, *health, record.tick});
        };
        tell_of(no_index);
        for (const std::uint8_t part : all_parts(game_.rigs[head.rig])) {
            tell_of(part);
        }
    }
}

SnapshotHead SnapshotSender::head_of(const Posted& posted) const {
    return {.epoch = posted.epoch,
            .tick = posted.tick,
            .pace = posted.pace,
            .roster_size = static_cast<std::uint32_t>(history_.sample_count(posted.tick)),
            .props = {history_.props().cursor().generation, history_.prop_serial(posted.tick)}};
}

SnapshotEncoder::Plan SnapshotSender::plan_for(const SnapshotFeed& feed, const Record& record,
                                               Pace pace) const {
    SnapshotEncoder::Plan plan{head_of({record.epoch, record.tick, pace}), record.sent, std::nullopt};
    plan.head.over_budget = record.over_budget;
    // A client keeps its snapshots a little longer than this.
    const TimeRules& time = game_.rules.time;
    const Tick oldest = (MatchTime::at(newest_.tick) - time.tick_rate.duration(time.max_view_age)).tick() + 1;
    const Record* baseline = feed.find(feed.ack().tick);
    if (baseline != nullptr && baseline != &record && baseline->epoch == feed.ack().epoch &&
        baseline->epoch == record.epoch && std::min(baseline->tick, record.tick) >= oldest &&
        history_.is_closed(baseline->tick)) {
        plan.head.baseline = baseline->tick;
        plan.sent_in_baseline = baseline->sent;
    }
    return plan;
}

void SnapshotSender::queue(const Reader& reader, Record& record, Pace pace) {
    SnapshotFeed& feed = reader.feed;
    tick_ = record.tick;
    const std::int64_t allowed = budget_ + feed.savings / spending_divisor;
    feed.savings = std::clamp(feed.savings, -most_saved * budget_, most_saved * budget_) + budget_;
    const SnapshotEncoder::Plan plan = plan_for(feed, record, pace);
    const std::size_t bytes = encoder_.queue(plan);
    if (reader.player != nullptr && with_datagrams(bytes) > allowed) {
        encoder_.unqueue();
        cut(reader, record, plan, allowed - datagram_bytes * (allowed / 1000 + 1));
        encoder_.queue(plan_for(feed, record, pace));
        return;
    }
    // The snapshot before goes again, and first, so that a reader which lost it has it by the time that it
    // counts.
    const Record* last = feed.find(record.tick - history_.shape().snapshot_interval);
    if (last == nullptr || !(feed.ack().wants_repeats || last->has_sudden_reveal) ||
        last->epoch != record.epoch || last->tick <= feed.ack().tick || !history_.is_closed(last->tick))
        return;
    SnapshotEncoder::Plan repeat = plan_for(feed, *last, pace);
    repeat.head.is_repeat = true;
    if (with_datagrams(bytes + encoder_.queue(repeat)) > std::min(allowed, budget_)) encoder_.unqueue();
}

void SnapshotSender::cut(const Reader& reader, Record& record, const SnapshotEncoder::Plan& plan,
                         std::int64_t bytes) {
    const Record* last = reader.feed.find(record.tick - history_.shape().snapshot_interval);
    // While nothing can be hidden, only the ranks need the rules.
    if (!relevance_.can_hide() && history_.is_closed(newest_.tick)) {
        apply_rules(reader, record.relevant);
        record.relevant.fill(true);
    }
    ranked_.clear();
    for (std::uint32_t ring = 0; ring < history_.ring_count(); ++ring) {
        if (!record.sent.has(ring) || history_.presence(record.tick, ring) != Presence::present) continue;
        const float rank = relevance_.rank(reader.feed.viewer, *reader.player, ring);
        ranked_.push_back({last != nullptr && last->sent.has(ring) ? rank * sent_rank_share : rank, ring});
    }
    std::sort(ranked_.begin(), ranked_.end(), [](const Ranked& a, const Ranked& b) {
        return std::pair(a.rank, a.ring) < std::pair(b.rank, b.ring);
    });
    for (const Ranked& body : ranked_) {
        bytes -= static_cast<std::int64_t>(encoder_.bytes_for(plan, body.ring));
        const bool is_new = last != nullptr && !last->sent.has(body.ring);
        if (bytes >= (is_new ? budget_ / spare_divisor : 0) || &body == ranked_.data()) continue;
        record.sent.remove(body.ring);
        ++record.over_budget;
    }
    counts_.over_budget += record.over_budget;
    if (record.over_budget > 0) reader.feed.cut_at = std::max(reader.feed.cut_at, record.tick);
}

void SnapshotSender::begin_broadcast() {
    feed_ = nullptr;
    tick_ = newest_.tick;
    encoder_.begin_reader();
    encoder_.queue({head_of(newest_), std::nullopt, std::nullopt});
}

Bytes SnapshotSender::next(std::size_t room) {
    if (!has_more()) return {};
    std::uint16_t& serial = feed_ != nullptr ? feed_->serial : broadcast_serial_;
    encoder_.write(writer_.emplace(serial, room));
    const Bytes bits = writer_->finish();
    if (bits.empty()) return {};
    ++serial;
    if (feed_ != nullptr) feed_->savings -= static_cast<std::int64_t>(bits.size()) + datagram_bytes;
    return bits;
}

}  // namespace hantei
