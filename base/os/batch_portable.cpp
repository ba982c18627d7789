#include <array>
#include "base/os/batch.hpp"

namespace hantei {

struct BatchReader::Buffers {
    std::array<std::uint8_t, max_datagram_bytes + 1> bytes;
};

BatchReader::BatchReader(const UdpSocket& socket) : socket_(socket), buffers_(std::make_unique<Buffers>()) {}

BatchReader::~BatchReader() = default;

bool BatchReader::read(OnDatagram on_datagram) {
    constexpr int batch_size = 32;
    for (int count = 0; count < batch_size; ++count) {
        const auto received = socket_.receive_from(buffers_->bytes);
        if (!received || !received->has_value()) return false;
        on_datagram(received->value().from, received->value().bytes, Nanos{});
    }
    return true;
}

std::uint64_t BatchReader::overflows() const {
    return 0;
}

struct BatchWriter::Buffers {};

BatchWriter::BatchWriter(const UdpSocket& socket) : socket_(socket) {}

BatchWriter::~BatchWriter() = default;

void BatchWriter::send(const Address& to, Bytes datagram) {
    const auto sent = socket_.send_to(to, datagram);
    if (!sent || !*sent) ++refused_;
}

void BatchWriter::flush() {}

}  // namespace hantei
