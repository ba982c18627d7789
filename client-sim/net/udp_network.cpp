#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>

#include <array>

#include "client-sim/net/descriptor.hpp"
#include "client-sim/net/network.hpp"
#include "protocol/socket/udp_socket.hpp"

namespace hantei::sim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int socket_buffer_bytes = 1 << 20;
/// From one socket in one turn, so that a busy one cannot keep the agenda waiting.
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
    UdpNetwork(Agenda& agenda, const Address& server, const Key& key, Descriptor epoll)
        : agenda_(agenda), server_(server), key_(key), epoll_(std::move(epoll)) {}

    [[nodiscard]] Address server() const override { return server_; }
    [[nodiscard]] const Key& key() const override { return key_; }
    [[nodiscard]] std::uint64_t unix_s() const override {
        return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch() / Millis(1000));
    }

    Result<Port> open(Receiver receiver) override {
        const Family family = server_.family();
        auto socket =
            UdpSocket::bind(server_.is_loopback() ? Address::loopback(family, 0) : Address::any(family, 0));
        if (!socket) return socket.error();
        if (auto error = socket->set_buffer_sizes(socket_buffer_bytes, socket_buffer_bytes)) return *error;
        epoll_event interest{};
        interest.events = EPOLLIN;
        interest.data.u64 = peers_.size();
        if (epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, static_cast<int>(socket->native_handle()), &interest) !=
            0) {
            return system_failure("cannot watch a socket");
        }
        peers_.push_back({std::move(*socket), std::move(receiver)});
        return Port{peers_.size() - 1};
    }

    void send(Port from, Bytes datagram) override {
        static_cast<void>(peers_[static_cast<std::size_t>(from)].socket.send_to(server_, datagram));
    }

    void wait(Instant until) override {
        // epoll_wait sleeps in whole milliseconds, which would add to every simulated delay.
        const Nanos span = std::clamp<Nanos>(until - now(), Nanos(0), Millis(999));
        const timespec timeout{0, static_cast<long>(span.count())};
        pollfd any{epoll_.get(), POLLIN, 0};
        const bool readable = ppoll(&any, 1, &timeout, nullptr) > 0;
        agenda_.advance(now());
        if (!readable) return;

        std::array<epoll_event, 256> events;
        const int count = epoll_wait(epoll_.get(), events.data(), static_cast<int>(events.size()), 0);
        for (int i = 0; i < count; ++i) {
            read(peers_[events[i].data.u64]);
        }
    }

private:
    struct Peer {
        UdpSocket socket;
        Receiver receiver;
    };

    [[nodiscard]] Instant now() const { return Instant(Clock::now() - start_); }

    static void read(const Peer& peer) {
        std::array<std::uint8_t, 2048> buffer;
        for (int i = 0; i < max_reads; ++i) {
            const auto incoming = peer.socket.receive_from(buffer);
            if (!incoming || !*incoming) return;
            peer.receiver((*incoming)->from, (*incoming)->bytes);
        }
    }

    Agenda& agenda_;
    Address server_;
    Key key_;
    Descriptor epoll_;
    std::vector<Peer> peers_;
    Clock::time_point start_ = Clock::now();
};

}  // namespace

Result<std::unique_ptr<Network>> make_udp_network(Agenda& agenda, const Address& server, const Key& key) {
    allow_many_sockets();
    Descriptor epoll(epoll_create1(EPOLL_CLOEXEC));
    if (epoll.get() < 0) return system_failure("cannot watch sockets");
    return std::unique_ptr<Network>(std::make_unique<UdpNetwork>(agenda, server, key, std::move(epoll)));
}

}  // namespace hantei::sim
