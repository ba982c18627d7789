#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include "protocol/session/packet.hpp"
#include "tests/bench/load/bare_servers.hpp"

namespace hantei::bench {
namespace {

struct Echo {
    asio::ip::udp::socket socket;
    const std::atomic<bool>& stop;
    asio::ip::udp::endpoint from;
    DatagramBuffer bytes;

    void await() {
        socket.async_receive_from(asio::buffer(bytes), from,
                                  [this](asio::error_code error, std::size_t size) {
                                      if (error || stop) return;
                                      socket.send_to(asio::buffer(bytes, size), from, 0, error);
                                      await();
                                  });
    }
};

}  // namespace

void serve_echo(const UdpSocket& socket, const std::atomic<bool>& stop) {
    asio::io_context io(1);
    Echo echo{{io, asio::ip::udp::v4(), static_cast<int>(socket.native_handle())}, stop};
    echo.await();
    io.run();
    echo.socket.release();
}

}  // namespace hantei::bench
