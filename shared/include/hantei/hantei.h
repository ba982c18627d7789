/* Hantei: authoritative hit validation. Include this header and link libhantei.
 *
 * Space: metres, +Y up, right-handed; a body faces +Z.
 * Clocks: the library reads none. Every `now_ns` is the caller's own monotonic time, in nanoseconds.
 * Threads: a game may be shared by any number of threads. A client or a host, and all that it hands out, is
 *   used by one thread at a time. A callback runs inside the call that caused it. It must not throw, or call
 *   the client or host that called it.
 * Memory: a pointer that the library hands out stays the library's; its function says how long it is valid.
 * Handles: a null one, one of another type, or one that was destroyed is HANTEI_INVALID_ARGUMENT. A game
 *   remembers its last 1,024 destroyed clients and hosts for this, until it and all made from it are gone.
 *   After that a stale handle points to freed memory, and using it is undefined.
 * Growth: a struct with a `size` grows at its end, and works with older and newer libraries. The _info
 *   structs, hantei_body, hantei_event, hantei_launch, hantei_tally and hantei_verdict grow too: read a field
 *   of those only from a library that has it. Every other struct keeps its size. Leave `reserved` zero.
 */
#ifndef HANTEI_HANTEI_H
#define HANTEI_HANTEI_H

#include "hantei/base.h"
#include "hantei/client.h"
#include "hantei/connection.h"
#include "hantei/game.h"
#include "hantei/geometry.h"
#include "hantei/host.h"
#include "hantei/pose.h"
#include "hantei/scene.h"
#include "hantei/token.h"
#include "hantei/verdict.h"
#include "hantei/weapon.h"

#endif
