#pragma once

#include <glm/geometric.hpp>
#include <map>
#include <optional>

#include "tests/shared/capi/relayed_match.hpp"
#include "tests/shared/capi/virtual_server.hpp"

namespace hantei::test {

enum class MatchKind : std::uint8_t { hosted, sidecar, embedded, standalone };

/// All that one peer has been told of one attack.
struct AttackLog {
    std::optional<hantei_launch> launch;
    /// The newest verdict, without its arrays.
    hantei_verdict verdict{};
    /// Of all its verdicts, and of all its prediction events.
    std::vector<hantei_attack_contact> contacts, predicted;
    /// When the launch and the newest verdict were polled.
    double launch_ms = 0, verdict_ms = 0;

    [[nodiscard]] bool is_final() const { return verdict.outcome != HANTEI_PENDING; }
    /// The name of the outcome, and of the reason if there is one: "hit", or "refused no_ammo".
    [[nodiscard]] std::string result() const;
    [[nodiscard]] std::vector<hantei_attack_contact> all(hantei_contact_kind kind) const;
    [[nodiscard]] hantei_attack_contact only(hantei_contact_kind kind) const;
    /// From the launch to the contact, in match time.
    [[nodiscard]] double ms_until(const hantei_attack_contact& contact) const;
};

struct PeerLog {
    std::map<std::pair<hantei_player, std::uint64_t>, AttackLog> attacks;

    AttackLog& of(std::uint64_t number, hantei_player player = 1) { return attacks[{player, number}]; }
};

/// A host and two players, who use the public API alone, on a loss-free network in virtual time. Player 1
/// owns entity 1, at the origin. Player 2 owns entity 2, at (-10, 0, -10). Both have the game's first rig.
/// The host ticks at 64 Hz and is 10 ms from its server, if it has one. The clients draw at 123 Hz.
/// A standalone match has no host, and its only bodies are the two that the players pose.
class NetworkedMatch {
public:
    static constexpr double frame_ms = 8.125;

    explicit NetworkedMatch(const char* path, MatchKind kind = MatchKind::hosted, int rtt_ms = 80);
    NetworkedMatch(const NetworkedMatch&) = delete;
    NetworkedMatch& operator=(const NetworkedMatch&) = delete;

    /// Plays up to and including the clients' next update and poll.
    void frame();
    void run(double ms);
    /// Long enough for a change of the host's to be drawn.
    void settle() { run(200 + rtt_ms_); }

    /// Connects `observer`, as player 3.
    void admit_observer();

    /// Spawns a body, and gives its pose to change. A prop is posed once, and any other body in each tick.
    hantei_pose& add(hantei_entity entity, const glm::dvec3& position, const char* rig = "player");

    [[nodiscard]] double now_ms() const { return static_cast<double>(now_ns) / 1e6; }
    [[nodiscard]] std::uint32_t weapon(const char* name) const {
        return must(game.find(HANTEI_WEAPONS, name));
    }
    /// As player 1 draws it.
    [[nodiscard]] glm::dvec3 eye_of(hantei_entity entity);
    [[nodiscard]] double health(hantei_entity entity) { return must(host.health(entity)); }

    /// An attack from entity 1's eye toward a point.
    [[nodiscard]] hantei_attack aim(const char* weapon, const glm::dvec3& at);
    /// Makes player 1's attack, and gives its number.
    std::uint64_t fire(const hantei_attack& attack) { return must(client.attack(attack))->number; }
    /// Plays until both the host and player 1 have the final verdict of that player's attack, and gives the
    /// host's. With no host it gives the player's.
    const AttackLog& await(std::uint64_t number);
    /// The same for a verdict that must be exactly what was predicted.
    const AttackLog& confirm(std::uint64_t number);
    const AttackLog& shoot(const hantei_attack& attack) { return confirm(fire(attack)); }

    std::int64_t now_ns = 0;
    std::map<hantei_entity, hantei_pose> poses;
    /// In metres per second. A body that has none stands still.
    std::map<hantei_entity, glm::dvec3> velocities;
    /// Called while a tick is open.
    std::function<void(const hantei_event&)> on_host_event;
    PeerLog host_log, client_log, other_log, observer_log;

private:
    /// What a callback needs to send a packet. The host's is 0, and a player's is its number.
    struct Endpoint {
        NetworkedMatch* match;
        std::uint16_t id;
    };

    void connect(Connection connection, std::uint16_t id);
    void send(std::uint16_t id, std::function<void()> deliver);
    void run_host_tick();
    void run_client_frame(hantei_player player, PeerLog& log);
    [[nodiscard]] bool is_relayed() const {
        return kind_ == MatchKind::sidecar || kind_ == MatchKind::embedded;
    }
    void record(const hantei_event& event, PeerLog& log) const;
    Client& client_of(hantei_player player) { return player == 1 ? client : player == 2 ? other : observer; }

    MatchKind kind_;
    int rtt_ms_;
    std::int64_t tick_ = 0;
    std::array<Endpoint, 4> endpoints_{{{this, 0}, {this, 1}, {this, 2}, {this, 3}}};
    /// By the time at which each arrives.
    std::multimap<std::int64_t, std::function<void()>> in_flight_;
    std::vector<hantei_entity> new_props_;
    std::optional<VirtualServer> server_;

public:
    // Last, since they send a packet as they are destroyed.
    Game game;
    Host host;
    Client client, other, observer;
};

}  // namespace hantei::test
