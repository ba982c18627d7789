#pragma once

#include "base/core/address.hpp"
#include "shared/net/failure.hpp"
#include "shared/net/local_match.hpp"

namespace hantei {

/// The match as a host sees it, whether it is judged in this process or on a server. Feed it input, and then
/// `publish`.
class HostMatch {
public:
    virtual ~HostMatch() = default;

    /// The ticks that the host has closed.
    [[nodiscard]] virtual const History& history() const = 0;
    /// The match's own, or a copy that follows what a server reports.
    [[nodiscard]] virtual const DamageLayer& damage_layer() const = 0;
    /// Whether there is room for one more command.
    [[nodiscard]] virtual CallResult can_submit() const = 0;
    /// The same for a `Join` or a `Leave`.
    [[nodiscard]] virtual CallResult can_change_roster() const { return can_submit(); }
    virtual void submit(const MatchCommand& command, Instant now) = 0;
    /// `tick` holds every pose of one tick, and `props` are as that tick shows them.
    virtual void close_tick(const Samples& tick, const Props& props, Instant now) = 0;
    [[nodiscard]] virtual CallResult can_pass_on_override() const { return {}; }
    /// Tells a server, before the next tick, of an override that the host's own channels have been given.
    virtual void pass_on(const RelevanceOverride& /*given*/) {}
    /// Sends a server the commands that would otherwise leave with the next tick.
    virtual void flush(Instant /*now*/) {}
    virtual void update(Instant now, bool is_paused) = 0;

    /// Takes a datagram from a server. If that is a match which has had another host, returns its epoch.
    virtual std::optional<Epoch> receive(const Address& /*from*/, Bytes /*datagram*/, Instant /*now*/) {
        return {};
    }
    /// Posts each new verdict to the host's peer channels, and shows it to `visit`.
    virtual void publish(Instant now, FunctionRef<void(const Verdict&)> visit) = 0;
};

/// Visits the changes of `props` that a history lacks.
inline void for_each_new_batch(const Props& props, const History& history,
                               FunctionRef<void(const PropChanges&)> visit) {
    const PropCursor& known = history.props().cursor();
    for_each_batch(props, known.generation == props.cursor().generation ? known.serial : 0, SIZE_MAX, visit);
}

}  // namespace hantei
