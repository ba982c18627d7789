#pragma once

#include <map>
#include <set>
#include <stdexcept>
#include <tuple>

#include "shared/game/rules.hpp"
#include "shared/net/event_queue.hpp"

namespace hantei::test {

/// A broken invariant.
struct Violation : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// One life of a client or a host, from its start to its crash. No two have the same number.
using Process = std::uint64_t;

/// Follows every attack to all who hear of it, and throws a `Violation` when a promise about verdicts is
/// broken. It sees only what a game sees: the attacks that it made and the events that it polled.
class Audit {
public:
    explicit Audit(const Rules& rules) : rules_(rules.time), audience_(rules.audience) {}

    /// Player n owns entity n.
    [[nodiscard]] Process start(PlayerId player);
    /// From now on a player is owed what the game's audience lets it hear of other players' attacks.
    void connected(Process process) { lives_.at(process).is_connected = true; }
    /// It is owed nothing more.
    void end(Process process);
    /// The match has forgotten its conversation with the process, which may not know yet.
    void lose_conversation(Process process, Instant now);

    [[nodiscard]] bool has_lost_conversation(Process process) const {
        return lives_.at(process).lost_at.has_value();
    }

    /// Times start over too, and two attacks of one player at one view time could not be told apart.
    [[nodiscard]] bool has_attack_at(PlayerId player, MatchTime view) const;
    void made(Process sender, const VerdictHead& head, MatchTime fire, Instant now);
    void heard(Process listener, const Event& event);

    /// Whether an attack that the process made at or after `since` has been judged.
    [[nodiscard]] bool was_judged_since(Process sender, Instant since) const;
    [[nodiscard]] bool owes_nothing() const;
    /// Forgets the attacks made before then, which must have reached all who are owed them.
    void close_before(Instant limit);

    /// What the senders were told, by outcome, and the flags among it.
    std::map<std::string, std::uint64_t> seen;

private:
    /// Numbers start over after a restart, so an attack is known by its view time too.
    using Id = std::tuple<PlayerId, MatchTime, AttackNumber>;

    /// What a verdict is to a listener. A verdict may overtake only those that are less urgent.
    enum class Urgency : std::uint8_t { bystander, victim, own };

    struct Life {
        PlayerId player{};
        bool is_connected = false;
        bool has_heard = false;
        /// When its conversation was lost, until an attack made since then has been answered.
        std::optional<Instant> lost_at;
        Instant newest_judged = Instant::min();
    };

    struct Entry {
        Process sender = 0;
        /// The host that is owed its verdict, if one is.
        Process host = 0;
        Instant made;
        MatchTime fire;
        /// The first final verdict that anyone had from the match.
        std::optional<VerdictHead> ruling;
        /// Who has had its final verdict, and when, by a count of all hearings.
        std::map<Process, std::uint64_t> heard;
        std::map<Process, Urgency> urgency;
        /// Those of them whose verdict has no known place in the match's order, such as `unanswered`.
        std::set<Process> unplaced;
        /// The most contacts that anyone heard in its final verdict.
        std::size_t most_contacts = 0;
        /// The other players who were connected when it was made, and the bodies that its final verdict
        /// touched.
        std::set<Process> witnesses;
        std::set<EntityId> touched;
    };

    void check_order(Process listener, const Id& id, const Entry& entry);
    void check_ruling(const Id& id, Entry& entry, const Event& event) const;
    /// Who still lacks its verdict, or null.
    [[nodiscard]] const char* creditor(const Entry& entry) const;
    [[noreturn]] static void fail(const Id& id, const std::string& what);

    TimeRules rules_;
    Audience audience_;
    Process last_process_ = 0, host_ = 0;
    std::map<Process, Life> lives_;
    std::map<Id, Entry> entries_;
    std::uint64_t hearings_ = 0;
    /// For two listeners, and by its urgency to each: when the second heard the last verdict that both have.
    std::map<std::pair<Process, Process>, std::map<std::pair<Urgency, Urgency>, std::uint64_t>> last_shared_;
};

}  // namespace hantei::test
