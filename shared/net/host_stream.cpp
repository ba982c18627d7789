#include "shared/net/host_stream.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr std::size_t room_for_commands = 256;
/// How many of the game's largest ticks can wait for an acknowledgement. Smaller ticks take less room.
constexpr std::size_t ticks_kept = 8;

}  // namespace

HostStream::HostStream(const Game& game, ClientChannel& channel)
    : channel_(channel),
      parts_per_tick_(max_parts_per_tick(game)),
      sender_(2 * room_for_commands + ticks_kept * parts_per_tick_ + game.rules.max_players) {}

bool HostStream::has_room_for_tick() const {
    return channel_.id() != ChannelId::none && sender_.room() > room_for_commands + parts_per_tick_;
}

bool HostStream::has_room_for_command() const {
    return channel_.id() != ChannelId::none && sender_.room() >= 2;
}

void HostStream::add(const MatchCommand& command) {
    const std::size_t cost = wire_cost::of(command);
    if (open_.commands.full() || open_cost_ + cost > wire_cost::poses_room) seal();
    open_.commands.push_back(command);
    open_cost_ += cost;
}

void HostStream::add(const Samples& samples) {
    if (open_cost_ + wire_cost::of(samples.poses) > wire_cost::poses_room) seal();
    open_.samples = samples;
    seal();
}

void HostStream::seal() {
    if (open_.commands.empty() && !open_.samples) return;
    open_.channel = channel_.id();
    open_.sequence = sender_.next_sequence();
    sender_.push(encode(open_));
    open_.commands.clear();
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
    channel_.send_batch([&] {
        sender_.flush(now, trip.smoothed(), trip.timeout() + max_stream_ack_delay,
                      [&](Bytes payload) { channel_.send_payload(payload, now); });
    });
}

void HostStream::restart() {
    sender_.reset();
    open_.commands.clear();
    open_cost_ = 0;
}

}  // namespace hantei
