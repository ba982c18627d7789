/* The game server's side. Each tick: open it, give every body's pose, close it, update, poll the events. */
#ifndef HANTEI_HOST_H
#define HANTEI_HOST_H

#include "hantei/client.h"

typedef struct hantei_host hantei_host;

typedef void (*hantei_player_packet_fn)(void* user, hantei_player player, const void* packet, size_t size);

/* One chunk of a recording. The file is every chunk's `head` and then its `body`, in the order given. Both
 * are valid only during the call. Any chunk but the first two may be dropped whole: the file then shows a
 * gap. */
typedef void (*hantei_record_fn)(void* user, const void* head, size_t head_size, const void* body,
                                 size_t body_size);

typedef struct {
    uint32_t size;
    /* The match runs inside this host, with no connection, and a shot's verdict can be polled at once. */
    bool embedded;
    const hantei_game* game;
    /* Usually null: each player then gets its own snapshots, from the server or through `send_to_player`. If
     * it is set, they get none that way. The game carries these packets to every player, for
     * hantei_client_feed: they are larger, and hide nothing. */
    hantei_packet_fn broadcast;
    /* Carries snapshots and verdicts to one player whose packets are relayed, for hantei_client_feed. */
    hantei_player_packet_fn send_to_player;
    void* user;
    /* Decides the spread of relayed players' weapons. 0, the default, draws one from the system. */
    uint64_t seed;
    /* Embedded only: takes the match's recording, uncompressed, at least once a second while the host is
     * updated. hantei_host_create gives the first two chunks and hantei_host_destroy the last. It must not
     * call the host. */
    hantei_record_fn record;
} hantei_host_def;

HANTEI_API hantei_status hantei_host_def_init(hantei_host_def* def, size_t size);
HANTEI_API hantei_status hantei_host_create(const hantei_host_def* def, hantei_host** host);
/* Closes the connection. Null is allowed. */
HANTEI_API void hantei_host_destroy(hantei_host* host);

HANTEI_API hantei_status hantei_host_connection(hantei_host* host, hantei_connection** connection);

/* Reads the socket and sends what is due. Call it at least once a tick, and also while the game is paused. */
HANTEI_API hantei_status hantei_host_update(hantei_host* host, int64_t now_ns);

/* A tick holds exactly the bodies that are posed between its opening and its closing, so a body joins and
 * leaves by being posed or not. Give every tick, at any rate: match time follows the ticks through slow
 * motion, hitches and pauses. A tick that is not above the last is a map change, and attacks from before it
 * are refused. */
HANTEI_API hantei_status hantei_host_open_tick(hantei_host* host, int64_t tick, int64_t now_ns);
/* A body whose rig is a prop stays as it was last posed, until it is removed or the map changes. Posing it
 * again as it is costs nothing. */
HANTEI_API hantei_status hantei_host_pose(hantei_host* host, const hantei_pose* pose);
/* Takes a prop out of the match, from the open tick on. HANTEI_NOT_FOUND if the entity is no prop. */
HANTEI_API hantei_status hantei_host_remove(hantei_host* host, hantei_entity entity);
/* Sends the tick to the match and, if it is a snapshot, to `broadcast`. */
HANTEI_API hantei_status hantei_host_close_tick(hantei_host* host);

/* The scene at `time`, within the history. HANTEI_NOW is the newest closed tick. */
HANTEI_API hantei_status hantei_host_scene(hantei_host* host, hantei_time time, hantei_scene** scene);

/* With the damage layer: sets a body's health. 0 kills, and more than 0 revives. A new life starts at its
 * rig's health by itself, or at what was set since the tick before it closed. HANTEI_NOT_FOUND for a body
 * that is posed neither in the newest tick nor, so far, in the open one. */
HANTEI_API hantei_status hantei_host_set_health(hantei_host* host, hantei_entity entity, double health);
/* The same for a part that its rig gives health. 0 breaks it, and more than 0 mends it. */
HANTEI_API hantei_status hantei_host_set_part_health(hantei_host* host, hantei_entity entity, uint32_t part,
                                                     double health);
/* With the damage layer: the health of a body's present life, or of one of its parts. `part` is
 * HANTEI_NO_INDEX for the body's own. A match on a server is a round trip away, so it is the health that the
 * server has last reported. HANTEI_NOT_FOUND for a body that has left the history, or a part without health.
 */
HANTEI_API hantei_status hantei_host_health(hantei_host* host, hantei_entity entity, uint32_t part,
                                            double* health);

/* These four are about one weapon of a body that is posed, and are HANTEI_NOT_FOUND for any other. They hold
 * until they are set again, through respawns and changes of map. The library gives the bounds and the
 * ammunition to a server that is new to the match. */

/* Narrows what the body's attacks may fill in, or with null undoes that. An attack passes if the bounds
 * allowed it at any time from its view to its arrival. */
HANTEI_API hantei_status hantei_host_set_bounds(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                                const hantei_bounds* bounds);
#define HANTEI_UNLIMITED UINT32_MAX
/* Each of a player's launches spends one round, and an attack with none left is HANTEI_REASON_NO_AMMO. Until
 * it is set, it is HANTEI_UNLIMITED. */
HANTEI_API hantei_status hantei_host_set_ammo(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                              uint32_t rounds);
/* Adds to what the match has, which counts the launches that the host has yet to hear of. */
HANTEI_API hantei_status hantei_host_add_ammo(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                              uint32_t rounds);
/* Ends the cooldown of the weapon's group, or with HANTEI_ANY all of the body's. The player's client must
 * call hantei_client_reset_cooldown too. */
