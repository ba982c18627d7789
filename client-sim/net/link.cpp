#include "client-sim/net/link.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double min_reorder_ms = 10, max_reorder_ms = 40;
constexpr double max_duplicate_lag_ms = 10;

Task delivery(Bytes datagram, Link::Receiver receiver) {
    return [copy = std::vector(datagram.begin(), datagram.end()), to = std::move(receiver)] { to(copy); };
}

Nanos offset_into(const Trace* trace, Dice dice) {
    return trace == nullptr ? Nanos{} : from_seconds(dice.between(0, to_seconds(trace->length())));
}

}  // namespace

/// Gilbert's model: a chain of two states, one of which loses everything.
bool LinkDirection::loses() {
    const double loss = impairment_.loss_percent / 100;
    // Chance alone gives runs of this length, and no chain with that loss gives shorter ones.
    if (loss >= 1 || impairment_.burst <= 1 / (1 - loss)) return dice_.chance(loss);
    const double recovery = 1 / impairment_.burst;
    losing_ = dice_.chance(losing_ ? 1 - recovery : recovery * loss / (1 - loss));
    return losing_;
}

Nanos LinkDirection::delay(Instant now) const {
    const Nanos traced =
        trace_ != nullptr ? trace_->round_trip_at(now.time_since_epoch() + trace_offset_) : Nanos{};
    return (from_ms(impairment_.rtt_ms) + traced) / 2;
}

FixedVector<Instant, 2> LinkDirection::arrivals(Instant now) {
    if (loses()) return {};
    const Nanos jitter = from_ms(impairment_.jitter_ms * dice_.between(-1, 1));
    last_arrival_ = std::max({now, now + delay(now) + jitter, last_arrival_});

    Instant arrival = last_arrival_;
    if (dice_.chance(impairment_.reorder_percent / 100)) {
        arrival += from_ms(dice_.between(min_reorder_ms, max_reorder_ms));
    }
    if (!dice_.chance(impairment_.duplicate_percent / 100)) return {arrival};
    return {arrival, arrival + from_ms(dice_.between(0, max_duplicate_lag_ms))};
}

Link::Link(Scheduler& scheduler, const Impairment& impairment, const Trace* trace, Dice dice)
    : Link(scheduler, impairment, trace, offset_into(trace, dice), dice) {}

Link::Link(Scheduler& scheduler, const Impairment& impairment, const Trace* trace, Nanos trace_offset,
           const Dice& dice)
    : scheduler_(scheduler),
      up_(impairment, trace, trace_offset, dice.fork(1)),
      down_(impairment, trace, trace_offset, dice.fork(2)) {}

void Link::send_up(Bytes datagram, Receiver receiver) {
    send_up(datagram.size(), delivery(datagram, std::move(receiver)));
}

void Link::send_down(Bytes datagram, Receiver receiver) {
    send_down(datagram.size(), delivery(datagram, std::move(receiver)));
}

void Link::send_up(std::size_t size, Task arrive) {
    traffic_.up += size;
    carry(up_, std::move(arrive));
}

void Link::send_down(std::size_t size, Task arrive) {
    traffic_.down += size;
    carry(down_, [this, read = std::move(arrive)] {
        if (scheduler_.now() < stalled_until_) {
            scheduler_.at(stalled_until_, read);
        } else {
            read();
        }
    });
}

void Link::carry(LinkDirection& direction, Task arrive) {
    if (is_cut_) return;
    const auto arrivals = direction.arrivals(scheduler_.now());
    if (arrivals.size() == 2) scheduler_.at(arrivals[1], arrive);
    if (!arrivals.empty()) scheduler_.at(arrivals[0], std::move(arrive));
}

}  // namespace hantei::sim
