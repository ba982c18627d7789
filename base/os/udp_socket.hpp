#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "base/core/instant.hpp"
#include "base/core/result.hpp"

namespace hantei {

/// A datagram that has been read.
struct Incoming {
    Address from;
    /// In the caller's buffer, and cut to fit it. With a buffer one byte larger than `max_datagram_bytes`, a
    /// session drops and counts a datagram that was cut.
    Bytes bytes;
};

/// A non-blocking UDP socket, closed on destruction. An IPv6 one also reaches IPv4 peers where the system
/// allows it. Sending and receiving allocate only to describe an error.
class UdpSocket {
public:
    /// A file descriptor, or a Winsock SOCKET.
    using Handle = std::intptr_t;

    /// Opens an unbound socket. The system picks a port at the first send.
    [[nodiscard]] static Result<UdpSocket> open(Family family);
    /// Port 0 lets the system pick one, which `local_address` then gives.
    [[nodiscard]] static Result<UdpSocket> bind(const Address& local);

    UdpSocket(UdpSocket&& other) noexcept;
    UdpSocket& operator=(UdpSocket&& other) noexcept;
    ~UdpSocket();

    /// True if the system took the datagram; false if it had no room, which is ordinary loss.
    [[nodiscard]] Result<bool> send_to(const Address& to, Bytes datagram) const;

    /// The next datagram, or nothing if none is waiting.
    [[nodiscard]] Result<std::optional<Incoming>> receive_from(MutableBytes buffer) const;

    /// True as soon as there is something to read; false after `timeout`, rounded up to a millisecond, or
    /// on a signal.
    [[nodiscard]] Result<bool> wait(Nanos timeout) const;

    /// Asks for these kernel buffer sizes. The system may cap them silently.
    Result<void> set_buffer_sizes(int receive_bytes, int send_bytes) const;
    /// The size of the receive buffer that the system granted, in the units of `set_buffer_sizes`.
    [[nodiscard]] Result<int> receive_buffer_size() const;

    [[nodiscard]] Result<Address> local_address() const;
    [[nodiscard]] Family family() const { return family_; }
    [[nodiscard]] Handle native_handle() const { return handle_; }

private:
    static constexpr Handle closed = -1;

    UdpSocket(Handle handle, Family family) : handle_(handle), family_(family) {}

    Handle handle_;
    Family family_;
};

/// Turns "host:port" into an address, IPv4 if the name has both. A name blocks on the system's resolver; a
/// numeric address never does.
[[nodiscard]] Result<Address> resolve(std::string_view host_and_port);

}  // namespace hantei
