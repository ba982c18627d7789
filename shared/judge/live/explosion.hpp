#pragma once

#include "shared/judge/live/step.hpp"

namespace hantei::live {

/// Adds the explosion's centre, then the bodies that it reaches, nearest first. `burst` gives its instant,
/// its centre, which must be clear of the walls, and a normal to report.
void explode(const Step& step, const Explosion& explosion, const Touch& burst, double flown_m, Contacts& out);

}  // namespace hantei::live
