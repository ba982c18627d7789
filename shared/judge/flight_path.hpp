#pragma once

#include "shared/judge/shot.hpp"

namespace hantei {

/// Visits the places of a projectile's centre, and the seconds since its launch, if every body stayed as the
/// attack's view has it and there were no spread: its origin, each bounce, the end of each tick, and where it
/// ends or comes to rest. It stops when `visit` returns false.
void trace_flight(const Attack& attack, const Attacker& attacker, const Game& game, const History& history,
                  FunctionRef<bool(const Vec3&, double)> visit);

}  // namespace hantei
