#pragma once

#include "client-sim/oracle/oracle.hpp"
#include "client-sim/oracle/sight.hpp"
#include "client-sim/report/report.hpp"

namespace hantei::sim {

/// Compares what one player's client was sent and drew with what the oracle says was in its sight. Each
/// observation waits until the archive has the true snapshots for it.
class SightMeter {
public:
    /// One frame of the player's screen.
    struct Frame {
        /// In ticks.
        double view = 0;
        Vec3 eye{0};
        /// Of its own body, as the player predicts it.
        Status status;
        hantei_entity parent = 0;
        std::vector<Drawn> drawn;
    };

    /// The enemies are among the entities from 1 to `actors`.
    SightMeter(const Game& game, const OpaqueFaces& level, const Archive& archive, std::uint32_t actors,
               hantei_entity self, SightFigures& figures);

    /// The bodies in one snapshot that reached the client.
    void received(std::int64_t tick, std::vector<hantei_entity> entities);
    void drew(Frame frame);

private:
    struct Enemy {
        bool was_in_sight = false;
        /// It has been counted in `late_after_jumps` since the player's jump.
        bool was_late = false;
        /// For `is_visible`.
        std::vector<std::uint32_t> faces;
    };

    [[nodiscard]] bool is_living_enemy(const Sample& body, std::uint8_t team) const;
    void count_hidden(std::int64_t tick, std::span<const hantei_entity> entities);
    void count_frozen(const Frame& frame);
    void count_reveals(const Frame& frame, const Snapshot& from, const Snapshot* to);

    const Game& game_;
    const OpaqueFaces& level_;
    const Archive& archive_;
    std::uint32_t actors_;
    hantei_entity self_;
    SightFigures& figures_;
    std::int64_t interval_;

    std::deque<std::pair<std::int64_t, std::vector<hantei_entity>>> snapshots_;
    std::deque<Frame> frames_;
    /// By entity.
    std::vector<Enemy> enemies_;
    /// What is in sight in the first frame has not come into it.
    bool is_first_frame_ = true;
};

}  // namespace hantei::sim
