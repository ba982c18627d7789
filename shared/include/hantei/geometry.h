/* Shape queries that need no game. Shapes are solid. A value that is not finite, a negative radius or length,
 * or a direction or normal of zero is HANTEI_INVALID_ARGUMENT. Directions and normals may have any length. */
#ifndef HANTEI_GEOMETRY_H
#define HANTEI_GEOMETRY_H

#include "hantei/base.h"

/* A sphere is a capsule whose ends coincide. */
typedef struct {
    hantei_vec3 a, b;
    double radius;
} hantei_capsule;

typedef struct {
    hantei_vec3 centre;
    hantei_quat rotation;
    /* Whole lengths, along its own axes. */
    hantei_vec3 size;
} hantei_box;

/* Solid behind the normal. */
typedef struct {
    hantei_vec3 point, normal;
} hantei_plane;

typedef struct {
    hantei_vec3 origin, direction;
    double length;
} hantei_ray;

typedef struct {
    /* On the second shape's surface; for a ray, where it enters. */
    hantei_vec3 point;
    /* Out of that shape, and of unit length even when the axes cross. Zero for a ray that misses. */
    hantei_vec3 normal;
    /* The gap between surfaces, negative when they overlap. For a ray, how far along it: 0 when it starts
     * inside, and its length when it misses. */
    double distance;
    bool hit;
} hantei_contact;

HANTEI_API hantei_status hantei_capsule_to_capsule(const hantei_capsule* capsule, const hantei_capsule* other,
                                                   hantei_contact* contact);
HANTEI_API hantei_status hantei_capsule_to_plane(const hantei_capsule* capsule, const hantei_plane* plane,
                                                 hantei_contact* contact);
HANTEI_API hantei_status hantei_capsule_raycast(const hantei_capsule* capsule, const hantei_ray* ray,
                                                hantei_contact* contact);

/* A capsule as Unity's CapsuleCollider gives it, under its transform. */
typedef struct {
    hantei_vec3 centre;
    /* 0, 1 or 2 for X, Y or Z. */
    uint32_t axis;
    /* Including the caps. */
    double height;
    double radius;
    hantei_vec3 position;
    hantei_quat rotation;
    /* May be uneven or negative. */
    hantei_vec3 scale;
} hantei_unity_capsule;

/* The result is in the space of the transform: this does not change handedness. */
HANTEI_API hantei_status hantei_capsule_from_unity(const hantei_unity_capsule* collider,
                                                   hantei_capsule* capsule);

#endif
