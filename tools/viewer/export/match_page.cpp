#include "tools/viewer/export/match_page.hpp"
#include <fmt/core.h>

#include <algorithm>

#include "tools/replay/words.hpp"
#include "tools/viewer/export/attack_sketch.hpp"
#include "tools/viewer/export/html.hpp"
#include "tools/viewer/export/tracks.hpp"

namespace hantei::viewer {
namespace {

/// The motion before the window, which its first attacks look back on.
constexpr double lead_s = 0.5;
/// The most motion after the window. A mine can lie for minutes, and the page then has only the bodies that
/// it meets.
constexpr double max_tail_s = 10;
/// Keeps every time within a table's range.
constexpr double max_window_s = 3600;
/// The rest of the budget is for the attacks that are still live when the window ends.
constexpr double window_share = 0.85;

/// Keeps the page's timeline.
class TimedListener : public ReplayListener {
public:
    explicit TimedListener(const Game& game) { scale_.rate = game.rules.time.tick_rate; }

    void on_tick(Tick tick, const Match& match) override {
        if (match.epoch() != scale_.epoch) {
            const double start_s = scale_.rate.seconds(MatchTime::at(tick) - MatchTime{});
            const double earliest_s =
                scale_.epoch == Epoch::none ? 0 : now_s_ + scale_.rate.seconds(Duration::ticks(1));
            scale_ = {match.epoch(), scale_.rate, MatchTime::at(tick), std::max(start_s, earliest_s)};
        }
        now_s_ = scale_.seconds(MatchTime::at(tick));
    }

    [[nodiscard]] double now_s() const { return now_s_; }

protected:
    /// While an epoch's first tick is open the match has no present, and an attack then arrives at time zero.
    [[nodiscard]] TimeScale scale_for(const AttackRecord& record) const {
        if (scale_.epoch != Epoch::none && record.arrival.time != MatchTime{}) return scale_;
        return {Epoch::none, scale_.rate, record.arrival.time, now_s_};
    }
    [[nodiscard]] double arrival_s(const AttackRecord& record) const {
        return std::max(scale_for(record).seconds(record.arrival.time), 0.0);
    }

private:
    TimeScale scale_;
    double now_s_ = 0;
};

class Locator final : public TimedListener {
public:
    Locator(const Game& game, const std::function<bool(const AttackRecord&)>& wanted)
        : TimedListener(game), wanted_(wanted) {}

    bool wants_analysis(const AttackRecord& record) override {
        if (!found && wanted_(record)) found = {record.id, arrival_s(record), record.index};
        return false;
    }
    [[nodiscard]] bool is_done() const override { return found.has_value(); }

    std::optional<Located> found;

private:
    const std::function<bool(const AttackRecord&)>& wanted_;
};

/// About what an attack adds to the compressed data.
std::size_t weight_bytes(const PageAttack& attack) {
    const auto portrait_bytes = [](const BodyTrack& track) { return 2 * track.poses.size(); };
    std::size_t bytes = 260 + 20 * attack.contacts.size() + 10 * attack.rays.size();
    for (const Subject& subject : attack.subjects) {
        bytes += 2 * portrait_bytes(subject.seen);
    }
    for (const Table& path : attack.sweep.paths) {
        bytes += path.size() / 2;
    }
    bytes += attack.sweep.beam.size() / 2;
    if (attack.on_screen) bytes += portrait_bytes(attack.on_screen->track);
    return bytes + (attack.shooter ? portrait_bytes(*attack.shooter) : 0);
}

class Collector final : public TimedListener {
public:
    Collector(const Game& game, const Window& window, std::size_t budget_bytes)
        : TimedListener(game),
          game_(game),
          from_s_(window.from_s),
          to_s_(window.to_s.value_or(INFINITY)),
          least_to_s_(window.opening ? window.opening->arrival_s : window.from_s),
          budget_bytes_(static_cast<double>(budget_bytes)),
          players_(game) {}

    bool wants_analysis(const AttackRecord& record) override {
        if (arrival_s(record) < from_s_ || arrival_s(record) > to_s_) return false;
        sketches_.try_emplace(record.index, game_, scale_for(record), page_.from_s);
        return true;
    }
    void on_step(const AttackRecord& record, const LiveAttack& live, const Match& match) override {
        if (AttackSketch* sketch = find(record)) sketch->on_step(record, live, match.history());
    }
    void on_verdict(const AttackRecord& record, const Match& match) override {
        if (AttackSketch* sketch = find(record)) sketch->on_verdict(record, match.history());
    }
    void on_screen_hit(const AttackRecord& record, const Match& match) override {
        if (AttackSketch* sketch = find(record)) sketch->on_screen_hit(record, match.history());
    }
    void on_ruled(const AttackRecord& record) override {
        if (AttackSketch* sketch = find(record)) sketch->on_ruled();
    }
    void on_closed(const AttackRecord& record) override {
        AttackSketch* sketch = find(record);
        if (sketch == nullptr) return;
        sketch->close(record);
        players_.add(record);
    }
    void on_tick(Tick tick, const Match& match) override;
    [[nodiscard]] bool is_done() const override { return now_s() > to_s_ && sketches_.empty(); }

