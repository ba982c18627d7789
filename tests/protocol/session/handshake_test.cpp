#include <algorithm>

#include "tests/protocol/session/network.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

PacketType type_of(const Datagram& datagram) {
    return parse_packet(datagram.bytes)->type;
}

auto losing(PacketType type) {
    return [type](const Datagram& datagram) { return type_of(datagram) != type; };
}

ServerSessionSettings one_handshake_at_a_time() {
    ServerSessionSettings settings = small_server();
    settings.max_pending = 1;
    return settings;
}

bool has_room_for_handshake(Network& net) {
    const std::size_t sent = net.sent.size();
    net.inject(client_address(99), request_for(net.mint(terms_for(99))));
    return net.sent.size() > sent;
}

TEST_CASE("A client connects, and payloads of every size cross both ways") {
    Network net;
    auto& client = net.connect(7);
    REQUIRE(net.connected.size() == 1);
    const Slot slot = net.connected[0];
    CHECK(net.server.client_id(slot) == 7);
    CHECK(net.server.user_data(slot) == terms_for(7).user_data);
    CHECK(net.server.address(slot) == client.address);

    std::vector<Buffer> payloads;
    for (std::size_t size = 1; size <= max_payload_bytes; ++size) {
        Buffer& payload = payloads.emplace_back(size);
        net.random.fill(payload);
        REQUIRE(client.session.send_payload(payload, net.now, net.sender(client.address)));
        REQUIRE(net.server.send_payload(slot, payload, net.now, net.sender(server_address())));
    }
    net.run(10ms);
    CHECK((net.payloads == payloads));
    CHECK((client.payloads == payloads));
    CHECK(net.server.drops().total() + client.session.drops().total() == 0);
}

TEST_CASE("A payload that is empty, too long or has no session is not sent") {
    Network net;
    auto& client = net.connect(1);
    auto& connecting = net.add(net.mint(terms_for(2)));
    const auto send = net.sender(server_address());
    const std::size_t sent = net.sent.size();
    for (const Buffer& payload : {Buffer(), Buffer(max_payload_bytes + 1)}) {
        CHECK_FALSE(client.session.send_payload(payload, net.now, send));
        CHECK_FALSE(net.server.send_payload(net.connected[0], payload, net.now, send));
    }
    CHECK_FALSE(connecting.session.send_payload(Buffer(1), net.now, send));
    CHECK_FALSE(net.server.send_payload(Slot{5}, Buffer(1), net.now, send));
    CHECK_FALSE(net.server.send_payload(Slot{5000}, Buffer(1), net.now, send));
    CHECK(net.sent.size() == sent);
}

TEST_CASE("Handshakes complete when 40 % of datagrams are lost") {
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        Network net(small_server(), seed);
        net.link = [&](const Datagram&) { return net.random.next() % 100 >= 40; };
        for (std::uint64_t id = 0; id < 8; ++id) {
            net.add(net.mint(terms_for(id)));
        }
        net.run(4s);
        CHECK(net.connected.size() == 8);
        for (const auto& client : net.clients) {
            CHECK(client.session.connected());
        }
    }
}

TEST_CASE("The first payload arrives even if the keep-alive that accepted the client was lost") {
    Network net;
    auto& client = net.add(net.mint(terms_for(1)));
    net.link = losing(PacketType::keep_alive);
    net.run(50ms);
    REQUIRE(client.session.state() == ClientState::sending_response);

    net.link = [](const Datagram&) { return true; };
    net.server.send_payload(net.connected.at(0), Buffer{9}, net.now, net.sender(server_address()));
    net.run(10ms);
    CHECK((client.payloads == std::vector<Buffer>{Buffer{9}}));
}

TEST_CASE("Keep-alives hold an idle session open past its token's expiry") {
    Network net;
    auto& client = net.connect(1);
    net.run(40s);
    CHECK(client.session.connected());
    CHECK(net.server.session_count() == 1);
}

