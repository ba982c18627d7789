#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "server/core/room_runner.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// Makes the recorder of a match that begins, or returns null to leave it unrecorded.
using StartRecording = std::function<std::unique_ptr<Recorder>(MatchId, const Game&)>;

struct ShardSettings {
    ServerSessionSettings sessions;
    std::uint32_t max_matches = 1024;
    /// May be empty.
    StartRecording record;
    /// With one, matches take turns in slices. Without, each call does all the work that it leads to.
    Stopwatch stopwatch;
};

/// Something that the operator should know of. The shard logs nothing itself.
struct ShardEvent {
    enum class Kind : std::uint8_t {
        match_began,
        match_ended,
        joined,
        left,
        timed_out,
        turned_away,
        disputed
    };

    Kind kind{};
    MatchId match{};
    PlayerId player{};
    /// For `turned_away`, and for `left` when the server ended the session.
    std::optional<DisconnectReason> reason;
    /// For `disputed`: the verdict that an attack's claim disagreed with.
    const Verdict* verdict = nullptr;
    /// For `left` and `timed_out`: the player's counts in this match so far.
    const Tally* tally = nullptr;
};

inline constexpr std::size_t outcome_count = static_cast<std::size_t>(Outcome::unanswered) + 1;
inline constexpr std::size_t disconnect_reason_count =
    static_cast<std::size_t>(DisconnectReason::out_of_memory) + 1;

struct ShardCounts {
    std::uint64_t datagrams_in = 0, datagrams_out = 0;
    std::array<std::uint64_t, malformed_count> malformed{};
    std::array<std::uint64_t, misuse_count> misuse{};
    Tally verdicts;
    /// Final verdicts, by outcome and then by reason.
    std::array<std::array<std::uint64_t, reason_limit>, outcome_count> endings{};
    std::array<std::uint64_t, stopped_shot_count> stopped_shots{};
    std::array<std::uint64_t, reason_limit> poses_refused{};
    /// Tokens that got a session but no place in a match, by `DisconnectReason`.
    std::array<std::uint64_t, disconnect_reason_count> turned_away{};
    /// Members' sessions that the server ended: by `DisconnectReason`, and for their silence.
    std::array<std::uint64_t, disconnect_reason_count> disconnected{};
    std::uint64_t timed_out = 0;
    /// Verdicts that peers were denied, counted once for each peer.
    std::uint64_t verdicts_skipped = 0;
    WithheldCounts withheld;
    /// Datagrams that were dropped because their match's backlog was full.
    std::uint64_t backlog_drops = 0;
    /// How many slices matches have had to wait for.
    std::uint64_t slices_deferred = 0;
    /// For each final verdict that was given in such a slice, the time since the input that led to it.
    TimeHistogram deferred_verdict_latency;
    std::uint64_t matches_begun = 0, matches_ended = 0;
    AttackTimes attack_times;

    void add(const Notice& notice);
};

/// One UDP port's matches. It has no socket, clock or logger, so it runs as well on a virtual network.
/// It allocates when a match begins or a player joins, and never for a pose or an attack.
class Shard {
public:
    using Games = std::vector<std::shared_ptr<const Game>>;
    using Observer = std::function<void(const ShardEvent&)>;

    /// Longer than peers go on trying to reconnect.
    static constexpr std::chrono::minutes ended_match_memory{10};

    [[nodiscard]] static Result<std::unique_ptr<Shard>> create(const ShardSettings& settings, Games games,
                                                               Random random, Observer observer = {});

    /// Answers at once what cannot wait: a handshake, and a verdict to its attacker and the host.
    void receive(const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s, Send send);
    /// Does what is due, and returns when it next needs a call if no datagram comes. It is cheap to call
    /// early. That is `now` while a match is behind: read what has arrived, and call again.
    Instant update(Instant now, std::uint64_t unix_s, Send send);
    /// Ends every match and tells its clients.
    void shut_down(Instant now, Send send);
    /// The same for one match, whose tokens are then refused for `ended_match_memory`. Returns false if it
    /// is not here.
    bool end_match(MatchId match, Instant now, Send send);
    /// Begins no more matches, and stops waiting for reconnects to those that everyone has left on purpose.
    /// Observers do not keep a match going.
    void drain() { is_draining_ = true; }

