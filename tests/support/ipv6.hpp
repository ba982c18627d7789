#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "tests/support/catch.hpp"

namespace hantei::test {

/// False, with a warning, only if the system has no IPv6 or no ::1. It asks the system itself, so that a
/// fault in Hantei's sockets cannot make a test skip.
inline bool has_ipv6_loopback() {
    sockaddr_in6 address{};
    address.sin6_family = AF_INET6;
    address.sin6_addr = in6addr_loopback;
    const int probe = ::socket(AF_INET6, SOCK_DGRAM, 0);
    const bool is_bound =
        probe >= 0 && ::bind(probe, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
    const bool is_absent = !is_bound && (errno == EAFNOSUPPORT || errno == EADDRNOTAVAIL);
    if (probe >= 0) ::close(probe);
    if (is_absent) WARN("IPv6 is skipped: this system has no ::1");
    return !is_absent;
}

}  // namespace hantei::test
