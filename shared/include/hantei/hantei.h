/* Hantei: authoritative hit validation. Include this header and link libhantei.
 *
 * Space: metres, +Y up, right-handed; a body faces +Z.
 * Clocks: the library reads none. Every `now_ns` is the caller's own monotonic time, in nanoseconds.
 * Threads: a game may be shared by any number of threads. A client or a host, and all that it hands out, is
 *   used by one thread at a time. Callbacks run inside the call that caused them and must not call back in.
 * Memory: a pointer that the library hands out stays the library's; its function says how long it is valid.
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
#include "hantei/verdict.h"

#endif
