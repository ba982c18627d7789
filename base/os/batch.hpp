#pragma once

#include <memory>

#include "base/core/function_ref.hpp"
#include "base/os/udp_socket.hpp"

// Batched UDP I/O. Linux uses recvmmsg and sendmmsg, with GRO and GSO for runs of equal-sized datagrams.
// Other systems make one call for each datagram.
//
// On Linux, a reader whose socket is bound to a wildcard address marks each sender with the local address
// that it sent to (`Address::via`), and a writer sends from the address in that mark. Otherwise the routing
// table would pick a reply's source, and a client that had asked at another address would ignore it.

namespace hantei {

class BatchReader {
public:
    /// `waited` is how long the datagram lay in the socket, or zero if the system does not say.
    using OnDatagram = FunctionRef<void(const Address& from, Bytes datagram, Nanos waited)>;

    /// The socket must outlive the reader, and be read by nothing else.
    explicit BatchReader(const UdpSocket& socket);
    ~BatchReader();

    /// Reads one batch. Returns false if that left the socket empty.
    bool read(OnDatagram on_datagram);
    /// How many datagrams the system has dropped because the socket was full, or zero if it does not say.
    [[nodiscard]] std::uint64_t overflows() const;

private:
    struct Buffers;

    const UdpSocket& socket_;
    std::unique_ptr<Buffers> buffers_;
};

/// Sends datagrams in batches. One that the system refuses is counted and dropped.
class BatchWriter {
public:
    /// The socket must outlive the writer.
    explicit BatchWriter(const UdpSocket& socket);
    ~BatchWriter();

    /// Queues a datagram of at most `max_datagram_bytes`. It is sent, in order, by the next `flush` at the
    /// latest.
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
