/* One body at one tick, as the game gives it. */
#ifndef HANTEI_POSE_H
#define HANTEI_POSE_H

#include "hantei/base.h"

/* State that is rewound with the pose. Bits 8 to 15 are the game's own. */
enum {
    /* Attacks pass through the body, and it cannot attack. */
    HANTEI_POSE_DEAD = 1,
    /* Guards against blades from the front. */
    HANTEI_POSE_BLOCKING = 2,
    /* Stops attacks and takes no hit. */
    HANTEI_POSE_INVULNERABLE = 4
};

typedef struct {
    hantei_vec3 a, b;
} hantei_ends;

typedef struct {
    /* Set by hantei_pose_init. */
    uint32_t size;
    hantei_entity entity;
    /* The lift or vehicle that the body rides, or the body that carries this shield. An attack ignores its
     * attacker's parent and the boxes of its attacker's children. */
    hantei_entity parent;
    /* It may change from tick to tick, for levels of detail. */
    uint32_t rig;
    /* The root: within 100 km of the origin on each axis. */
    hantei_vec3 position;
    hantei_quat rotation;
    /* Uniform, from 0.001 to 63. Default 1. A change is not blended. */
    double scale;
    /* One pair per capsule of the rig, in root space before the scale. None means the rest pose. */
    const hantei_ends* ends;
    uint32_t end_count;
    /* One bit per weapon that the body holds. Default: all. */
    uint32_t weapons;
    /* Change it at a respawn. */
    uint16_t life;
    uint16_t flags;
    /* Change it at a teleport, so that nothing blends across the jump. */
    uint8_t discontinuity;
    /* 0 is no team. */
    uint8_t team;
    uint8_t reserved[2];
} hantei_pose;

/* Fills in the defaults. `size` is sizeof the struct, here and in every other _init. */
HANTEI_API hantei_status hantei_pose_init(hantei_pose* pose, size_t size);

#endif