TEST_CASE("Each stage times out under its own name, after the token's timeout") {
    Network net(one_handshake_at_a_time());
    auto& client = net.add(net.mint(terms_for(1)));
    std::string_view expected;
    SECTION("request") {
        net.link = losing(PacketType::challenge);
        expected = "request_timed_out";
    }
    SECTION("response") {
        net.link = losing(PacketType::response);
        expected = "response_timed_out";
    }
    SECTION("session") {
        net.link = [&](const Datagram&) { return !client.session.connected(); };
        expected = "connection_timed_out";
    }
    net.run(4990ms);
    CHECK_FALSE(client.session.ended());
    CHECK(net.timed_out.empty());
    net.run(50ms);
    CHECK(name(client.session.state()) == expected);
    CHECK((net.timed_out == net.connected));
    net.run(5s);
    CHECK(net.server.session_count() == 0);
    CHECK(has_room_for_handshake(net));
}

TEST_CASE("Without a timeout, a session survives silence but a handshake ends with its token") {
    Network net(one_handshake_at_a_time());
    TokenTerms terms = terms_for(1);
    terms.timeout_s = -1;
    auto& first = net.add(net.mint(terms));
    net.run(50ms);

    terms.client_id = 2;
    auto& second = net.add(net.mint(terms));
    net.link = [](const Datagram& datagram) { return type_of(datagram) == PacketType::request; };
    net.run(29s);
    CHECK_FALSE(has_room_for_handshake(net));
    net.run(1s);
    CHECK(second.session.state() == ClientState::token_expired);
    CHECK(has_room_for_handshake(net));
    CHECK(first.session.connected());
    CHECK(net.server.session_count() == 1);
}

TEST_CASE("A client that caps silence gives up early, frees its slot and can be replaced") {
    Network net;
    auto& client = net.add(net.mint(terms_for(1)), {.max_silence = 1500ms});
    net.run(20ms);
    net.link = [](const Datagram& datagram) { return datagram.to == server_address(); };
    net.run(1490ms);
    CHECK(client.session.connected());
    net.run(10ms);
    CHECK(client.session.state() == ClientState::connection_timed_out);
    CHECK(net.disconnected.size() == 1);

    net.link = [](const Datagram&) { return true; };
    client.session = *ClientSession::create(net.mint(terms_for(1)), net.now);
    net.run(20ms);
    CHECK(client.session.connected());
}

TEST_CASE("Either side can disconnect, and the other hears of it once") {
    Network net;
    auto& client = net.connect(3);
    const Slot slot = net.connected[0];
    SECTION("client") {
        client.session.disconnect(net.sender(client.address));
        net.run(10ms);
        CHECK((net.disconnected == std::vector{slot}));
    }
    SECTION("server") {
        net.server.disconnect(slot, net.sender(server_address()));
        net.server.disconnect(slot, net.sender(server_address()));
        net.run(10ms);
        CHECK(net.disconnected.empty());
    }
    CHECK(client.session.state() == ClientState::disconnected);
    CHECK_FALSE(net.server.connected(slot));
    CHECK(net.server.client_id(slot) == 3);
}

TEST_CASE("A timeout's callback may disconnect other sessions") {
    Network net;
    for (std::uint64_t id = 0; id < 8; ++id) {
        net.connect(id);
    }
    const auto send = net.sender(server_address());
    int calls = 0;
    net.server.update(net.now + 6s, net.unix_s(), send, [&](Slot) {
        ++calls;
        for (const Slot slot : net.connected) {
            net.server.disconnect(slot, send);
        }
    });
    CHECK(calls == 1);
    CHECK(net.server.session_count() == 0);
}

TEST_CASE("A full server denies, whether it fills before the request or before the response") {
    auto settings = small_server();
    settings.max_sessions = 1;
    Network net(settings);
    auto& first = net.add(net.mint(terms_for(1)));
    auto& beaten = net.add(net.mint(terms_for(2)));
    net.run(20ms);
    CHECK(first.session.connected());
    CHECK(beaten.session.state() == ClientState::denied);
    CHECK(net.connect(3).session.state() == ClientState::denied);
    CHECK(net.server.drops()[Drop::server_full] == 2);

    first.session.disconnect(net.sender(first.address));
    CHECK(net.connect(4).session.connected());
}

