// For a library that shares operator new with the program, as a static one must.

#include "shared/capi/hooks.hpp"

bool hantei::capi::has_own_heap() {
    return false;
}
