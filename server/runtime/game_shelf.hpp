#pragma once

#include <map>

#include "base/core/instant.hpp"
#include "games/baked_game.hpp"

namespace hantei {

/// The games of a server, across reloads. One whose file has gone still begins matches for a while, since
/// tokens that name it may be on their way, and can be found for as long as anything holds it.
class GameShelf {
public:
    using Games = std::vector<std::shared_ptr<const BakedGame>>;

    struct Entry {
        std::shared_ptr<const BakedGame> baked;
        /// Whether it was among the files at the last load.
        bool is_current = false;
        /// Whether a new match may have it.
        bool is_offered = false;
    };

    /// `grace` is how long a token can take to be used.
    explicit GameShelf(Nanos grace) : grace_(grace) {}

    /// The games that the files now hold.
    void stock(const Games& games, Instant now);
    /// Returns whether that changed what is offered.
    bool expire(Instant now);

    /// Those that a new match may have.
    [[nodiscard]] Games offered() const;
    /// In the order of their hashes.
    [[nodiscard]] std::vector<Entry> entries() const;
    /// Null if it has none with that hash.
    [[nodiscard]] std::shared_ptr<const BakedGame> find(GameHash hash) const;

private:
    struct Place {
        std::weak_ptr<const BakedGame> known;
        std::shared_ptr<const BakedGame> offered;
        Instant offered_until = Instant::max();
    };

    Nanos grace_;
    std::map<GameHash, Place> places_;
};

}  // namespace hantei
