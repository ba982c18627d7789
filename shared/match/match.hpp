#pragma once

#include <memory>
#include <vector>

#include "shared/judge/live_attack.hpp"
#include "shared/match/announcer.hpp"
#include "shared/match/checkpoint.hpp"
#include "shared/match/clock.hpp"
#include "shared/match/cooldowns.hpp"
#include "shared/match/input.hpp"
#include "shared/match/observer.hpp"
#include "shared/match/time_rules.hpp"

namespace hantei {

/// How many of one player's attacks can wait for their ticks at once.
inline constexpr std::size_t max_parked_per_player = 32;

/// The referee. It consumes samples, orders and the passing of time, and gives every attack exactly one final
/// verdict. It allocates when it is made and when a player joins, and at no other time.
class Match {
public:
    /// The game must outlive the match, and every input must have been checked against it. The sink must not
    /// call back into the match.
    Match(const Game& game, VerdictSink sink);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;

    /// The observer must outlive the match. There is at most one.
    void observe(MatchObserver& observer) { observer_ = &observer; }

    /// Returns whether they close their tick.
    bool apply(Instant at, const Samples& samples);
    void apply(Instant at, const MatchCommand& order);
    /// Lets time pass. It does nothing before `next_deadline`.
    void wait(Instant at);
    [[nodiscard]] Instant next_deadline() const;

    [[nodiscard]] Epoch epoch() const { return epoch_; }
    [[nodiscard]] const MatchClock& clock() const { return clock_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const DamageLayer& damage_layer() const { return damage_layer_; }
    [[nodiscard]] std::vector<PlayerId> players() const;

    // For the tools that cut recordings, in match_standing.cpp. Both allocate.
    [[nodiscard]] PlayerCheckpoint checkpoint_of(PlayerId id) const;
    void restore(Instant at, const PlayerCheckpoint& standing);

private:
    struct Player {
        Join terms;
        Floor floor;
        Cooldowns cooldowns;
        /// Whether it has ever sent a commitment.
        bool commits = false;
        std::size_t parked = 0;
    };

    /// An accepted attack or update, on its way to the judge.
    struct Accepted {
        PlayerId player{};
        Attack attack;
        MatchTime arrival;
        /// Nothing earlier than this may be shown to it.
        MatchTime earliest;
        SpreadSeed seed{};
        /// An update that is refused still takes its turn, to mark or end its swing.
        Rejection refusal;
        Instant deadline;
    };

    struct Live {
        Case the_case;
        LiveAttack attack;
        MatchTime stepped_to;
        /// The rewind that its player is given.
        Duration limit;
        bool ended = false;
    };

    // In match.cpp: players, ticks and epochs.
    void take(Instant at, const Join& join);
    void take(Instant at, const Leave& leave);
    void take(Instant at, const Commit& commit);
    void take(Instant at, const SetHealth& order);
    void begin_epoch(const Samples& samples);
    [[nodiscard]] Player* find(PlayerId player);

    // In match_admission.cpp: from arrival to the judge.
    void take(Instant at, const Submit& submit);
    [[nodiscard]] Rejection check(const Submit& submit, const Player& player, MatchTime arrival,
                                  Instant at) const;
    void dispatch(const Accepted& accepted, Player& player);
    void release_parked(Instant at);
    /// Returns false if it must wait, which it never does once `overdue`.
    bool try_to_judge(const Accepted& accepted, bool overdue);
    bool try_attack(const Accepted& accepted, bool overdue);
    void judge(Case& the_case, const Accepted& accepted);
    void give_up(const Accepted& accepted, const Rejection& rejection);
    void refuse(const Case& the_case, const Rejection& rejection);
    [[nodiscard]] Rejection unclosed(const View& view) const;

    // In match_live.cpp: lasting attacks.
    void launch(const Case& the_case, const Accepted& accepted);
    bool try_update(const Accepted& accepted, bool overdue);
    void step_live();
    void step_until(Live& live, MatchTime until);
    void step_swing(Live& live, MatchTime newest);
    void end_early(Live& live, const Rejection& rejection);
    [[nodiscard]] Live* find_swing(const Accepted& update);

    const Game& game_;
    MatchObserver* observer_ = nullptr;
    History history_;
    MatchClock clock_;
    DamageLayer damage_layer_;
    Announcer announcer_;
    Epoch epoch_ = Epoch::none;
    /// The tick whose samples are coming in, and how many have.
    std::optional<Tick> open_tick_;
    std::uint32_t open_count_ = 0;
    /// In rising order of id. The ids stand apart too, so that finding one player touches no other.
    std::vector<PlayerId> ids_;
    std::vector<std::unique_ptr<Player>> players_;
    /// Both in order of arrival.
    std::vector<Accepted> parked_;
    std::vector<Live> live_;
};

}  // namespace hantei
