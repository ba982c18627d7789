#include <sodium.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "tests/protocol/session/network.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

TEST_CASE("A used token is refused after a disconnect, and after a restart") {
    Network net;
    auto& client = net.connect(1);
    client.session.disconnect(net.sender(client.address));
    net.run(10ms);
    const Buffer request = request_for(client.token);
    CHECK(net.inject(client.address, request).drop == Drop::token_consumed);
    CHECK(net.inject(client_address(9), request).drop == Drop::token_consumed);

    // The restart falls in the very second in which the token was minted.
    net.restart();
    CHECK(net.inject(client.address, request).drop == Drop::token_predates_server);
    CHECK_FALSE(net.server.ready(net.unix_s()));
    net.run(1s);
    CHECK(net.server.ready(net.unix_s()));
    CHECK(net.inject(client.address, request).drop == Drop::token_predates_server);
    CHECK(net.connect(1).session.connected());
}

TEST_CASE("A recorded session, replayed whole, admits nobody") {
    Network net;
    auto& client = net.connect(1);
    client.session.disconnect(net.sender(client.address));
    net.run(10ms);
    const std::vector<Datagram> recorded = net.sent;
    for (const Datagram& datagram : recorded) {
        CHECK(net.inject(client.address, datagram.bytes).kind == Received::Kind::dropped);
    }
    CHECK(net.sent.size() == recorded.size());
}

TEST_CASE("An expired token stays refused when the wall clock steps back") {
    Network net;
    auto& client = net.connect(1);
    client.session.disconnect(net.sender(client.address));
    net.run(31s);
    const auto send = net.sender(server_address());
    CHECK(net.server.receive(client.address, request_for(client.token), net.now, epoch_unix_s + 20, send)
              .drop == Drop::token_consumed);
}

/// The nonce under which `key` opens a datagram, worked out from the standard with libsodium alone.
std::optional<Buffer> nonce_under(const Key& key, const Buffer& datagram) {
    const std::size_t header = 1 + (datagram[0] >> 4);
    Buffer nonce(12);
    std::copy_n(&datagram[1], header - 1, &nonce[4]);
    Buffer associated(22);
    std::copy_n("NETCODE 1.02\0HANTEI01", 21, associated.begin());
    associated[21] = datagram[0];
    Buffer plain(datagram.size());
    if (crypto_aead_chacha20poly1305_ietf_decrypt(plain.data(), nullptr, nullptr, &datagram[header],
                                                  datagram.size() - header, associated.data(),
                                                  associated.size(), nonce.data(), key.bytes.data()) != 0) {
        return std::nullopt;
    }
    return nonce;
}

/// Three tokens from a clock that runs up to 5 s fast, each listing the server twice, against everything
/// that could make either end start counting again.
class Turmoil {
public:
    explicit Turmoil(std::uint64_t seed) : net(settings(), seed) {
        for (std::uint64_t id = 0; id < 3; ++id) {
            TokenTerms terms = terms_for(id);
            terms.servers = {server_address(), server_address()};
            terms.timeout_s = 1;
            net.add(*mint_token(terms, key_of(1), net.unix_s() + pick(6), net.random));
        }
        net.link = [this](const Datagram&) { return pick(100) >= loss_percent_; };
    }

    void step() {
        auto& client = net.clients[pick(net.clients.size())];
        const auto slot = static_cast<Slot>(pick(2));
        switch (pick(12)) {
            case 0: net.restart(settings()); break;
            case 1: loss_percent_ = pick(3) * 50; break;
            case 2: net.server.disconnect(slot, net.sender(server_address())); break;
            case 3: net.server.send_payload(slot, Buffer{1}, net.now, net.sender(server_address())); break;
            case 4: client.session.send_payload(Buffer{1}, net.now, net.sender(client.address)); break;
            case 5: net.inject(client_address(pick(4)), request_for(client.token)); break;
            case 6:
            case 7: handshake_again(client); break;
            default: net.run(Millis(pick(400)));
        }
    }

    Network net;
    int readmissions = 0;

private:
    static ServerSessionSettings settings() {
        auto settings = small_server();
        settings.max_sessions = 2;
        return settings;
    }

    std::uint64_t pick(std::uint64_t count) { return net.random.next() % count; }

    /// As a dishonest holder of the token would.
    void handshake_again(const Network::Client& client) {
        if (net.inject(client.address, request_for(client.token)).kind != Received::Kind::nothing) return;
        const Buffer response =
            from_client(client.token, PacketType::response, 0, net.last_challenge(client.token));
        if (net.inject(client.address, response).kind != Received::Kind::connected) return;
        if (!admitted_.insert(client.token).second) ++readmissions;
    }

    std::uint64_t loss_percent_ = 0;
    std::set<Token> admitted_;
};

TEST_CASE("No key and nonce are used twice, through loss, denials, repeated requests, restarts and skew") {
    std::map<PacketType, int> checked;
    int readmissions = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        INFO("seed " << seed);
        Turmoil turmoil(seed);
        for (int step = 0; step < 100; ++step) {
            turmoil.step();
        }
        readmissions += turmoil.readmissions;

        std::vector<Key> keys;
        for (const auto& client : turmoil.net.clients) {
            keys.push_back(read_token(client.token)->session.client_to_server);
            keys.push_back(read_token(client.token)->session.server_to_client);
        }
        std::size_t encrypted = 0;
        std::set<std::pair<std::size_t, Buffer>> used;
        for (const Datagram& datagram : turmoil.net.sent) {
            if (datagram.bytes[0] == 0) continue;
            ++encrypted;
            ++checked[static_cast<PacketType>(datagram.bytes[0] & 0x0F)];
            for (std::size_t key = 0; key < keys.size(); ++key) {
                if (const auto nonce = nonce_under(keys[key], datagram.bytes)) used.emplace(key, *nonce);
            }
        }
        REQUIRE(used.size() == encrypted);
    }
    // The hard cases did occur: every encrypted type, and a skewed token let in again by a restart.
    CHECK(checked.size() == 6);
    CHECK(readmissions > 0);
}

}  // namespace
}  // namespace hantei::test
