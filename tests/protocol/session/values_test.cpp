#include <sodium.h>

#include <algorithm>
#include <limits>
#include <set>
#include <string>

#include "protocol/session/key_file.hpp"
#include "tests/protocol/session/network.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace hantei::test {
namespace {

using namespace std::string_literals;

TEST_CASE("A key file holds one or two keys, however an editor saved it") {
    const std::string first(64, 'a');
    CHECK(to_hex(key_of(0xAA)) == first);
    CHECK((*parse_keys(first) == KeyRing{key_of(0xAA)}));
    const std::string text =
        "\xEF\xBB\xBF# new\r\n\r\n  " + first + " # today\r\n" + std::string(64, 'B') + "\r\n";
    CHECK((*parse_keys(text) == KeyRing{key_of(0xAA), key_of(0xBB)}));
}

TEST_CASE("A key file that PowerShell wrote as UTF-16 holds the same key") {
    std::string wide;
    for (const char c : std::string(64, 'a') + "\r\n") {
        wide += {c, '\0'};
    }
    const ScratchFolder folder;
    CHECK((*load_keys(folder.write("key", "\xFF\xFE" + wide)) == KeyRing{key_of(0xAA)}));
    CHECK_THAT(load_keys(folder.write("key", wide)).error().message, ContainsSubstring("no byte order mark"));
}

TEST_CASE("A bad key file is refused by line, without showing the secret") {
    const std::string key(64, 'a');
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "no key"},
        {"# " + key, "no key"},
        {key.substr(2), "line 1"},
        {key + "aa", "line 1"},
        {"\n" + key.substr(1) + "g", "line 2"},
        {key.substr(2) + "zz", "line 1"},
        {key + "\n" + key + "\n" + key, "line 3"},
    };
    for (const auto& bad : cases) {
        const auto keys = parse_keys(bad.first);
        REQUIRE_FALSE(keys);
        CHECK_THAT(keys.error().message, ContainsSubstring(bad.second) && !ContainsSubstring("aa"));
    }
}

TEST_CASE("A token has the standard's layout") {
    Random random(1);
    TokenTerms terms = terms_for(0x0102);
    terms.servers = {*parse_address("1.2.3.4:258"), *parse_address("[2001:db8::5]:7")};
    const Token token = *mint_token(terms, key_of(1), 0x1000, random);
    const auto part = [](Bytes bytes, std::size_t at, std::size_t size) {
        return std::string(reinterpret_cast<const char*>(&bytes[at]), size);
    };
    const std::string head = "NETCODE 1.02\0HANTEI01"s;
    const std::string expiry = "\x1E\x10\0\0\0\0\0\0"s;
    const std::string timeout_and_servers =
        "\5\0\0\0\2\0\0\0"s + "\1\1\2\3\4\2\1"s + "\2\x01\x20\xB8\x0D\0\0\0\0\0\0\0\0\0\0\5\0\7\0"s;
    CHECK(part(token, 0, 37) == head + "\0\x10\0\0\0\0\0\0"s + expiry);
    CHECK(part(token, 1085, 34) == timeout_and_servers);
    CHECK(part(token, 1183, 865) == std::string(865, '\0'));

    const std::string associated = head + expiry;
    Buffer plain(1008);
    REQUIRE(crypto_aead_xchacha20poly1305_ietf_decrypt(
                plain.data(), nullptr, nullptr, &token[61], 1024,
                reinterpret_cast<const std::uint8_t*>(associated.data()), associated.size(), &token[37],
                key_of(1).bytes.data()) == 0);
    CHECK(part(plain, 0, 1008) == "\2\1\0\0\0\0\0\0"s + timeout_and_servers + part(token, 1119, 64) +
                                      std::string(256, '\2') + std::string(646, '\0'));
}

