#include "server/runtime/game_catalog.hpp"

namespace hantei {

void GameCatalog::set_current(const Games& games, Instant now) {
    for (auto& [hash, slot] : slots_) {
        slot.offered_until = std::min(slot.offered_until, now + grace_);
    }
    for (const auto& baked : games) {
        // A game that is loaded already is kept, so that reloading it costs no memory.
        const auto loaded = find(baked->game.hash);
        const auto& kept = loaded ? loaded : baked;
        slots_[baked->game.hash] = {kept, kept};
    }
}

bool GameCatalog::expire(Instant now) {
    bool has_changed = false;
    for (auto& [hash, slot] : slots_) {
        if (!slot.offered || now < slot.offered_until) continue;
        slot.offered.reset();
        has_changed = true;
    }
    std::erase_if(slots_, [](const auto& item) { return item.second.known.expired(); });
    return has_changed;
}

GameCatalog::Games GameCatalog::offered() const {
    Games games;
    for (const auto& [hash, slot] : slots_) {
        if (slot.offered) games.push_back(slot.offered);
    }
    return games;
}

std::vector<GameCatalog::Entry> GameCatalog::entries() const {
    std::vector<Entry> entries;
    for (const auto& [hash, slot] : slots_) {
        if (auto baked = slot.known.lock())
            entries.push_back(
                {std::move(baked), slot.offered_until == Instant::max(), slot.offered != nullptr});
    }
    return entries;
}

std::shared_ptr<const BakedGame> GameCatalog::find(GameHash hash) const {
    const auto slot = slots_.find(hash);
    return slot == slots_.end() ? nullptr : slot->second.known.lock();
}

}  // namespace hantei
