#include "shared/capi/connection.hpp"

#include <sodium.h>

using namespace hantei;
using namespace hantei::capi;

namespace {

static_assert(HANTEI_TOKEN_SIZE == token_bytes && HANTEI_MAX_DATAGRAM >= max_datagram_bytes);

/// So that a flood cannot hold up a frame for ever.
constexpr int max_datagrams_per_update = 4096;
constexpr int socket_buffer_bytes = 1 << 20;

hantei_address address_to_c(const Address& address) {
    const bool is_v4 = address.family() == Family::v4;
    hantei_address converted{static_cast<std::uint8_t>(is_v4 ? 4 : 6), {}, address.port()};
    std::copy(address.ip_v6().begin() + (is_v4 ? 12 : 0), address.ip_v6().end(), converted.bytes);
    return converted;
}

Address address_from_c(const hantei_address& address) {
    const std::uint8_t* bytes = address.bytes;
    if (address.family == 4) return Address::v4({bytes[0], bytes[1], bytes[2], bytes[3]}, address.port);
    return Address::v6(std::to_array(address.bytes), address.port);
}

Result<UdpSocket> socket_for(const ServerList& servers) {
    const auto is_v6 = [](const Address& server) { return server.family() == Family::v6; };
    auto socket =
        UdpSocket::open(std::any_of(servers.begin(), servers.end(), is_v6) ? Family::v6 : Family::v4);
    if (!socket && !std::all_of(servers.begin(), servers.end(), is_v6)) socket = UdpSocket::open(Family::v4);
    // The system's default buffers will do if it refuses.
    if (socket) (void)socket->set_buffer_sizes(socket_buffer_bytes, socket_buffer_bytes);
    return socket;
}

/// Decodes base64 into `room`, ignoring white space. Anything else comes back as it is, for the session to
/// check.
Bytes decode_if_text(Bytes token, Token& room) {
    std::size_t size = 0;
    const bool is_text =
        token.size() > room.size() &&
        sodium_base642bin(room.data(), room.size(), reinterpret_cast<const char*>(token.data()), token.size(),
                          " \t\r\n", &size, nullptr, sodium_base64_VARIANT_ORIGINAL) == 0;
    return is_text && size == room.size() ? Bytes(room) : token;
}

CallResult open(Connection& connection, const hantei_connection_def& def, Instant now) {
    if (!connection.is_allowed) {
        return Failure{Failure::Code::not_allowed,
                       "an embedded host, or a client with send_to_host, has no connection to open"};
    }
    if (def.token == nullptr || def.timeout_ms == 0)
        return invalid("a connection needs a token and a timeout");
    Token decoded{};
    const Bytes token =
        decode_if_text({static_cast<const std::uint8_t*>(def.token), def.token_size}, decoded);
    auto session = ClientSession::create(token, now, {.max_silence = Millis(def.timeout_ms)});
    if (!session) return failure_of(Failure::Code::bad_data, session.error().message.c_str());

    if (def.send != nullptr) {
        connection.channel.open(*std::move(session),
                                [send = def.send, user = def.user](const Address& to, Bytes datagram) {
                                    const hantei_address address = address_to_c(to);
                                    send(user, &address, datagram.data(), datagram.size());
                                });
        connection.port.reset();
        return {};
    }
    // A new port each time: the server ignores an address for as long as it holds that address's old session.
    auto socket = socket_for(session->servers());
    if (!socket) return failure_of(Failure::Code::system_error, socket.error().message.c_str());
    connection.channel.close();
    BatchWriter& writer = connection.port.emplace(*std::move(socket)).writer;
    connection.channel.open(
        *std::move(session), [&writer](const Address& to, Bytes datagram) { writer.send(to, datagram); },
        [&writer] { writer.flush(); });
    return {};
}

}  // namespace

void Connection::read_socket(Instant now) {
    if (!port) return;
    std::array<std::uint8_t, max_datagram_bytes + 1> buffer;
    for (int count = 0; count < max_datagrams_per_update; ++count) {
        const auto received = port->socket.receive_from(buffer);
        if (!received || !received->has_value()) return;
        const Incoming& incoming = received->value();
        receive(incoming.from, incoming.bytes, now);
    }
}

hantei_status hantei_connection_def_init(hantei_connection_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_connection_open(hantei_connection* connection, const hantei_connection_def* def,
                                     int64_t now_ns) {
    return call(__func__, connection, {def}, [&](Connection& self) -> CallResult {
        const auto read = read_def(def);
        if (!read) return read.error();
        return is_instant(now_ns) ? open(self, *read, self.steady(instant(now_ns))) : bad_instant;
    });
}

hantei_status hantei_connection_close(hantei_connection* connection) {
    return call(__func__, connection, {}, [&](Connection& self) -> CallResult {
        self.channel.close();
        self.port.reset();
        return {};
    });
}

hantei_status hantei_connection_receive(hantei_connection* connection, const hantei_address* from,
                                        const void* datagram, size_t size, int64_t now_ns) {
    return call(__func__, connection, {from}, [&](Connection& self) -> CallResult {
        if (datagram == nullptr && size > 0) return invalid("the datagram is null");
        if (from->family != 4 && from->family != 6) return invalid("an address's family must be 4 or 6");
        if (!is_instant(now_ns)) return bad_instant;
        self.receive(address_from_c(*from), {static_cast<const std::uint8_t*>(datagram), size},
                     instant(now_ns));
        return {};
    });
}

hantei_status hantei_connection_describe(hantei_connection* connection, const hantei_connection_info** info) {
    return call(__func__, connection, {info}, [&](Connection& self) -> CallResult {
        const ClientChannel& channel = self.channel;
        const Traffic traffic = channel.traffic();
        self.info = {static_cast<hantei_connection_state>(channel.state()),
                     channel.ending(),
                     std::chrono::duration<double, std::milli>(channel.round_trip().smoothed()).count(),
                     traffic.bytes_sent,
                     traffic.bytes_received,
                     traffic.dropped};
        *info = &self.info;
        return {};
    });
}
