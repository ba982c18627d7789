#pragma once

#include "tools/assets/fit/study.hpp"

namespace hantei {

/// From this budget on, each long bone of the limbs can have a capsule, and so can hands and feet. It is 15
/// for a person.
[[nodiscard]] std::size_t full_budget(const Anatomy& anatomy);

/// A first guess at up to `budget` capsules: which skin each answers for, and which nodes it follows. Left
/// and right get the same number. As the budget shrinks, hands and feet join their limbs, then limbs the
/// torso.
[[nodiscard]] std::vector<DraftCapsule> lay_out(const Study& study, std::size_t budget);

}  // namespace hantei
