#pragma once

#include "client-sim/oracle/blade.hpp"

namespace hantei::sim {

/// A blade's first touch of one thing in one step.
struct Cut {
    /// 0 for the level.
    hantei_entity entity = 0;
    std::uint8_t hit = 0;
    /// `late` is `never` unless the blade is more than a graze deep within the step.
    Window when;
    /// If the touch counts: whether it hurts, whether a guard turns it aside, and whether it ends the swing.
    Answer hurts = Answer::no, is_guarded = Answer::no, stops = Answer::no;
    /// Whether it is with the capsules of a body, which each hit can touch once.
    bool is_body = false;
    /// The box, if the verdict surely names it.
    std::optional<std::size_t> solid{};
};

/// Adds all that the blade comes within a graze of while it is active.
void find_cuts(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing, const Blade& blade,
               std::vector<Cut>& cuts);

}  // namespace hantei::sim
