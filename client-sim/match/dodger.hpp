#pragma once

#include "client-sim/match/fighter.hpp"
#include "client-sim/match/host.hpp"

namespace hantei::sim {

/// Watches a player's screen for an enemy's wind-up, and rolls about when the claw should land: sometimes in
/// time, and sometimes too late. Its input goes to the host over the player's link, in every frame of the
/// roll, so that a lost datagram only delays it.
class Dodger {
public:
    /// A cheater tries later rolls than an honest player.
    Dodger(Stage& stage, Host& host, Link& link, hantei_entity body, bool is_cheater);

    /// Call it in every frame that is drawn.
    void see(const Look& look, const OwnTime& time);

private:
    void notice_wind_ups(const Look& look);
    [[nodiscard]] double ticks(double ms) const { return ms * stage_.scenario.tick_hz() / 1000; }

    Stage& stage_;
    Host& host_;
    Link& link_;
    hantei_entity body_;
    bool is_cheater_;
    Dice dice_;
    /// The enemies that were clawing in the last frame.
    std::set<hantei_entity> clawing_;
    /// Views: at which it means to roll, and at which its last roll is over.
    std::optional<double> planned_;
    double rolls_until_ = 0;
    std::uint64_t roll_count_ = 0;
};

}  // namespace hantei::sim
