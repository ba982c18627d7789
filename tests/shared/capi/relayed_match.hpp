#pragma once

#include <hantei/hantei.hpp>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/catch.hpp"

namespace hantei::test {

inline constexpr std::int64_t tick_ns = 15'625'000;

inline std::string last_error() {
    return hantei_last_error();
}

template <typename T>
T must(Expected<T> expected) {
    INFO(last_error());
    REQUIRE(expected.code == HANTEI_OK);
    return std::move(expected.value);
}

inline void expect_error(const Status& status, hantei_status code, const std::string& words) {
    CHECK_THAT(last_error(), ContainsSubstring(words));
    CHECK(status.code == code);
}

inline HostDef embedded() {
    HostDef def;
    def.embedded = true;
    return def;
}

/// An embedded match, and a client whose packets its host relays with no delay. The client owns entity 1.
struct RelayedMatch {
    RelayedMatch(const Game& host_game, const Game& client_game) {
        HostDef host_def = embedded();
        host_def.user = this;
        host_def.send_to_player = [](void* user, hantei_player, const void* packet, size_t size) {
            feed(user, packet, size);
        };
        host = must(Host::create(host_game, host_def));
        const hantei_entity own = 1;
        REQUIRE(host.add_player(1, &own, 1));

        ClientDef client_def;
        client_def.user = this;
        client_def.send_to_host = [](void* user, const void* packet, size_t size) {
            const auto* bytes = static_cast<const char*>(packet);
            static_cast<RelayedMatch*>(user)->to_host.emplace_back(bytes, bytes + size);
        };
        client = must(Client::create(client_game, client_def));
    }
    RelayedMatch(const RelayedMatch&) = delete;

    static void feed(void* user, const void* packet, size_t size) {
        auto& match = *static_cast<RelayedMatch*>(user);
        match.refused_packets += match.client.feed(packet, size, match.tick * tick_ns) ? 0 : 1;
    }

    /// Plays one tick. `give_poses` is called while it is open, and returns whether the host took them.
    template <typename GivePoses>
    void run_tick(const GivePoses& give_poses) {
        const std::int64_t now_ns = ++tick * tick_ns;
        bool ok = host.open_tick(tick, now_ns) && give_poses() && host.close_tick() && client.update(now_ns);
        for (const std::string& packet : std::exchange(to_host, {})) {
            ok = ok && host.relay(1, packet.data(), packet.size(), now_ns);
        }
        INFO(last_error());
        REQUIRE((ok && host.update(now_ns)));
    }

    Host host;
    Client client;
    std::vector<std::string> to_host;
    std::int64_t tick = 0;
    int refused_packets = 0;
};

}  // namespace hantei::test
