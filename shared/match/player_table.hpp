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
