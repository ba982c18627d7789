/* A baked game: the rigs, weapons, rules and level that the server and every client share. */
#ifndef HANTEI_GAME_H
#define HANTEI_GAME_H

#include "hantei/geometry.h"

typedef struct hantei_game hantei_game;

/* Returns `size` bytes at any alignment, or null, which fails the call with HANTEI_SYSTEM_ERROR. */
typedef void* (*hantei_allocate_fn)(void* user, size_t size);
/* `size` is what the block was asked for with. */
typedef void (*hantei_release_fn)(void* user, void* block, size_t size);

typedef uint32_t hantei_log_level;
enum {
    /* A connection was made. */
    HANTEI_LOG_INFO = 1,
    /* A connection ended, or an attack or a pose was refused. These are logged as their events are polled. */
    HANTEI_LOG_WARNING = 2,
    /* A call on a live handle failed, other than as not found, not ready or cooling down. */
    HANTEI_LOG_ERROR = 3
};
typedef void (*hantei_log_fn)(void* user, hantei_log_level level, const char* line);

typedef struct {
    uint32_t size;
    /* What `hantei bake` wrote: either its path in UTF-8, or its bytes, which are not needed afterwards. */
    const char* path;
    const void* bytes;
    size_t byte_count;
    /* The hooks serve the game and all that is made from it, on whichever threads use those, until the last
     * is destroyed. Each may be null. Only the shared library for Linux and the mingw-w64 DLL have the
     * allocator hook. Static and MSVC builds say HANTEI_NOT_ALLOWED: they use the program's operator new. */
    hantei_allocate_fn allocate;
    hantei_release_fn release;
    hantei_log_fn log;
    void* user;
} hantei_game_def;

HANTEI_API hantei_status hantei_game_def_init(hantei_game_def* def, size_t size);
HANTEI_API hantei_status hantei_game_create(const hantei_game_def* def, hantei_game** game);
/* Short for hantei_game_create with no hooks. */
HANTEI_API hantei_status hantei_game_load(const void* bytes, size_t size, hantei_game** game);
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
    uint32_t max_props;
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

typedef struct {
    const char* name;
    uint32_t capsule_count, box_count;
    /* With the damage layer: the health of a new life. */
    double health;
    /* Its bodies are props, which stay until they are changed or removed. */
    bool prop;
    /* Where the character's model lies in root space: the turn and the shift with which `hantei rig fit` made
     * it face +Z with its feet at the root. They are the identity if it already did. */
    hantei_vec3 model_position;
    hantei_quat model_rotation;
} hantei_rig_info;

/* HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_rig(const hantei_game* game, uint32_t rig, const hantei_rig_info** info);

/* A rig's boxes that follow a bone count toward this too. */
#define HANTEI_MAX_CAPSULES 80

typedef struct {
    const char* name;
    /* At rest, in root space. */
    hantei_capsule rest;
    uint32_t group;
    /* One bit per layer. */
    uint32_t layers;
    /* The bones that carry the ends a and b, as hantei_game_bone indexes them, or HANTEI_NO_INDEX. */
    uint32_t bone_a, bone_b;
} hantei_capsule_info;

/* Capsules are indexed from 0 in pose order, through all the rig's sets. HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_capsule(const hantei_game* game, uint32_t rig, uint32_t capsule,
                                             const hantei_capsule_info** info);

/* Every capsule and box of a rig is a part. Capsule i is part i, and box j is part HANTEI_FIRST_BOX + j. */
#define HANTEI_FIRST_BOX 96
#define HANTEI_MAX_BOXES 16

typedef struct {
    /* Empty for a box that has none. */
    const char* name;
    /* Either may be HANTEI_NO_INDEX. A capsule with a material is armour. */
    uint32_t group, material;
    /* With the damage layer: the damage that breaks it, or 0 if none does. */
    double health;
    /* The share of its damage that the body's health takes. */
    double body_share;
    /* A standalone player may switch it off on its own body. */
    bool removable;
} hantei_part_info;

/* Both give HANTEI_NOT_FOUND if the rig has no such part. */
HANTEI_API hantei_status hantei_game_part(const hantei_game* game, uint32_t rig, uint32_t part,
                                          const hantei_part_info** info);
HANTEI_API hantei_status hantei_game_find_part(const hantei_game* game, uint32_t rig, const char* name,
                                               uint32_t* part);

#define HANTEI_MAX_BONES 160

typedef struct {
    /* As the model spells it. */
    const char* name;
    /* At rest, in root space: what hantei_pose_from_bones expects of a character in its rest pose. */
    hantei_vec3 position;
    hantei_quat rotation;
    /* An earlier bone that carries this one, or HANTEI_NO_INDEX. */
    uint32_t parent;
} hantei_bone_info;

/* The bones that a rig's parts follow, indexed from 0. HANTEI_NOT_FOUND past the last. */
HANTEI_API hantei_status hantei_game_bone(const hantei_game* game, uint32_t rig, uint32_t bone,
                                          const hantei_bone_info** info);
/* HANTEI_NOT_FOUND if the rig does not use a bone of this name. */
HANTEI_API hantei_status hantei_game_find_bone(const hantei_game* game, uint32_t rig, const char* name,
                                               uint32_t* bone);

#endif
