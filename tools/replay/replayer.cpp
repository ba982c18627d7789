#include "tools/replay/replayer.hpp"

#include "shared/match/time_rules.hpp"
#include "tools/replay/victim_state.hpp"
#include "tools/replay/view_clamp.hpp"

namespace hantei {
namespace {

/// More attacks than a match can have live. Only a recording that lacks its verdicts reaches this.
constexpr std::size_t max_open_attacks = 1 << 17;
/// A report takes a round trip after the verdict, and more on a link that loses it.
constexpr Millis report_wait{2000};
constexpr std::size_t max_awaiting_reports = 1 << 14;

}  // namespace

Replayer::Replayer(const Game& game, ReplayListener& listener, bool from_other_judge,
                   std::uint64_t began_unix_s)
    : game_(game),
      listener_(listener),
      from_other_judge_(from_other_judge),
      began_unix_s_(began_unix_s),
      match_(game),
      parts_off_(game.rigs, match_.history()) {
    match_.observe(*this);
}

void Replayer::take(const Entry& entry) {
    if (const auto* verdict = std::get_if<Verdict>(&entry.body)) return take_recorded(*verdict);
    // An embedded host does not know the time of the commands that come before its first tick or update.
    const bool is_dated = entry.at != Instant{} || !std::holds_alternative<MatchCommand>(entry.body);
    if (!first_at_ && is_dated) first_at_ = entry.at;
    now_ = entry.at;
    summary_.seconds = std::max(
        summary_.seconds, std::chrono::duration<double>(entry.at - first_at_.value_or(entry.at)).count());
    listener_.before_input(entry, match_);
    take_input(entry);
    // `on_verdict` has seen them already.
    match_.drain_verdicts([](const Verdict&) {});
    listener_.after_input(entry, match_);
    close_ruled(now_ - report_wait);
}

void Replayer::take_input(const Entry& entry) {
    if (const auto* samples = std::get_if<Samples>(&entry.body)) {
        if (!match_.apply(entry.at, *samples)) return;
        ++summary_.ticks;
        parts_off_.catch_up();
        advance_screen_replays();
        for (auto& [id, tracked] : open_) {
            follow_victims(tracked.record, game_, match_.history());
        }
        for (auto& [at, record] : ruled_) {
            follow_victims(record, game_, match_.history());
        }
        // A tick that fills a hole is not the match's present.
        if (samples->tick == match_.clock().newest()) listener_.on_tick(samples->tick, match_);
    } else if (const auto* changes = std::get_if<PropChanges>(&entry.body)) {
        match_.apply(entry.at, *changes);
    } else if (const auto* command = std::get_if<MatchCommand>(&entry.body)) {
        directory_.take(*command);
        if (const auto* report = std::get_if<InexactReport>(command)) take_report(*report);
        match_.apply(entry.at, *command);
    } else if (const auto* checkpoint = std::get_if<PlayerCheckpoint>(&entry.body)) {
        restore(*checkpoint);
    } else {
        match_.wait(entry.at);
    }
}

void Replayer::restore(PlayerCheckpoint checkpoint) {
    // Another game may give no health to a part, or no charge to a weapon, that had one in the recording's.
    std::erase_if(checkpoint.health.parts, [this](const HealthTable::PartHealth& saved) {
        return !part_of(game_.rigs[saved.rig], saved.part).rules.health;
    });
    std::erase_if(checkpoint.charges,
                  [this](const Charges::Held& held) { return !game_.weapons[held.weapon].charge; });
    if (checkpoint.player) directory_.take(checkpoint.player->terms);
    match_.restore(checkpoint);
}

void Replayer::take_report(const InexactReport& report) {
    const AttackId id{report.player, report.number};
    const auto ruled =
        std::find_if(ruled_.rbegin(), ruled_.rend(), [&](const auto& of) { return of.second.id == id; });
    // An attack stays open after its verdict while it is followed on its attacker's screen.
    const auto open = open_.find({id.player, id.number});
    AttackRecord* record = ruled != ruled_.rend() ? &ruled->second
                           : open != open_.end()  ? &open->second.record
                                                  : nullptr;
    if (record != nullptr && !record->report) record->report = report;
}

void Replayer::label(AttackRecord& record, EntityId entity, std::uint8_t rig) const {
    if (entity != EntityId::none && std::ranges::count(record.bodies, entity, &BodyLabel::entity) == 0)
        record.bodies.push_back(directory_.label_of(entity, rig));
}

void Replayer::label(AttackRecord& record, EntityId entity) const {
    const PoseHead* head = match_.history().newest_head(entity);
    label(record, entity, head != nullptr ? head->rig : no_index);
}

void Replayer::begin_screen_replay(OpenAttack& tracked, const Attack& attack,
                                   const std::optional<Attacker>& judged_as) {
    AttackRecord& record = tracked.record;
    if (!tracked.is_analysed || attack.epoch != match_.epoch()) return;
    tracked.screen =
        ScreenReplay::begin(record, attack.values, judged_as, tracked.seed, game_, match_.history());
    advance_screen_replay(tracked, false);
}

void Replayer::advance_screen_replay(OpenAttack& tracked, bool is_last) {
    if (!tracked.screen) return;
    AttackRecord& record = tracked.record;
    if (!tracked.screen->advance(record.updates, is_last)) return;
    record.on_screen = std::exchange(tracked.screen, nullptr)->result();
    if (const auto& hit = record.on_screen->hit) {
        label(record, hit->entity, hit->rig);
        listener_.on_screen_hit(record, match_);
    }
}

void Replayer::advance_screen_replays() {
    for (auto next = open_.begin(); next != open_.end();) {
        const auto tracked = next++;
        if (!tracked->second.screen) continue;
        advance_screen_replay(tracked->second, false);
        rule_if_done(tracked);
    }
}

void Replayer::finish_analysis(OpenAttack& tracked) {
    if (!tracked.analysis) return;
    AttackRecord& record = tracked.record;
    tracked.analysis->finish(record);
    for (const auto& approach :
         {record.aimed_at ? std::optional(record.aimed_at->approach) : std::nullopt, record.nearest,
          record.sheltered, record.ignored, record.through_off, record.near_blast, record.near_trigger}) {
        if (approach) label(record, approach->entity, approach->rig);
    }
    if (const auto& passed = record.through_off) {
        // The verdict may come while its tick is still being closed.
        parts_off_.catch_up();
        record.off_since = parts_off_.find(passed->entity, passed->capsule, passed->time.tick());
    }
}

void Replayer::take_recorded(const Verdict& verdict) {
    const VerdictHead& head = verdict.head;
    auto tracked = find(head.player, head.number, &AttackRecord::recorded);
    const bool is_orphan = tracked == open_.end();
    if (is_orphan) {
        // Its attack was lost in a gap, or was never recorded. The verdict is all there is to go by.
        if (!head.is_final()) return;
        Submit submit{FromHost{head.player}, Attack{.number = head.number,
                                                    .attacker = head.attacker,
                                                    .weapon = head.weapon,
                                                    .fire = head.asked,
                                                    .view = {head.asked},
                                                    .values = head.values,
                                                    .tag = head.tag}};
        if (head.player != PlayerId::host && !head.is_credited()) submit.sender = FromPlayer{head.player};
        tracked = open({submit, head.asked});
    }
    AttackRecord& record = tracked->second.record;
    record.recorded.push_back(verdict);
    listener_.on_recorded(record);
    if (is_orphan) return rule(tracked);
    rule_if_done(tracked);
}

void Replayer::on_arrival(const Submit& submit, const Admission& admission) {
    Arrival arrived{submit, admission.arrival, admission.oldest_view};
    if (!admission.check) arrived.rejection = admission.check.error();
    if (std::holds_alternative<Attack>(submit.action)) {
        open(arrived)->second.seed = admission.seed;
    } else {
        for_each_updated(submit.action, submit.sent_by(),
                         [&](AttackRecord& record) { record.updates.push_back(arrived); });
    }
}

void Replayer::for_each_updated(const PlayerAction& action, PlayerId sender,
                                FunctionRef<void(AttackRecord&)> visit) {
    const auto* steer = std::get_if<Steer>(&action);
    const auto* end = std::get_if<End>(&action);
    // The host's attacks can bear any player's name.
    const bool is_host = sender == PlayerId::host;
    for (auto next = open_.lower_bound({sender, 0});
         next != open_.end() && (is_host || next->first.first == sender); ++next) {
        OpenAttack& tracked = next->second;
        AttackRecord& record = tracked.record;
        if (!tracked.is_analysed || (!tracked.screen && has_final(record.replayed))) continue;
        const Submit& submit = record.arrival.submit;
        const bool is_steered =
            steer != nullptr && submit.sent_by() == sender && record.id.number == steer->swing;
        const bool is_ended = end != nullptr && record.id.player == sender &&
                              is_guided(game_.weapons[submit.attack().weapon]) &&
                              matches(end->which, head_of(sender, submit.attack()));
        if (is_steered || is_ended) visit(record);
    }
}

void Replayer::on_steer_rejected(const Admission& admission, const Rejection& rejection) {
    for_each_updated(admission.action, admission.sender, [&](AttackRecord& record) {
        for (Arrival& update : record.updates) {
            if (update.submit.action == admission.action) update.rejection = rejection;
        }
    });
}

void Replayer::on_judging(const Admission& admission, const Attacker& attacker) {
    const Attack& attack = admission.attack();
    const auto found = find(admission.player, attack.number);
    if (found == open_.end()) return;
    OpenAttack& tracked = found->second;
    tracked.record.view = attack.view;
    // The view that replaces one can happen to equal it.
    const View& asked = tracked.record.arrival.submit.attack().view;
    const bool is_clamped =
        admission.oldest_view && reaches_before(asked, *admission.oldest_view, match_.history());
    if (is_clamped) {
        tracked.record.clamps.push_back(
            view_clamp(tracked.record.arrival, game_.rules.time, match_.history()));
    }
    // One that its player guides can be clamped at any later step, when the history no longer has its start.
    const bool is_guided_by_player = admission.oldest_view && is_guided(game_.weapons[attack.weapon]);
    if (is_clamped || is_guided_by_player) begin_screen_replay(tracked, attack, attacker);
    if (tracked.is_analysed)
        tracked.analysis.emplace(attack, attacker, admission.seed, game_, match_.history());
    listener_.on_judging(tracked.record, match_);
}

void Replayer::on_step(const VerdictHead& head, const LiveAttack& attack) {
    const auto found = find(head.player, head.number);
    if (found == open_.end()) return;
    OpenAttack& tracked = found->second;
    // Two live attacks can share an id, so the analysis follows only the steps of its own weapon.
    if (head.weapon != tracked.record.arrival.submit.attack().weapon) return;
    tracked.record.stepped_to = attack.time();
    if (tracked.analysis) tracked.analysis->step(attack, tracked.record);
    listener_.on_step(tracked.record, attack, match_);
}

void Replayer::on_clamp(const VerdictHead& head, const Clamp& clamp) {
    const auto tracked = find(head.player, head.number);
    if (tracked == open_.end()) return;
    std::vector<Clamp>& clamps = tracked->second.record.clamps;
    if (std::ranges::count(clamps, clamp.cause, &Clamp::cause) == 0) clamps.push_back(clamp);
}

void Replayer::on_early_end(const VerdictHead& head, const EarlyEnd& end) {
    const auto tracked = find(head.player, head.number);
    if (tracked == open_.end()) return;
    std::vector<EarlyEnd>& ends = tracked->second.record.early_ends;
    const auto same = std::ranges::find_if(
        ends, [&](const EarlyEnd& other) { return other.cause == end.cause && other.how == end.how; });
    if (same == ends.end()) return ends.push_back(end);
    same->time = std::min(same->time, end.time);
}

void Replayer::on_rejection(const VerdictHead& head, const Rejection& rejection) {
    const auto tracked = find(head.player, head.number);
    if (tracked != open_.end()) tracked->second.record.rejection = rejection;
}

void Replayer::on_verdict(const Verdict& verdict) {
    const auto found = find(verdict.head.player, verdict.head.number);
    if (found == open_.end()) return;
    OpenAttack& tracked = found->second;
    tracked.record.replayed.push_back(verdict);
    if (tracked.is_analysed) analyse(tracked, verdict);
    listener_.on_verdict(tracked.record, match_);
    rule_if_done(found);
}

void Replayer::analyse(OpenAttack& tracked, const Verdict& verdict) {
    AttackRecord& record = tracked.record;
    for (const RuledContact& ruled : verdict.contacts) {
        label(record, ruled.contact.entity, ruled.contact.rig);
    }
    if (tracked.analysis) {
        tracked.analysis->note(verdict);
        note_victims(record, verdict, tracked.analysis->ignored(), game_, match_.history());
    }
    if (!verdict.head.is_final()) return;
    if (!verdict.head.clamped && verdict.head.outcome != Outcome::refused) {
        tracked.screen.reset();
        record.on_screen.reset();
    }
    if (verdict.head.outcome == Outcome::refused && !tracked.screen && !record.on_screen)
        begin_screen_replay(tracked, record.arrival.submit.attack(), std::nullopt);
    finish_analysis(tracked);
    for (const EntityId withheld : record.arrival.submit.withheld) {
        label(record, withheld);
    }
}

Replayer::OpenAttacks::iterator Replayer::open(const Arrival& arrival) {
    if (open_.size() == max_open_attacks) rule(open_.begin());
    const AttackId id{arrival.submit.player(), arrival.submit.attack().number};
    const auto opened =
        open_.emplace(std::piecewise_construct, std::forward_as_tuple(id.player, id.number), std::tuple());
    OpenAttack& tracked = opened->second;
    tracked.record = {.id = id,
                      .index = ++attacks_,
                      .arrival = arrival,
                      .player_name = directory_.name_of(id.player),
                      .after_gap = summary_.gaps > 0,
                      .from_other_judge = from_other_judge_};
    if (began_unix_s_ != 0) {
        tracked.record.unix_s = static_cast<double>(began_unix_s_) +
                                std::chrono::duration<double>(now_ - first_at_.value_or(now_)).count();
    }
    tracked.is_analysed = listener_.wants_analysis(tracked.record);
    if (tracked.is_analysed) label(tracked.record, arrival.submit.attack().attacker);
    return opened;
}

Replayer::OpenAttacks::iterator Replayer::find(PlayerId player, AttackNumber number, Side side) {
    const auto [first, last] = open_.equal_range({player, number});
    const auto found = std::find_if(
        first, last, [side](const auto& tracked) { return !has_final(tracked.second.record.*side); });
    return found == last ? open_.end() : found;
}

void Replayer::rule_if_done(OpenAttacks::iterator tracked) {
    const AttackRecord& record = tracked->second.record;
    if (has_final(record.recorded) && has_final(record.replayed) && !tracked->second.screen) rule(tracked);
}

void Replayer::rule(OpenAttacks::iterator tracked) {
    advance_screen_replay(tracked->second, true);
    const AttackRecord& record = tracked->second.record;
    if (has_final(record.recorded)) ++summary_.verdicts;
    switch (agreement(record)) {
        case Agreement::changed: ++summary_.changed; break;
        case Agreement::unverified: ++summary_.unverified; break;
        case Agreement::unfinished: ++summary_.unfinished; break;
        case Agreement::identical: break;
    }
    listener_.on_ruled(record);
    ruled_.emplace_back(now_, std::move(tracked->second.record));
    open_.erase(tracked);
    close_ruled(Instant::min());
}

void Replayer::close_ruled(Instant before) {
    for (; !ruled_.empty() && (ruled_.front().first < before || ruled_.size() > max_awaiting_reports);
         ruled_.pop_front()) {
        listener_.on_closed(ruled_.front().second);
    }
}

void Replayer::rule_all(bool cut_off) {
    while (!open_.empty()) {
        AttackRecord& record = open_.begin()->second.record;
        record.cut_off = cut_off && !has_final(record.recorded);
        rule(open_.begin());
    }
}

void Replayer::note_gap(std::uint32_t lost_chunks) {
    rule_all(true);
    ++summary_.gaps;
    summary_.lost_chunks += lost_chunks;
}

ReplaySummary Replayer::finish(bool cut_short) {
    rule_all(cut_short);
    stop_awaiting_reports();
    summary_.cut_short = cut_short;
    return summary_;
}

}  // namespace hantei
