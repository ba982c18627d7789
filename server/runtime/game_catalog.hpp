#pragma once

#include <map>

#include "base/core/instant.hpp"
#include "games/baked_game.hpp"

namespace hantei {

/// A server's games, across reloads. A game whose file has gone is still offered to new matches for a grace
/// period, since unexpired tokens may name it. After that it can be found as long as a match holds it.
class GameCatalog {
public:
    using Games = std::vector<std::shared_ptr<const BakedGame>>;

    struct Entry {
        std::shared_ptr<const BakedGame> baked;
        /// Whether the game was among the files at the last load.
        bool is_current = false;
        /// Whether a new match may use the game.
        bool is_offered = false;
    };

    /// `grace` is how long a token can take to be used.
    explicit GameCatalog(Nanos grace) : grace_(grace) {}

    /// Sets the games that the files now hold. The grace period of all others begins.
    void set_current(const Games& games, Instant now);
    /// Stops offering the games whose grace period is over. Returns whether there were any.
    bool expire(Instant now);

    /// The games that a new match may use.
    [[nodiscard]] Games offered() const;
    /// Every known game, sorted by hash.
    [[nodiscard]] std::vector<Entry> entries() const;
    /// Null if no known game has that hash.
    [[nodiscard]] std::shared_ptr<const BakedGame> find(GameHash hash) const;

private:
    struct Slot {
        std::weak_ptr<const BakedGame> known;
        std::shared_ptr<const BakedGame> offered;
        Instant offered_until = Instant::max();
    };

    Nanos grace_;
    std::map<GameHash, Slot> slots_;
};

}  // namespace hantei
