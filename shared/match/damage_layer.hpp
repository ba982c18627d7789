#pragma once

#include <vector>

#include "shared/match/attacker_path.hpp"
#include "shared/match/health_table.hpp"
#include "shared/match/input.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Health and death. If the game's rules enable damage it keeps the health of each life and of its parts, and
/// otherwise it only reads the host's `dead` flags. A match deals damage in its own. A client, or a host
/// whose match is on a server, keeps a copy that learns from what the match says.
class DamageLayer {
public:
    /// Both must outlive it.
    DamageLayer(const Game& game, const History& history);

    /// Takes a contact's damage from the part and the life that it hit. A life that has ended takes none.
    /// `used` is the time that the contact's verdict was judged at.
    [[nodiscard]] RuledContact deal(const Contact& contact, MatchTime used, MatchTime now);
    /// Health above zero revives a life that has ended, or mends a part. Returns what has changed, if
    /// anything has yet.
    std::optional<HealthChange> set_health(const SetHealth& change, MatchTime now);
    /// Visits the changes that were waiting for the tick.
    void on_tick_closed(Tick tick, FunctionRef<void(const HealthChange&)> visit);
    void on_tick_closed(Tick tick) {
        on_tick_closed(tick, [](const HealthChange&) {});
    }
    void clear();

    /// For a copy.
    void learn(const Notice& notice);

    /// The health of the entity's newest life, or of one of its parts. Nothing if it is not in the history,
    /// or the part has no health.
    [[nodiscard]] std::optional<double> health_of(EntityId entity, std::uint8_t part) const;
    /// When the damage layer ended this life, if it has.
    [[nodiscard]] std::optional<MatchTime> death_of(const PoseHead& state) const;
    /// The parts of this life that have no health left.
    [[nodiscard]] PartBits broken_parts(const PoseHead& state) const;
    /// Flags the pose as dead if its life has ended, and switches its broken parts off.
    void show_in(Pose& pose) const;
    /// Rises whenever a life ends or a part breaks.
    [[nodiscard]] std::uint64_t losses() const { return losses_; }
    /// The last time on its own clock at which an attacker that died then still acts. Nothing without trades.
    [[nodiscard]] std::optional<MatchTime> last_trade(MatchTime death) const;
    /// Applies the trade rule to one life of an attacker.
    [[nodiscard]] RuleCheck check_alive(const LifeSpan& life, MatchTime fire, MatchTime arrival) const;

    /// All the health that is being kept.
    struct Saved {
        std::vector<HealthTable::Life> lives;
        std::vector<HealthTable::PartHealth> parts;
    };
    [[nodiscard]] Saved save() const;
    /// Leaves out those whose entities are not in the history.
    void restore(const Saved& saved);
    [[nodiscard]] const HealthTable& table() const { return table_; }

private:
    /// A `SetHealth` that waits for a tick to close: the next, or for a copy the one in which it was made.
    struct Waiting {
        SetHealth change;
        std::optional<Tick> tick;
    };

    [[nodiscard]] const HealthTable::Life* find(const PoseHead& state) const;
    /// The life that the contact met, unless that is no longer the entity's.
    [[nodiscard]] HealthTable::Life* victim_of(const Contact& contact, MatchTime used);
    [[nodiscard]] bool has_been_reused(EntityId entity, Tick since) const;
    void wait(const Waiting& waiting);

    const Game& game_;
    const DamageRules& rules_;
    TickRate rate_;
    Duration grace_;
    const History& history_;
    HealthTable table_;
    std::vector<Waiting> waiting_;
    std::uint64_t losses_ = 0;
};

/// How many `SetHealth`s can wait for one tick.
[[nodiscard]] inline std::size_t max_waiting_health(const Game& game) {
    const std::size_t props = most_values_per_prop(game.rigs) ? game.rules.max_props : 0;
    return game.rules.damage.enabled ? 8 * std::size_t{game.rules.max_bodies} + 2 * props : 0;
}

}  // namespace hantei
