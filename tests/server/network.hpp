#pragma once

#include <deque>

#include "server/shard.hpp"
#include "shared/client/client.hpp"
#include "shared/client/host.hpp"
#include "tests/match/referee.hpp"

namespace hantei::test {

/// A client or a host on the network, with everything that it has polled.
struct Peer {
    Grant grant;
    Address address;
    std::unique_ptr<Client> client;
    std::unique_ptr<Host> host;
    /// Nothing reaches it, or leaves it.
    bool deaf = false, mute = false;
    bool polls = true;
    /// Standalone: what it poses in each frame.
    std::vector<Pose> poses;

    std::vector<EventType> news;
    std::vector<Verdict> verdicts;
    std::vector<Verdict> refused_poses;
    std::size_t differing = 0;

    [[nodiscard]] Uplink& uplink() const { return client ? client->uplink() : host->uplink(); }
    [[nodiscard]] std::string ending() const { return uplink().ending(); }
    /// The final verdicts that it has had of this player's attacks, as "number:word".
    [[nodiscard]] std::vector<std::string> finals(std::uint32_t player) const;
};

/// One shard and its peers on virtual time, 20 ms apart each way. A host poses entity n as a head at z 10 n,
/// for n from 1 to `bodies`. Nothing in it allocates once the peers are connected.
class Network {
public:
    explicit Network(Game game = armed_game(), std::uint32_t max_matches = 8);

    [[nodiscard]] Grant grant(Role role, std::uint32_t player = 0) const;
    /// Makes the peer and starts to connect it.
    Peer& join(const Grant& grant);
    /// A player who goes through the host, which must have joined.
    Peer& join_through(Peer& host, std::uint32_t player);
    /// With a new token, from a new address.
    void connect(Peer& peer);
    /// The server forgets everything and tells nobody.
    void restart_server();
    void run(int ms);

    /// From the player's own head toward entity `target`'s.
    AttackNumber shoot(Peer& player, std::uint32_t target, std::uint8_t weapon = rifle);
    /// Sends a payload of the test's own making over the peer's session.
    void send(const Peer& peer, Bytes payload) const { peer.uplink().send_payload(payload, now); }
    /// Hands the shard a datagram at once.
    void inject(const Address& from, Bytes datagram);
    [[nodiscard]] std::uint64_t drops(std::string_view reason) const;

    std::shared_ptr<const Game> game;
    Deployment deployment = Deployment::hosted;
    std::unique_ptr<Shard> shard;
    Instant now{std::chrono::hours(1)};
    std::uint32_t bodies = 3;
    std::int64_t tick = 0;
    bool paused = false;
    /// The last datagram that reached the server, and who sent it.
    FixedVector<std::uint8_t, max_datagram_bytes> last_datagram;
    Address last_sender;
    std::size_t disputes = 0;

private:
    enum class Way : std::uint8_t { to_server, to_peer, to_host, to_client };
    struct InFlight {
        Instant due;
        Way way;
        Peer* peer;
        Address address;
        FixedVector<std::uint8_t, max_datagram_bytes> bytes;
    };

    void post(Way way, Peer& peer, Bytes bytes);
    void from_server(const Address& to, Bytes datagram);
    void deliver(const InFlight& item);
    void run_frame(Peer& peer);
    Peer& add_peer(const Grant& grant);
    [[nodiscard]] std::uint64_t unix_s() const;

    std::uint32_t max_matches_;
    Random random_{1};
    Key key_ = random_key(random_);
    std::deque<Peer> peers_;
    Peer* relaying_host_ = nullptr;
    std::vector<InFlight> in_flight_, arriving_;
    std::uint16_t next_port_ = 50000;
};

}  // namespace hantei::test
