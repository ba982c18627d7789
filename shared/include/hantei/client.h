/* A player or an observer. Each frame: feed what arrived, update, draw the scene, attack, poll the events. */
#ifndef HANTEI_CLIENT_H
#define HANTEI_CLIENT_H

#include "hantei/connection.h"
#include "hantei/game.h"
#include "hantei/pose.h"
#include "hantei/scene.h"
#include "hantei/verdict.h"

typedef struct hantei_client hantei_client;

typedef void (*hantei_packet_fn)(void* user, const void* packet, size_t size);

typedef struct {
    uint32_t size;
    const hantei_game* game;
    /* For a sidecar or embedded match, where the client has no connection of its own: carries a packet to the
     * host, which gives it to hantei_host_relay. The transport may lose, repeat and reorder packets. */
    hantei_packet_fn send_to_host;
    void* user;
} hantei_client_def;

HANTEI_API hantei_status hantei_client_def_init(hantei_client_def* def, size_t size);
HANTEI_API hantei_status hantei_client_create(const hantei_client_def* def, hantei_client** client);
/* Closes the connection. Null is allowed. */
HANTEI_API void hantei_client_destroy(hantei_client* client);

HANTEI_API hantei_status hantei_client_connection(hantei_client* client, hantei_connection** connection);

/* Takes a packet that the host's library made, for this player or for all. */
HANTEI_API hantei_status hantei_client_feed(hantei_client* client, const void* packet, size_t size,
                                            int64_t now_ns);

/* Begins a frame: reads the socket, moves the clocks, chooses what to draw, steps predictions, and sends
 * what is due. Call it at least 30 times a second. */
HANTEI_API hantei_status hantei_client_update(hantei_client* client, int64_t now_ns);

typedef struct {
    /* Whether the client can attack: it is admitted, and both of its clocks run. */
    bool ready;
    hantei_player player;
    /* This frame's estimate of the match's present, and the earlier time that it draws. Both run at the
     * host's real tick rate, never backward, and wait while no snapshots come. */
    hantei_time clock, view;
    /* The attacks that await a final verdict. */
    const uint64_t* awaited;
    uint32_t awaited_count;
    /* How many relevant bodies the newest snapshot left out, to keep within the game's budget_kb_per_s. */
    uint32_t over_budget;
} hantei_client_info;

/* Valid until the next call of this function on the client. */
HANTEI_API hantei_status hantei_client_describe(hantei_client* client, const hantei_client_info** info);

/* The scene at `time`. HANTEI_NOW is the one to draw this frame, and to aim at. A client keeps samples for
 * the game's max_view_age_ms and max_pair_gap_ms: 650 ms by default. */
HANTEI_API hantei_status hantei_client_scene(hantei_client* client, hantei_time time, hantei_scene** scene);

/* Attacks what this frame draws, and sends the attack at once. `prediction`, which may be null, gets the
 * attack's number and, for a shot, the whole result; it is valid until the client's next attack. A live
 * attack is HANTEI_PENDING there, and goes on in HANTEI_EVENT_PREDICTION.
 * While the trigger is held, attack until it is HANTEI_COOLING_DOWN: a fast weapon fires more than once a
 * frame. An attack that fails with HANTEI_NOT_READY, HANTEI_COOLING_DOWN or HANTEI_FULL was not made. */
HANTEI_API hantei_status hantei_client_attack(hantei_client* client, const hantei_attack* attack,
                                              const hantei_verdict** prediction);

/* Begins to hold a weapon that has a `charge`, or begins again. The body's next attack with it spends the
 * charge, which builds only once the weapon's cooldown is over. */
HANTEI_API hantei_status hantei_client_charge(hantei_client* client, hantei_entity attacker, uint32_t weapon);

/* Moves the origin and aim of a live swing, beam or flame. HANTEI_NOT_FOUND once it has ended. A beam or a
 * flame ends by itself 250 ms after it was last steered. At a high ping some calls are HANTEI_FULL: the
 * attack then keeps its aim, so steer again in the next frame. */
HANTEI_API hantei_status hantei_client_steer(hantei_client* client, uint64_t number,
                                             const hantei_vec3* origin, const hantei_vec3* direction);

/* Cancels or detonates this player's live attacks, at the time that this frame draws. It passes over those
 * whose weapon is not `can_end`, and is HANTEI_NOT_ALLOWED if `number` or `weapon` names one. */
HANTEI_API hantei_status hantei_client_end(hantei_client* client, const hantei_end_def* end);

/* Forgets a cooldown that the host resets too, so that the client can attack. `weapon` may be HANTEI_ANY. */
HANTEI_API hantei_status hantei_client_reset_cooldown(hantei_client* client, hantei_entity entity,
                                                      uint32_t weapon);

typedef struct {
    /* How long until the body can use the weapon, and for how long it has charged it, up to a full charge. */
    double cooldown_ms, charge_ms;
} hantei_readiness_info;

/* Valid until the next call of this function on the client. */
HANTEI_API hantei_status hantei_client_readiness(hantei_client* client, hantei_entity entity, uint32_t weapon,
                                                 const hantei_readiness_info** info);

/* This player's live attacks, and those whose launch it has heard, as this frame draws them. Other players'
 * steers and spreads are not known. Valid until the next call, which may take more memory.
 * The library follows attacks from the first call on. That call can misplace one that met a body longer ago
 * than samples are kept, so a game that asks only now and then makes it as the match begins. */
HANTEI_API hantei_status hantei_client_live_attacks(hantei_client* client, const hantei_live_attack** attacks,
                                                    uint32_t* count);

/* Standalone: where a body that the player owns is in this frame. Give every such body every frame; the
 * library sends them at the snapshot rate. The first pose spawns a body. A prop is one of the shared
 * bodies, and needs a pose only when it changes. */
HANTEI_API hantei_status hantei_client_pose(hantei_client* client, const hantei_pose* pose);
/* Standalone: takes one of the shared bodies, or a prop, out of the match. HANTEI_NOT_ALLOWED unless this
 * player runs them. */
HANTEI_API hantei_status hantei_client_remove(hantei_client* client, hantei_entity entity);

/* As hantei_host_health, as far as the match has told this client. A client that joins late, or starts
 * again, is told of the damage that was done before. */
HANTEI_API hantei_status hantei_client_health(hantei_client* client, hantei_entity entity, uint32_t part,
                                              double* health);

/* Sets `event` to the next one, valid until the next poll, or to null. Poll until null every frame: a client
 * that leaves events unread stops acknowledging verdicts, and in the end is disconnected. */
HANTEI_API hantei_status hantei_client_poll(hantei_client* client, const hantei_event** event);

#endif
