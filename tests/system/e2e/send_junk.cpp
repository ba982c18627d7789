// send_junk ADDRESS TOKEN_FILE PER_SECOND SECONDS: floods a server on loopback, and prints the figures as
// JSON.

#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

#include "base/os/files.hpp"
#include "base/os/udp_socket.hpp"
#include "protocol/session/packet.hpp"

namespace hantei {
namespace {

using Clock = std::chrono::steady_clock;
using Datagram = std::vector<std::uint8_t>;

constexpr long max_per_second = 100'000, max_seconds = 30;
/// Coprime to the number of kinds, so that each sender sends each kind.
constexpr std::size_t sender_count = 7;
constexpr std::size_t kind_count = 5, stock_size = 5000;

Datagram make_junk(std::size_t kind, SealedToken token, std::mt19937_64& dice) {
    Datagram noise(dice() % 1500);
    for (std::uint8_t& byte : noise) {
        byte = static_cast<std::uint8_t>(dice());
    }
    const Bytes body = Bytes(noise).first(std::min(noise.size(), max_payload_bytes));
    const auto type = static_cast<PacketType>(1 + dice() % 6);
    DatagramBuffer buffer;
    Bytes junk = seal_packet(type, dice(), body, Key{}, default_protocol_id, buffer);
    switch (kind) {
        case 0: return noise;
        case 1: break;
        case 2: junk = junk.first(dice() % junk.size()); break;
        case 3:
            token.ciphertext[dice() % token.ciphertext.size()] ^= 1;
            junk = write_request(token, buffer);
            break;
        default: junk = write_request(token, buffer);
    }
    return {junk.begin(), junk.end()};
}

struct Sender {
    UdpSocket socket;
    std::size_t datagrams = 0, bytes_sent = 0, bytes_received = 0;

    void send(const Address& to, Bytes datagram) {
        const auto taken = socket.send_to(to, datagram);
        if (!taken || !*taken) return;
        ++datagrams;
        bytes_sent += datagram.size();
    }

    void drain() {
        DatagramBuffer buffer;
        for (auto got = socket.receive_from(buffer); got && got->has_value();
             got = socket.receive_from(buffer)) {
            bytes_received += got->value().bytes.size();
        }
    }
};

void report(const std::vector<Sender>& senders, double seconds) {
    std::printf(R"({"seconds": %.3f, "senders": [)", seconds);
    for (const Sender& sender : senders) {
        std::printf(R"({"datagrams": %zu, "bytes_sent": %zu, "bytes_received": %zu}%s)", sender.datagrams,
                    sender.bytes_sent, sender.bytes_received, &sender == &senders.back() ? "]}\n" : ", ");
    }
}

void flood(const Address& server, const SealedToken& token, std::size_t per_second, std::size_t seconds) {
    std::mt19937_64 dice(server.port());
    std::vector<Datagram> stock;
    while (stock.size() < stock_size) {
        stock.push_back(make_junk(stock.size() % kind_count, token, dice));
    }
    std::vector<Sender> senders;
    while (senders.size() < sender_count) {
        senders.push_back({*UdpSocket::bind(server.with_port(0))});
    }
    const auto drain = [&] {
        for (Sender& sender : senders) {
            sender.drain();
        }
    };

    const Clock::time_point start = Clock::now();
    const Clock::time_point deadline = start + std::chrono::seconds(2 * seconds);
    for (std::size_t i = 0; i < per_second * seconds; ++i) {
        if (i % 100 == 0) {
            if (Clock::now() > deadline) break;
            drain();
            std::this_thread::sleep_until(start + std::chrono::microseconds(i * 1'000'000 / per_second));
        }
        senders[i % sender_count].send(server, stock[i % stock_size]);
    }
    const std::chrono::duration<double> took = Clock::now() - start;
    std::this_thread::sleep_for(Millis(200));
    drain();
    report(senders, took.count());
}

int refuse(const char* why) {
    std::fprintf(stderr, "send_junk: %s\n", why);
    return 2;
}

}  // namespace
}  // namespace hantei

int main(int argc, char** argv) {
    using namespace hantei;
    if (argc != 5) return refuse("usage: send_junk ADDRESS TOKEN_FILE PER_SECOND SECONDS");
    const auto server = parse_address(argv[1]);
    if (!server || !server->is_loopback()) return refuse("the address must be on loopback");
    const auto file = read_file(argv[2]);
    if (!file) return refuse(file.error().message.c_str());
    const auto token = read_token(*file);
    if (!token) return refuse(token.error().message.c_str());
    const long per_second = std::strtol(argv[3], nullptr, 10), seconds = std::strtol(argv[4], nullptr, 10);
    if (per_second < 1 || per_second > max_per_second || seconds < 1 || seconds > max_seconds)
        return refuse("the limits are 100,000 a second and 30 seconds");
    flood(*server, token->sealed, per_second, seconds);
    return 0;
}
