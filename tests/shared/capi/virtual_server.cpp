#include "tests/shared/capi/virtual_server.hpp"

#include <fstream>
#include <iterator>

#include "server/core/shard.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei::test {

struct VirtualServer::Core {
    std::unique_ptr<Shard> shard;
    Sender send;

    void operator()(const Address& to, Bytes datagram) const {
        send(to.port(), {datagram.begin(), datagram.end()});
    }
};

VirtualServer::VirtualServer(const std::string& game_path, Sender send) {
    std::ifstream file(game_path, std::ios::binary);
    const std::vector<std::uint8_t> baked(std::istreambuf_iterator<char>(file), {});
    const ShardSettings settings{{.keys = *parse_keys(key),
                                  .public_addresses = {Address::loopback(Family::v4, port)},
                                  .start_unix_s = unix_s - 1,
                                  .max_sessions = 8,
                                  .max_pending = 8,
                                  .max_used_tokens = 64},
                                 1};
    auto shard = Shard::create(settings, {std::make_shared<const Game>(*decode_game(baked))}, Random(1));
    core_ = std::make_unique<Core>(Core{*std::move(shard), std::move(send)});
}

VirtualServer::~VirtualServer() = default;

void VirtualServer::receive(std::uint16_t from_port, const std::string& datagram, std::int64_t now_ns) {
    const std::vector<std::uint8_t> bytes(datagram.begin(), datagram.end());
    core_->shard->receive(Address::loopback(Family::v4, from_port), bytes, Instant{Nanos(now_ns)}, unix_s,
                          *core_);
}

void VirtualServer::update(std::int64_t now_ns) {
    core_->shard->update(Instant{Nanos(now_ns)}, unix_s, *core_);
}

}  // namespace hantei::test