TEST_CASE("The longest token, of 32 IPv6 addresses, reads back from both parts") {
    Random random(1);
    TokenTerms terms = terms_for(9);
    terms.servers.clear();
    while (!terms.servers.full()) {
        terms.servers.push_back(client_address(2 * terms.servers.size() + 1));
    }
    const PublicToken outside = *read_token(*mint_token(terms, key_of(1), epoch_unix_s, random));
    const PrivateToken inside = *open_token(outside.sealed, {key_of(1)});
    CHECK((outside.session.servers == terms.servers));
    CHECK((inside.session.servers == terms.servers));
    CHECK(inside.user_data == terms.user_data);
    CHECK(inside.session.client_to_server == outside.session.client_to_server);
    CHECK(inside.session.client_to_server != inside.session.server_to_client);
}

TEST_CASE("A bad token gets a reason that a person can read") {
    Random random(1);
    const Token good = *mint_token(terms_for(1), key_of(1), epoch_unix_s, random);
    const auto error_with = [&](std::size_t at, std::uint8_t value) {
        Token token = good;
        token.at(at) = value;
        return ClientSession::create(token, Instant{}).error().message;
    };
    CHECK_THAT(ClientSession::create(Bytes(good).first(2047), Instant{}).error().message,
               ContainsSubstring("2047 bytes"));
    CHECK_THAT(error_with(0, 'n'), ContainsSubstring("NETCODE 1.02"));
    CHECK_THAT(error_with(28, 1), ContainsSubstring("expires before"));
    CHECK_THAT(error_with(1089, 0), ContainsSubstring("1 to 32"));
    CHECK_THAT(error_with(1089, 33), ContainsSubstring("1 to 32"));
    CHECK_THAT(error_with(1093, 3), ContainsSubstring("IPv4 or IPv6"));
    CHECK_THAT(mint_token({}, key_of(1), 0, random).error().message, ContainsSubstring("server address"));
}

TEST_CASE("A sequence takes as few bytes as it needs") {
    DatagramBuffer out;
    const auto check = [&](std::uint64_t sequence, std::size_t bytes) {
        const Bytes datagram = seal_packet(PacketType::disconnect, sequence, {}, key_of(1), 0, out);
        CHECK(datagram.size() == 1 + bytes + tag_bytes);
        CHECK(parse_packet(datagram)->sequence == sequence);
    };
    check(0, 1);
    for (std::size_t bytes = 1; bytes <= 8; ++bytes) {
        check(std::uint64_t{1} << (8 * bytes - 8), bytes);
        check(~std::uint64_t{0} >> (64 - 8 * bytes), bytes);
    }
}

TEST_CASE("The replay window agrees with a set of all that arrived, from 0 and up to 2^64 - 1") {
    constexpr std::uint64_t span = 20'000;
    constexpr std::uint64_t top = std::numeric_limits<std::uint64_t>::max();
    Random random(1);
    for (const std::uint64_t base : {std::uint64_t{0}, top / 2 - span / 2, top - span}) {
        ReplayWindow window;
        std::set<std::uint64_t> offsets;
        std::set<std::optional<Drop>> outcomes;
        std::uint64_t front = 0;
        for (int i = 0; i < 10'000; ++i) {
            front = std::min(span, front + (random.next() % 200 == 0 ? 600 : random.next() % 2));
            const std::uint64_t offset = front - std::min(front, random.next() % 300);
            std::optional<Drop> expected;
            if (offsets.contains(offset)) expected = Drop::replayed;
            if (!offsets.empty() && offset + 256 <= *offsets.rbegin()) expected = Drop::too_old;

            const auto fresh = window.check(base + offset);
            REQUIRE((expected ? fresh == *expected : static_cast<bool>(fresh)));
            outcomes.insert(expected);
            if (expected) continue;
            window.accept(base + offset);
            offsets.insert(offset);
        }
        CHECK(outcomes.size() == 3);
        CHECK(offsets.contains(span));
    }
}

}  // namespace
}  // namespace hantei::test
