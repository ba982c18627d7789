#pragma once

#include <string>

#include "hantei/host.h"

namespace hantei::sim {

/// The display name that the simulated host gives a player. No two players have the same.
[[nodiscard]] inline std::string display_name(hantei_player player) {
    constexpr const char* names[] = {"Ada",  "Bram", "Chloé", "Dai",  "Emeka", "Freya", "Goran", "Hana",
                                     "Iker", "Jun",  "Kofi",  "Lena", "Mateo", "Noor",  "Oona",  "Priya"};
    const std::size_t round = (player - 1) / std::size(names);
    return names[(player - 1) % std::size(names)] + (round == 0 ? "" : ' ' + std::to_string(round + 1));
}

}  // namespace hantei::sim
