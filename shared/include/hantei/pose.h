/* One body at one tick, as the game gives it. */
#ifndef HANTEI_POSE_H
#define HANTEI_POSE_H

#include "hantei/game.h"

/* State that is rewound with the pose. Bits 4 to 7 must be zero, and 8 to 15 are the game's own. */
enum {
    /* Attacks pass through the body, and it cannot attack. */
    HANTEI_POSE_DEAD = 1,
    /* Guards against blades from the front. */
    HANTEI_POSE_BLOCKING = 2,
    /* Takes no hit. It stops rays and projectiles and lets blades pass, unless the weapon's
     * `on_invulnerable` says otherwise. */
    HANTEI_POSE_INVULNERABLE = 4,
    /* Repeats an older pose, because nothing has come from the body's player since. It can be hit as ever,
     * and its attacks may start further from its eye. In a standalone match only the server sets it. */
    HANTEI_POSE_STALE = 8,
    /* Only in a contact's flags: its place is hidden from this player, so its point, normal, facing, distance
     * and time say nothing. */
    HANTEI_POSE_HIDDEN = 16
};

/* A capsule's ends. For a box that follows a bone, `a` is its centre, and `b` the x, y and z of the unit
 * quaternion, with w not negative, by which it has turned from rest. hantei_pose_from_bones works out both.
 */
typedef struct {
    hantei_vec3 a, b;
} hantei_ends;

/* Where a bone is now, with all its parents applied: in metres, +Y up and right-handed. */
typedef struct {
    hantei_vec3 position;
    hantei_quat rotation;
    /* Its scale now over its scale at rest, along its own axes, leaving out the pose's scale. It is 1, 1, 1
     * unless an animation stretches the bone, whatever scale the engine's importer gave it. Radii ignore it.
     */
    hantei_vec3 stretch;
} hantei_bone;

typedef uint32_t hantei_space;
enum {
    /* Relative to the root and before the pose's scale, as an engine's model or component space is. */
    HANTEI_ROOT_SPACE = 0,
    /* Set the pose's position, rotation and scale first. */
    HANTEI_WORLD_SPACE = 1
};

typedef struct {
    /* Set by hantei_pose_init. */
    uint32_t size;
    hantei_entity entity;
    /* The lift or vehicle that the body rides, or the body that carries this shield. An attack ignores its
     * attacker's ancestors and descendants. */
    hantei_entity parent;
    /* It may change from tick to tick, for levels of detail. */
    uint32_t rig;
    /* The root: within 100 km of the origin on each axis. */
    hantei_vec3 position;
    hantei_quat rotation;
    /* Uniform, from 0.001 to 63. Default 1. */
    double scale;
    /* In root space before the scale: one pair for each capsule of the rig, then one for each box that
     * follows a bone. Without the boxes', or with none at all, the rest are at rest. */
    const hantei_ends* ends;
    uint32_t end_count;
    /* One bit for each `slot` whose weapons the body holds. Default: all. */
    uint32_t weapons;
    /* Change it at a respawn. */
    uint16_t life;
    uint16_t flags;
    /* Change it at a teleport, so that nothing blends across the jump. */
    uint8_t discontinuity;
    /* 0 is no team. */
    uint8_t team;
    uint8_t reserved[2];
    /* The parts that are off, which no attack or query meets: capsule i is bit i, and box j is bit 96 + j,
     * counting through both words. It is rewound like the flags. The ends of such a part are ignored. */
    uint64_t parts_off[2];
    /* In place of `ends`: one transform for each bone of the rig, in the order of hantei_game_bone. Bones
     * take about half the bytes of ends to send, and scenes give them back. */
    const hantei_bone* bones;
    uint32_t bone_count;
    hantei_space bone_space;
} hantei_pose;

/* Fills in the defaults. `size` is sizeof the struct, here and in every other _init. */
HANTEI_API hantei_status hantei_pose_init(hantei_pose* pose, size_t size);

/* Clears or sets one part's bit in `parts_off`. */
HANTEI_API hantei_status hantei_pose_switch_part(hantei_pose* pose, uint32_t part, bool on);

/* Works out the parts of the pose's rig from one transform per bone, in the order of hantei_game_bone: for a
 * game that changes or draws the ends itself. Any other sets the pose's `bones`.
 * It writes them to `ends`, which has room for `end_capacity`, and points the pose there. No allocation.
 * Set `parts_off` first: a bone that only such parts follow may have any value. */
HANTEI_API hantei_status hantei_pose_from_bones(hantei_pose* pose, const hantei_game* game,
                                                hantei_space space, const hantei_bone* bones,
                                                uint32_t bone_count, hantei_ends* ends,
                                                uint32_t end_capacity);

#endif
