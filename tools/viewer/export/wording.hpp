#pragma once

#include "tools/viewer/export/page_data.hpp"

// The short texts around an attack's explanation.

namespace hantei::viewer {

[[nodiscard]] std::string what_was_touched(const Contact& contact, const PageAttack& attack,
                                           const Game& game);
/// A body's display name or its player's, or else "Player 3" or "Body 7".
[[nodiscard]] std::string caption_of(const BodyLabel& label, const Game& game);
/// Such as "helmet broke" or "destroyed". Empty if neither the part nor its body ran out of health.
[[nodiscard]] std::string effect_of(const PageContact& timed, const Game& game);

/// The attack must have all its other fields.
[[nodiscard]] AttackWords words_for(const PageAttack& attack, const AttackRecord& record, const Game& game);

}  // namespace hantei::viewer
