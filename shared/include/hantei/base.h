/* Status codes and the plain values that every other header uses. */
#ifndef HANTEI_BASE_H
#define HANTEI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HANTEI_LINKAGE extern "C"
#else
#define HANTEI_LINKAGE extern
#endif

#if defined(_WIN32) && defined(HANTEI_BUILDING)
#define HANTEI_API HANTEI_LINKAGE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define HANTEI_API HANTEI_LINKAGE __attribute__((visibility("default")))
#else
#define HANTEI_API HANTEI_LINKAGE
#endif

/* A call that fails changes nothing, and hantei_last_error says why. */
typedef int32_t hantei_status;
enum {
    HANTEI_OK = 0,
    /* Null, not finite, or out of range. */
    HANTEI_INVALID_ARGUMENT = 1,
    /* Bytes that are not a valid game, token or packet. */
    HANTEI_BAD_DATA = 2,
    HANTEI_NOT_FOUND = 3,
    /* Not yet: there is no connection, no clock or no sample. Try again on a later frame. */
    HANTEI_NOT_READY = 4,
    /* The weapon's cooldown has not passed. */
    HANTEI_COOLING_DOWN = 5,
    /* A stated limit is reached. */
    HANTEI_FULL = 6,
    /* This role or deployment cannot do that. */
    HANTEI_NOT_ALLOWED = 7,
    /* The operating system refused: memory, a file or a socket. */
    HANTEI_SYSTEM_ERROR = 8
};

/* One line about the last call that failed on this thread. Valid until another fails. Never null. */
HANTEI_API const char* hantei_last_error(void);

/* The library's version, such as "0.2.0". */
HANTEI_API const char* hantei_version(void);

typedef struct {
    double x, y, z;
} hantei_vec3;

typedef struct {
    double x, y, z, w;
} hantei_quat;

/* The game's own number for a body. 0 is nobody. */
typedef uint32_t hantei_entity;

/* The game's own number for a player within one match. 0 is the host. */
typedef uint32_t hantei_player;

/* Match time: the host's tick number times HANTEI_TICK, plus a fraction. */
typedef int64_t hantei_time;
#define HANTEI_TICK 65536
/* In place of a time: the present, as the function that takes it defines it. */
#define HANTEI_NOW INT64_MIN

/* The index that names no rig, part, capsule, hit group or material. */
#define HANTEI_NO_INDEX 255

/* No datagram or packet that the library makes is longer. */
#define HANTEI_MAX_DATAGRAM 1232

#endif
