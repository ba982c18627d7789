#pragma once

#include "client-sim/cheat/cheat.hpp"
#include "client-sim/oracle/archive.hpp"

namespace hantei::sim {

/// Adds the snapshot as it would have been without cheating: a body whose forged pose got through stays as it
/// last truly was.
inline void add_unforged(const Snapshot& served, Archive& fair) {
    const Snapshot* last = fair.at_or_before(served.tick);
    auto snapshot = std::make_shared<Snapshot>(served);
    for (Sample& body : snapshot->bodies) {
        const Sample* before = last != nullptr ? last->find(body.entity) : nullptr;
        if (body.status.has(forged_flag) && before != nullptr) body = *before;
    }
    fair.add(std::move(snapshot));
}

}  // namespace hantei::sim
