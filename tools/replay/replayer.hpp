#pragma once

#include <deque>
#include <map>

#include "tools/replay/miss_analysis.hpp"
#include "tools/replay/parts_off_log.hpp"
#include "tools/replay/player_directory.hpp"
#include "tools/replay/replay.hpp"
#include "tools/replay/screen_replay.hpp"

namespace hantei {

/// Runs a match on recorded entries. It keeps an `AttackRecord` for each attack until both the recorded and
/// the replayed verdict are final, and its client has had time to report on it.
class Replayer final : MatchObserver {
public:
    /// Both must outlive the replayer. `began_unix_s` is the date of the first entry, or zero.
    Replayer(const Game& game, ReplayListener& listener, bool from_other_judge, std::uint64_t began_unix_s);

    void take(const Entry& entry);
    void note_gap(std::uint32_t lost_chunks);
    /// Closes the attacks that are still live.
    [[nodiscard]] ReplaySummary finish(bool cut_short);
    /// Closes only those that have been ruled on, for a file that is damaged from here on.
    void stop_awaiting_reports() { close_ruled(Instant::max()); }

private:
    struct OpenAttack {
        AttackRecord record;
        bool is_analysed = false;
        std::optional<MissAnalysis> analysis;
        SpreadSeed seed{};
        /// Set while the attack is followed in the view that it asked for, which can outlast its verdict.
        std::unique_ptr<ScreenReplay> screen;
    };
    /// An id can be in use twice, when a player rejoins while its rocket still flies.
    using OpenAttacks = std::multimap<std::pair<PlayerId, AttackNumber>, OpenAttack>;
    using Side = std::vector<Verdict> AttackRecord::*;

    void on_arrival(const Submit& submit, const Admission& admission) override;
    void on_judging(const Admission& admission, const Attacker& attacker) override;
    void on_steer_rejected(const Admission& admission, const Rejection& rejection) override;
    void on_step(const VerdictHead& head, const LiveAttack& attack) override;
    void on_clamp(const VerdictHead& head, const Clamp& clamp) override;
    void on_early_end(const VerdictHead& head, const EarlyEnd& end) override;
    void on_rejection(const VerdictHead& head, const Rejection& rejection) override;
    void on_verdict(const Verdict& verdict) override;

    void take_input(const Entry& entry);
    void restore(PlayerCheckpoint checkpoint);
    void analyse(OpenAttack& tracked, const Verdict& verdict);
    void finish_analysis(OpenAttack& tracked);
    void begin_screen_replay(OpenAttack& tracked, const Attack& attack,
                             const std::optional<Attacker>& judged_as);
    /// `is_last` is true if no more input will come.
    void advance_screen_replay(OpenAttack& tracked, bool is_last);
    void advance_screen_replays();
    void label(AttackRecord& record, EntityId entity, std::uint8_t rig) const;
    /// The same, with the rig that the body has now.
    void label(AttackRecord& record, EntityId entity) const;
    void take_report(const InexactReport& report);
    /// Visits the analysed attacks that this steer or end is for.
    void for_each_updated(const PlayerAction& action, PlayerId sender,
                          FunctionRef<void(AttackRecord&)> visit);
    void take_recorded(const Verdict& verdict);
    [[nodiscard]] OpenAttacks::iterator open(const Arrival& arrival);
    /// The oldest open attack with this id that lacks its final verdict on that side, recorded or replayed.
    [[nodiscard]] OpenAttacks::iterator find(PlayerId player, AttackNumber number,
                                             Side side = &AttackRecord::replayed);
    void rule_if_done(OpenAttacks::iterator tracked);
    /// Moves the attack from `open_` to `ruled_`.
    void rule(OpenAttacks::iterator tracked);
    void rule_all(bool cut_off);
    /// Closes the attacks that were ruled on before this instant.
    void close_ruled(Instant before);

    const Game& game_;
    ReplayListener& listener_;
    bool from_other_judge_;
    std::uint64_t began_unix_s_;
    Match match_;
    PlayerDirectory directory_;
    PartsOffLog parts_off_;
    OpenAttacks open_;
    /// Those that await their clients' reports, with when each was ruled on. Oldest first.
    std::deque<std::pair<Instant, AttackRecord>> ruled_;
    ReplaySummary summary_;
    std::uint64_t attacks_ = 0;
    std::optional<Instant> first_at_;
    Instant now_;
};

}  // namespace hantei
