#pragma once

#include <memory>

#include "base/core/function_ref.hpp"
#include "base/os/udp_socket.hpp"

// Many datagrams in one system call, where the system can: on Linux by recvmmsg and sendmmsg, with a run of
// datagrams of one size crossing the kernel as one (GRO and GSO). Elsewhere they go one at a time.

namespace hantei {

class BatchReader {
public:
    /// `waited` is how long the datagram lay in the socket, or zero if the system does not say.
    using Take = FunctionRef<void(const Address& from, Bytes datagram, Nanos waited)>;

    /// The socket must outlive the reader, and be read by nothing else.
    explicit BatchReader(const UdpSocket& socket);
    ~BatchReader();

    /// Reads one batch. Returns false if that left the socket empty.
    bool read(Take take);
    /// How many datagrams the system has dropped because the socket was full, or zero if it does not say.
    [[nodiscard]] std::uint64_t overflows() const;

private:
    struct Buffers;

    const UdpSocket& socket_;
    std::unique_ptr<Buffers> buffers_;
};

/// A datagram that the system refuses is lost like any other, and counted.
class BatchWriter {
public:
    /// The socket must outlive the writer.
    explicit BatchWriter(const UdpSocket& socket);
    ~BatchWriter();

    /// At most `max_datagram_bytes`. It leaves by the next `flush`, in order.
    void send(const Address& to, Bytes datagram);
    void flush();
    [[nodiscard]] std::uint64_t refused() const { return refused_; }

private:
    struct Buffers;

    const UdpSocket& socket_;
    std::unique_ptr<Buffers> buffers_;
    std::uint64_t refused_ = 0;
};

}  // namespace hantei
