#include "tools/replay/replayer.hpp"

namespace hantei {
namespace {

/// More than any match has under way. Only a recording that lacks its verdicts gets this far.
constexpr std::size_t max_open_files = 1 << 17;

}  // namespace

Replayer::Replayer(const Game& game, ReplayListener& listener)
    : game_(game), listener_(listener), match_(game, [](const Verdict&) {}) {
    match_.observe(*this);
}

void Replayer::take(const Entry& entry) {
    if (const auto* verdict = std::get_if<Verdict>(&entry.body)) return take_recorded(*verdict);
    if (!first_at_) first_at_ = entry.at;
    summary_.seconds =
        std::max(summary_.seconds, std::chrono::duration<double>(entry.at - *first_at_).count());
    listener_.before_input(entry, match_);
    take_input(entry);
    listener_.after_input(entry, match_);
}

void Replayer::take_input(const Entry& entry) {
    if (const auto* samples = std::get_if<Samples>(&entry.body)) {
        if (!match_.apply(entry.at, *samples)) return;
        ++summary_.ticks;
        listener_.on_tick(samples->tick, match_);
    } else if (const auto* order = std::get_if<MatchCommand>(&entry.body)) {
        match_.apply(entry.at, *order);
    } else if (const auto* standing = std::get_if<PlayerCheckpoint>(&entry.body)) {
        match_.restore(entry.at, *standing);
    } else {
        match_.wait(entry.at);
    }
}

void Replayer::take_recorded(const Verdict& verdict) {
    const VerdictHead& head = verdict.head;
    auto file = find(head.player, head.number, &AttackRecord::recorded);
    const bool is_orphan = file == files_.end();
    if (is_orphan) {
        // Its attack was lost in a gap, or was never recorded. The verdict is all there is to go by.
        if (!head.is_final()) return;
        Submit submit{head.player, {.number = head.number, .attacker = head.attacker, .weapon = head.weapon}};
        submit.attack.fire = submit.attack.view.time = head.asked;
        file = open({submit, head.asked});
    }
    AttackRecord& dossier = file->second.dossier;
    dossier.recorded.push_back(verdict);
    listener_.on_recorded(dossier);
    if (head.is_final() && (is_orphan || has_final(dossier.replayed))) close(file);
}

void Replayer::on_arrival(const Submit& submit, MatchTime arrival, std::optional<MatchTime> earliest,
                          const Rejection& rejection) {
    const Arrival arrived{submit, arrival, earliest, rejection};
    if (submit.attack.steers == 0) {
        (void)open(arrived);
    } else if (const auto swing = find(submit.player, submit.attack.steers); swing != files_.end()) {
        swing->second.dossier.updates.push_back(arrived);
    }
}

void Replayer::on_judging(PlayerId player, const Attack& attack, SpreadSeed seed) {
    const auto found = find(player, attack.number);
    if (found == files_.end()) return;
    File& file = found->second;
    file.dossier.view = attack.view;
    if (file.is_studied) file.survey.emplace(attack, seed, game_, match_.history());
    listener_.on_judging(file.dossier, match_);
}

void Replayer::on_step(const VerdictHead& head, const LiveAttack& attack) {
    const auto found = find(head.player, head.number);
    if (found == files_.end()) return;
    File& file = found->second;
    // Of two attacks under way with one id, a survey follows only steps of its own weapon.
    if (file.survey && head.weapon == file.dossier.arrival.submit.attack.weapon)
        file.survey->step(attack, file.dossier);
    listener_.on_step(file.dossier, attack, match_);
}

void Replayer::on_rejection(const VerdictHead& head, const Rejection& rejection) {
    const auto file = find(head.player, head.number);
    if (file != files_.end()) file->second.dossier.rejection = rejection;
}

void Replayer::on_verdict(const Verdict& verdict) {
    const auto found = find(verdict.head.player, verdict.head.number);
    if (found == files_.end()) return;
    File& file = found->second;
    file.dossier.replayed.push_back(verdict);
    if (verdict.head.is_final() && file.survey) file.survey->finish(file.dossier);
    listener_.on_verdict(file.dossier, match_);
    if (verdict.head.is_final() && has_final(file.dossier.recorded)) close(found);
}

Replayer::Files::iterator Replayer::open(const Arrival& arrival) {
    if (files_.size() == max_open_files) close(files_.begin());
    const AttackId id{arrival.submit.player, arrival.submit.attack.number};
    const auto opened =
        files_.emplace(std::piecewise_construct, std::forward_as_tuple(id.player, id.number), std::tuple());
    File& file = opened->second;
    file.dossier = {.id = id, .index = ++attacks_, .arrival = arrival, .after_gap = summary_.gaps > 0};
    file.is_studied = listener_.studies(file.dossier);
    return opened;
}

Replayer::Files::iterator Replayer::find(PlayerId player, AttackNumber number, Side side) {
    const auto [first, last] = files_.equal_range({player, number});
    const auto found =
        std::find_if(first, last, [side](const auto& file) { return !has_final(file.second.dossier.*side); });
    return found == last ? files_.end() : found;
}

void Replayer::close(Files::iterator file) {
    const AttackRecord& dossier = file->second.dossier;
    if (has_final(dossier.recorded)) ++summary_.verdicts;
    switch (agreement(dossier)) {
        case Agreement::changed: ++summary_.changed; break;
        case Agreement::unverified: ++summary_.unverified; break;
        case Agreement::unfinished: ++summary_.unfinished; break;
        case Agreement::identical: break;
    }
    listener_.on_closed(dossier);
    files_.erase(file);
}

void Replayer::close_all(bool cut_off) {
    while (!files_.empty()) {
        files_.begin()->second.dossier.cut_off = cut_off;
        close(files_.begin());
    }
}

void Replayer::note_gap(std::uint32_t lost_chunks) {
    close_all(true);
    ++summary_.gaps;
    summary_.lost_chunks += lost_chunks;
}

ReplaySummary Replayer::finish(bool cut_short) {
    close_all(cut_short);
    summary_.cut_short = cut_short;
    return summary_;
}

}  // namespace hantei
