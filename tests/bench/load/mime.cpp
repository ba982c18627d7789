#include "tests/bench/load/mime.hpp"

#include <cstring>

namespace hantei::bench {

Bytes Blanks::seal(std::uint32_t number, std::size_t datagram_bytes) {
    constexpr std::size_t overhead = max_datagram_bytes - max_payload_bytes;
    std::memcpy(body_.bytes.data(), &number, sizeof number);
    const Bytes body =
        Bytes(body_.bytes).first(std::max(datagram_bytes, overhead + sizeof number) - overhead);
    return seal_packet(PacketType::payload, sequence_++, body, key_, default_protocol_id, datagram_);
}

std::uint32_t Blanks::open(Bytes datagram) {
    const auto packet = parse_packet(datagram);
    if (!packet || !open_packet(*packet, key_, default_protocol_id, body_))
        throw std::runtime_error("a stray datagram came");
    std::uint32_t number = 0;
    std::memcpy(&number, body_.bytes.data(), sizeof number);
    return number;
}

Mime::Mime(const Transcript& transcript, Wires& wires, Instant start)
    : transcript_(transcript), wires_(wires), start_(start), left_at_(transcript.exchanges.size()) {}

Instant Mime::next_due() const {
    return next_ < left_at_.size() ? start_ + transcript_.exchanges[next_].at : Instant::max();
}

void Mime::step(Instant /*now*/) {
    const auto& exchanges = transcript_.exchanges;
    const std::size_t peer = exchanges[next_].peer;
    wires_.receive(peer, [&](Bytes datagram, Instant arrival) {
        const std::uint32_t number = blanks_.open(datagram);
        if (number < next_ && exchanges[number].has_attack) latencies_.push_back(arrival - left_at_[number]);
    });
    do {
        wires_.send(peer, blanks_.seal(next_, exchanges[next_].size));
    } while (!exchanges[next_++].ends_frame);
    left_at_[next_ - 1] = wires_.flush(peer, exchanges[next_ - 1].has_attack);
}

}  // namespace hantei::bench
