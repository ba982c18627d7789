#pragma once

#include "shared/match/player.hpp"

namespace hantei {

/// The host's own word on whether a player is told of a body.
struct RelevanceOverride {
    /// The numbers are those of the wire and the C API.
    enum class Value : std::uint8_t { by_rules = 0, always = 1, never = 2 };

    /// `PlayerId::host` stands for every player that has no override of its own for this body.
    PlayerId player{};
    EntityId entity = EntityId::none;
    Value value = Value::by_rules;

    friend bool operator==(const RelevanceOverride&, const RelevanceOverride&) = default;
};

}  // namespace hantei
