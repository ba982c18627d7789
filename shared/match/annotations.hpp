#pragma once

#include <string_view>
#include <variant>

#include "base/core/result.hpp"
#include "shared/judge/attack.hpp"
#include "shared/judge/inexact.hpp"
#include "shared/match/player.hpp"

// Inputs that a match only records, as evidence for support staff. None of them affects a verdict.

namespace hantei {

inline constexpr std::size_t max_display_name_bytes = 64;

/// The host gives a player or a body a display name. An empty one removes it.
struct SetName {
    std::variant<PlayerId, EntityId> subject;
    FixedVector<char, max_display_name_bytes> text;

    /// The reason for a refusal is a literal.
    [[nodiscard]] static Result<SetName, const char*> of(std::variant<PlayerId, EntityId> subject,
                                                         std::string_view text);
    friend bool operator==(const SetName&, const SetName&) = default;
};

/// A client's word that it could not predict one of its attacks exactly.
struct InexactReport {
    PlayerId player{};
    AttackNumber number = 0;
    /// A later release can send a number that this one does not know.
    Inexact cause = Inexact::remote;
    /// The first body that the attack touched and that the client had not been sent, or `none`.
    EntityId withheld = EntityId::none;

    friend bool operator==(const InexactReport&, const InexactReport&) = default;
};

/// Bodies that snapshots had withheld from an attacker, nearest to its aim first.
using WithheldBodies = FixedVector<EntityId, 8>;

}  // namespace hantei
