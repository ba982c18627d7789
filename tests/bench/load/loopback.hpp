#pragma once

#include <vector>

#include "base/os/batch.hpp"
#include "tests/bench/load/wires.hpp"

namespace hantei::bench {

/// A real socket for each peer. Arrivals are the kernel's own stamps, so a peer may read late.
class Loopback final : public Wires {
public:
    /// Throws if the system has too few sockets to give.
    Loopback(std::size_t peers, const Address& server);

    void send(std::size_t peer, Bytes datagram) override;
    Instant flush(std::size_t peer, bool has_attack) override;
    void receive(std::size_t peer, Take take) override;

    [[nodiscard]] std::vector<Address> addresses() const;
    /// So far.
    [[nodiscard]] std::uint64_t datagrams() const { return datagrams_; }

private:
    struct Port {
        explicit Port(UdpSocket bound) : socket(std::move(bound)) {}

        UdpSocket socket;
        BatchReader reader{socket};
        BatchWriter writer{socket};
    };

    Address server_;
    std::vector<std::unique_ptr<Port>> ports_;
    /// Both ways.
    std::uint64_t datagrams_ = 0;
};

/// With buffers as large as a server's. Throws if it cannot be had.
[[nodiscard]] UdpSocket loopback_socket();

/// Runs the frames that are due before `until`, each at its time. Returns how late the last one was.
Nanos play(Senders& senders, Instant until);

}  // namespace hantei::bench
