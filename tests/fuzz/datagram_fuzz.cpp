// Datagrams into both ends of a session, at every stage of its handshake, and the small parsers around it.

#include "base/os/files.hpp"
#include "protocol/session/client_session.hpp"
#include "protocol/session/server_sessions.hpp"
#include "shared/wire/token_claims.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace hantei::fuzz {
namespace {

enum Action : std::uint8_t {
    to_server,
    to_server_from_stranger,
    to_client,
    /// The bytes are a type, a sequence and a body, which get the session's real key.
    sealed_to_server,
    sealed_to_client,
    parse,
    sealed_to_server_from_stranger,
    action_count
};

constexpr std::uint64_t unix_s = 1'800'000'000;

void parse_as_everything(Bytes bytes) {
    (void)read_token(bytes);
    (void)parse_keys(as_text(bytes));
    if (const auto address = parse_address(as_text(bytes)))
        expect(*parse_address(to_string(*address)) == *address, "an address reads back as it is printed");

    ClaimsBytes user_data{};
    std::copy_n(bytes.begin(), std::min(bytes.size(), user_data.size()), user_data.begin());
    if (const auto claims = decode_claims(user_data))
        expect(decode_claims(encode_claims(*claims)) == claims, "a grant reads back as it is written");
}

class Ends {
public:
    void take(const Step& step) {
        now_ += Millis(step.wait_ms) * 10;
        DatagramBuffer buffer;
        switch (step.what % action_count) {
            case to_server: give_server(client_address_, step.bytes); break;
            case to_server_from_stranger:
                give_server(client_address_.with_port(step.what), step.bytes);
                break;
            case to_client: client_.receive(server_address_, step.bytes, now_); break;
            case sealed_to_server:
                give_server(client_address_, seal(step.bytes, terms_.client_to_server, buffer));
                break;
            case sealed_to_server_from_stranger:
                give_server(client_address_.with_port(step.what),
                            seal(step.bytes, terms_.client_to_server, buffer));
                break;
            case sealed_to_client:
                client_.receive(server_address_, seal(step.bytes, terms_.server_to_client, buffer), now_);
                break;
            default: parse_as_everything(step.bytes);
        }
        server_.update(
            now_, unix_s, [&](const Address&, Bytes sent) { keep(to_client, sent); }, [](Slot) {});
        client_.update(now_, [&](const Address&, Bytes sent) { keep(to_server, sent); });
    }

    /// An honest handshake, then a payload and a disconnect each way, with a keep-alive from a new port
    /// between.
    [[nodiscard]] Input script_session() {
        Input input;
        take({parse, 0, {}});
        append(input, {parse, 0, {}});
        for (int flight = 0; flight < 4; ++flight) {
            for (const auto& [action, datagram] : std::exchange(sent_, {})) {
                append(input, {action, 0, datagram});
                take({action, 0, datagram});
            }
        }
        expect(client_.connected(), "a seed's handshake connects");
        for (const Input& packet :
             {Input{5, 9, 0, 0, 0, 0, 0, 0, 128, 42}, Input{6, 10, 0, 0, 0, 0, 0, 0, 128}}) {
            append(input, {sealed_to_server, 1, packet});
            append(input, {sealed_to_client, 1, packet});
            if (packet[0] == 5)
                append(input, {sealed_to_server_from_stranger, 1,
                               Input{4, 11, 0, 0, 0, 0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 0, 0}});
        }
        return input;
    }

    [[nodiscard]] const Token& token() const { return token_; }

private:
    static Bytes seal(Bytes bytes, const Key& key, DatagramBuffer& buffer) {
        constexpr std::size_t head = 1 + sizeof(std::uint64_t);
        if (bytes.size() < head || bytes.size() > head + max_payload_bytes) return bytes;
        return seal_packet(static_cast<PacketType>(1 + (bytes[0] + 5) % 6),
                           load_little_endian<std::uint64_t>(&bytes[1]), bytes.subspan(head), key,
                           default_protocol_id, buffer);
    }

    void give_server(const Address& from, Bytes datagram) {
        std::size_t answered = 0;
        server_.receive(from, datagram, now_, unix_s, [&](const Address& to, Bytes answer) {
            answered += answer.size();
            expect(to == from && answered <= datagram.size(),
                   "an answer goes to the asker, and is no larger");
            keep(to_client, answer);
        });
    }

    void keep(Action action, Bytes datagram) {
        sent_.emplace_back(action, Input(datagram.begin(), datagram.end()));
    }

    Address server_address_ = Address::loopback(Family::v4, 40000);
    Address client_address_ = Address::loopback(Family::v4, 50000);
    Random random_{1};
    Key key_ = random_key(random_);
    Token token_ = *mint_token({.client_id = 1, .servers = {server_address_}}, key_, unix_s, random_);
    SessionTerms terms_ = read_token(token_)->session;
    Instant now_;
    ServerSessions server_ = *ServerSessions::create({.keys = {key_},
                                                      .public_addresses = {server_address_},
                                                      .start_unix_s = unix_s - 1,
                                                      .max_sessions = 2,
                                                      .max_pending = 2,
                                                      .max_used_tokens = 4},
                                                     random_);
    ClientSession client_ = *ClientSession::create(token_, now_);
    std::vector<std::pair<Action, Input>> sent_;
};

}  // namespace

void run(Bytes input) {
    Ends ends;
    for_each_step(input, [&](const Step& step) { ends.take(step); });
}

std::vector<Input> seeds() {
    Ends ends;
    std::vector<Input> inputs{ends.script_session()};
    const ClaimsBytes claims = encode_claims({.player = PlayerId{1}, .entities = {{1, 4}}});
    const std::string keys = "# two\r\n" + to_hex({}) + "\n" + to_hex({{1}});
    for (const Bytes bytes : {Bytes(ends.token()), Bytes(claims), as_bytes(keys), as_bytes("192.0.2.1:5"),
                              as_bytes("[2001:db8::1]:5")}) {
        append(inputs.emplace_back(), {parse, 0, bytes});
    }
    return inputs;
}

}  // namespace hantei::fuzz
