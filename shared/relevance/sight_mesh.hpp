#pragma once

#include <memory>

#include "shared/game/game.hpp"
#include "shared/relevance/patches.hpp"

namespace hantei {

/// What sight needs to know of a game's level. For a large level it takes seconds to make, so all the matches
/// of one game share it, on any threads. Clients have no use for it, so it is no part of the `Game`.
class SightMesh {
public:
    /// Makes one, unless this game has one that is still held. The game must outlive it.
    [[nodiscard]] static std::shared_ptr<const SightMesh> of(const Game& game);

    explicit SightMesh(const Game& game);
    SightMesh(const SightMesh&) = delete;
    SightMesh& operator=(const SightMesh&) = delete;
    ~SightMesh();

    SearchTree tree;
    Materials opaque;
    Patches patches;

private:
    const Game* game_;
    // Those that `of` has made are in one list. It is intrusive, since it must own no memory that came from a
    // game's allocator hooks.
    std::weak_ptr<const SightMesh> self_;
    SightMesh* next_ = nullptr;
};

}  // namespace hantei
