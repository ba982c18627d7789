#include "shared/capi/handles.hpp"

namespace hantei::capi {

Registry::Place Registry::issue(Kind kind, void* object) {
    const std::lock_guard lock(mutex_);
    return live_.insert(live_.end(), {kind, object, &hooks_});
}

void Registry::retire(Place place) noexcept {
    const std::lock_guard lock(mutex_);
    // Volatile, so that the mark is made even when the last handle goes and its memory with it.
    static_cast<volatile Kind&>(place->kind) = Kind::destroyed;
    retired_.splice(retired_.end(), live_, place);
    if (retired_.size() > max_remembered) retired_.pop_front();
}

}  // namespace hantei::capi
