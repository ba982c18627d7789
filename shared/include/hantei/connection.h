/* The encrypted connection from a client or a host to hantei-server. */
#ifndef HANTEI_CONNECTION_H
#define HANTEI_CONNECTION_H

#include "hantei/base.h"

/* From hantei_client_connection or hantei_host_connection, and valid as long as its owner. */
typedef struct hantei_connection hantei_connection;

#define HANTEI_TOKEN_SIZE 2048

typedef struct {
    /* 4 or 6. */
    uint8_t family;
    /* In network order. IPv4 uses the first four. */
    uint8_t bytes[16];
    uint16_t port;
} hantei_address;

typedef void (*hantei_send_fn)(void* user, const hantei_address* to, const void* datagram, size_t size);

typedef struct {
    uint32_t size;
    /* How long the server may be silent before the connection counts as lost. Default 1500. */
    uint32_t timeout_ms;
    /* A connect token from the studio's backend, as its bytes or as base64 text. Each admits once. */
    const void* token;
    size_t token_size;
    /* Null: the library uses a UDP socket of its own. Otherwise the game carries the datagrams: out through
     * this, and in through hantei_connection_receive. */
    hantei_send_fn send;
    void* user;
} hantei_connection_def;

HANTEI_API hantei_status hantei_connection_def_init(hantei_connection_def* def, size_t size);

/* Starts to connect, and ends any connection before it. To reconnect, call it again with a new token. The
 * owner's update drives it, and its events report the result. */
HANTEI_API hantei_status hantei_connection_open(hantei_connection* connection,
                                                const hantei_connection_def* def, int64_t now_ns);
HANTEI_API hantei_status hantei_connection_close(hantei_connection* connection);

/* A datagram that is not valid is counted and dropped, and is no error. */
HANTEI_API hantei_status hantei_connection_receive(hantei_connection* connection, const hantei_address* from,
                                                   const void* datagram, size_t size, int64_t now_ns);

typedef uint32_t hantei_connection_state;
enum { HANTEI_DISCONNECTED = 0, HANTEI_CONNECTING = 1, HANTEI_CONNECTED = 2 };

typedef struct {
    hantei_connection_state state;
    /* Why it last ended, in snake_case, such as "server_full". docs/integration.md lists them. Empty at
     * first. */
    const char* ending;
    /* Smoothed. */
    double rtt_ms;
    uint64_t bytes_sent, bytes_received;
    uint64_t datagrams_dropped;
} hantei_connection_info;

/* Valid until the next call of this function on the connection. */
HANTEI_API hantei_status hantei_connection_describe(hantei_connection* connection,
                                                    const hantei_connection_info** info);

#endif
