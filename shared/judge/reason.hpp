#pragma once

#include <cstddef>
#include <cstdint>

namespace hantei {

// The one table of reasons, as X(name, number). The numbers are on the wire and in the C API, and
// docs/verdicts.md explains each.
#define HANTEI_REASONS(X)                                  \
    X(none, 0)                                             \
    /* Why an attack was blocked. */                       \
    X(wall, 1)                                             \
    X(blocker, 2)                                          \
    X(guard, 3)                                            \
    X(parry, 4)                                            \
    X(invulnerable, 5)                                     \
    X(armour, 6)                                           \
    /* Why a live attack ended early. */                   \
    X(cancelled, 8)                                        \
    X(interrupted, 9)                                      \
    /* Why an attack was refused. */                       \
    X(old_epoch, 16)                                       \
    X(fire_below_floor, 17)                                \
    X(view_below_floor, 18)                                \
    X(fire_in_future, 19)                                  \
    X(view_after_fire, 20)                                 \
    X(cooldown, 21)                                        \
    X(view_too_old, 22)                                    \
    X(bad_view, 23)                                        \
    X(no_pose, 24)                                         \
    X(not_owner, 25)                                       \
    X(no_attacker, 26)                                     \
    X(dead, 27)                                            \
    X(weapon_not_held, 28)                                 \
    X(origin_too_far, 29)                                  \
    X(origin_behind_wall, 30)                              \
    X(too_many_parked, 31)                                 \
    X(too_many_live, 32)                                   \
    X(out_of_bounds, 33)                                   \
    X(charge_not_held, 34)                                 \
    X(no_ammo, 35)                                         \
    /* Why a standalone pose was refused, or not_owner. */ \
    X(pose_in_past, 48)                                    \
    X(pose_in_future, 49)                                  \
    X(pose_rig, 50)                                        \
    X(pose_scale, 51)                                      \
    X(pose_bone_length, 52)                                \
    X(pose_reach, 53)                                      \
    X(pose_speed, 54)                                      \
    X(pose_joint_speed, 55)                                \
    X(pose_respawn, 56)                                    \
    X(too_many_bodies, 57)                                 \
    X(pose_parts, 58)

enum class Reason : std::uint8_t {
#define HANTEI_ENUMERATOR(name, number) name = (number),
    HANTEI_REASONS(HANTEI_ENUMERATOR)
#undef HANTEI_ENUMERATOR
};

/// Every reason's number is below this.
inline constexpr std::size_t reason_limit = 128;

/// The reason as the API, logs and metrics spell it, or "unknown" for a number from a later release.
[[nodiscard]] constexpr const char* name(Reason reason) {
    switch (reason) {
#define HANTEI_CASE(name, number) \
    case Reason::name: return #name;
        HANTEI_REASONS(HANTEI_CASE)
#undef HANTEI_CASE
    }
    return "unknown";
}

}  // namespace hantei
