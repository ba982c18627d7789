#pragma once

#include <memory>
#include <optional>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "base/core/result.hpp"
#include "client-sim/net/scheduler.hpp"
#include "protocol/session/key.hpp"

namespace hantei {
struct Game;
}

namespace hantei::sim {

class RecordOutput;

/// One peer's socket.
enum class Port : std::size_t {};

/// The servers, the way to them, and the passing of time. It impairs nothing: a `Link` does that.
class Network {
public:
    using Receiver = std::function<void(const Address& from, Bytes datagram)>;

    virtual ~Network() = default;

    [[nodiscard]] virtual const std::vector<Address>& servers() const = 0;
    /// The servers accept tokens under it.
    [[nodiscard]] virtual const Key& key() const = 0;
    [[nodiscard]] virtual std::uint64_t unix_s() const = 0;

    /// `receiver` may be called within `send` and `wait`, and must not send.
    [[nodiscard]] virtual Result<Port> open(const Address& server, Receiver receiver) = 0;
    /// Not from within a receiver.
    virtual void close(Port port) = 0;
    /// Gives the port another number, as a NAT does: what is sent to the old one is lost. Not from within a
    /// receiver.
    [[nodiscard]] virtual Result<void> rebind(Port port) = 0;
    /// Sends to the port's server. A datagram that the system refuses, or whose port is closed, is lost.
    virtual void send(Port from, Bytes datagram) = 0;
    /// Moves the scheduler's present toward `until`. It may stop short, as when datagrams arrive.
    virtual void wait(Instant until) = 0;
    /// How much of the time so far it has spent asleep in `wait`.
    [[nodiscard]] virtual Nanos idle() const = 0;
};

/// A shard in this process, on a clock that jumps from one task to the next. `record_output` may be null.
[[nodiscard]] Result<std::unique_ptr<Network>> make_virtual_network(Scheduler& scheduler,
                                                                    std::shared_ptr<const Game> game,
                                                                    std::uint32_t matches,
                                                                    std::uint32_t peers, std::uint64_t seed,
                                                                    RecordOutput* record_output);

/// A UDP socket for each peer, on the real clock.
[[nodiscard]] Result<std::unique_ptr<Network>> make_udp_network(Scheduler& scheduler,
                                                                std::vector<Address> servers, const Key& key);

}  // namespace hantei::sim
