#pragma once

#include "shared/judge/shot.hpp"

namespace hantei::test {

/// Rules on a shot by testing every capsule, box and wall, sorting the lot and walking down the list. To be
/// comparable bit for bit it shares the blend, the shape queries and the rounding with the judge, which have
/// tests of their own; it shares no rejection, ordering or rule. The contacts must fit without dropping any,
/// and the level must be made of boxes.
/// It gives nothing for a shot that enters a capsule from within a box of the same body, which is pierced in
/// part.
[[nodiscard]] std::optional<Ruling> brute_force_shot(const Attack& attack, const Attacker& attacker,
                                                     SpreadSeed seed, const Game& game,
                                                     const History& history);

}  // namespace hantei::test
