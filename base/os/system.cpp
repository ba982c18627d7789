#include "base/os/system.hpp"

#ifndef _WIN32
#include <arpa/inet.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>
#endif

#include <cerrno>
#include <cstring>
#include <system_error>

namespace hantei::sockets {
namespace {

template <typename T>
NativeAddress wrap(const T& address) {
    NativeAddress native;
    std::memcpy(&native.storage, &address, sizeof(T));
    native.size = sizeof(T);
    return native;
}

template <typename T>
T unwrap(const sockaddr* address) {
    T typed{};
    std::memcpy(&typed, address, sizeof(T));
    return typed;
}

int domain_of(Family family) {
    return family == Family::v4 ? AF_INET : AF_INET6;
}

}  // namespace

NativeAddress to_native(const Address& address, Family family) {
    if (family == Family::v4) {
        sockaddr_in v4{};
        v4.sin_family = AF_INET;
        v4.sin_port = htons(address.port());
        std::memcpy(&v4.sin_addr, address.ip_v4().data(), sizeof(Address::V4));
        return wrap(v4);
    }
    sockaddr_in6 v6{};
    v6.sin6_family = AF_INET6;
    v6.sin6_port = htons(address.port());
    std::memcpy(&v6.sin6_addr, address.ip_v6().data(), sizeof(Address::V6));
    return wrap(v6);
}

Address from_native(const sockaddr* address) {
    if (address->sa_family == AF_INET) {
        const auto v4 = unwrap<sockaddr_in>(address);
        Address::V4 ip{};
        std::memcpy(ip.data(), &v4.sin_addr, ip.size());
        return Address::v4(ip, ntohs(v4.sin_port));
    }
    const auto v6 = unwrap<sockaddr_in6>(address);
    Address::V6 ip{};
    std::memcpy(ip.data(), &v6.sin6_addr, ip.size());
    return Address::v6(ip, ntohs(v6.sin6_port));
}

Error describe(int error, const std::string& action) {
    return {"cannot " + action + ": " + std::system_category().message(error)};
}

bool set_option(Native socket, int level, int option, int value) {
    return setsockopt(socket, level, option, reinterpret_cast<const char*>(&value), sizeof(value)) == 0;
}

#ifdef _WIN32

int last_error() {
    return WSAGetLastError();
}

Failure classify(int error) {
    if (error == WSAEWOULDBLOCK || error == WSAENOBUFS) return Failure::would_block;
    if (error == WSAEINTR) return Failure::interrupted;
    if (error == WSAECONNRESET || error == WSAENETRESET) return Failure::stale_report;
    return Failure::other;
}

void start() {
    // WSACleanup is never called, since that is unsafe while a DLL unloads. A failure shows in the next call.
    [[maybe_unused]] static const int status = [] {
        WSADATA data;
        return WSAStartup(MAKEWORD(2, 2), &data);
    }();
}

Native open_udp(Family family) {
    return WSASocketW(domain_of(family), SOCK_DGRAM, IPPROTO_UDP, nullptr, 0,
                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

bool set_non_blocking(Native socket) {
    u_long on = 1;
    return ioctlsocket(socket, FIONBIO, &on) == 0;
}

void close(Native socket) {
    closesocket(socket);
}

bool send(Native socket, Bytes datagram, const NativeAddress& to) {
    return sendto(socket, reinterpret_cast<const char*>(datagram.data()), static_cast<int>(datagram.size()),
                  0, to.get(), to.size) != SOCKET_ERROR;
}

Read receive(Native socket, MutableBytes buffer, NativeAddress& from) {
    const int size = recvfrom(socket, reinterpret_cast<char*>(buffer.data()), static_cast<int>(buffer.size()),
                              0, from.get(), &from.size);
    if (size != SOCKET_ERROR) return {true, static_cast<std::size_t>(size)};
    if (last_error() == WSAEMSGSIZE) return {true, buffer.size()};
    // Winsock refuses to read from a socket that has no port yet, where others find nothing waiting.
    if (last_error() == WSAEINVAL) WSASetLastError(WSAEWOULDBLOCK);
    return {};
}

int poll_readable(Native socket, int timeout_ms) {
    WSAPOLLFD wanted{socket, POLLRDNORM, 0};
    return WSAPoll(&wanted, 1, timeout_ms);
}

#else

int last_error() {
    return errno;
}

Failure classify(int error) {
    if (error == EAGAIN || error == ENOBUFS) return Failure::would_block;
    if (error == EINTR) return Failure::interrupted;
    if (error == ECONNREFUSED) return Failure::stale_report;
    return Failure::other;
}

void start() {}

Native open_udp(Family family) {
#ifdef SOCK_CLOEXEC
    return ::socket(domain_of(family), SOCK_DGRAM | SOCK_CLOEXEC, IPPROTO_UDP);
#else
    const Native socket = ::socket(domain_of(family), SOCK_DGRAM, IPPROTO_UDP);
    if (socket != invalid) fcntl(socket, F_SETFD, FD_CLOEXEC);
    return socket;
#endif
}

bool set_non_blocking(Native socket) {
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0;
}

void close(Native socket) {
    ::close(socket);
}

bool send(Native socket, Bytes datagram, const NativeAddress& to) {
    return sendto(socket, datagram.data(), datagram.size(), 0, to.get(), to.size) >= 0;
}

Read receive(Native socket, MutableBytes buffer, NativeAddress& from) {
    const ssize_t size = recvfrom(socket, buffer.data(), buffer.size(), 0, from.get(), &from.size);
    if (size < 0) return {};
    return {true, static_cast<std::size_t>(size)};
}

int poll_readable(Native socket, int timeout_ms) {
    pollfd wanted{socket, POLLIN, 0};
    return poll(&wanted, 1, timeout_ms);
}

#endif

}  // namespace hantei::sockets