    // These affect only tokens that come later. A match keeps the game that it began with.
    void set_games(Games games) { games_ = std::move(games); }
    void set_keys(const KeyRing& keys) { sessions_.set_keys(keys); }
    void set_public_addresses(const ServerList& addresses) { sessions_.set_public_addresses(addresses); }

    /// Whether a token minted now is accepted.
    [[nodiscard]] bool ready(std::uint64_t unix_s) const { return sessions_.ready(unix_s); }
    [[nodiscard]] std::size_t match_count() const { return counts_.matches_begun - counts_.matches_ended; }
    /// Whether a match waits for its next slice.
    [[nodiscard]] bool is_behind() const { return !behind_.empty(); }
    [[nodiscard]] bool is_drained() const { return is_draining_ && match_count() == 0; }
    /// Whether a new match would find no place. One that everyone has left on purpose gives up its own.
    [[nodiscard]] bool is_full(Instant now) const;
    /// Whether `end_match` has ended this match so lately that it cannot begin again.
    [[nodiscard]] bool was_ended(MatchId match, Instant now) const;
    [[nodiscard]] const Room* find(MatchId match) const;
    void for_each_room(FunctionRef<void(const Room&)> visit) const;
    [[nodiscard]] std::size_t session_count() const { return sessions_.session_count(); }
    [[nodiscard]] const ShardCounts& counts() const { return counts_; }
    /// Every reason for which datagrams can be dropped, in every layer, with its count.
    void for_each_drop(FunctionRef<void(std::string_view reason, std::uint64_t count)> visit) const;

private:
    class Call;

    /// Where a session's messages go.
    struct Route {
        /// An index of `rooms_`.
        std::size_t place = 0;
        Member* member = nullptr;
        /// The member's, so that it can be prefetched without waiting for the member.
        const PeerState* peer = nullptr;
        /// Tells the sessions of one slot apart, for payloads that wait in a backlog.
        std::uint64_t session = 0;
    };

    Shard(const ShardSettings& settings, ServerSessions sessions, Games games, Random random,
          Observer observer);

    void on_connected(Slot slot, Call& call);
    void on_disconnected(Slot slot, bool said_goodbye);
    void on_payload(Slot slot, Bytes payload, Call& call);
    void deliver(Slot slot, std::uint64_t session, Bytes payload, Instant at, Call& call);
    /// Lets the room's runner do something, and then reschedules the room.
    void run(std::size_t place, Call& call, FunctionRef<void(RoomRunner&, const RoomRunner::Turn&)> action);
    /// Gives the room a slice, and ends its match if that is over.
    void resume(std::size_t place, Call& call);
    [[nodiscard]] Result<void, DisconnectReason> admit(const TokenClaims& claims, Slot slot, Call& call);
    [[nodiscard]] std::optional<std::size_t> place_of(MatchId match) const;
    [[nodiscard]] std::optional<std::size_t> place_where(FunctionRef<bool(const Room&)> holds) const;
    [[nodiscard]] Result<std::size_t, DisconnectReason> find_or_begin(const TokenClaims& claims, Call& call);
    void reschedule(std::size_t place);
    void end(std::size_t place, DisconnectReason why, Call& call);
    void notify(const ShardEvent& event) const;

    std::uint32_t max_matches_;
    StartRecording record_;
    Stopwatch stopwatch_;
    ServerSessions sessions_;
    Games games_;
    Random random_;
    Observer observer_;
    /// By session slot.
    std::vector<Route> routes_;
    ShardCounts counts_;
    /// A room keeps its index, which this class calls its place. One that has ended leaves a null.
    std::vector<std::unique_ptr<RoomRunner>> rooms_;
    /// When each room next needs an update. Kept apart, so that an idle room's memory is not touched.
    std::vector<Instant> rooms_due_;
    /// The places of the rooms that are behind, in the order of their turns.
    std::vector<std::size_t> behind_;
    std::uint64_t round_ = 0, sessions_begun_ = 0;
    /// The matches that `end_match` has ended, oldest first, and when.
    std::deque<std::pair<MatchId, Instant>> ended_;
    bool is_draining_ = false;
    Instant next_due_ = Instant::min();
    Instant sessions_due_ = Instant::min();
};

}  // namespace hantei
