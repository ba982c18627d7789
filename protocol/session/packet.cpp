#include "protocol/session/packet.hpp"

#include <bit>

#include "protocol/session/cipher.hpp"
#include "protocol/session/layout.hpp"

namespace hantei {
namespace {

constexpr std::size_t min_datagram_bytes = 1 + 1 + tag_bytes;
constexpr std::size_t max_sequence_bytes = sizeof(std::uint64_t);

bool body_fits(PacketType type, std::size_t size) {
    switch (type) {
        case PacketType::challenge:
        case PacketType::response: return size == sizeof(Challenge);
        case PacketType::keep_alive: return size == sizeof(KeepAlive);
        case PacketType::payload: return size >= 1 && size <= max_payload_bytes;
        case PacketType::denied:
        case PacketType::disconnect: return size == 0;
        case PacketType::request: break;
    }
    return false;
}

auto associated_data(std::uint64_t protocol_id, std::uint8_t prefix) {
    std::array<std::uint8_t, netcode_version.size() + 8 + 1> data{};
    FieldWriter out(data);
    out.put(netcode_version);
    out.put(protocol_id);
    out.put(prefix);
    return data;
}

}  // namespace

Result<Packet, Drop> parse_packet(Bytes datagram) {
    if (datagram.size() < min_datagram_bytes) return Drop::too_short;
    if (datagram.size() > max_datagram_bytes) return Drop::too_long;

    const std::uint8_t prefix = datagram[0];
    if (prefix == 0) {
        if (datagram.size() != request_bytes) return Drop::wrong_size;
        return Packet{PacketType::request, prefix, 0, datagram.subspan(1)};
    }

    const auto type = static_cast<PacketType>(prefix & 0x0F);
    const std::size_t sequence_bytes = prefix >> 4;
    if (type == PacketType::request || type > PacketType::disconnect) return Drop::bad_prefix;
    if (sequence_bytes == 0 || sequence_bytes > max_sequence_bytes) return Drop::bad_prefix;

    // The cipher keeps a body's length, so a wrong one is refused before it can move a replay window.
    const Bytes rest = datagram.subspan(1 + sequence_bytes);
    if (rest.size() < tag_bytes) return Drop::too_short;
    if (!body_fits(type, rest.size() - tag_bytes)) return Drop::wrong_size;

    std::array<std::uint8_t, max_sequence_bytes> sequence{};
    std::copy_n(datagram.begin() + 1, sequence_bytes, sequence.begin());
    return Packet{type, prefix, load_little_endian<std::uint64_t>(sequence.data()), rest};
}

Result<Bytes, Drop> open_packet(const Packet& packet, const Key& key, std::uint64_t protocol_id,
                                BodyBuffer& out) {
    if (!decrypt(packet.rest, associated_data(protocol_id, packet.prefix), packet.sequence, key, out.bytes)) {
        return Drop::forged;
    }
    return Bytes(out.bytes).first(packet.rest.size() - tag_bytes);
}

Bytes seal_packet(PacketType type, std::uint64_t sequence, Bytes body, const Key& key,
                  std::uint64_t protocol_id, DatagramBuffer& out) {
    const auto sequence_bytes = (static_cast<std::size_t>(std::bit_width(sequence | 1)) + 7) / 8;
    const auto prefix = static_cast<std::uint8_t>(sequence_bytes << 4 | static_cast<std::size_t>(type));
    out[0] = prefix;
    // The ciphertext overwrites the high zero bytes.
    store_little_endian(out.data() + 1, sequence);
    encrypt(body, associated_data(protocol_id, prefix), sequence, key,
            MutableBytes(out).subspan(1 + sequence_bytes));
    return Bytes(out).first(1 + sequence_bytes + body.size() + tag_bytes);
}

Bytes write_request(const SealedToken& token, DatagramBuffer& out) {
    FieldWriter fields(out);
    fields.put(std::uint8_t{0});
    fields.put(netcode_version);
    fields.put(token.protocol_id);
    fields.put(token.expires_unix_s);
    fields.put(token.nonce);
    fields.put(token.ciphertext);
    return Bytes(out).first(request_bytes);
}

Result<SealedToken, Drop> read_request(const Packet& request) {
    FieldReader in(request.rest);
    if (!in.matches(netcode_version)) return Drop::wrong_version;
    SealedToken token;
    token.protocol_id = in.get<std::uint64_t>();
    token.expires_unix_s = in.get<std::uint64_t>();
    in.fill(token.nonce);
    in.fill(token.ciphertext);
    return token;
}

}  // namespace hantei
