#include "protocol/session/challenge.hpp"

#include "protocol/session/cipher.hpp"
#include "protocol/session/layout.hpp"

namespace hantei {
namespace {

constexpr std::size_t sequence_bytes = sizeof(std::uint64_t);
using PlainChallenge = std::array<std::uint8_t, sizeof(Challenge) - sequence_bytes - tag_bytes>;

}  // namespace

Challenge Challenger::issue(const Identity& identity, const TokenId& token) {
    PlainChallenge plain{};
    FieldWriter out(plain);
    out.put(identity.client_id);
    out.put(identity.user_data);

    Challenge challenge{};
    const std::uint64_t sequence = next_sequence_++;
    store_little_endian(challenge.data(), sequence);
    encrypt(plain, token, sequence, key_, MutableBytes(challenge).subspan(sequence_bytes));
    return challenge;
}

std::optional<Identity> Challenger::verify(Bytes response, const TokenId& token) const {
    if (response.size() != sizeof(Challenge)) return std::nullopt;
    PlainChallenge plain{};
    const auto sequence = load_little_endian<std::uint64_t>(response.data());
    if (!decrypt(response.subspan(sequence_bytes), token, sequence, key_, plain)) return std::nullopt;

    FieldReader in(plain);
    Identity identity;
    identity.client_id = in.get<std::uint64_t>();
    in.fill(identity.user_data);
    return identity;
}

}  // namespace hantei
