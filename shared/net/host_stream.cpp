#include "shared/net/host_stream.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr std::size_t room_for_commands = 256;

std::size_t room_for_roster(const Game& game) {
    return 64 + 2 * std::size_t{game.rules.max_players};
}

RateLimit pace_for(const Game& game) {
    const std::uint32_t per_tick = 2 * host_packets_per_tick(game);
    return {per_tick * static_cast<std::uint32_t>(game.rules.time.tick_rate.hz), per_tick};
}

}  // namespace

std::uint32_t host_stream_window(const Game& game) {
    const TimeRules& time = game.rules.time;
    const auto ticks = static_cast<std::size_t>(time.tick_rate.hz * time.max_view_age.count() / 1000 + 1);
    const std::size_t per_tick = max_parts_per_tick(game) + game.rules.max_players / 4 + 1;
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(ticks * per_tick, 256, 16384));
}

std::uint32_t host_packets_per_tick(const Game& game) {
    const std::size_t data = max_parts_per_tick(game) + 2 * std::size_t{game.rules.max_players};
    return static_cast<std::uint32_t>(data + max_parity_rows * (data / max_parity_group + 1));
}

HostStream::HostStream(const Game& game, ClientChannel& channel)
    : game_(game),
      channel_(channel),
      parts_per_tick_(max_parts_per_tick(game)),
      sender_(host_stream_window(game) + parts_per_tick_ + room_for_commands + room_for_roster(game),
              pace_for(game)) {}

bool HostStream::has_room_for_tick() const {
    return channel_.id() != ChannelId::none &&
           sender_.room() > room_for_roster(game_) + room_for_commands + parts_per_tick_;
}

bool HostStream::has_room_for_command() const {
    return channel_.id() != ChannelId::none && sender_.room() > room_for_roster(game_);
}

bool HostStream::has_room_for_roster_change() const {
    return channel_.id() != ChannelId::none && sender_.room() >= 2;
}

void HostStream::add(const MatchCommand& command) {
    const std::size_t cost = wire_cost::of(command);
    if (open_.commands.full() || open_cost_ + cost > wire_cost::stream_room) seal();
    open_.commands.push_back(command);
    open_cost_ += cost;
}

void HostStream::add(const Samples& samples) {
    const auto add_part = [&](const Samples& part) {
        if (open_cost_ + wire_cost::of(part.poses) > wire_cost::stream_room) seal();
        open_.samples = part;
        poses_added_ += part.poses.heads.size();
        if (poses_added_ >= part.roster_size) poses_added_ = 0;
        seal(poses_added_ == 0);
    };
    for_each_part(samples, game_.rigs, add_part, wire_cost::stream_room);
}

void HostStream::seal(bool ends_tick) {
    if (open_.commands.empty() && !open_.samples) return;
    open_.channel = channel_.id();
    open_.sequence = sender_.next_sequence();
    sender_.push(encode(open_), ends_tick);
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
    const auto send = [&](Bytes payload) { channel_.send_payload(payload, now); };
    const auto send_parity = [&](const Parity& parity) {
        HostPacket packet;
        packet.channel = channel_.id();
        packet.parity = parity;
        send(encode(packet));
    };
    channel_.send_batch([&] {
        sender_.flush(now, {trip.smoothed(), trip.timeout() + max_stream_ack_delay, send, send_parity});
    });
}

void HostStream::restart() {
    sender_.reset();
    open_.commands.clear();
    open_cost_ = poses_added_ = 0;
}

}  // namespace hantei
