#pragma once

#include <string_view>

#include "base/core/result.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Names an attack as a person does: by its id, or by its place in the recording.
struct Selector {
    /// Without one, `number` is the `AttackRecord::index`.
    std::optional<PlayerId> player;
    std::uint64_t number = 0;

    [[nodiscard]] bool matches(const AttackRecord& record) const {
        return player ? record.id == AttackId{*player, number} : record.index == number;
    }
    /// What to say when no attack of the file matches.
    [[nodiscard]] Error not_found(const std::string& file) const;
};

/// Reads PLAYER:NUMBER, or a bare number.
[[nodiscard]] Result<Selector> parse_selector(std::string_view text);

}  // namespace hantei
