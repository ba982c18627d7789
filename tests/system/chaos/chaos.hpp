#pragma once

#include <array>

#include "tests/support/dice.hpp"
#include "tests/support/match_network.hpp"
#include "tests/system/chaos/audit.hpp"

namespace hantei::test {

/// What stays the same for the whole of one run.
struct Plan {
    enum class Mode : std::uint8_t { hosted, sidecar, embedded, standalone };

    std::uint64_t seed = 0;
    Mode mode = Mode::hosted;
    std::int64_t tick_hz = 20;
    Audience audience = Audience::everyone;
    /// Humanoids, whose ticks take several datagrams, in place of bare heads.
    bool has_humanoids = false;
    /// The game's limits of players and bodies are reached, and its flame spreads through them all.
    bool is_full = false;
    bool has_abuser = false;
    /// The host's link to the server is long, and loses some datagrams even at its best.
    bool has_distant_host = false;
    /// Shorter than the longest absences, or longer.
    Millis reconnect{30'000};
    /// Otherwise the match lasts as long as the run.
    bool restarts = true;
    double mean_s_between_faults = 0.7;

    /// The abuser, if there is one, is the player after them.
    [[nodiscard]] std::uint32_t honest_players() const { return is_full ? 7 : 3; }
    [[nodiscard]] std::uint32_t abuser() const { return honest_players() + 1; }

    [[nodiscard]] static Plan of(std::uint64_t seed);
};

/// One match on a network that does its worst. Every call throws a `Violation` once an invariant is broken.
class Chaos final : Network {
public:
    /// With `narrates` it prints each fault and verdict.
    Chaos(const Plan& plan, bool narrates);

    /// The players attack while faults strike.
    void suffer(Nanos span);
    /// The faults stop. Every player must attack again, and every verdict arrive.
    void recover();

    /// How often each fault struck, and each kind of verdict came.
    [[nodiscard]] const std::map<std::string, std::uint64_t>& seen() const { return audit_.seen; }

private:
    struct Weather {
        double delay_ms = 10, jitter_ms = 0;
        /// The chances that a packet begins a run of losses, and that one goes on.
        double loss = 0, burst = 0;
        double duplication = 0;
    };

    /// A peer, and what afflicts it.
    struct Machine {
        Peer* peer = nullptr;
        Process process = 0;
        Weather weather;
        bool is_losing = false;
        Instant deaf_until, mute_until, frozen_until, unread_until;
        /// A player who has left comes back then, as a new process.
        std::optional<Instant> returns_at;
        /// When it gives up on a token that it has used before.
        std::optional<Instant> retry_at;
        AttackNumber swing = 0;
        /// When it was last connected and could be heard.
        Instant in_touch_at;
    };

    /// The least sequence that each end of one token has yet to use. The server has two ranges: one for the
    /// handshake, and one for the session.
    using Nonces = std::array<std::uint64_t, 3>;

    // In chaos.cpp: the players and the checks.
    void step();
    void play(Machine& machine);
    void abuse(Peer& peer);
    void check_forgery(const Peer& listener, const VerdictHead& head);
    [[nodiscard]] Vec3 root_of(std::uint32_t entity) const;
    [[nodiscard]] Aim aim_for(std::uint32_t entity);
    [[nodiscard]] Machine& machine_of(const Peer& peer);
    void note(const std::string& what, const Peer& peer) const;

    FixedVector<Nanos, 2> delays(const Peer& peer) override;
    [[nodiscard]] Pose host_pose(std::uint32_t entity) const override;
    void before_frame(Peer& peer) override;
    void on_event(Peer& peer, const Event& event) override;
    void on_shard_event(const ShardEvent& event) override;
    void on_token(const Peer& peer, const Token& token) override;
    void on_datagram(Way way, const Address& address, Bytes datagram) override;

    // In faults.cpp.
    void strike();
    void record(const char* fault, const Machine& machine);
    void strike_link(Machine& machine);
    void strike_player(Machine& machine);
    void strike_host();
    void strike_server();
    void step_clock(Machine& machine);
    void mend(Machine& machine);
    void note_absence(Machine& machine);
    [[nodiscard]] Weather best_weather(const Machine& machine) const;
    void replace_process(Machine& machine);
    void seat(const Peer& player);
    [[nodiscard]] Instant within(double most_s);

    Plan plan_;
    bool narrates_;
    Dice dice_;
    Audit audit_;
    std::deque<Machine> machines_;
    Machine* host_ = nullptr;
    Machine* abuser_ = nullptr;
    Instant paused_until_;
    /// When the server's wall clock is set right again.
    Instant wall_clock_wrong_until_;
    bool is_playing_ = true;

    /// The abuser numbers its own attacks, within this conversation.
    ChannelId abused_channel_ = ChannelId::none;
    AttackNumber next_forgery_ = 0;

    /// By the client's port, of which only the last few can still be in use.
    static constexpr std::size_t ports_kept = 256;
    std::array<Nonces, ports_kept> nonces_{};
    /// Which of them each port's token has: its own, unless the token had been used before.
    std::array<std::size_t, ports_kept> nonces_of_{};
    std::optional<Token> abusers_token_;
    std::size_t abusers_nonces_ = 0;

    /// Of this step: the allocations that are the test's own, and whether the server admitted anyone.
    std::size_t own_allocations_ = 0;
    bool has_admitted_ = false;
    /// A sidecar's server allocates when it is told of a player, which can be any time after this.
    std::size_t joins_under_way_ = 0;
};

/// `armed_game`'s pistol is the abuser's alone.
inline constexpr std::uint8_t shotgun = 4, flame = 5, charge = 6, slash = 7;

}  // namespace hantei::test
