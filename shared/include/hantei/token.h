/* Connect tokens, for the studio's backend. Whoever has the key can admit anyone: keep it out of clients. */
#ifndef HANTEI_TOKEN_H
#define HANTEI_TOKEN_H

#include "hantei/connection.h"

typedef uint32_t hantei_role;
enum { HANTEI_ROLE_HOST = 1, HANTEI_ROLE_PLAYER = 2, HANTEI_ROLE_OBSERVER = 3 };

typedef uint32_t hantei_deployment;
enum { HANTEI_HOSTED = 1, HANTEI_SIDECAR = 2, HANTEI_STANDALONE = 3 };

typedef struct {
    uint32_t size;
    /* Default: a player. */
    hantei_role role;
    /* The text of the server's key file. Of two keys, the first is used. */
    const char* key;
    /* From 1 to 32 of HOST:PORT, which the holder tries in order. A name is looked up, which may block. */
    const char* const* servers;
    uint32_t server_count;
    /* The same for a whole match. Default: hosted. */
    hantei_deployment deployment;
    /* The backend's own number for the match. Its first token creates it. */
    uint64_t match;
    /* From hantei_game_describe. */
    uint64_t game_hash;
    /* A player's own bodies, which must form at most 16 runs of consecutive numbers. */
    const hantei_entity* entities;
    uint32_t entity_count;
    /* 0 for the host, and otherwise unique in the match. A new token with the same one reconnects. */
    hantei_player player;
    /* How long the holder has to connect: the server's --token-lifetime. Default 30. */
    uint32_t lifetime_s;
    /* The silence that ends the session. Default 5. */
    uint32_t timeout_s;
    /* Standalone: a run of bodies that one player at a time runs; the rig and team of the player's own. */
    hantei_entity first_shared;
    uint32_t shared_count;
    uint32_t rig;
    uint8_t team;
    /* Default: true. Without it, attacks are judged at their arrival. */
    bool rewind;
    uint8_t reserved[2];
} hantei_token_def;

HANTEI_API hantei_status hantei_token_def_init(hantei_token_def* def, size_t size);

/* Writes HANTEI_TOKEN_SIZE bytes. `unix_s` is the wall clock, in seconds since 1970. A token holds its
 * session's keys, so send it to its holder over a secure channel. */
HANTEI_API hantei_status hantei_token_mint(const hantei_token_def* def, int64_t unix_s, void* token,
                                           size_t capacity);

#endif
