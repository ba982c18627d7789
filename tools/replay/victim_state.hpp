#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/ignored.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

/// Adds to `record.victims` the bodies that this verdict is the first to hurt. Call it as the verdict is
/// given.
void note_victims(AttackRecord& record, const Verdict& verdict, const Ignored& ignored, const Game& game,
                  const History& history);
/// Adds what they did just after that. Call it for each tick until the record is closed.
void follow_victims(AttackRecord& record, const Game& game, const History& history);

}  // namespace hantei
