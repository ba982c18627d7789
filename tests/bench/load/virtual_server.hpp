#pragma once

#include "server/core/shard.hpp"
#include "tests/bench/load/load.hpp"
#include "tests/bench/load/transcript.hpp"

namespace hantei::bench {

/// A load and the server's own shard on a virtual clock, with no kernel between them.
class VirtualServer final : Wires {
public:
    explicit VirtualServer(const Workload& workload);

    /// Returns the real time that the shard took.
    Nanos run(Nanos span);
    [[nodiscard]] Transcript transcribe(Nanos span);
    [[nodiscard]] LoadCounts take_counts() { return load_.take_counts(); }

private:
    /// Datagrams, back to back.
    struct Queue {
        std::vector<std::uint8_t> bytes;
        /// Each one's size, and when it came.
        std::vector<std::pair<std::size_t, Instant>> heads;

        void push(Bytes datagram, Instant now);
        void drain(Take take);
    };

    void send(std::size_t peer, Bytes datagram) override;
    Instant flush(std::size_t peer, bool has_attack) override;
    void receive(std::size_t peer, Take take) override;

    Load::Server server_;
    Instant now_;
    std::unique_ptr<Shard> shard_;
    Queue sent_;
    /// By peer.
    std::vector<Queue> inboxes_;
    Nanos spent_{};
    std::optional<Transcript> transcript_;
    Instant transcribed_from_;
    Load load_;
};

}  // namespace hantei::bench
