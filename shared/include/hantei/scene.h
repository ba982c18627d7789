/* The bodies and the level at one moment: for drawing, and for plain queries. */
#ifndef HANTEI_SCENE_H
#define HANTEI_SCENE_H

#include "hantei/pose.h"
#include "hantei/verdict.h"

/* From hantei_client_scene or hantei_host_scene. Each client or host has one, which that call sets. What a
 * scene hands out is valid until the same function is called on it again. */
typedef struct hantei_scene hantei_scene;

/* The bodies that are there, props included, in rising order. */
HANTEI_API hantei_status hantei_scene_entities(hantei_scene* scene, const hantei_entity** entities,
                                               uint32_t* count);

typedef struct {
    hantei_entity entity;
    hantei_entity parent;
    uint32_t rig;
    uint32_t weapons;
    uint16_t life;
    uint16_t flags;
    uint8_t discontinuity;
    uint8_t team;
    hantei_vec3 position;
    hantei_quat rotation;
    double scale;
    hantei_vec3 eye;
    /* In world space, in the rig's order: exactly what an attack is judged against. */
    const hantei_capsule* capsules;
    uint32_t capsule_count;
    /* The two samples that are blended, and how far between them. A held sample is named twice. */
    int64_t from_tick, to_tick;
    double fraction;
    /* As in hantei_pose. The parts that are off are listed all the same, so that indexes stay. */
    uint64_t parts_off[2];
    /* In world space, in the rig's order. */
    const hantei_box* boxes;
    uint32_t box_count;
} hantei_body;

/* HANTEI_NOT_FOUND when the body is not there. */
HANTEI_API hantei_status hantei_scene_body(hantei_scene* scene, hantei_entity entity,
                                           const hantei_body** body);

/* The body's bones, in the order of hantei_game_bone, blended between the same two samples. `count` is 0 if
 * it was posed by its ends. HANTEI_NOT_FOUND when the body is not there. */
HANTEI_API hantei_status hantei_scene_bones(hantei_scene* scene, hantei_entity entity, hantei_space space,
                                            const hantei_bone** bones, uint32_t* count);

typedef struct {
    uint32_t size;
    /* Capsules on these layers, armour included. Default: all. */
    uint32_t layers;
    /* A body to leave out. */
    hantei_entity ignore;
    /* Whether the level and the boxes of bodies count. Default: true. */
    bool walls;
    uint8_t reserved[3];
} hantei_filter;

HANTEI_API hantei_status hantei_filter_init(hantei_filter* filter, size_t size);

typedef struct {
    /* On what was touched, and out of it. */
    hantei_vec3 point, normal;
    /* For a cast, how far it went. For an overlap, the depth. */
    double distance;
    /* 0 for the level. */
    hantei_entity entity;
    uint8_t capsule;
    uint8_t material;
    /* The capsule or box, as a part. Each of the three may be HANTEI_NO_INDEX. */
    uint8_t part;
    uint8_t reserved[9];
} hantei_scene_hit;

/* The most that an overlap reports: the deepest. */
#define HANTEI_MAX_OVERLAPS 256

/* In every query `filter` may be null. A cast that meets nothing succeeds and sets `hit` to null. */
HANTEI_API hantei_status hantei_scene_raycast(hantei_scene* scene, const hantei_ray* ray,
                                              const hantei_filter* filter, const hantei_scene_hit** hit);
HANTEI_API hantei_status hantei_scene_cast(hantei_scene* scene, const hantei_capsule* capsule,
                                           const hantei_vec3* motion, const hantei_filter* filter,
                                           const hantei_scene_hit** hit);

/* The deepest overlap with each body and each piece of the level, deepest first. */
HANTEI_API hantei_status hantei_scene_overlap(hantei_scene* scene, const hantei_capsule* capsule,
                                              const hantei_filter* filter, const hantei_scene_hit** hits,
                                              uint32_t* count);
/* The same for a whole body: its capsules on the filter's layers, against everything but itself. */
HANTEI_API hantei_status hantei_scene_overlap_body(hantei_scene* scene, hantei_entity entity,
                                                   const hantei_filter* filter, const hantei_scene_hit** hits,
                                                   uint32_t* count);

typedef struct {
    hantei_vec3 position;
    /* Since the launch. */
    double time_ms;
} hantei_path_point;

#define HANTEI_MAX_PATH_POINTS 1024

/* The flight of a projectile's centre if every body stayed where it is, with no spread: a point for its
 * origin, each tick, each bounce, and where it ends or comes to rest. A negative `charge_ms` is a full
 * charge. HANTEI_NOT_ALLOWED for another kind of weapon. */
HANTEI_API hantei_status hantei_scene_path(hantei_scene* scene, const hantei_attack* attack,
                                           const hantei_path_point** points, uint32_t* count);

#endif
