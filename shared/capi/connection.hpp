#pragma once

#include "base/os/batch.hpp"
#include "shared/capi/boundary.hpp"
#include "shared/net/client_channel.hpp"

namespace hantei::capi {

/// The thin shell around an uplink: the one place in the library that has a socket.
struct Connection {
    struct Port {
        explicit Port(UdpSocket opened) : socket(std::move(opened)) {}

        UdpSocket socket;
        BatchWriter writer{socket};
    };

    /// The uplink must outlive it.
    Connection(std::shared_ptr<Registry> registry, ClientChannel& the_uplink, bool can_open)
        : handle(std::move(registry), *this), channel(the_uplink), is_allowed(can_open) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { channel.close(); }

    /// Hands the uplink what waits in the library's own socket, if it has one.
    void read_socket(Instant now);

    Issued<hantei_connection> handle;
    ClientChannel& channel;
    /// False for an embedded host and for a client that goes through its host.
    bool is_allowed;
    std::optional<Port> port;
    hantei_connection_info info{};
};

}  // namespace hantei::capi
