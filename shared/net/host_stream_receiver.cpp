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

}  // namespace hantei
