#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace hantei::test {

/// A server's shard on virtual time, with no socket. Each peer is a port of the loopback address. This header
/// hides the core, whose names clash with the wrapper's.
class VirtualServer {
public:
    using Sender = std::function<void(std::uint16_t port, std::string datagram)>;

    // What a token for it is minted with.
    static constexpr const char* key = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
    static constexpr const char* address = "127.0.0.1:40000";
    static constexpr std::uint16_t port = 40000;
    static constexpr std::int64_t unix_s = 1'800'000'000;

    VirtualServer(const std::string& game_path, Sender send);
    VirtualServer(const VirtualServer&) = delete;
    VirtualServer& operator=(const VirtualServer&) = delete;
    ~VirtualServer();

    void receive(std::uint16_t from_port, const std::string& datagram, std::int64_t now_ns);
    void update(std::int64_t now_ns);

private:
    struct Core;
    std::unique_ptr<Core> core_;
};

}  // namespace hantei::test