    /// Whether the window has any tick, which `finish` needs.
    [[nodiscard]] bool has_begun() const { return sampler_ && now_s() >= from_s_; }
    [[nodiscard]] MatchPage finish() &&;

private:
    [[nodiscard]] AttackSketch* find(const AttackRecord& record) {
        const auto found = sketches_.find(record.index);
        return found == sketches_.end() ? nullptr : &found->second;
    }
    [[nodiscard]] double spent_bytes() const {
        return static_cast<double>(sampler_->values() + attack_bytes_);
    }

    const Game& game_;
    double from_s_, to_s_, least_to_s_;
    double budget_bytes_;
    PlayerSummary players_;
    bool ended_early_ = false;
    std::size_t attack_bytes_ = 0;
    MatchPage page_;
    /// From the first tick that the page shows.
    std::optional<TrackSampler> sampler_;
    /// By the record's index.
    std::map<std::uint64_t, AttackSketch> sketches_;
};

void Collector::on_tick(Tick tick, const Match& match) {
    TimedListener::on_tick(tick, match);
    if (now_s() < from_s_ - lead_s || (!sampler_ && now_s() > to_s_)) return;
    if (!sampler_) {
        page_.from_s = page_.to_s = now_s();
        sampler_.emplace(game_, page_.from_s);
    }
    const bool is_needed = page_.to_s <= to_s_ || std::ranges::any_of(sketches_, [](const auto& entry) {
                               return !entry.second.is_settled();
                           });
    if ((is_needed && spent_bytes() < budget_bytes_ && now_s() <= to_s_ + max_tail_s) ||
        now_s() <= least_to_s_) {
        sampler_->add(match.history(), tick, now_s());
        page_.to_s = now_s();
    }
    for (auto entry = sketches_.begin(); entry != sketches_.end();) {
        AttackSketch& sketch = entry->second;
        sketch.on_tick(match.epoch(), tick, match.history());
        const bool is_complete = sketch.is_closed() && sketch.is_settled();
        if (is_complete)
            attack_bytes_ += weight_bytes(page_.attacks.emplace_back(std::move(sketch).finish()));
        entry = is_complete ? sketches_.erase(entry) : std::next(entry);
    }
    const bool is_full =
        spent_bytes() > budget_bytes_ * window_share || now_s() - page_.from_s > max_window_s;
    if (is_full && now_s() > least_to_s_ && now_s() < to_s_) {
        to_s_ = now_s();
        ended_early_ = true;
    }
}

MatchPage Collector::finish() && {
    for (auto& [index, sketch] : sketches_) {
        if (sketch.is_closed()) page_.attacks.push_back(std::move(sketch).finish());
    }
    std::stable_sort(page_.attacks.begin(), page_.attacks.end(),
                     [](const PageAttack& a, const PageAttack& b) {
                         return std::pair(a.arrival_s, a.index) < std::pair(b.arrival_s, b.index);
                     });
    page_.tracks = std::move(*sampler_).finish();
    page_.players = players_.reports();
    if (ended_early_) {
        page_.notes.push_back(
            fmt::format("Only the attacks from {:.1f} to {:.1f} s fit in one page. Choose others with --from "
                        "and --to, or with --attack.",
                        std::max(from_s_, page_.from_s), to_s_));
    }
    return std::move(page_);
}

}  // namespace

Result<std::optional<Located>> locate(Recording recording,
                                      const std::function<bool(const AttackRecord&)>& wanted) {
    Locator locator(recording.game(), wanted);
    const auto summary = recording.replay(locator);
    if (!summary) return summary.error();
    return locator.found;
}

Result<MatchPage> collect(Recording& recording, const Window& window, std::size_t budget_bytes) {
    Collector collector(recording.game(), window, budget_bytes);
    const auto summary = recording.replay(collector);
    if (!summary) return summary.error();
    if (!collector.has_begun()) {
        const std::string time = words::moment(collector.now_s());
        return Error{recording.name() + (summary->ticks == 0 ? ": it has no tick to show"
                                         : collector.now_s() < window.from_s
                                             ? ": it ends at " + time + ", so --from must be less"
                                             : ": its next tick is at " + time + ", so --to must be more")};
    }
    MatchPage page = std::move(collector).finish();
    if (window.opening) page.opening = window.opening->index;
    page.file = file_name(recording.name());
    for (std::string& caveat : caveats(recording.opening(), *summary)) {
        page.notes.push_back(std::move(caveat));
    }
    return page;
}

}  // namespace hantei::viewer
