#pragma once

#include <deque>

#include "server/core/shard.hpp"
#include "shared/client/client.hpp"
#include "shared/host/host.hpp"
#include "tests/support/referee.hpp"

namespace hantei::test {

/// A client or a host on the network, with everything that it has polled.
struct Peer {
    TokenClaims claims;
    Address address;
    Token token{};
    std::unique_ptr<Client> client;
    std::unique_ptr<Host> host;
    /// Its packets go through the host.
    bool is_relayed = false;
    /// Nothing reaches it, or leaves it.
    bool deaf = false, mute = false;
    bool polls = true;
    /// It runs no frame, and what comes for it waits, as in a socket.
    bool frozen = false;
    /// How far its own clock is ahead of the network's.
    Nanos clock_offset{};
    /// Standalone: what it poses in each frame.
    std::vector<Pose> poses;

    std::vector<EventType> news;
    std::vector<Verdict> verdicts;
    std::vector<Verdict> refused_poses;
    std::size_t differing = 0;
    /// How many verdicts it has been told were skipped.
    std::uint64_t skipped = 0;

    [[nodiscard]] ClientChannel& channel() const { return client ? client->channel() : host->channel(); }
    void receive_datagram(const Address& from, Bytes datagram, Instant now) const {
        now += clock_offset;
        client ? client->receive_datagram(from, datagram, now) : host->receive_datagram(from, datagram, now);
    }
    /// The instant that its library makes of the network's `now`.
    [[nodiscard]] Instant steady(Instant now) const {
        return client ? client->steady(now + clock_offset) : host->steady(now + clock_offset);
    }
    [[nodiscard]] std::string ending() const { return channel().ending(); }
    /// The final verdicts that it has had of this player's attacks, as "number:word".
    [[nodiscard]] std::vector<std::string> finals(std::uint32_t player) const;
};

/// One shard and its peers on virtual time, 20 ms apart each way. A host poses entity n as a head at z 10 n,
/// for n from 1 to `bodies`. Nothing in it allocates once the peers are connected.
class Network {
public:
    /// The game's tick must be a multiple of 10 ms. Every peer runs one frame in each.
    /// With a `stopwatch` the shard runs its matches in slices, `slices_per_step` of them in each 10 ms.
    explicit Network(Game game = armed_game(), std::uint32_t max_matches = 8, Stopwatch stopwatch = {});
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    virtual ~Network() = default;

    [[nodiscard]] TokenClaims claims(Role role, std::uint32_t player = 0) const;
    /// Makes the peer and starts to connect it.
    Peer& join(const TokenClaims& claims);
    /// A player who goes through the host, which must have joined.
    Peer& join_through(Peer& host, std::uint32_t player);
    /// With a new token, from a new address.
    void connect(Peer& peer);
    void connect(Peer& peer, const Token& token);
    /// Ends the peer's process without a word, and starts another, which has yet to connect.
    void start_process(Peer& peer);
    /// The server forgets everything and tells nobody. It takes tokens again from the next second.
    void restart_server();
    /// Restarts the server with a new key besides its last one. Tokens are minted under either.
    void rotate_key();
    /// As an operator does.
    bool end_match(MatchId match);
    void run(int ms);

    /// From the player's own head toward entity `target`'s.
    AttackNumber shoot(Peer& player, std::uint32_t target, std::uint8_t weapon = rifle);
    /// Sends a payload of the test's own making over the peer's session.
    void send(const Peer& peer, Bytes payload) const {
        peer.channel().send_payload(payload, peer.steady(now));
    }
    /// Hands the shard a datagram at once.
    void inject(const Address& from, Bytes datagram);
    [[nodiscard]] std::uint64_t drops(std::string_view reason) const;
    [[nodiscard]] std::uint64_t unix_s() const;
    [[nodiscard]] std::uint64_t server_unix_s() const { return unix_s() + wall_clock_offset_s; }

    std::shared_ptr<const Game> game;
    Deployment deployment = Deployment::hosted;
    std::unique_ptr<Shard> shard;
    Instant now{std::chrono::hours(1)};
    /// Of a host that is started from now on: the match runs inside it.
    bool embedded = false;
    /// The same: it sends its players their snapshots itself.
    bool broadcasts = false;
    bool shows_payloads = false;
    std::uint32_t bodies = 3;
    std::int64_t tick = 0;
    bool paused = false;
    int slices_per_step = 1000;
    /// How far the server's wall clock is ahead of the one by which tokens are minted.
    std::int64_t wall_clock_offset_s = 0;
    /// The last datagram that reached the server, and who sent it.
    FixedVector<std::uint8_t, max_datagram_bytes> last_datagram;
    Address last_sender;
    std::size_t disputes = 0;

protected:
    enum class Way : std::uint8_t { to_server, to_peer, to_host, to_client };

    /// How long each copy of a packet takes over the peer's link.
    [[nodiscard]] virtual FixedVector<Nanos, 2> delays(const Peer& peer);
    [[nodiscard]] virtual Pose host_pose(std::uint32_t entity) const;
    virtual void before_frame(Peer& /*peer*/) {}
    /// Keeps it in the peer.
    virtual void on_event(Peer& peer, const Event& event);
    virtual void on_shard_event(const ShardEvent& event);
    virtual void on_token(const Peer& /*peer*/, const Token& /*token*/) {}
    /// Sees every datagram of a session as it is sent. `address` is the client's.
    virtual void on_datagram(Way /*way*/, const Address& /*address*/, Bytes /*datagram*/) {}
    /// With `shows_payloads`: sees every payload for a peer as it is sent, through its session or from its
    /// host.
    virtual void on_payload(const Peer& /*peer*/, Bytes /*payload*/) {}

private:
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
    Peer& add_peer(const TokenClaims& claims);
    void start_server(std::uint64_t start_unix_s);

    std::uint32_t max_matches_;
    Stopwatch stopwatch_;
    Random random_{1};
    KeyRing keys_{random_key(random_)};
    std::deque<Peer> peers_;
    Peer* relaying_host_ = nullptr;
    Nanos tick_length_;
    std::vector<InFlight> in_flight_, arriving_;
    std::uint16_t next_port_ = 50000;
};

}  // namespace hantei::test
