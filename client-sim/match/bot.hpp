#pragma once

#include <map>

#include "client-sim/match/dodger.hpp"
#include "client-sim/match/sight_meter.hpp"

namespace hantei::sim {

/// An honest player that uses libhantei's client, through the C API alone.
class Bot final : public Player {
public:
    /// `host` is null in a standalone match.
    Bot(Stage& stage, hantei_player id, Host* host);

    void feed(Bytes packet) override;
    [[nodiscard]] bool owns_npcs() const override { return owns_npcs_; }

private:
    [[nodiscard]] TokenClaims claims() const;
    static void send_to_host(void* user, const void* packet, std::size_t size);

    void frame() override;
    void fight(const hantei_client_info& info);
    /// Returns whether the library made the attack.
    bool attack(Fighter& fighter, const Fighter::Move& move, double fire);
    void begin_charge(Fighter& fighter);
    void steer(const Aim& aim);
    void draw(hantei_time view);
    void measure_sight(const Sample* posed);
    void measure_snapshots(std::int64_t view_tick);

    void read_events() override;
    void hear(const hantei_verdict& verdict);

    // Standalone.
    [[nodiscard]] double local_tick() const;
    void give_poses();
    void give_pose(const Sample& body);
    [[nodiscard]] bool take_seat(const VehicleSeat& seat, Sample& body);
    [[nodiscard]] double lead_of_own_car();
    [[nodiscard]] double circuit_seconds() const;
    void take_npcs(const hantei_client_info& info);
    void run_crates(hantei_time view);
    void drop_npcs();

    Host* host_;
    /// Standalone: the bodies that it runs itself.
    std::map<hantei_entity, Actor> actors_;
    /// Its own body's comes first.
    std::deque<Fighter> fighters_;
    /// Standalone: whether it runs the shared bodies, which are the enemies, the vehicles and the crates.
    bool owns_npcs_ = false;
    /// Its clock in the first frame after it gained them.
    std::optional<hantei_time> gained_at_;
    std::optional<Crates> crates_;
    /// Its own body's last attack.
    std::uint64_t last_number_ = 0;

    Look look_;
    std::optional<Dodger> dodger_;
    std::optional<SightMeter> sight_meter_;
    /// The last tick whose snapshot the meter has been told of, or that had none.
    std::optional<std::int64_t> measured_tick_;
    Sample sample_;
    /// Standalone: its own body as it last posed it, and when by its own clock.
    std::optional<Sample> posed_;
    Nanos posed_at_{};
    std::vector<Sample> vehicles_;
    PoseBuffer pose_buffer_;
    ClientHandle client_{nullptr, hantei_client_destroy};
};

}  // namespace hantei::sim
