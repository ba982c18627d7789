#include "shared/relevance/sight_mesh.hpp"

#include <mutex>

namespace hantei {
namespace {

SightMesh* first_mesh = nullptr;
std::mutex list_mutex;

bool can_pierce_walls(const Weapon& weapon) {
    const auto pellets = pellet_rules(weapon);
    return pellets && pellets->pierce_walls_m > 0;
}

Materials opaque_materials(const Game& game) {
    const bool has_piercing = std::ranges::any_of(game.weapons, can_pierce_walls);
    Materials opaque;
    for (std::size_t index = 0; index < game.materials.size(); ++index) {
        const Material& material = game.materials[index];
        opaque[index] = material.blocks_sight.value_or(!(has_piercing && material.resistance));
    }
    return opaque;
}

}  // namespace

std::shared_ptr<const SightMesh> SightMesh::of(const Game& game) {
    {
        const std::lock_guard lock(list_mutex);
        for (const SightMesh* mesh = first_mesh; mesh != nullptr; mesh = mesh->next_) {
            if (auto held = mesh->game_ == &game ? mesh->self_.lock() : nullptr) return held;
        }
    }
    // Outside the lock, so that no other game's match waits for it. Two threads may then each make one.
    const auto made = std::make_shared<SightMesh>(game);
    made->self_ = made;
    const std::lock_guard lock(list_mutex);
    made->next_ = std::exchange(first_mesh, made.get());
    return made;
}

SightMesh::SightMesh(const Game& game)
    : tree(game.level.tree(), game.level.shapes()),
      opaque(opaque_materials(game)),
      patches(game.level.shapes(), opaque),
      game_(&game) {}

SightMesh::~SightMesh() {
    const std::lock_guard lock(list_mutex);
    for (SightMesh** link = &first_mesh; *link != nullptr; link = &(*link)->next_) {
        if (*link != this) continue;
        *link = next_;
        return;
    }
}

}  // namespace hantei