HANTEI_API hantei_status hantei_host_reset_cooldown(hantei_host* host, hantei_entity entity, uint32_t weapon);

/* Display names, by which support staff find and read attacks in the match's recording. No player is sent
 * them. A name is at most HANTEI_MAX_NAME_BYTES of UTF-8, without control characters, line breaks or
 * overrides of text direction: any other is HANTEI_INVALID_ARGUMENT. It holds for later attacks until it is
 * set again, and "" removes it. The player or body need not be in the match yet. A server that is new to the
 * match has no names, so set them at HANTEI_EVENT_CONNECTED. */
#define HANTEI_MAX_NAME_BYTES 64
HANTEI_API hantei_status hantei_host_set_player_name(hantei_host* host, hantei_player player,
                                                     const char* name);
/* A body without a name goes by its player's. */
HANTEI_API hantei_status hantei_host_set_body_name(hantei_host* host, hantei_entity entity, const char* name);

typedef uint32_t hantei_relevance;
enum { HANTEI_BY_RULES = 0, HANTEI_ALWAYS_RELEVANT = 1, HANTEI_NEVER_RELEVANT = 2 };

/* Overrides the game's `relevance` for one player and one body, from the next tick to close until it is set
 * again. Player 0 is every player that has no override of its own for that body. A player's own bodies, and
 * props, are always relevant. HANTEI_NOT_ALLOWED with `broadcast`. */
HANTEI_API hantei_status hantei_host_set_relevance(hantei_host* host, hantei_player player,
                                                   hantei_entity entity, hantei_relevance relevance);

/* Sidecar and embedded: admits a player whose attacks come through the host, or changes what it owns. The
 * entities must form at most 16 runs of consecutive numbers. It may own none. */
HANTEI_API hantei_status hantei_host_add_player(hantei_host* host, hantei_player player,
                                                const hantei_entity* entities, uint32_t count);
HANTEI_API hantei_status hantei_host_remove_player(hantei_host* host, hantei_player player);

/* Takes a packet from a player's `send_to_host`. The game vouches for who sent it. */
HANTEI_API hantei_status hantei_host_relay(hantei_host* host, hantei_player player, const void* packet,
                                           size_t size, int64_t now_ns);

/* Who made an attack, and when, for a client that uses no Hantei code. */
typedef struct {
    uint32_t size;
    /* 0 is the host itself, which is trusted: no rule of time, ownership, cooldown, bounds or origin binds
     * it. */
    hantei_player player;
    /* The match's present as the player knew it. Default: HANTEI_NOW, the arrival less half the RTT. */
    hantei_time fire;
    /* The time that the player drew. Default: HANTEI_NOW, which is `fire` less `delay_ms`. */
    hantei_time view;
    /* How far the player draws behind `fire`. Default: negative, for the game's interpolation delay plus half
     * the RTT; for the host itself, none. */
    double delay_ms;
    double rtt_ms;
    /* In place of a shotgun's own pattern: one direction per pellet. */
    const hantei_vec3* pellets;
    uint32_t pellet_count;
    uint32_t reserved;
    /* The number of a live swing, beam or flame, to steer it instead of attacking. */
    uint64_t steers;
    /* For the host's own attack: the player whose name its launch and verdicts bear, or 0. */
    hantei_player credit;
} hantei_relay_def;

HANTEI_API hantei_status hantei_relay_def_init(hantei_relay_def* def, size_t size);

/* The number of an attack that the host credits to a player has this bit, which none of the player's own has.
 */
#define HANTEI_CREDITED ((uint64_t)1 << 40)

/* Hands the match an attack that arrived at `now_ns`. `relay` may be null for the host's own attack on the
 * newest tick, and `number` may be null. Relay each player's attacks in the order that it made them. */
HANTEI_API hantei_status hantei_host_attack(hantei_host* host, const hantei_attack* attack,
                                            const hantei_relay_def* relay, int64_t now_ns, uint64_t* number);

/* As hantei_client_charge, for such a player. */
HANTEI_API hantei_status hantei_host_charge(hantei_host* host, hantei_entity attacker, uint32_t weapon,
                                            const hantei_relay_def* relay, int64_t now_ns);

/* Ends live attacks, of any player and any weapon. It also ends those that players made before now, and that
 * are still on their way to the match. */
HANTEI_API hantei_status hantei_host_end(hantei_host* host, const hantei_end_def* end, int64_t now_ns);

/* As hantei_client_live_attacks, at the newest snapshot tick. */
HANTEI_API hantei_status hantei_host_live_attacks(hantei_host* host, const hantei_live_attack** attacks,
                                                  uint32_t* count);

/* Optional: the times that such a player has reported. None of its later attacks may claim earlier ones. */
HANTEI_API hantei_status hantei_host_commit(hantei_host* host, const hantei_relay_def* relay, int64_t now_ns);

/* Counts of one player's final verdicts. They are evidence for the game to weigh: Hantei bans nobody.
 * An attack that the host credits to a player counts as the host's. */
typedef struct {
    uint64_t attacks, hits, clamped, disputed;
    /* Of blocked and refused attacks. */
    uint64_t reasons[HANTEI_REASON_LIMIT];
} hantei_tally;

/* Valid until the next call of this function on the host. All zero for a player not heard of. */
HANTEI_API hantei_status hantei_host_tally(hantei_host* host, hantei_player player,
                                           const hantei_tally** tally);

/* As hantei_client_poll. */
HANTEI_API hantei_status hantei_host_poll(hantei_host* host, const hantei_event** event);

#endif
