/* Weapons as templates: their own values, and what an attack may fill in. */
#ifndef HANTEI_WEAPON_H
#define HANTEI_WEAPON_H

#include "hantei/game.h"

/* What one attack fills in. A negative number, which is each one's default, stands for the weapon's own. The
 * library rounds each to a float. */
typedef struct {
    /* The half-angle of a ray's or a projectile's cone. */
    double spread_degrees;
    double speed_mps;
    double range_m;
    /* Multiplies all of the attack's damage. The weapon's own is 1. */
    double damage_scale;
    /* Of a swing. The weapon's own is 1. */
    double play_rate;
    /* The cooldown that this attack starts. */
    double cooldown_ms;
    /* For how long the weapon was charged. Negative is as long as it has been held, or for the host's own
     * attack a full charge. */
    double charge_ms;
    /* Added to a projectile's launch velocity, such as that of the wagon that it is thrown from. */
    hantei_vec3 added_velocity;
} hantei_values;

/* Both ends are included. */
typedef struct {
    double low, high;
} hantei_interval;

/* What a player's attack may fill in. Any other value is refused as HANTEI_REASON_OUT_OF_BOUNDS. */
typedef struct {
    uint32_t size;
    uint32_t reserved;
    /* By default each is -1 to -1, which leaves the weapon's bounds as they are. */
    hantei_interval spread_degrees, speed_mps, range_m, damage_scale, play_rate, cooldown_ms;
    /* On the length of `added_velocity`. */
    hantei_interval added_speed_mps;
} hantei_bounds;

HANTEI_API hantei_status hantei_bounds_init(hantei_bounds* bounds, size_t size);

/* Later versions add more. */
typedef uint32_t hantei_weapon_kind;
enum {
    HANTEI_WEAPON_RAY = 0,
    HANTEI_WEAPON_PROJECTILE = 1,
    HANTEI_WEAPON_MELEE = 2,
    HANTEI_WEAPON_HAZARD = 3,
    HANTEI_WEAPON_EXPLOSION = 4
};

typedef uint32_t hantei_targets;
enum { HANTEI_TARGETS_ENEMIES = 0, HANTEI_TARGETS_ALLIES = 1, HANTEI_TARGETS_ALL = 2 };

/* The keys of game.toml. A number that the weapon lacks is 0, but in `values` and `bounds` -1. */
typedef struct {
    const char* name;
    hantei_weapon_kind kind;
    /* The bit of a pose's `weapons` that it needs. */
    uint32_t slot;
    hantei_targets targets;
    uint32_t pellets;
    double damage;
    /* Its own. `charge_ms` is the time of a full charge. */
    hantei_values values;
    const hantei_bounds* bounds;
    /* Of a ray, a projectile, a blade or a hazard. */
    double radius_m;
    double gravity_mps2, drag_per_m;
    /* Of a projectile. */
    double lifetime_ms;
    /* Of a swing or a hazard. */
    double duration_ms;
    /* How long a swing pauses after a hit. */
    double hit_stop_ms;
    /* The longest that a verdict waits for a victim's dodge or block. */
    double defence_ms;
    /* Of an explosion, or of a projectile's. */
    double explosion_radius_m, explosion_damage;
    /* Whether its player may steer a live attack, and whether it may cancel or detonate one. */
    bool can_steer, can_end;
    /* It has hitboxes, so its origin is the attacker's root, and its direction is where that faces. */
    bool is_move;
} hantei_weapon_info;

/* Valid as long as the game. HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_weapon(const hantei_game* game, uint32_t weapon,
                                            const hantei_weapon_info** info);

#endif
