#pragma once

#include "client-sim/match/actor.hpp"
#include "client-sim/match/c_values.hpp"
#include "client-sim/match/crates.hpp"
#include "client-sim/match/enemy.hpp"
#include "client-sim/match/player.hpp"

namespace hantei::sim {

/// The game server. It moves every body, publishes the ticks, and relays for a sidecar's players.
class Host final : public Peer {
public:
    /// Far enough from zero that no view is negative.
    static constexpr std::int64_t first_tick = 1000;

    explicit Host(Stage& stage);

    /// Players must be added in the order of their ids, from 1.
    void add_player(Player& player);
    [[nodiscard]] Actor& actor(hantei_entity entity) { return actors_[entity - 1]; }

    /// Its ticks as a clock: it publishes each one when this reaches it.
    [[nodiscard]] double tick_at(Instant time) const;
    /// For a player whose packets take `one_way` in each direction. What it does now is applied in the first
    /// tick after its input has arrived, and it draws the result at once.
    [[nodiscard]] OwnTime own_time(Nanos one_way) const;

    // These arrive from a player.
    void relay(hantei_player player, Bytes packet);
    /// Returns the attack's number, or nothing if the library cannot take it yet.
    [[nodiscard]] std::optional<std::uint64_t> attack(const hantei_attack& attack,
                                                      const hantei_relay_def& relay);
    /// Returns false if the library cannot take it yet.
    [[nodiscard]] bool charge(hantei_entity attacker, std::uint32_t weapon, const hantei_relay_def& relay);
    /// Makes the body invulnerable from the next tick on, unless it has had a roll with this number already.
    void roll(hantei_entity body, std::uint64_t number);
    /// Sends what is due, and takes the verdicts that have come.
    void update();
    /// Adds what the library has counted against each player to the report.
    void report_tallies();

private:
    /// A player's last roll.
    struct Rolling {
        std::uint64_t number = 0;
        double until_tick = 0;
    };

    [[nodiscard]] Instant time_of(std::int64_t tick) const;
    void give_names();
    void catch_up();
    void publish(std::int64_t tick);
    void claw(const Enemy& enemy);
    void give_pose(const Sample& body);
    void take_quantised_shapes();
    void add_actor(Actor& actor, std::int64_t tick);
    void place_door(std::int64_t tick, Sample& door) const;
    void read_events() override;
    static void broadcast(void* user, const void* packet, std::size_t size);
    static void record(void* user, const void* head, std::size_t head_size, const void* body,
                       std::size_t body_size);
    static void send_to_player(void* user, hantei_player player, const void* packet, std::size_t size);

    std::deque<Actor> actors_;
    std::deque<Enemy> enemies_;
    std::map<hantei_entity, Rolling> rolls_;
    Crates crates_;
    std::vector<Player*> players_;
    Instant start_;
    std::int64_t next_tick_ = first_tick;
    Snapshot bodies_;
    PoseBuffer pose_buffer_;
    /// Last, since destroying it calls `record`.
    HostHandle host_{nullptr, hantei_host_destroy};
};

}  // namespace hantei::sim
