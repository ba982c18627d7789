#pragma once

#include <hantei/hantei.h>

#include <cstdint>
#include <span>

namespace hantei::golden {

/// Is shown what the player of `play_snapshots` gets, in order.
class Spectator {
public:
    virtual ~Spectator() = default;

    /// Only those that arrive.
    virtual void on_packet(std::span<const std::uint8_t> packet) = 0;
    /// Each body and prop of each frame. Its bones are in root space.
    virtual void on_body(const hantei_body& body, std::span<const hantei_bone> bones) = 0;
    virtual void on_event(const hantei_event& event) = 0;
};

/// Plays an embedded match of any game at 64 Hz, with one player on a lossy link who only watches. Bodies of
/// every rig come, go, lose parts, are hidden by the host and are shot at, in every form of pose. The host's
/// overrides decide all relevance, since sight need not be the same on every platform. Throws if a call
/// fails.
void play_snapshots(const char* game_path, std::int64_t ticks, Spectator& spectator);

}  // namespace hantei::golden
