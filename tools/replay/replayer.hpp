#pragma once

#include <map>

#include "tools/replay/miss_analysis.hpp"
#include "tools/replay/replay.hpp"

namespace hantei {

/// Runs a match on recorded entries, and keeps a dossier on each attack until both its verdicts are final.
class Replayer final : MatchObserver {
public:
    /// Both must outlive the clerk.
    Replayer(const Game& game, ReplayListener& listener);

    void take(const Entry& entry);
    void note_gap(std::uint32_t lost_chunks);
    /// Closes the attacks that are still under way.
    [[nodiscard]] ReplaySummary finish(bool cut_short);

private:
    struct File {
        AttackRecord dossier;
        bool is_studied = false;
        std::optional<Survey> survey;
    };
    /// An id can be in use twice, when a player rejoins while its rocket still flies.
    using Files = std::multimap<std::pair<PlayerId, AttackNumber>, File>;
    using Side = std::vector<Verdict> AttackRecord::*;

    void on_arrival(const Submit& submit, MatchTime arrival, std::optional<MatchTime> earliest,
                    const Rejection& rejection) override;
    void on_judging(PlayerId player, const Attack& attack, SpreadSeed seed) override;
    void on_step(const VerdictHead& head, const LiveAttack& attack) override;
    void on_rejection(const VerdictHead& head, const Rejection& rejection) override;
    void on_verdict(const Verdict& verdict) override;

    void take_input(const Entry& entry);
    void take_recorded(const Verdict& verdict);
    [[nodiscard]] Files::iterator open(const Arrival& arrival);
    /// The oldest file of this id that still lacks its final verdict on that side.
    [[nodiscard]] Files::iterator find(PlayerId player, AttackNumber number,
                                       Side side = &AttackRecord::replayed);
    void close(Files::iterator file);
    void close_all(bool cut_off);

    const Game& game_;
    ReplayListener& listener_;
    Match match_;
    Files files_;
    ReplaySummary summary_;
    std::uint64_t attacks_ = 0;
    std::optional<Instant> first_at_;
};

}  // namespace hantei
