#pragma once

#include "client-sim/cheat/modified_client.hpp"

namespace hantei::sim {

/// Makes its attacks itself, with perfect aim, and slips them into the library's packets.
class AttackForger final : public ModifiedClient {
public:
    AttackForger(Stage& stage, hantei_player id, Host* host);

private:
    /// An attack that only tries how far from its eye an origin may lie.
    struct Probe {
        /// How far above its eye the origin was, and how far from the nearest point of its eye's path.
        double lift_m = 0, off_path_m = 0;
    };

    /// An attack that it has sent.
    struct Sent {
        Instant at;
        /// The view that it really had, and the time at which its attack places the target.
        MatchTime drawn, shown;
        /// Nothing until its final verdict.
        std::optional<bool> was_accepted;
        std::optional<Probe> probe{};
    };

    /// An attack in the making.
    struct ForgedAttack {
        Attack attack;
        EntityId target = EntityId::none;
        double distance_m = 0;
        Aim honest_aim;
        MatchTime shown;
    };

    /// Its last swing.
    struct Spin {
        Attack attack;
        EntityId target = EntityId::none;
        /// Whether it forges the origin too.
        bool lunges = false;
        double yaw = 0;
    };

    void cheat(const Client::Frame& frame) override;
    bool rewrite(ClientPacket& packet) override;
    void on_received(const ServerPacket& packet) override;
    void on_verdict(const Event& event) override;

    void backtrack(const Client::Frame& frame);
    void fire_rapidly(const Client::Frame& frame, bool is_due);
    void forge_origin(const Client::Frame& frame);
    void probe_origin(ForgedAttack& shot, const Client::Frame& frame);
    void inflate_values(const Client::Frame& frame);
    void overstate_charge(const Client::Frame& frame);
    void begin_spin(const Client::Frame& frame);
    void chase_nearest_enemy(const View& view);
    void spin(const Client::Frame& frame);
    void reach_back(const Client::Frame& frame);
    void hold_target(const Client::Frame& frame);
    void spend_banked_time(const Client::Frame& frame);

    [[nodiscard]] View view_at(MatchTime time) const;
    /// At the first enemy, from a random start, that suits the cheat. Nothing if none does.
    [[nodiscard]] std::optional<ForgedAttack> forge(MatchTime fire, const View& view);
    [[nodiscard]] bool suits(const ForgedAttack& forged, const Vec3& eye, const Vec3& target) const;
    void launch(const std::optional<ForgedAttack>& forged, const Client::Frame& frame, CheatKind kind);
    void learn_reach(const Sent& sent, const VerdictHead& verdict);
    void learn_lift(const Probe& probe, bool was_accepted);
    void measure_burst();

    Cheat cheat_;
    const Weapon& weapon_;
    TickRate rate_;
    Dice dice_;
    /// When its next attack is, on the match's clock.
    MatchTime due_;
    /// How much older than its true view it believes that an attack's can be without a clamp.
    Duration reach_;
    /// How far above its eye its next probe starts, and by what share that changes with each verdict.
    double lift_m_ = 0.25, lift_step_ = 0.4;
    /// When it last began a charge, which a refused attack does not spend.
    std::optional<MatchTime> charge_began_;
    bool is_turn_to_charge_ = false;
    std::optional<Spin> spin_;
    /// Whether it sends no packet now but those of new attacks.
    bool is_quiet_ = false;

    AttackNumber next_number_ = 1;
    FixedVector<PlayerAction, max_pending_attacks> unacknowledged_;
    std::map<AttackNumber, Sent> sent_;
    /// A leaky bucket of its accepted attacks, which drains by one in each cooldown.
    double burst_ = 0;
    Instant burst_at_;
};

}  // namespace hantei::sim
