#pragma once

#include "shared/judge/live/step.hpp"

namespace hantei::live {

/// Appends the explosion's centre, then the parts that it reaches, nearest first. `centre` gives its time,
/// its position, which must be clear of the walls, and a normal to report.
void explode(const Step& step, const Explosion& explosion, const Impact& centre, double flown_m,
             Contacts& out);

}  // namespace hantei::live
