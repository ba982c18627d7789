#pragma once

// What differs between Berkeley sockets and Winsock. Only this folder's .cpp files include it.

#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

#include <cstddef>
#include <string>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "base/core/result.hpp"

namespace hantei::sockets {

#ifdef _WIN32
using Native = SOCKET;
inline constexpr Native invalid = INVALID_SOCKET;
#else
using Native = int;
inline constexpr Native invalid = -1;
#endif

struct NativeAddress {
    sockaddr_storage storage{};
    socklen_t size = sizeof(sockaddr_storage);

    [[nodiscard]] sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
};

/// Converts an address for a socket of `family`. An IPv4 socket can only be given an IPv4 address.
[[nodiscard]] NativeAddress to_native(const Address& address, Family family);
[[nodiscard]] Address from_native(const sockaddr* address);

enum class Failure {
    would_block,
    interrupted,
    /// An ICMP error for an earlier datagram, such as port unreachable. It says nothing about this call.
    stale_report,
    other,
};

/// The error of the last call that failed on this thread. Read it before calling anything else.
[[nodiscard]] int last_error();
[[nodiscard]] Failure classify(int error);
/// "cannot <action>: <the system's message>".
[[nodiscard]] Error describe(int error, const std::string& action);

/// Starts Winsock, once. Elsewhere it does nothing.
void start();

/// A UDP socket that child processes do not inherit, or `invalid`.
[[nodiscard]] Native open_udp(Family family);
[[nodiscard]] bool set_non_blocking(Native socket);
[[nodiscard]] bool set_option(Native socket, int level, int option, int value);
void close(Native socket);

[[nodiscard]] bool send(Native socket, Bytes datagram, const NativeAddress& to);

struct Read {
    bool ok = false;
    std::size_t size = 0;
};
[[nodiscard]] Read receive(Native socket, MutableBytes buffer, NativeAddress& from);

/// Positive if readable, zero on timeout, negative on failure.
[[nodiscard]] int poll_readable(Native socket, int timeout_ms);

}  // namespace hantei::sockets