TEST_CASE("A client walks past a silent server and a full one") {
    Network net;
    TokenTerms terms = terms_for(1);
    terms.servers = {server_address(2), server_address(3), server_address()};
    auto& client = net.add(net.mint(terms));
    net.run(5s);
    REQUIRE(client.session.server() == server_address(3));
    client.session.receive(server_address(3), from_server(client.token, PacketType::denied, 1, {}), net.now);
    net.run(20ms);
    CHECK(client.session.connected());
    CHECK(client.session.server() == server_address());
}

TEST_CASE("Both keys admit during a rotation, and retiring one ends no session") {
    auto settings = small_server();
    settings.keys = {key_of(2), key_of(1)};
    Network net(settings);
    auto& with_old = net.add(net.mint(terms_for(1), key_of(1)));
    auto& with_new = net.add(net.mint(terms_for(2), key_of(2)));
    net.run(20ms);

    net.server.set_keys({key_of(2)});
    auto& late = net.add(net.mint(terms_for(3), key_of(1)));
    net.run(6s);
    CHECK(with_old.session.connected());
    CHECK(with_new.session.connected());
    CHECK(late.session.state() == ClientState::request_timed_out);
    CHECK(net.server.drops()[Drop::token_forged] > 0);
}

TEST_CASE("Settings that cannot work are refused by name") {
    Random random(1);
    const auto error_after = [&](auto change) {
        auto settings = small_server();
        change(settings);
        return ServerSessions::create(settings, random).error().message;
    };
    CHECK_THAT(error_after([](auto& s) { s.keys.clear(); }), ContainsSubstring("key"));
    CHECK_THAT(error_after([](auto& s) { s.public_addresses.clear(); }), ContainsSubstring("public address"));
    CHECK_THAT(error_after([](auto& s) { s.max_sessions = 0; }), ContainsSubstring("max_sessions is 0"));
    CHECK_THAT(error_after([](auto& s) { s.max_pending = ~0U; }), ContainsSubstring("max_pending"));
}

TEST_CASE("A default server fills every slot and carries traffic without allocating") {
    Random random(1);
    auto server = *ServerSessions::create(
        {.keys = {key_of(1)}, .public_addresses = {server_address()}, .start_unix_s = epoch_unix_s - 1},
        random);
    const std::array<std::uint8_t, 100> payload{};
    const Instant now;
    std::size_t crossed = 0;
    std::size_t misaligned = 0;
    const auto note = [&](Bytes received) {
        crossed += received.size() == payload.size();
        misaligned += reinterpret_cast<std::uintptr_t>(received.data()) % 8 != 0;
    };

    const std::size_t before = allocation_count();
    for (std::uint32_t id = 0; id < 4096; ++id) {
        auto client =
            *ClientSession::create(*mint_token(terms_for(id), key_of(1), epoch_unix_s, random), now);
        DatagramBuffer reply{};
        Bytes replied;
        Slot slot{};
        const auto keep = [&](const Address&, Bytes bytes) {
            std::copy(bytes.begin(), bytes.end(), reply.begin());
            replied = Bytes(reply).first(bytes.size());
        };
        const auto to_server = [&](const Address&, Bytes bytes) {
            const Received received = server.receive(client_address(id), bytes, now, epoch_unix_s, keep);
            slot = received.slot;
            note(received.payload);
            server.receive(client_address(id), bytes.first(bytes.size() - 1), now, epoch_unix_s, keep);
        };
        for (int round_trip = 0; round_trip < 2; ++round_trip) {
            client.update(now, to_server);
            client.receive(server_address(), replied, now);
        }
        client.send_payload(payload, now, to_server);
        server.send_payload(slot, payload, now, keep);
        note(client.receive(server_address(), replied, now));
    }
    const std::uint32_t held = server.session_count();
    std::size_t timed_out = 0;
    server.update(
        now + 31s, epoch_unix_s + 31, [](const Address&, Bytes) {}, [&](Slot) { ++timed_out; });
    const std::size_t allocations = allocation_count() - before;

    CHECK(allocations == 0);
    CHECK(held == 4096);
    CHECK(timed_out == 4096);
    CHECK(crossed == 2 * 4096);
    CHECK(misaligned == 0);
}

}  // namespace
}  // namespace hantei::test
