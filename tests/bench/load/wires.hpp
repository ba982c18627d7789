#pragma once

#include "base/core/bytes.hpp"
#include "base/core/function_ref.hpp"
#include "base/core/instant.hpp"

namespace hantei::bench {

/// The links from a number of peers to one server.
class Wires {
public:
    using Take = FunctionRef<void(Bytes datagram, Instant arrival)>;

    /// It leaves at the peer's next `flush`.
    virtual void send(std::size_t peer, Bytes datagram) = 0;
    /// Returns when they left. `has_attack` says that the answer to them is to be timed.
    virtual Instant flush(std::size_t peer, bool has_attack) = 0;
    /// Takes what has come for the peer.
    virtual void receive(std::size_t peer, Take take) = 0;

protected:
    ~Wires() = default;
};

/// Peers that send on a schedule. A peer reads only just before it sends, as a game does in each frame.
class Senders {
public:
    [[nodiscard]] virtual Instant next_due() const = 0;
    /// Runs the one frame that is due first.
    virtual void step(Instant now) = 0;

protected:
    ~Senders() = default;
};

}  // namespace hantei::bench
