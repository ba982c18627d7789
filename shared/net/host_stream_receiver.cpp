#include "shared/net/host_stream_receiver.hpp"

#include "shared/wire/codec.hpp"

namespace hantei {

bool HostStreamReceiver::receive(const HostPacket& packet, Bytes payload) {
    if (!packet.parity) return stream_.receive(packet.sequence, payload) == StreamReceiver::Arrival::in_order;
    stream_.receive(*packet.parity);
    return false;
}

const HostPacket* HostStreamReceiver::take(Message& storage, UnpackedPoses& poses, Tick latest_early) {
    // What is rebuilt from false parity can be anything, and is passed over.
    const auto read = [&](Bytes held) {
        return decode_message(held, game_, storage, &poses) ? std::get_if<HostPacket>(&storage) : nullptr;
    };
    for (Bytes held = stream_.take_next(); !held.empty(); held = stream_.take_next()) {
        if (const HostPacket* packet = read(held)) return packet;
    }

    const Bytes early = stream_.peek_early([&](Bytes held) {
        const HostPacket* packet = read(held);
        return packet != nullptr ? packet->follows : std::uint16_t{0};
    });
    HostPacket* packet = early.empty() ? nullptr : read(early);
    if (packet == nullptr || (packet->samples && packet->samples->tick > latest_early)) return nullptr;
    stream_.take_early();
    if (auto& samples = packet->samples)
        samples->early_after = std::max(samples->tick - 1 - packet->ticks_skipped, Tick{-1});
    return packet;
}

std::optional<Samples> HostStreamReceiver::resolve(Samples samples, UnpackedPoses& poses) {
    const Bytes packed = samples.poses.packed;
    if (packed.empty()) return samples;
    const BaselineUse use = baseline_use_of(packed);
    if (use.coded_against != BaselineSlot::none) {
        const auto is_prop = [&](const PoseHead& head) { return game_.rigs[head.rig].is_prop; };
        if (baseline_ticks_[PoseBaselines::index_of(use.coded_against)].first == Epoch::none ||
            !unpack(packed, game_.rigs, poses, &baselines_) || poses.heads.size() > samples.roster_size ||
            std::ranges::any_of(poses.heads, is_prop))
            return std::nullopt;
        samples.poses = {poses.heads, poses.values};
    }
    if (use.kept_in != BaselineSlot::none) {
        PoseBaseline& kept = baselines_[use.kept_in];
        const std::pair tick(samples.epoch, samples.tick);
        if (std::exchange(baseline_ticks_[PoseBaselines::index_of(use.kept_in)], tick) != tick) kept.clear();
        samples.poses.for_each(game_.rigs, [&](const PoseView& pose) { kept.add(pose); });
    }
    return samples;
}

void HostStreamReceiver::restart() {
    stream_.reset();
    baseline_ticks_ = {};
}

}  // namespace hantei
