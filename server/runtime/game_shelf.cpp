#include "server/runtime/game_shelf.hpp"

namespace hantei {

void GameShelf::stock(const Games& games, Instant now) {
    for (auto& [hash, place] : places_) {
        place.offered_until = std::min(place.offered_until, now + grace_);
    }
    for (const auto& baked : games) {
        // A game that is loaded already is kept, so that reloading it costs no memory.
        const auto loaded = find(baked->game.hash);
        const auto& kept = loaded ? loaded : baked;
        places_[baked->game.hash] = {kept, kept};
    }
}

bool GameShelf::expire(Instant now) {
    bool has_changed = false;
    for (auto& [hash, place] : places_) {
        if (!place.offered || now < place.offered_until) continue;
        place.offered.reset();
        has_changed = true;
    }
    std::erase_if(places_, [](const auto& item) { return item.second.known.expired(); });
    return has_changed;
}

GameShelf::Games GameShelf::offered() const {
    Games games;
    for (const auto& [hash, place] : places_) {
        if (place.offered) games.push_back(place.offered);
    }
    return games;
}

std::vector<GameShelf::Entry> GameShelf::entries() const {
    std::vector<Entry> entries;
    for (const auto& [hash, place] : places_) {
        if (auto baked = place.known.lock())
            entries.push_back(
                {std::move(baked), place.offered_until == Instant::max(), place.offered != nullptr});
    }
    return entries;
}

std::shared_ptr<const BakedGame> GameShelf::find(GameHash hash) const {
    const auto place = places_.find(hash);
    return place == places_.end() ? nullptr : place->second.known.lock();
}

}  // namespace hantei
