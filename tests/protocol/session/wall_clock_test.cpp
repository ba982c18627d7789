#include "tests/protocol/session/network.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

constexpr std::int64_t hour_s = 3600;

/// Does a whole handshake as the token's holder, and leaves again. Returns whether it got a slot.
bool enters(Network& net, const Token& token) {
    const Address from = client_address(0);
    if (net.inject(from, request_for(token)).kind != Received::Kind::nothing) return false;
    const Received received =
        net.inject(from, from_client(token, PacketType::response, 0, net.last_challenge(token)));
    if (received.kind != Received::Kind::connected) return false;
    net.server.disconnect(received.slot, net.sender(server_address()));
    return true;
}

void pass(Network& net, Nanos time) {
    net.now += time - 10ms;
    net.run(10ms);
}

TEST_CASE("After the wall clock is corrected or steps back, new tokens enter at once and used ones never") {
    const std::int64_t error_s = GENERATE(values<std::int64_t>({hour_s, -hour_s, 20, -20}));
    const auto lasts = GENERATE(2s, 100s, 4000s);
    Network net;
    pass(net, 2h);
    std::vector<Token> used;
    const auto play = [&](std::chrono::seconds time) {
        for (auto left = time; left > 0s; left -= left > 100s ? 20s : 1s) {
            pass(net, left > 100s ? 20s : 1s);
            REQUIRE(net.server.ready(net.unix_s()));
            for (const Token& token : used) {
                const std::uint64_t expiry = load_little_endian<std::uint64_t>(&token[29]);
                if (expiry > net.unix_s() && expiry < net.unix_s() + 40) REQUIRE_FALSE(enters(net, token));
            }
            REQUIRE(enters(net, used.emplace_back(net.mint(terms_for(1)))));
        }
    };
    play(10s);
    net.clock_error_s = error_s;
    play(lasts);
    net.clock_error_s = 0;
    play(3700s);
}

TEST_CASE("A server that started an hour ahead is ready once its clock is corrected") {
    Network net;
    net.run(5s);
    const Token used_before = net.mint(terms_for(1));
    REQUIRE(enters(net, used_before));
    net.clock_error_s = hour_s;
    const Token used_ahead = net.mint(terms_for(1));
    REQUIRE(enters(net, used_ahead));
    net.restart();
    // The correction may come while the server is still starting.
    const bool is_starting = GENERATE(false, true);
    if (!is_starting) net.run(5s);

    net.clock_error_s = 0;
    net.run(is_starting ? 2s : 10ms);
    CHECK(net.server.ready(net.unix_s()));
    CHECK(enters(net, net.mint(terms_for(1))));
    CHECK_FALSE(enters(net, used_before));
    pass(net, 1h);
    CHECK(net.inject(client_address(0), request_for(used_ahead)).drop == Drop::token_predates_server);
}

TEST_CASE("A server that started an hour behind refuses its predecessor's tokens once its clock is right") {
    Network net;
    const Token used = net.mint(terms_for(1));
    REQUIRE(enters(net, used));
    net.clock_error_s = -hour_s;
    net.restart();
    net.run(5s);
    net.clock_error_s = 0;
    CHECK(net.inject(client_address(0), request_for(used)).drop == Drop::token_predates_server);
    CHECK(enters(net, net.mint(terms_for(1))));
}

TEST_CASE("Whatever the wall clock does, no token enters twice, and ready says whether a new one enters") {
    int unready = 0, entered = 0, misjudged = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        INFO("seed " << seed);
        // So small a table fills, and its filters forget.
        auto settings = small_server();
        settings.max_used_tokens = 6;
        Network net(settings, seed);
        std::vector<Token> used;
        for (int step = 0; step < 400; ++step) {
            if (net.random.next() % 40 == 0)
                net.clock_error_s = static_cast<int>(net.random.next() % 1200) - 600;
            pass(net, Millis(10 + net.random.next() % 12'000));
            for (const Token& token : used) {
                const std::uint64_t expiry = load_little_endian<std::uint64_t>(&token[29]);
                if (expiry > net.unix_s() && expiry < net.unix_s() + 40) REQUIRE_FALSE(enters(net, token));
            }
            const bool is_ready = net.server.ready(net.unix_s());
            const Token token = net.mint(terms_for(1));
            if (enters(net, token)) {
                REQUIRE(is_ready);
                used.push_back(token);
                ++entered;
            } else {
                ++(is_ready ? misjudged : unready);
            }
        }
    }
    CHECK(unready > 0);
    CHECK(entered > 1000);
    // The Bloom filters' false positives.
    CHECK(misjudged <= 1 + entered / 2500);
}

}  // namespace
}  // namespace hantei::test
