#pragma once

#include <array>
#include <cstdint>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "base/core/function_ref.hpp"
#include "base/core/result.hpp"
#include "protocol/session/drop.hpp"
#include "protocol/session/key.hpp"
#include "protocol/session/token.hpp"

namespace hantei {

/// Takes one outgoing datagram, whose bytes are valid during the call. It must not re-enter the session.
using Send = FunctionRef<void(const Address&, Bytes)>;

enum class PacketType : std::uint8_t {
    request,
    denied,
    challenge,
    response,
    keep_alive,
    payload,
    disconnect
};

inline constexpr std::size_t tag_bytes = 16;
inline constexpr std::size_t request_bytes = 1078;
static_assert(1 + sizeof(std::uint64_t) + max_payload_bytes + tag_bytes == max_datagram_bytes);
/// Nothing acknowledges a disconnect, so it is sent this many times.
inline constexpr int disconnect_copies = 5;

/// The body of a challenge, which a response echoes.
using Challenge = std::array<std::uint8_t, 308>;
using KeepAlive = std::array<std::uint8_t, 8>;
using DatagramBuffer = std::array<std::uint8_t, max_datagram_bytes>;

/// The high half of a client's sequence names its session when it comes from a new address. A standard client
/// counts from 0, and so has none.
[[nodiscard]] constexpr std::uint32_t connection_id(std::uint64_t sequence) {
    return static_cast<std::uint32_t>(sequence >> 32);
}

/// A server's keep-alive with this bit set in its last byte is a path challenge, which the client echoes in a
/// keep-alive of its own. Otherwise that byte is the highest of the number of slots.
inline constexpr std::uint8_t path_challenge_bit = 0x80;

/// Aligned so that a FlatBuffer can be read where it is decrypted.
struct alignas(8) BodyBuffer {
    std::array<std::uint8_t, max_payload_bytes> bytes;
};

/// A datagram that has the right shape for its type. Nothing in it has been authenticated.
struct Packet {
    PacketType type = PacketType::request;
    std::uint8_t prefix = 0;
    std::uint64_t sequence = 0;  ///< A request has none.
    Bytes rest;                  ///< All that follows the sequence.
};

/// Every check that needs neither a key nor any state.
[[nodiscard]] Result<Packet, Drop> parse_packet(Bytes datagram);

/// Authenticates and decrypts any packet but a request, and returns its body, which lies in `out`.
[[nodiscard]] Result<Bytes, Drop> open_packet(const Packet& packet, const Key& key, std::uint64_t protocol_id,
                                              BodyBuffer& out);

/// The sequence is the nonce: never pass one twice with one key. `body` is at most `max_payload_bytes`.
[[nodiscard]] Bytes seal_packet(PacketType type, std::uint64_t sequence, Bytes body, const Key& key,
                                std::uint64_t protocol_id, DatagramBuffer& out);

[[nodiscard]] Bytes write_request(const SealedToken& token, DatagramBuffer& out);
[[nodiscard]] Result<SealedToken, Drop> read_request(const Packet& request);

}  // namespace hantei
