#pragma once

#include <map>

#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Who owns which body and what each is called, as far as a recording has been read.
class PlayerDirectory {
public:
    void take(const MatchCommand& command);

    /// Empty if the host has given none.
    [[nodiscard]] std::string name_of(std::variant<PlayerId, EntityId> subject) const;
    [[nodiscard]] BodyLabel label_of(EntityId entity, std::uint8_t rig) const;

private:
    std::map<PlayerId, OwnedEntities> owners_;
    /// A name outlasts a `Leave`, since the player's attacks can.
    std::map<std::variant<PlayerId, EntityId>, std::string> names_;
};

}  // namespace hantei
