#pragma once

#include "tools/viewer/export/sweep_sketch.hpp"

namespace hantei::viewer {

/// Puts the times of one epoch on the page's timeline.
struct TimeScale {
    Epoch epoch = Epoch::none;
    TickRate rate;
    MatchTime start;
    double start_s = 0;

    [[nodiscard]] double seconds(MatchTime time) const { return start_s + rate.seconds(time - start); }
};

/// Draws up one attack while the replay runs. The history is short, so each body is taken as soon as the
/// attack involves it, and its ghost as soon as the server's present has come.
class AttackSketch {
public:
    /// `scale` is that of the epoch in which it arrives. The times in the tables count from `origin_s`.
    AttackSketch(const Game& game, const TimeScale& scale, double origin_s)
        : game_(game), scale_(scale), origin_s_(origin_s) {}

    void on_step(const AttackRecord& record, const LiveAttack& live, const History& history);
    void on_verdict(const AttackRecord& record, const History& history);
    void on_screen_hit(const AttackRecord& record, const History& history);
    void on_tick(Epoch epoch, Tick tick, const History& history);
    void on_ruled() { is_ruled_ = true; }
    void close(const AttackRecord& record) { closed_ = record; }

    [[nodiscard]] bool is_closed() const { return closed_.has_value(); }
    /// Ruled on, and waiting for no ghost: no later tick adds to its picture.
    [[nodiscard]] bool is_settled() const;
    /// It must be closed.
    [[nodiscard]] PageAttack finish() &&;

private:
    struct Sighting {
        Subject subject;
        Vec3 position;
        /// The server's present as it is seen, which is the ghost's time.
        MatchTime present;
        /// If the attack was clamped: the same body at the same point of the attack, on the attacker's
        /// screen.
        std::optional<BodyTrack> on_screen;
        bool awaits_ghost = true;
    };

    [[nodiscard]] std::optional<Sighting> sight(EntityId entity, MatchTime time, const AttackRecord& record,
                                                const History& history) const;
    /// `delay` counts from the time that the attack asked for.
    [[nodiscard]] std::optional<BodyTrack> sight_on_screen(EntityId entity, Duration delay,
                                                           const AttackRecord& record,
                                                           const History& history) const;
    void sight_nearest(const AttackRecord& record, const History& history);
    void sight_shooter(const AttackRecord& record, const History& history);
    void sight_intended(const AttackRecord& record, const History& history);
    void set_subjects(PageAttack& attack, const AttackRecord& record);
    void set_times(PageAttack& attack, const AttackRecord& record) const;

    const Game& game_;
    TimeScale scale_;
    double origin_s_;
    std::optional<SweepSketch> sweep_;
    double stepped_to_s_ = 0;
    /// Each body at its first contact.
    std::vector<Sighting> touched_;
    /// The body that it came nearest to, or that a refused attack was aimed at.
    std::optional<Sighting> missed_;
    /// The body that a clamped or refused attack hit on its attacker's screen.
    std::optional<BodyTrack> hit_on_screen_;
    std::optional<BodyTrack> shooter_;
    std::optional<MatchTime> shooter_time_;
    bool is_ruled_ = false;
    std::optional<AttackRecord> closed_;
};

}  // namespace hantei::viewer
