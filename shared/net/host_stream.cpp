#include "shared/net/host_stream.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr std::size_t room_for_orders = 256;
/// Of the fullest ticks that the game allows; most matches get far more from the same room.
constexpr std::size_t ticks_kept = 8;

}  // namespace

HostStream::HostStream(const Game& game, ClientChannel& channel)
    : channel_(channel),
      parts_per_tick_(max_parts_per_tick(game)),
      sender_(2 * room_for_orders + ticks_kept * parts_per_tick_ + game.rules.max_players) {}

bool HostStream::has_room_for_tick() const {
    return channel_.seat() != ChannelId::none && sender_.room() > room_for_orders + parts_per_tick_;
}

bool HostStream::has_room_for_order() const {
    return channel_.seat() != ChannelId::none && sender_.room() >= 2;
}

void HostStream::add(const MatchCommand& order) {
    const std::size_t cost = wire_cost::of(order);
    if (open_.orders.full() || open_cost_ + cost > wire_cost::poses_room) seal();
    open_.orders.push_back(order);
    open_cost_ += cost;
}

void HostStream::add(const Samples& samples) {
    if (open_cost_ + wire_cost::of(samples.poses) > wire_cost::poses_room) seal();
    open_.samples = samples;
    seal();
}

void HostStream::seal() {
    if (open_.orders.empty() && !open_.samples) return;
    open_.seat = channel_.seat();
    open_.sequence = sender_.next_sequence();
    sender_.push(encode(open_));
    open_.orders.clear();
    open_.samples.reset();
    open_cost_ = 0;
}

void HostStream::flush(Instant now) {
    seal();
    resend(now);
}

void HostStream::resend(Instant now) {
    if (!channel_.is_welcomed()) return;
    const RoundTrip& trip = channel_.round_trip();
    channel_.together([&] {
        sender_.flush(now, trip.smoothed(), trip.timeout() + max_stream_ack_delay,
                      [&](Bytes payload) { channel_.send_payload(payload, now); });
    });
}

void HostStream::restart() {
    sender_.reset();
    open_.orders.clear();
    open_cost_ = 0;
}

}  // namespace hantei
