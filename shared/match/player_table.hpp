#pragma once

#include <memory>
#include <vector>

#include "shared/match/input.hpp"
#include "shared/match/time_rules.hpp"

namespace hantei {

/// What a match remembers of one player from one attack to the next.
struct PlayerState {
    Join terms;
    Floor floor;
    /// True once it has sent a commitment. Clients with no Hantei code may never do so.
    bool commits = false;
    /// How long after a moment its answer to that moment reaches its samples: the recent peak of the age of
    /// its views on arrival. `lag_at` is when that was last measured.
    Duration lag{};
    MatchTime lag_at{};

    void measure_lag(Duration sample, MatchTime now) {
        // The peak falls by a sixteenth of its excess each time, and by at least 20 ms a second.
        const Duration fall{std::max(now - std::exchange(lag_at, now), Duration{}).fractions / 50};
        lag = std::max(sample, lag - std::max(fall, Duration{(lag - sample).fractions / 16}));
    }
};

/// A match's players. The host always has an entry, which orders its own swings.
class PlayerTable {
public:
    explicit PlayerTable(std::uint32_t max_players);

    /// Adds the player or changes its terms. One more than `max_players` is ignored.
    void join(const Join& terms);
    void remove(PlayerId id);
    /// Null for a player that has not joined. The state stays where it is until the player is removed.
    [[nodiscard]] PlayerState* find(PlayerId id) const;
    /// How long after an attack's time the body's answer to it can show: its owner's `lag`, and the lead of
    /// the attacker's clock over that time. Zero for the host's bodies.
    [[nodiscard]] Duration lag_of(EntityId entity, Duration attacker_lead) const;
    /// For a new epoch, in which a client may set its clock back.
    void reset_floors();
    /// In rising order, without the host's.
    [[nodiscard]] std::span<const PlayerId> ids() const { return std::span(ids_).subspan(1); }

private:
    std::uint32_t max_players_;
    /// Parallel, in rising order of id, so that a search touches no player's state.
    std::vector<PlayerId> ids_;
    std::vector<std::unique_ptr<PlayerState>> states_;
};

}  // namespace hantei
