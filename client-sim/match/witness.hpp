#pragma once

#include "client-sim/match/c_values.hpp"
#include "client-sim/match/peer.hpp"

namespace hantei::sim {

/// In a standalone match the server makes the ticks, out of whichever of the owners' poses reach it, so no
/// player has their originals. This observer, on a perfect link, takes them down for the oracle.
class Witness final : public Peer {
public:
    explicit Witness(Stage& stage);

private:
    void frame();
    void take_down(std::int64_t tick);
    void read_events() override;

    std::int64_t next_tick_ = 0;
    ClientHandle client_{nullptr, hantei_client_destroy};
};

}  // namespace hantei::sim
