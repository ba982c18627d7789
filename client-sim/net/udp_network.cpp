#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include <array>
#include <unordered_map>

#include "base/os/clocks.hpp"
#include "base/os/udp_socket.hpp"
#include "client-sim/net/descriptor.hpp"
#include "client-sim/net/network.hpp"

namespace hantei::sim {
namespace {

constexpr int socket_buffer_bytes = 1 << 20;
/// From one socket in one turn, so that a busy one cannot keep the scheduler waiting.
constexpr int max_reads = 256;

/// A load test needs more sockets than the usual soft limit allows. If this fails, `open` says so.
void allow_many_sockets() {
    rlimit files{};
    if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
}

class UdpNetwork final : public Network {
public:
    UdpNetwork(Scheduler& scheduler, std::vector<Address> servers, const Key& key, Descriptor epoll)
        : scheduler_(scheduler), servers_(std::move(servers)), key_(key), epoll_(std::move(epoll)) {}

    [[nodiscard]] const std::vector<Address>& servers() const override { return servers_; }
    [[nodiscard]] const Key& key() const override { return key_; }
    [[nodiscard]] std::uint64_t unix_s() const override { return unix_now_s(); }
    [[nodiscard]] Nanos idle() const override { return idle_; }

    Result<Port> open(const Address& server, Receiver receiver) override {
        const Port port{ports_opened_++};
        auto socket = open_socket(server, port);
        if (!socket) return socket.error();
        peers_.try_emplace(port, Peer{std::move(*socket), server, std::move(receiver)});
        return port;
    }

    void close(Port port) override { peers_.erase(port); }

    Result<void> rebind(Port port) override {
        Peer& peer = peers_.at(port);
        auto socket = open_socket(peer.server, port);
        if (!socket) return socket.error();
        peer.socket = std::move(*socket);
        return {};
    }

    void send(Port from, Bytes datagram) override {
        const auto peer = peers_.find(from);
        if (peer != peers_.end())
            static_cast<void>(peer->second.socket.send_to(peer->second.server, datagram));
    }

    void wait(Instant until) override {
        // epoll_wait sleeps in whole milliseconds, which would add to every simulated delay.
        const Instant before = now();
        const Nanos span = std::clamp<Nanos>(until - before, Nanos(0), Millis(999));
        const timespec timeout{0, static_cast<long>(span.count())};
        pollfd any{epoll_.get(), POLLIN, 0};
        const bool readable = ppoll(&any, 1, &timeout, nullptr) > 0;
        scheduler_.advance(now());
        // Time that it wanted but was not given is not idle.
        idle_ += std::min(scheduler_.now() - before, span);
        if (!readable) return;

        std::array<epoll_event, 256> events;
        const int count = epoll_wait(epoll_.get(), events.data(), static_cast<int>(events.size()), 0);
        for (int i = 0; i < count; ++i) {
            read(peers_.at(Port{events[i].data.u64}));
        }
    }

private:
    struct Peer {
        UdpSocket socket;
        Address server;
        Receiver receiver;
    };

    [[nodiscard]] Instant now() const { return Instant(steady_now() - start_); }

    [[nodiscard]] Result<UdpSocket> open_socket(const Address& server, Port port) const {
        const Family family = server.family();
        auto socket =
            UdpSocket::bind(server.is_loopback() ? Address::loopback(family, 0) : Address::any(family, 0));
        if (!socket) return socket.error();
        if (const auto done = socket->set_buffer_sizes(socket_buffer_bytes, socket_buffer_bytes); !done)
            return done.error();
        epoll_event interest{};
        interest.events = EPOLLIN;
        interest.data.u64 = static_cast<std::uint64_t>(port);
        if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, static_cast<int>(socket->native_handle()), &interest) != 0)
            return system_failure("cannot watch a socket");
        return socket;
    }

    static void read(const Peer& peer) {
        std::array<std::uint8_t, 2048> buffer;
        for (int i = 0; i < max_reads; ++i) {
            const auto incoming = peer.socket.receive_from(buffer);
            if (!incoming || !*incoming) return;
            peer.receiver((*incoming)->from, (*incoming)->bytes);
        }
    }

    Scheduler& scheduler_;
    std::vector<Address> servers_;
    Key key_;
    Descriptor epoll_;
    std::unordered_map<Port, Peer> peers_;
    std::size_t ports_opened_ = 0;
    Instant start_ = steady_now();
    Nanos idle_{};
};

}  // namespace

Result<std::unique_ptr<Network>> make_udp_network(Scheduler& scheduler, std::vector<Address> servers,
                                                  const Key& key) {
    allow_many_sockets();
    Descriptor epoll(epoll_create1(EPOLL_CLOEXEC));
    if (epoll.get() < 0) return system_failure("cannot watch sockets");
    return std::unique_ptr<Network>(
        std::make_unique<UdpNetwork>(scheduler, std::move(servers), key, std::move(epoll)));
}

}  // namespace hantei::sim
