#pragma once

#include "protocol/session/packet.hpp"
#include "tests/bench/load/transcript.hpp"
#include "tests/bench/load/wires.hpp"

namespace hantei::bench {

/// Sealed datagrams that hold only a number. Sealing and opening them costs what it does for a real one.
class Blanks {
public:
    /// Valid until the next call.
    [[nodiscard]] Bytes seal(std::uint32_t number, std::size_t datagram_bytes);
    /// Throws if it is not a blank.
    [[nodiscard]] std::uint32_t open(Bytes datagram);

private:
    Key key_{};
    /// So large that it always takes eight bytes.
    std::uint64_t sequence_ = std::uint64_t{1} << 60;
    BodyBuffer body_{};
    DatagramBuffer datagram_{};
};

/// Acts out the peers' side of a transcript with blanks, each numbered as its exchange.
class Mime final : public Senders {
public:
    /// The transcript and the wires must outlive it.
    Mime(const Transcript& transcript, Wires& wires, Instant start);

    [[nodiscard]] Instant next_due() const override;
    void step(Instant now) override;

    /// Of the attacks whose own number came back, as it does from an echo.
    [[nodiscard]] const std::vector<Nanos>& latencies() const { return latencies_; }

private:
    const Transcript& transcript_;
    Wires& wires_;
    Instant start_;
    std::uint32_t next_ = 0;
    Blanks blanks_;
    /// By exchange.
    std::vector<Instant> left_at_;
    std::vector<Nanos> latencies_;
};

}  // namespace hantei::bench
