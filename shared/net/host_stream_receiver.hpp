#pragma once

#include "shared/net/host_stream.hpp"

namespace hantei {

/// The server's end of a `HostStream`. Feed it each host packet, then drain those whose turn has come.
class HostStreamReceiver {
public:
    /// The game must outlive it.
    explicit HostStreamReceiver(const Game& game)
        : game_(game), stream_(host_stream_window(game)), baselines_(game) {}

    /// `payload` is the packet's bytes, which are kept if it came early. Returns whether the caller must use
    /// the packet now, as the next in order.
    [[nodiscard]] bool receive(const HostPacket& packet, Bytes payload);
    /// While this is false, `take` has nothing to give.
    [[nodiscard]] bool holds_packets() const { return stream_.holds_payloads(); }
    /// Decodes into `storage` and `poses` a packet that came early or was rebuilt, and whose turn has come:
    /// it is the next in order, or it may overtake those that are missing and has no tick beyond
    /// `latest_early`. Null if there is none.
    [[nodiscard]] const HostPacket* take(Message& storage, UnpackedPoses& poses, Tick latest_early);
    /// Call it for the samples of every packet that is used. It reads into `poses` those that are coded
    /// against a baseline, and keeps those that are to become one. Nothing if they are not valid.
    [[nodiscard]] std::optional<Samples> resolve(Samples samples, UnpackedPoses& poses);
    [[nodiscard]] StreamAck ack() const { return stream_.ack(); }
    void restart();

private:
    const Game& game_;
    StreamReceiver stream_;
    PoseBaselines baselines_;
    /// Which tick each of them is of.
    std::array<std::pair<Epoch, Tick>, 3> baseline_ticks_{};
};

}  // namespace hantei
