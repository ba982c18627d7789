#pragma once

#include "protocol/socket/udp_socket.hpp"
#include "shared/capi/boundary.hpp"
#include "shared/client/uplink.hpp"

/// The thin shell around an uplink: the one place in the library that has a socket.
struct hantei_connection {
    /// The uplink must outlive it.
    hantei_connection(hantei::Uplink& the_uplink, bool can_open) : uplink(the_uplink), is_allowed(can_open) {}
    hantei_connection(const hantei_connection&) = delete;
    hantei_connection& operator=(const hantei_connection&) = delete;
    ~hantei_connection() { uplink.close(); }

    /// Hands the uplink what waits in the library's own socket, if it has one.
    void read_socket(hantei::Instant now);

    hantei::Uplink& uplink;
    /// False for an embedded host and for a client that goes through its host.
    bool is_allowed;
    std::optional<hantei::UdpSocket> socket;
    hantei_connection_info info{};
};
