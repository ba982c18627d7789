#pragma once

#include <functional>
#include <memory>

#include "protocol/session/server_sessions.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

class Room;

struct ShardSettings {
    ServerSessionSettings sessions;
    std::uint32_t max_matches = 1024;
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
};

/// Why an authentic, well-formed message was dropped.
enum class Misuse : std::uint8_t {
    /// The sender's role or the match's deployment has no such message.
    not_allowed,
    /// It belongs to no conversation that the server has with the sender.
    not_welcomed,
};

inline constexpr std::size_t misuse_count = 2;
[[nodiscard]] const char* name(Misuse misuse);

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
    [[nodiscard]] bool ready(std::uint64_t unix_s) const;
    [[nodiscard]] std::size_t match_count() const;
    [[nodiscard]] std::size_t session_count() const;
    [[nodiscard]] const ShardCounts& counts() const;
    /// Every reason for which datagrams can be dropped, in every layer, with its count.
    void for_each_drop(FunctionRef<void(std::string_view reason, std::uint64_t count)> visit) const;
};

}  // namespace hantei
