#pragma once

#include "base/core/bytes.hpp"
#include "base/core/fixed_vector.hpp"
#include "client-sim/dice.hpp"
#include "client-sim/net/scheduler.hpp"
#include "client-sim/net/trace.hpp"

namespace hantei::sim {

/// What is wrong with a path. All but the round trip apply to each direction on its own.
struct Impairment {
    /// Half of it each way.
    double rtt_ms = 0;
    /// Each datagram's delay moves by up to this much, evenly either way, but it overtakes no other.
    double jitter_ms = 0;
    double loss_percent = 0;
    /// The mean number of datagrams lost in a row. At 1, each is lost on its own chance.
    double burst = 1;
    double duplicate_percent = 0;
    /// These are held for another 10 to 40 ms, and so overtaken.
    double reorder_percent = 0;
};

/// One direction of a path. It decides each datagram's fate.
class LinkDirection {
public:
    /// The trace, which may be null, adds to the round trip, and is read from `trace_offset` on.
    LinkDirection(const Impairment& impairment, const Trace* trace, Nanos trace_offset, Dice dice)
        : impairment_(impairment), trace_(trace), trace_offset_(trace_offset), dice_(dice) {}

    /// When the copies of a datagram that is sent now arrive: none, one or two.
    [[nodiscard]] FixedVector<Instant, 2> arrivals(Instant now);
    /// How long a datagram that is sent now takes, without jitter.
    [[nodiscard]] Nanos delay(Instant now) const;

private:
    [[nodiscard]] bool loses();

    Impairment impairment_;
    const Trace* trace_;
    Nanos trace_offset_;
    Dice dice_;
    bool losing_ = false;
    Instant last_arrival_{};
};

/// Payload bytes, as sent: with those that are then lost, and without IP and UDP headers.
struct Traffic {
    std::uint64_t up = 0, down = 0;

    Traffic& operator+=(const Traffic& other) {
        up += other.up;
        down += other.down;
        return *this;
    }
};

/// A peer's path to everyone else. Up is away from the peer. Nothing arrives within the call that sends it.
class Link {
public:
    using Receiver = std::function<void(Bytes)>;

    Link(Scheduler& scheduler, const Impairment& impairment, const Trace* trace, Dice dice);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    void send_up(Bytes datagram, Receiver receiver);
    void send_down(Bytes datagram, Receiver receiver);
    /// For a message that stays a plain value, and would take `size` bytes.
    void send_up(std::size_t size, Task arrive);
    void send_down(std::size_t size, Task arrive);

    /// The peer reads nothing until then: what arrives waits, as in a socket.
    void stall_until(Instant until) { stalled_until_ = until; }
    /// Loses everything that is sent from now on.
    void cut() { is_cut_ = true; }
    [[nodiscard]] bool is_cut() const { return is_cut_; }

    /// How long a datagram that the peer sends now takes, without jitter.
    [[nodiscard]] Nanos one_way() const { return up_.delay(scheduler_.now()); }
    [[nodiscard]] const Traffic& traffic() const { return traffic_; }

private:
    Link(Scheduler& scheduler, const Impairment& impairment, const Trace* trace, Nanos trace_offset,
         const Dice& dice);

    void carry(LinkDirection& direction, Task arrive);

    Scheduler& scheduler_;
    LinkDirection up_, down_;
    Traffic traffic_;
    Instant stalled_until_{};
    bool is_cut_ = false;
};

}  // namespace hantei::sim
