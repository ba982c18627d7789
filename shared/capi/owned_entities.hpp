#pragma once

#include <vector>

#include "shared/capi/boundary.hpp"
#include "shared/match/player.hpp"
#include "shared/rig/pose.hpp"

namespace hantei::capi {

/// The entities as runs of consecutive numbers.
[[nodiscard]] inline Result<OwnedEntities, Failure> owned_entities(const hantei_entity* given,
                                                                   std::uint32_t count) {
    if (count > 0 && given == nullptr) return invalid("the entities are null");
    std::vector<hantei_entity> entities(given, given + count);
    std::sort(entities.begin(), entities.end());
    OwnedEntities owned;
    for (const hantei_entity entity : entities) {
        if (entity == 0) return invalid(describe(PoseProblem::no_entity));
        if (!owned.empty() && entity - owned.back().first <= owned.back().count) {
            owned.back().count = entity - owned.back().first + 1;
        } else if (owned.size() < max_owned_ranges) {
            owned.push_back({entity, 1});
        } else {
            return Failure{Failure::Code::full,
                           "the entities must form at most 16 runs of consecutive numbers"};
        }
    }
    return owned;
}

}  // namespace hantei::capi
