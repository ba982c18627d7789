/* A baked game: the rigs, weapons, rules and level that the server and every client share. */
#ifndef HANTEI_GAME_H
#define HANTEI_GAME_H

#include "hantei/geometry.h"

typedef struct hantei_game hantei_game;

/* Loads the bytes that `hantei bake` wrote. They are not needed afterwards. */
HANTEI_API hantei_status hantei_game_load(const void* bytes, size_t size, hantei_game** game);
/* `path` is UTF-8. */
HANTEI_API hantei_status hantei_game_open(const char* path, hantei_game** game);
/* Clients and hosts that use the game keep it alive. Null is allowed. */
HANTEI_API void hantei_game_destroy(hantei_game* game);

typedef struct {
    const char* name;
    /* Tokens name the game by this. */
    uint64_t hash;
    uint32_t tick_hz;
    uint32_t snapshot_hz;
    uint32_t interpolation_ms;
    uint32_t max_bodies;
} hantei_game_info;

/* Everything that a game hands out is valid as long as the game. */
HANTEI_API hantei_status hantei_game_describe(const hantei_game* game, const hantei_game_info** info);

/* The lists in a game. Each is indexed from 0, in the order of game.toml. */
typedef uint32_t hantei_list;
enum { HANTEI_RIGS = 0, HANTEI_WEAPONS = 1, HANTEI_GROUPS = 2, HANTEI_LAYERS = 3, HANTEI_MATERIALS = 4 };

HANTEI_API hantei_status hantei_game_find(const hantei_game* game, hantei_list list, const char* name,
                                          uint32_t* index);
/* HANTEI_NOT_FOUND past the end of the list. */
HANTEI_API hantei_status hantei_game_name(const hantei_game* game, hantei_list list, uint32_t index,
                                          const char** name);

#define HANTEI_MAX_CAPSULES 80

typedef struct {
    const char* name;
    /* At rest, in root space. */
    hantei_capsule rest;
    uint32_t group;
    /* One bit per layer. */
    uint32_t layers;
} hantei_capsule_info;

/* Capsules are indexed from 0 in pose order, through all the rig's sets. HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_capsule(const hantei_game* game, uint32_t rig, uint32_t capsule,
                                             const hantei_capsule_info** info);

#define HANTEI_MAX_BONES 160

typedef struct {
    /* As the model spells it. */
    const char* name;
    /* At rest, in root space: what hantei_pose_from_bones expects of a character in its rest pose. */
    hantei_vec3 position;
    hantei_quat rotation;
} hantei_bone_info;

/* The bones that a rig's capsules follow, indexed from 0. HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_bone(const hantei_game* game, uint32_t rig, uint32_t bone,
                                          const hantei_bone_info** info);
/* HANTEI_NOT_FOUND if the rig does not use a bone of this name. */
HANTEI_API hantei_status hantei_game_find_bone(const hantei_game* game, uint32_t rig, const char* name,
                                               uint32_t* bone);

#endif
