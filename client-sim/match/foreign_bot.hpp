#pragma once

#include "client-sim/match/dodger.hpp"

namespace hantei::sim {

/// A player of a game with netcode of its own, whose client holds no Hantei code. It has its own snapshots,
/// clocks, interpolation and resends; only the host, which relays for it, calls the library.
class ForeignBot final : public Player {
public:
    ForeignBot(Stage& stage, hantei_player id, Host& host);

    void snapshot_made(const std::shared_ptr<const Snapshot>& snapshot) override;
    [[nodiscard]] std::size_t attacks_in_hand() const override;

private:
    using Kind = Fighter::Move::Kind;

    /// An attack, a steer or the start of a charge.
    struct Command {
        std::uint64_t sequence = 0;
        Kind kind = Kind::attack;
        hantei_time fire = 0, view = 0;
        /// Its aim would travel. The rest is for the ledger.
        Act act;
        Instant made;
    };

    /// To the host: the commands that are not acknowledged, and what it needs to time the round trip.
    struct Input {
        std::deque<Command> commands;
        Instant echo;
        Nanos held{};
    };

    /// From the host.
    struct Update {
        std::shared_ptr<const Snapshot> snapshot;
        std::uint64_t next_sequence = 0;
        Instant sent;
        double rtt_ms = 0;
    };

    /// What the host keeps for this player.
    struct RelayState {
        std::uint64_t next_sequence = 0;
        /// The library's number for the last attack.
        std::uint64_t last_number = 0;
        std::optional<double> rtt_ms;
    };

    // On the host.
    void take(const Input& input);
    [[nodiscard]] bool relay(const Command& command);

    // On the client.
    void take(const Update& update);
    void frame() override;
    void read_events() override {}
    /// Its own clock in ticks. The game knows how fast its host runs.
    [[nodiscard]] double local_ticks() const;
    void move_clocks();
    void draw();
    void fight();
    void send_input();
    [[nodiscard]] std::vector<Vec3> scatter(const Vec3& direction);

    Host& host_;
    RelayState relay_state_;

    Fighter fighter_;
    Dice dice_;
    Archive snapshots_;
    Update newest_;
    Nanos newest_arrival_{}, last_input_{};
    /// The tick of a snapshot that arrived now, less its own clock in ticks; smoothed.
    std::optional<double> offset_ticks_;
    hantei_time clock_ = 0, view_ = 0;
    std::deque<Command> commands_;
    std::uint64_t next_sequence_ = 0;
    Look look_;
    std::optional<Dodger> dodger_;
};

}  // namespace hantei::sim
