#pragma once

#include <map>

#include "client-sim/oracle/stacks.hpp"
#include "client-sim/report/report.hpp"
#include "hantei/verdict.h"

namespace hantei::sim {

/// Who is owed each attack's final verdict.
struct Listeners {
    bool attacker = true, host = true;
    /// The game tells the attacker only the outcome, so the host's copy is the one to score.
    bool only_host_hears_all = false;
};

/// How a cheater's attack differs from honest play.
enum class CheatKind : std::uint8_t {
    /// It is no cheat.
    lawful,
    /// It takes the place of an honest attack.
    altered,
    /// It falls within the cooldown of the last lawful one, where an honest player makes none.
    extra,
    /// It has a value that no honest attack has, so every hit pays.
    forbidden,
};

/// Follows each attack of one match from its making to its verdicts, then scores it against the oracle and
/// forgets it.
class Ledger {
public:
    Ledger(const Oracle& oracle, const Archive& archive, Listeners listeners, Report& report,
           std::uint64_t match_index)
        : oracle_(oracle),
          archive_(archive),
          listeners_(listeners),
          report_(report),
          match_index_(match_index),
          stacks_(oracle.game()) {}

    /// Attacks from now on count for this one of the report's servers.
    void set_server(std::size_t server) { server_ = server; }

    /// `prediction` is null for a client that makes none.
    void made(hantei_player player, std::uint64_t number, Act act, const hantei_verdict* prediction,
              Instant when);
    /// For attacks that a client could never hand to the host.
    void made_and_lost(std::size_t count);
    void steered(hantei_player player, std::uint64_t number, const Steer& steer);
    void predicted(hantei_player player, const hantei_verdict& step);
    void attacker_heard(const hantei_verdict& verdict, Instant now);
    void host_heard(const hantei_verdict& verdict, Instant now);
    void attacker_heard(const hantei_launch& launch) { heard(&Entry::at_attacker, launch); }
    void host_heard(const hantei_launch& launch) { heard(&Entry::at_host, launch); }
    /// Notes each life that the verdict ended, unless it hides when.
    void lives_ended(const hantei_verdict& verdict);
    /// A body's life was over from this tick on. The earliest word counts.
    void life_ended(hantei_entity entity, std::uint16_t life, double tick);
    /// The player's link has been cut, and it has been told so: it is owed nothing more.
    void abandon(hantei_player player);

    /// A cheater's attack, which counts only in the `cheat_` keys. `honest` is the same aim from its true
    /// eye, at what it really drew.
    void cheated(hantei_player player, std::uint64_t number, Act honest, CheatKind kind);
    void cheater_heard(hantei_player player, std::uint64_t number, hantei_outcome outcome,
                       hantei_reason reason, const Victims& victims);
    /// From now on, a miss is a cheater's escape if it would have been a hit in `fair`.
    void count_escapes(const Archive& fair) { fair_archive_ = &fair; }

    /// Scores the attacks that are over.
    void settle();
    /// Scores the rest, of which those without a verdict are lost.
    void close();

    /// When the life that attacked ended, or `never`.
    [[nodiscard]] double death_of(const Act& act) const;
    [[nodiscard]] bool is_empty() const { return entries_.empty(); }
    /// The first tick that the archive must keep for the open attacks, if there are any.
    [[nodiscard]] std::optional<std::int64_t> oldest_tick() const;

private:
    /// All the parts of one prediction or one verdict, put together.
    struct Account {
        /// Every field of every contact that a client can predict.
        std::vector<std::uint64_t> bits;
        Victims victims;
        /// Its contacts with parts.
        std::vector<Touch> touches;
        /// Its contacts of the kinds `hit` and `exploded` that say where they were.
        std::vector<hantei_attack_contact> strikes;
        /// Of the first final part. Its pointers are stale.
        hantei_verdict ending{};
        std::uint32_t endings = 0;
        bool clamped = false, inexact = false;
        std::uint32_t parts = 0, launches = 0;
        /// A launch came after a verdict, or was not that of the attack.
        bool has_wrong_launch = false;
        bool has_wrong_tag = false;
        std::uint32_t bounces = 0, rests = 0, piercings = 0;

        void add(const hantei_verdict& part);
        [[nodiscard]] bool is_answered() const { return endings > 0 && ending.outcome != HANTEI_UNANSWERED; }
    };

    struct Entry {
        Act act;
        Instant made;
        std::size_t server = 0;
        std::int64_t horizon = 0;
        std::optional<Account> prediction;
        Account at_attacker, at_host;
        /// Only a cheater's has one.
        std::optional<CheatKind> kind;
    };

    using Id = std::pair<hantei_player, std::uint64_t>;

    void cancel_swings_before(hantei_player player, const Act& next);
    void heard(Account Entry::*account, bool times_it, const hantei_verdict& verdict, Instant now);
    void heard(Account Entry::*account, const hantei_launch& launch);
    [[nodiscard]] const Account& ruling_of(const Entry& entry) const;
    [[nodiscard]] bool is_over(const Entry& entry) const;
    void score(const Id& id, const Entry& entry);
    void score_cheat(const Entry& entry, CheatKind kind);
    void score_echoes(const Entry& entry);
    void score_sight(const Entry& entry, const Account& ruling);
    void score_solids(const Seen& seen, const Account& ruling);
    void score_seen(const Seen& seen, const Victims& ruled);
    void score_hazards(double tick);
    void score_prediction(const Entry& entry, const Account& ruling);

    const Oracle& oracle_;
    const Archive& archive_;
    Listeners listeners_;
    Report& report_;
    std::uint64_t match_index_;
    Stacks stacks_;
    std::size_t server_ = 0;
    bool is_closed_ = false;
    std::map<Id, Entry> entries_;
    /// The host may yet hear of these, and that is no duplicate.
    std::set<Id> abandoned_;
    /// When each body's last few lives ended, in ticks.
    std::map<std::pair<hantei_entity, std::uint16_t>, double> deaths_;
    const Archive* fair_archive_ = nullptr;
    /// Whether the cheater's last lawful attack was accepted, and so began a cooldown.
    bool is_cheater_cooling_ = false;
};

}  // namespace hantei::sim
