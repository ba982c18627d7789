#pragma once

#include "tools/cli/command.hpp"
#include "tools/replay/attack_query.hpp"
#include "tools/replay/replay.hpp"

namespace hantei {

/// The options by which `explain` and `replay` choose attacks.
struct FilterFlags {
    static constexpr std::uint64_t not_given = UINT64_MAX;

    void add_to(Command& command);
    [[nodiscard]] bool is_given() const { return *this != FilterFlags{}; }
    [[nodiscard]] Result<AttackQuery> filter_for(const Recording& recording) const;
    friend bool operator==(const FilterFlags&, const FilterFlags&) = default;

    std::uint64_t victim_body = not_given;
    std::string player, victim, weapon, from, to;
    std::vector<std::string> only;
};

}  // namespace hantei
