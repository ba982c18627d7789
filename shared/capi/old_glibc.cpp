// Private definitions of the two symbols that would make the shared library need a glibc newer than 2.31,
// which Steam's runtime has. The linker prefers them to glibc's, and exports.map keeps them inside the
// library.

#include <sys/syscall.h>
#include <unistd.h>

extern "C" {

/// From glibc 2.32. libstdc++ skips its atomic operations while this is set, so 0 is always safe.
char __libc_single_threaded = 0;

#if defined(__GLIBC__) && (defined(__x86_64__) || defined(__aarch64__))
/// From glibc 2.33, and called by libsodium when that is linked in. On these CPUs, glibc's `struct stat` is
/// the kernel's.
int fstat(int descriptor, struct stat* status) {
    return static_cast<int>(syscall(SYS_fstat, descriptor, status));
}
#endif
}
