#pragma once

#include "shared/capi/boundary.hpp"
#include "shared/match/damage_layer.hpp"

namespace hantei::capi {

[[nodiscard]] hantei_box to_c(const OrientedBox& box);

/// Fails for an index that is a part of no possible rig.
[[nodiscard]] CallResult check_part_index(std::uint32_t part);

/// The body of `hantei_client_health` and `hantei_host_health`.
[[nodiscard]] CallResult read_health(const Game& game, const DamageLayer& damage, hantei_entity entity,
                                     std::uint32_t part, double* health);

}  // namespace hantei::capi
