#include "tests/bench/load/loopback.hpp"

#include <sys/resource.h>

#include <thread>

#include "base/os/clocks.hpp"

namespace hantei::bench {

UdpSocket loopback_socket() {
    constexpr int buffer_bytes = 8 << 20;
    auto socket = UdpSocket::bind(Address::loopback(Family::v4, 0));
    if (!socket) throw std::runtime_error(socket.error().message);
    if (const auto done = socket->set_buffer_sizes(buffer_bytes, buffer_bytes); !done)
        throw std::runtime_error(done.error().message);
    return *std::move(socket);
}

Loopback::Loopback(std::size_t peers, const Address& server) : server_(server) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    while (ports_.size() < peers) {
        ports_.push_back(std::make_unique<Port>(loopback_socket()));
    }
}

void Loopback::send(std::size_t peer, Bytes datagram) {
    ++datagrams_;
    ports_[peer]->writer.send(server_, datagram);
}

Instant Loopback::flush(std::size_t peer, bool /*has_attack*/) {
    const Instant now = steady_now();
    ports_[peer]->writer.flush();
    return now;
}

void Loopback::receive(std::size_t peer, Take take) {
    std::optional<Instant> now;
    const auto take_one = [&](const Address& /*from*/, Bytes datagram, Nanos waited) {
        if (!now) now = steady_now();
        ++datagrams_;
        take(datagram, *now - waited);
    };
    while (ports_[peer]->reader.read(take_one)) {
        now.reset();
    }
}

std::vector<Address> Loopback::addresses() const {
    std::vector<Address> all;
    all.reserve(ports_.size());
    for (const auto& port : ports_) {
        all.push_back(*port->socket.local_address());
    }
    return all;
}

Nanos play(Senders& senders, Instant until) {
    Nanos late{};
    for (Instant due = senders.next_due(); due < until; due = senders.next_due()) {
        const Instant now = steady_now();
        late = now - due;
        late < Nanos{} ? std::this_thread::sleep_for(-late) : senders.step(now);
    }
    return late;
}

}  // namespace hantei::bench
