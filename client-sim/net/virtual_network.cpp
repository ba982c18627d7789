#include "client-sim/net/network.hpp"
#include "client-sim/record_output.hpp"
#include "server/core/shard.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei::sim {
namespace {

/// Any date would do. A fixed one makes the tokens the same on every run.
constexpr std::uint64_t start_unix_s = 1'800'000'000;
/// The shard has been up for long enough to accept tokens.
constexpr std::int64_t uptime_s = 60;

/// From the range kept for documentation. Nothing is ever sent to it.
Address server_address() {
    return Address::v4({192, 0, 2, 1}, 40000);
}

constexpr std::uint16_t first_udp_port = 50000, udp_ports = 10000;

/// A port's index is written into its address, so that an answer finds its way back.
Address address_of(Port port, std::uint32_t rebinds) {
    Address::V6 ip{0x20, 0x01, 0x0D, 0xB8};
    store_little_endian(&ip[8], static_cast<std::uint64_t>(port));
    return Address::v6(ip, static_cast<std::uint16_t>(first_udp_port + rebinds % udp_ports));
}

class VirtualNetwork final : public Network {
public:
    VirtualNetwork(Scheduler& scheduler, std::unique_ptr<Shard> shard, const Key& key)
        : scheduler_(scheduler), shard_(std::move(shard)), key_(key) {}

    [[nodiscard]] const std::vector<Address>& servers() const override { return servers_; }
    [[nodiscard]] Nanos idle() const override { return {}; }
    [[nodiscard]] const Key& key() const override { return key_; }
    [[nodiscard]] std::uint64_t unix_s() const override {
        return start_unix_s + static_cast<std::uint64_t>(scheduler_.now().time_since_epoch() / Millis(1000));
    }

    Result<Port> open(const Address&, Receiver receiver) override {
        sockets_.push_back({std::move(receiver)});
        return Port{sockets_.size() - 1};
    }

    void close(Port port) override { socket(port).receiver = nullptr; }

    Result<void> rebind(Port port) override {
        ++socket(port).rebinds;
        return {};
    }

    void send(Port from, Bytes datagram) override {
        if (!socket(from).receiver) return;
        shard_->receive(address_of(from, socket(from).rebinds), datagram, scheduler_.now(), unix_s(),
                        [this](const Address& to, Bytes answer) { deliver(to, answer); });
        shard_due_ = scheduler_.now();
    }

    void wait(Instant until) override {
        scheduler_.advance(std::min(until, shard_due_));
        if (scheduler_.now() < shard_due_) return;
        const Instant due = shard_->update(
            scheduler_.now(), unix_s(), [this](const Address& to, Bytes datagram) { deliver(to, datagram); });
        shard_due_ = std::max(due, scheduler_.now() + Nanos(1000));
    }

private:
    struct Socket {
        Receiver receiver;
        std::uint32_t rebinds = 0;
    };

    [[nodiscard]] Socket& socket(Port port) { return sockets_.at(static_cast<std::size_t>(port)); }

    void deliver(const Address& to, Bytes datagram) {
        const Port port{load_little_endian<std::uint64_t>(&to.ip_v6()[8])};
        const auto& [receiver, rebinds] = socket(port);
        if (receiver && to == address_of(port, rebinds)) receiver(servers_.front(), datagram);
    }

    Scheduler& scheduler_;
    std::unique_ptr<Shard> shard_;
    std::vector<Address> servers_{server_address()};
    Key key_;
    std::vector<Socket> sockets_;
    Instant shard_due_{};
};

}  // namespace

Result<std::unique_ptr<Network>> make_virtual_network(Scheduler& scheduler, std::shared_ptr<const Game> game,
                                                      std::uint32_t matches, std::uint32_t peers,
                                                      std::uint64_t seed, RecordOutput* record_output) {
    Random random(seed);
    const Key key = random_key(random);
    ShardSettings settings;
    // A match that has been replaced lingers.
    settings.max_matches = 64 * matches;
    settings.sessions.keys = {key};
    settings.sessions.public_addresses = {server_address()};
    settings.sessions.start_unix_s = start_unix_s - uptime_s;
    settings.sessions.start_at = Instant{} - std::chrono::seconds(uptime_s);
    // Tables of the default size would take longer to clear than a short match takes to play. The room to
    // spare is for peers that reconnect.
    settings.sessions.max_sessions = 4 * peers;
    settings.sessions.max_pending = 16 * peers;
    settings.sessions.max_used_tokens = 64 * peers;
    settings.record = [record_output](MatchId match, const Game& played) -> std::unique_ptr<Recorder> {
        if (record_output == nullptr || !record_output->claim()) return nullptr;
        return std::make_unique<Recorder>(
            Opening{.match = match}, encode_game(played),
            [record_output](const Chunk& chunk) { record_output->write(chunk); });
    };
    auto shard = Shard::create(settings, {std::move(game)}, random);
    if (!shard) return shard.error();
    return std::unique_ptr<Network>(std::make_unique<VirtualNetwork>(scheduler, std::move(*shard), key));
}

}  // namespace hantei::sim
