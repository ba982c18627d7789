#include "shared/relevance/relevance.hpp"

#include <glm/common.hpp>

#include "base/core/prefetch.hpp"
#include "shared/relevance/sight.hpp"
#include "shared/relevance/snapshot_rules.hpp"
#include "shared/relevance/tick_bodies.hpp"

namespace hantei {
namespace {

using Value = RelevanceOverride::Value;

constexpr std::size_t overrides_per_player = 16;
/// The size of what happens at a point, and how far off a wall that is taken to be.
constexpr double event_radius_m = 1, event_clearance_m = 0.05;

bool is_before(const RelevanceOverride& a, const RelevanceOverride& b) {
    return std::pair(a.player, a.entity) < std::pair(b.player, b.entity);
}

double distance_to(const AlignedBox& box, const Vec3& point) {
    return length(point - glm::clamp(point, box.min, box.max));
}

}  // namespace

Viewer::Viewer(const Game& game)
    : has_proofs_(game.rules.snapshots.relevance == RelevanceRule::sight), pairs_(game.rules.max_bodies) {
    reserve_eyes(least_eyes);
}

void Viewer::reserve_eyes(std::int64_t bodies) {
    const std::size_t wanted =
        std::clamp(std::min(static_cast<std::size_t>(bodies), pairs_.size()), eye_room_, max_eyes);
    eyes_.reserve(wanted);
    proofs_.reserve(has_proofs_ ? wanted * pairs_.size() : 0);
    eye_room_ = wanted;
}

void Viewer::prefetch() const {
    constexpr std::size_t few = 12;
    hantei::prefetch(pairs_.data(), std::min(pairs_.size(), few) * sizeof(Pair));
    hantei::prefetch(eyes_.data(), sizeof(Eye));
    hantei::prefetch(teams_.data(), 1);
    hantei::prefetch(&crowd_, sizeof crowd_);
    hantei::prefetch(attackers_.data(), std::max<std::size_t>(attackers_.size(), 1) * sizeof(Attacker));
}

void Viewer::clear() {
    eyes_.clear();
    teams_.clear();
    crowd_.reset();
    attackers_.clear();
    std::ranges::fill(pairs_, Pair{});
}

Relevance::Relevance(const Game& game) : game_(game) {}
Relevance::Relevance(Relevance&&) noexcept = default;
Relevance::~Relevance() = default;

void Relevance::reserve_overrides() {
    overrides_.reserve(overrides_per_player * game_.rules.max_players + game_.rules.max_bodies);
}

void Relevance::reserve() {
    if (bodies_) return;
    const Rules& rules = game_.rules;
    reserve_overrides();
    marks_.resize(rules.max_bodies);
    rings_.reserve(rules.max_bodies);
    if (rules.snapshots.relevance == RelevanceRule::sight) occluders_ = std::make_unique<Occluders>(game_);
    std::optional<double> range_m = range_of(rules.snapshots);
    if (range_m) *range_m *= range_hysteresis;
    bodies_ = std::make_unique<TickBodies>(game_, occluders_.get(), range_m);
}

bool Relevance::can_hide() const {
    return game_.rules.snapshots.relevance != RelevanceRule::everyone ||
           std::ranges::count(overrides_, Value::never, &RelevanceOverride::value) > 0;
}

bool Relevance::set(const RelevanceOverride& given) {
    const auto at = std::ranges::lower_bound(overrides_, given, is_before);
    const bool is_known = at != overrides_.end() && !is_before(given, *at);
    if (given.value == Value::by_rules) {
        if (is_known) overrides_.erase(at);
    } else if (is_known) {
        *at = given;
    } else {
        if (overrides_.size() == overrides_.capacity()) return false;
        overrides_.insert(at, given);
    }
    return true;
}

void Relevance::forget_overrides(PlayerId player) {
    std::erase_if(overrides_, [player](const RelevanceOverride& given) { return given.player == player; });
}

Value Relevance::override_for(PlayerId player, EntityId entity) const {
    for (const PlayerId whose : {player, PlayerId::host}) {
        const auto at = std::ranges::lower_bound(overrides_, RelevanceOverride{whose, entity}, is_before);
        if (at != overrides_.end() && at->player == whose && at->entity == entity) return at->value;
    }
    return Value::by_rules;
}

void Relevance::begin_snapshot(const History& history, Tick tick) {
    history_ = &history;
    tick_ = tick;
    bodies_->read(history, tick);
}

float Relevance::rank(const Viewer& viewer, const Join& player, std::size_t ring) const {
    const TickBody& body = (*bodies_)[ring];
    if (owns(player.entities, body.head.entity)) return 0;
    double nearest_m = viewer.eyes_.empty() ? 0 : HUGE_VAL;
    for (const Viewer::Eye& eye : viewer.eyes_) {
        nearest_m = std::min(nearest_m, length(body.root - eye.root));
    }
    // Urgent bodies rank from 1 to 2 and the rest from 2 up, each by distance.
    const bool is_urgent = viewer.pairs_[ring].urgent == viewer.snapshots_;
    return static_cast<float>(is_urgent ? 1 + nearest_m / (nearest_m + 100) : 2 + nearest_m);
}

bool Relevance::note_attacker(Viewer& viewer, PlayerId player, EntityId attacker) {
    if (const Value value = override_for(player, attacker); value != Value::by_rules)
        return value == Value::always;
    const RelevanceRule rule = game_.rules.snapshots.relevance;
    if (rule != RelevanceRule::sight) return rule == RelevanceRule::everyone;
    auto& attackers = viewer.attackers_;
    const auto* known = std::ranges::find(attackers, attacker, &Viewer::Attacker::entity);
    if (known != attackers.end() || attackers.full())
        attackers.erase(known != attackers.end() ? known : attackers.begin());
    const PoseHead* head = history_ ? history_->newest_head(attacker) : nullptr;
    attackers.push_back({attacker, head ? std::optional(*head) : std::nullopt, std::nullopt});
    return true;
}

bool Relevance::is_relevant(const Viewer& viewer, const Vec3& point) const {
    const SnapshotRules& rules = game_.rules.snapshots;
    if (rules.relevance == RelevanceRule::everyone) return true;
    const double range_m = range_of(rules).value_or(HUGE_VAL);
    if (viewer.crowd_) return distance_to(*viewer.crowd_, point) <= range_m;
    return std::ranges::any_of(viewer.eyes_, [&](const Viewer::Eye& eye) {
        if (!is_within(eye.root, point, range_m)) return false;
        if (!occluders_ || is_within(eye.root, point, rules.earshot_m) ||
            !occluders_->blocks({eye.position, point}))
            return true;
        const auto may_see = [&](const Vec3& place) {
            return find_cover(*occluders_, {}, {eye.position, eye.reach_m, 0, eye.climb_m},
                              {place, event_radius_m, 0, event_radius_m}) == Cover::none;
        };
        // A point on a surface could be on either side of it.
        const auto wall = game_.level.nearest({point, point, 0}, event_clearance_m / 2);
        if (!wall) return may_see(point);
        return may_see(point + wall->normal * event_clearance_m) ||
               may_see(point - wall->normal * event_clearance_m);
    });
}

}  // namespace hantei
