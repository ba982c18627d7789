#include "tools/replay/player_directory.hpp"

namespace hantei {

void PlayerDirectory::take(const MatchCommand& command) {
    if (const auto* join = std::get_if<Join>(&command)) owners_[join->player] = join->entities;
    if (const auto* leave = std::get_if<Leave>(&command)) owners_.erase(leave->player);
    if (const auto* name = std::get_if<SetName>(&command))
        names_[name->subject].assign(name->text.begin(), name->text.end());
}

std::string PlayerDirectory::name_of(std::variant<PlayerId, EntityId> subject) const {
    const auto found = names_.find(subject);
    return found != names_.end() ? found->second : std::string();
}

BodyLabel PlayerDirectory::label_of(EntityId entity, std::uint8_t rig) const {
    BodyLabel label{entity, rig, std::nullopt, name_of(entity)};
    std::size_t owners = 0;
    for (const auto& [player, entities] : owners_) {
        if (owns(entities, entity)) label.owner = ++owners == 1 ? std::optional(player) : std::nullopt;
    }
    if (label.owner) label.owner_name = name_of(*label.owner);
    return label;
}

}  // namespace hantei
