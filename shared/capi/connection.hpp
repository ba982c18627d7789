#pragma once

#include "base/os/batch.hpp"
#include "shared/capi/boundary.hpp"
#include "shared/net/client_channel.hpp"

namespace hantei::capi {

/// The thin shell around a `ClientChannel`: the one place in the library that has a socket.
struct Connection {
    struct Port {
        explicit Port(UdpSocket opened) : socket(std::move(opened)) {}

        UdpSocket socket;
        BatchWriter writer{socket};
    };

    /// `peer` is the client or the host, and must outlive the connection.
    template <typename Peer>
    Connection(std::shared_ptr<Registry> registry, Peer& peer, bool can_open)
        : handle(std::move(registry), *this),
          channel(peer.channel()),
          receive([&peer](const Address& from, Bytes datagram, Instant now) {
              peer.receive_datagram(from, datagram, now);
          }),
          steady([&peer](Instant now) { return peer.steady(now); }),
          is_allowed(can_open) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { channel.close(); }

    /// Receives what waits in the library's own socket, if it has one.
    void read_socket(Instant now);

    Issued<hantei_connection> handle;
    ClientChannel& channel;
    std::function<void(const Address& from, Bytes datagram, Instant now)> receive;
    std::function<Instant(Instant)> steady;
    /// False for an embedded host and for a client that goes through its host.
    bool is_allowed;
    std::optional<Port> port;
    hantei_connection_info info{};
};

}  // namespace hantei::capi
