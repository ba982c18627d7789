#include "base/os/udp_socket.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/os/system.hpp"

namespace hantei {
namespace {

using sockets::Failure;

sockets::Native native(UdpSocket::Handle handle) {
    return static_cast<sockets::Native>(handle);
}

/// Takes a C string, since building a std::string could overwrite errno.
Error failed_to(const char* action) {
    const int error = sockets::last_error();
    return sockets::describe(error, action);
}

}  // namespace

Result<UdpSocket> UdpSocket::open(Family family) {
    sockets::start();
    const sockets::Native handle = sockets::open_udp(family);
    if (handle == sockets::invalid) {
        return failed_to(family == Family::v4 ? "open an IPv4 socket" : "open an IPv6 socket");
    }
    UdpSocket socket(static_cast<Handle>(handle), family);
    if (!sockets::set_non_blocking(handle)) return failed_to("make a socket non-blocking");
    // Asks for dual stack. Some systems forbid it, and the socket then serves IPv6 alone.
    if (family == Family::v6) static_cast<void>(sockets::set_option(handle, IPPROTO_IPV6, IPV6_V6ONLY, 0));
    return socket;
}

Result<UdpSocket> UdpSocket::bind(const Address& local) {
    auto socket = open(local.family());
    if (!socket) return socket;
    const sockets::NativeAddress address = sockets::to_native(local, local.family());
    if (::bind(native(socket->handle_), address.get(), address.size) != 0) {
        const int error = sockets::last_error();
        return sockets::describe(error, "bind " + to_string(local));
    }
    return socket;
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept
    : handle_(std::exchange(other.handle_, closed)), family_(other.family_) {}

UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept {
    UdpSocket taken(std::move(other));
    std::swap(handle_, taken.handle_);
    family_ = taken.family_;
    return *this;
}

UdpSocket::~UdpSocket() {
    if (handle_ != closed) sockets::close(native(handle_));
}

Result<bool> UdpSocket::send_to(const Address& to, Bytes datagram) const {
    if (family_ == Family::v4 && to.family() == Family::v6) {
        return Error{"cannot send to " + to_string(to) + " from an IPv4 socket"};
    }
    if (sockets::send(native(handle_), datagram, sockets::to_native(to, family_))) return true;
    const int error = sockets::last_error();
    if (sockets::classify(error) != Failure::other) return false;
    return sockets::describe(error, "send to " + to_string(to));
}

Result<std::optional<Incoming>> UdpSocket::receive_from(MutableBytes buffer) const {
    for (;;) {
        sockets::NativeAddress from;
        const sockets::Read read = sockets::receive(native(handle_), buffer, from);
        if (read.ok) {
            return std::optional(Incoming{sockets::from_native(from.get()), buffer.first(read.size)});
        }
        const Failure failure = sockets::classify(sockets::last_error());
        if (failure == Failure::would_block) return std::optional<Incoming>();
        if (failure == Failure::other) return failed_to("receive a datagram");
    }
}

Result<bool> UdpSocket::wait(Nanos timeout) const {
    constexpr Nanos longest = Millis(std::numeric_limits<int>::max());
    const auto timeout_ms = std::chrono::ceil<Millis>(std::clamp(timeout, Nanos::zero(), longest)).count();
    const int ready = sockets::poll_readable(native(handle_), static_cast<int>(timeout_ms));
    if (ready >= 0) return ready > 0;
    if (sockets::classify(sockets::last_error()) == Failure::interrupted) return false;
    return failed_to("wait for a datagram");
}

Result<void> UdpSocket::set_buffer_sizes(int receive_bytes, int send_bytes) const {
    if (!sockets::set_option(native(handle_), SOL_SOCKET, SO_RCVBUF, receive_bytes) ||
        !sockets::set_option(native(handle_), SOL_SOCKET, SO_SNDBUF, send_bytes)) {
        return failed_to("size a socket's buffers");
    }
    return {};
}

Result<int> UdpSocket::receive_buffer_size() const {
    int bytes = 0;
    socklen_t size = sizeof bytes;
    if (getsockopt(native(handle_), SOL_SOCKET, SO_RCVBUF, reinterpret_cast<char*>(&bytes), &size) != 0)
        return failed_to("read a socket's buffer size");
#ifdef __linux__
    // Linux reports twice what it granted, to cover its own bookkeeping: see socket(7).
    bytes /= 2;
#endif
    return bytes;
}

Result<Address> UdpSocket::local_address() const {
    sockets::NativeAddress local;
    if (getsockname(native(handle_), local.get(), &local.size) != 0)
        return failed_to("read a socket's address");
    return sockets::from_native(local.get());
}

}  // namespace hantei
