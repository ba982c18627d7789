#pragma once

#include "client-sim/cheat/modified_client.hpp"
#include "client-sim/match/dodger.hpp"

namespace hantei::sim {

/// Claims to draw far older moments than it does, so that claws wait longer for its rolls, and rolls late.
class LagFaker final : public ModifiedClient {
public:
    LagFaker(Stage& stage, hantei_player id, Host& host);

private:
    void cheat(const Client::Frame& frame) override;
    bool rewrite(ClientPacket& packet) override;
    void on_verdict(const Event& /*event*/) override {}

    Host& game_server_;
    Dodger dodger_;
};

}  // namespace hantei::sim
