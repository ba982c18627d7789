#pragma once

#include "tests/support/match_network.hpp"

namespace hantei::test {

/// A host and two players, who are ready to attack. A sidecar's players go through the host.
struct Running : Network {
    explicit Running(Deployment mode = Deployment::hosted) {
        deployment = mode;
        host = &join(claims(Role::host));
        for (std::uint32_t player = 1; player <= 2; ++player) {
            (player == 1 ? first : second) = mode == Deployment::hosted ? &join(claims(Role::player, player))
                                                                        : &join_through(*host, player);
        }
        run(1000);
        REQUIRE(first->client->is_ready());
    }

    Peer* host = nullptr;
    Peer* first = nullptr;
    Peer* second = nullptr;
};

}  // namespace hantei::test
