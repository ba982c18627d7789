#pragma once

#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {

/// Where and when an explosion happens.
struct Blast {
    Vec3 centre{0};
    double time = 0;
};

/// Notes whom a projectile's explosion reaches, given each blast that the grazes may lead to. A body is
/// surely splashed if it is so by every one.
void note_splashes(Seen& seen, const Screen& screen, std::span<const Blast> blasts,
                   const Explosion& explosion);

}  // namespace hantei::sim
