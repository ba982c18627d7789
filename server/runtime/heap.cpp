#include "server/runtime/heap.hpp"

#include <malloc.h>

namespace hantei {

void tune_heap() {
#ifdef __GLIBC__
    // Left to itself, the threshold rises to the largest block that has been freed.
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
    // Each arena reserves 64 MiB of address space, and each admin connection's thread would get one.
    mallopt(M_ARENA_MAX, 2);
#endif
}

void release_free_pages() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

}  // namespace hantei
