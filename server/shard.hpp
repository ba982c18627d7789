#pragma once

#include <functional>
#include <memory>

#include "server/room.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// Makes the recorder of a match that begins, or returns null to leave it unrecorded.
using StartRecording = std::function<std::unique_ptr<Recorder>(MatchId, const Game&)>;

struct ShardSettings {
    ServerSessionSettings sessions;
    std::uint32_t max_matches = 1024;
    /// May be empty.
    StartRecording record;
};

/// Something that the operator should know of. The shard logs nothing itself.
struct ShardEvent {
    enum class Kind : std::uint8_t { match_began, match_ended, joined, left, turned_away, disputed };

    Kind kind{};
    MatchId match{};
    PlayerId player{};
    /// For `turned_away`, and for `left` when the server ended the session.
    Farewell farewell = Farewell::none;
    /// For `disputed`: the verdict that an attack's claim disagreed with.
    const Verdict* verdict = nullptr;
    /// For `left`: the player's counts in this match so far.
    const Tally* tally = nullptr;
};

struct ShardCounts {
    std::uint64_t datagrams_in = 0, datagrams_out = 0;
    std::array<std::uint64_t, malformed_count> malformed{};
    std::array<std::uint64_t, misuse_count> misuse{};
    Tally verdicts;
};

/// One UDP port's matches. It has no socket, clock or logger, so it runs as well on a virtual network.
/// It allocates when a match begins or a player joins, and never for a pose or an attack.
class Shard {
public:
    using Games = std::vector<std::shared_ptr<const Game>>;
    using Observer = std::function<void(const ShardEvent&)>;

    [[nodiscard]] static Result<std::unique_ptr<Shard>> create(const ShardSettings& settings, Games games,
                                                               Random random, Observer observer = {});

    /// Answers at once what cannot wait: a handshake, and a verdict to its attacker and the host.
    void receive(const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s, Send send);
    /// Does what is due, and returns when it next needs a call if no datagram comes. It is cheap to call
    /// early.
    Instant update(Instant now, std::uint64_t unix_s, Send send);
    /// Ends every match and tells its clients.
    void shut_down(Instant now, Send send);

    /// Whether a token minted now is accepted.
    [[nodiscard]] bool ready(std::uint64_t unix_s) const { return sessions_.ready(unix_s); }
    [[nodiscard]] std::size_t match_count() const { return rooms_.size(); }
    [[nodiscard]] std::size_t session_count() const { return sessions_.session_count(); }
    [[nodiscard]] const ShardCounts& counts() const { return counts_; }
    /// Every reason for which datagrams can be dropped, in every layer, with its count.
    void for_each_drop(FunctionRef<void(std::string_view reason, std::uint64_t count)> visit) const;

private:
    class Call;

    /// Where a session's messages go.
    struct Line {
        Room* room = nullptr;
        Room::Member* member = nullptr;
    };

    Shard(const ShardSettings& settings, ServerSessions sessions, Games games, Random random,
          Observer observer);

    void on_connected(Slot slot, const Call& call);
    void on_disconnected(Slot slot);
    void on_payload(Slot slot, Bytes payload, const Call& call);
    [[nodiscard]] Farewell admit(const Grant& grant, Slot slot, const Call& call);
    [[nodiscard]] Result<Room*, Farewell> find_or_begin(const Grant& grant, Instant now);
    void notify(const ShardEvent& event) const;

    std::uint32_t max_matches_;
    StartRecording record_;
    ServerSessions sessions_;
    Games games_;
    Random random_;
    Observer observer_;
    /// By slot.
    std::vector<Line> lines_;
    std::vector<std::unique_ptr<Room>> rooms_;
    ShardCounts counts_;
    Instant next_due_ = Instant::min();
    Instant sessions_due_ = Instant::min();
};

}  // namespace hantei
