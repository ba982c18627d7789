#pragma once

#include "tests/shared/capi/networked_match.hpp"

namespace hantei::test {

inline constexpr hantei_entity target = 3;
inline constexpr glm::dvec3 target_head{0, 1.6, 10};

/// A match of the game beside this file, with a target 10 m in front of player 1.
struct Range : NetworkedMatch {
    explicit Range(MatchKind kind = MatchKind::hosted, int rtt_ms = 80)
        : NetworkedMatch(HANTEI_WEAPONS_GAME, kind, rtt_ms) {
        add(target, {0, 0, 10});
        settle();
    }

    [[nodiscard]] hantei_attack at_target(const char* weapon) { return aim(weapon, target_head); }

    /// Steers a held attack or a swing toward a point, in each frame of that time.
    void hold(std::uint64_t number, const glm::dvec3& at, double ms) {
        for (const double until_ms = now_ms() + ms; now_ms() < until_ms;) {
            frame();
            if (!client.steer(number, eye_of(1), at - eye_of(1)))
                FAIL(last_error() << " after " << ms - (until_ms - now_ms()) << " ms");
        }
    }
};

/// Runs the test case once for each kind of match.
#define EACH_KIND GENERATE(MatchKind::hosted, MatchKind::sidecar, MatchKind::embedded)

inline EndDef ending(hantei_end_kind how, std::uint64_t number = 0) {
    EndDef end;
    end.how = how;
    end.number = number;
    return end;
}

inline double distance(const hantei_vec3& a, const glm::dvec3& b) {
    return glm::distance(to_glm(a), b);
}

}  // namespace hantei::test
