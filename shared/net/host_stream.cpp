#include "shared/net/host_stream.hpp"

#include "shared/wire/prop_batch.hpp"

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

/// How a packet keeps its place in the stream while others are missing, from the freest to the strictest.
/// Commands never overtake each other.
enum class Ordering : std::uint8_t {
    /// It may overtake ticks, and ticks may overtake it.
    loose,
    /// It may overtake ticks, but nothing overtakes it.
    barrier,
    /// It overtakes nothing, and nothing overtakes it.
    strict,
};

Ordering ordering_of(const MatchCommand& command) {
    // No rule of time applies to the host's own attack. A player's attack, a steer or a commitment would
    // count as late after newer ticks, and waits in the match for any older tick that it needs.
    if (const auto* submit = std::get_if<Submit>(&command)) {
        const bool is_hosts_attack = std::holds_alternative<FromHost>(submit->sender) &&
                                     std::holds_alternative<Attack>(submit->action);
        return is_hosts_attack ? Ordering::loose : Ordering::barrier;
    }
    if (std::holds_alternative<SetName>(command) || std::holds_alternative<InexactReport>(command))
        return Ordering::loose;
    // Health, ends, joins and leaves act on the match as every earlier packet has left it.
    return std::holds_alternative<Commit>(command) || std::holds_alternative<SetWeapon>(command)
               ? Ordering::barrier
               : Ordering::strict;
}

/// The one place that decides whether the server may take a packet early.
Ordering ordering_of(const HostPacket& packet, bool keeps_tick_in_order) {
    Ordering ordering = packet.samples && keeps_tick_in_order ? Ordering::strict : Ordering::loose;
    // The first changes of a generation make the match forget its earlier props.
    if (packet.props) ordering = packet.props->first.serial == 0 ? Ordering::strict : Ordering::barrier;
    // No snapshot may be made before the word that hides a body from it.
    if (!packet.relevance.empty()) ordering = Ordering::barrier;
    for (const MatchCommand& command : packet.commands) {
        ordering = std::max(ordering, ordering_of(command));
    }
    return ordering;
}

/// A larger count of packets or ticks is beyond any window or history, so it means the same as the largest.
std::uint16_t saturated(std::uint64_t count) {
    return static_cast<std::uint16_t>(std::min<std::uint64_t>(count, UINT16_MAX));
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
              pace_for(game)),
      baselines_(game) {}

std::size_t HostStream::spare_room() const {
    const std::size_t kept = room_for_roster(game_) + room_for_commands + parts_per_tick_;
    return channel_.id() != ChannelId::none ? std::max(sender_.room(), kept) - kept : 0;
}

bool HostStream::has_room_for_tick() const {
    return spare_room() > 0;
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
    if (const auto* change = std::get_if<SetHealth>(&command); change != nullptr && change->next_tick)
        keep_next_tick_in_order();
}

bool HostStream::add(const Props& props) {
    if (props_.generation != props.cursor().generation) props_ = {props.cursor().generation, 0};
    const auto add_batch = [&](const PropChanges& changes) {
        seal();
        open_.props = changes;
        seal();
    };
    props_.serial = for_each_batch(props, props_.serial, spare_room(), add_batch, wire_cost::stream_room);
    return props_ == props.cursor();
}

void HostStream::add(const Samples& samples) {
    if (std::exchange(epoch_, samples.epoch) != samples.epoch) keep_next_tick_in_order();
    if (const Tick before = std::exchange(tick_, samples.tick); before != tick_)
        ticks_skipped_ = saturated(static_cast<std::uint64_t>(tick_ - before - 1));
    std::size_t added = 0;
    const auto add_part = [&](const PoseList& poses) {
        if (open_cost_ + wire_cost::of(poses) > wire_cost::stream_room) seal();
        open_.samples.emplace(samples).poses = poses;
        added += poses.heads.size();
        seal(added == samples.poses.heads.size());
    };
    const BaselineUse use{baseline_,
                          next_baseline_end_ ? BaselineSlot::none : PoseBaselines::after(baseline_)};
    PoseBatch batch(game_.rigs, add_part, baselines_, use);
    samples.poses.for_each(game_.rigs, [&](const PoseView& pose) { batch.add(pose); });
    batch.finish();
    if (use.kept_in == BaselineSlot::none) return;
    PoseBaseline& kept = baselines_[use.kept_in];
    kept.clear();
    samples.poses.for_each(game_.rigs, [&](const PoseView& pose) { kept.add(pose); });
    next_baseline_end_ = sender_.next_sequence();
}

void HostStream::acknowledge(const StreamAck& ack, Instant now) {
    sender_.acknowledge(ack, now, channel_.round_trip().smoothed());
    if (!next_baseline_end_ || sender_.first_unacknowledged() < *next_baseline_end_) return;
    baseline_ = PoseBaselines::after(baseline_);
    next_baseline_end_.reset();
}

bool HostStream::add(std::span<const RelevanceOverride> overrides) {
    if (spare_room() <= overrides.size() / max_overrides_per_packet + 1) return false;
    while (!overrides.empty()) {
        seal();
        open_.relevance.assign(overrides.data(), overrides.size());
        overrides = overrides.subspan(open_.relevance.size());
    }
    seal();
    return true;
}

void HostStream::seal(bool ends_tick) {
    if (open_.commands.empty() && !open_.samples && !open_.props && open_.relevance.empty()) return;
    open_.channel = channel_.id();
    open_.sequence = sender_.next_sequence();
    link_open_packet();
    sender_.push(encode(open_), ends_tick);
    open_.commands.clear();
    open_.samples.reset();
    open_.props.reset();
    open_.relevance.clear();
    open_cost_ = 0;
    if (ends_tick) keeps_tick_in_order_ = false;
}

void HostStream::link_open_packet() {
    const Ordering ordering = ordering_of(open_, keeps_tick_in_order_);
    const auto needed = open_.commands.empty() ? barrier_ : command_barrier_;
    open_.follows = ordering != Ordering::strict && needed ? saturated(open_.sequence - *needed) : 0;
    open_.ticks_skipped = open_.follows != 0 && open_.samples ? ticks_skipped_ : 0;
    if (ordering != Ordering::loose) barrier_ = open_.sequence;
    if (ordering != Ordering::loose || !open_.commands.empty()) command_barrier_ = open_.sequence;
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
    open_cost_ = 0;
    epoch_ = Epoch::none;
    props_ = {};
    baseline_ = BaselineSlot::none;
    next_baseline_end_.reset();
    barrier_ = command_barrier_ = std::nullopt;
}

}  // namespace hantei
