#include "protocol/session/token.hpp"

#include <sodium.h>

#include <optional>

#include "protocol/session/layout.hpp"

namespace hantei {
namespace {

constexpr std::uint8_t address_type_v4 = 1;
constexpr std::uint8_t address_type_v6 = 2;

using PrivateBytes = std::array<std::uint8_t, sizeof(SealedToken::ciphertext) - sizeof(TokenId)>;

// Both parts hold their longest form, so no count that passes its range check can lead outside them.
constexpr std::size_t max_terms_bytes = 4 + 4 + ServerList::capacity() * (1 + 16 + 2) + 2 * sizeof(Key);
static_assert(8 + max_terms_bytes + sizeof(UserData) <= sizeof(PrivateBytes));
static_assert(netcode_version.size() + 8 + sizeof(SealedToken) + max_terms_bytes <= token_bytes);

/// The standard writes each 16-bit group of an IPv6 address little-endian.
Address::V6 swap_groups(Address::V6 ip) {
    for (std::size_t i = 0; i < ip.size(); i += 2) {
        std::swap(ip[i], ip[i + 1]);
    }
    return ip;
}

void put_address(FieldWriter& out, const Address& address) {
    if (address.family() == Family::v4) {
        out.put(address_type_v4);
        out.put(address.ip_v4());
    } else {
        out.put(address_type_v6);
        out.put(swap_groups(address.ip_v6()));
    }
    out.put(address.port());
}

std::optional<Address> get_address(FieldReader& in) {
    const auto type = in.get<std::uint8_t>();
    if (type == address_type_v4) {
        Address::V4 ip{};
        in.fill(ip);
        return Address::v4(ip, in.get<std::uint16_t>());
    }
    if (type == address_type_v6) {
        Address::V6 ip{};
        in.fill(ip);
        return Address::v6(swap_groups(ip), in.get<std::uint16_t>());
    }
    return std::nullopt;
}

void put_terms(FieldWriter& out, const SessionTerms& terms) {
    out.put(static_cast<std::uint32_t>(terms.timeout_s));
    out.put(static_cast<std::uint32_t>(terms.servers.size()));
    for (const Address& server : terms.servers) {
        put_address(out, server);
    }
    out.put(terms.client_to_server.bytes);
    out.put(terms.server_to_client.bytes);
}

std::optional<SessionTerms> get_terms(FieldReader& in) {
    SessionTerms terms;
    terms.timeout_s = static_cast<std::int32_t>(in.get<std::uint32_t>());
    const auto count = in.get<std::uint32_t>();
    if (count == 0 || count > ServerList::capacity()) return std::nullopt;
    while (terms.servers.size() < count) {
        const auto server = get_address(in);
        if (!server) return std::nullopt;
        terms.servers.push_back(*server);
    }
    in.fill(terms.client_to_server.bytes);
    in.fill(terms.server_to_client.bytes);
    return terms;
}

auto associated_data(const SealedToken& sealed) {
    std::array<std::uint8_t, netcode_version.size() + 8 + 8> data{};
    FieldWriter out(data);
    out.put(netcode_version);
    out.put(sealed.protocol_id);
    out.put(sealed.expires_unix_s);
    return data;
}

/// Fills in the ciphertext of a token whose other fields are set.
void seal(const PrivateToken& token, const Key& key, SealedToken& sealed) {
    PrivateBytes plain{};
    FieldWriter out(plain);
    out.put(token.client_id);
    put_terms(out, token.session);
    out.put(token.user_data);

    const auto associated = associated_data(sealed);
    crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.ciphertext.data(), nullptr, plain.data(), plain.size(),
                                               associated.data(), associated.size(), nullptr,
                                               sealed.nonce.data(), key.bytes.data());
}

bool unseal(const SealedToken& sealed, const Key& key, PrivateBytes& plain) {
    const auto associated = associated_data(sealed);
    return crypto_aead_xchacha20poly1305_ietf_decrypt(
               plain.data(), nullptr, nullptr, sealed.ciphertext.data(), sealed.ciphertext.size(),
               associated.data(), associated.size(), sealed.nonce.data(), key.bytes.data()) == 0;
}

Token write_token(const PublicToken& token) {
    Token bytes{};
    FieldWriter out(bytes);
    out.put(netcode_version);
    out.put(token.sealed.protocol_id);
    out.put(token.created_unix_s);
    out.put(token.sealed.expires_unix_s);
    out.put(token.sealed.nonce);
    out.put(token.sealed.ciphertext);
    put_terms(out, token.session);
    return bytes;
}

}  // namespace

TokenId SealedToken::id() const {
    TokenId tag{};
    std::copy(ciphertext.end() - sizeof(TokenId), ciphertext.end(), tag.begin());
    return tag;
}

Result<Token> mint_token(const TokenTerms& terms, const Key& key, std::uint64_t unix_s, Random& random) {
    if (terms.servers.empty()) return Error{"a token needs at least one server address"};
    if (terms.lifetime_s == 0) return Error{"a token's lifetime must be at least 1 s"};

    PublicToken token;
    token.created_unix_s = unix_s;
    token.session = {terms.timeout_s, terms.servers, random_key(random), random_key(random)};
    token.sealed.protocol_id = terms.protocol_id;
    token.sealed.expires_unix_s = unix_s + terms.lifetime_s;
    random.fill(token.sealed.nonce);
    seal({terms.client_id, token.session, terms.user_data}, key, token.sealed);
    return write_token(token);
}

std::string to_base64(const Token& token) {
    std::array<char, sodium_base64_ENCODED_LEN(token_bytes, sodium_base64_VARIANT_ORIGINAL)> text{};
    return sodium_bin2base64(text.data(), text.size(), token.data(), token.size(),
                             sodium_base64_VARIANT_ORIGINAL);
}

Result<PublicToken> read_token(Bytes token) {
    if (token.size() != token_bytes) {
        return Error{"the token is " + std::to_string(token.size()) + " bytes; a connect token is 2048"};
    }
    FieldReader in(token);
    if (!in.matches(netcode_version)) return Error{"the token does not start with \"NETCODE 1.02\""};

    PublicToken read;
    read.sealed.protocol_id = in.get<std::uint64_t>();
    read.created_unix_s = in.get<std::uint64_t>();
    read.sealed.expires_unix_s = in.get<std::uint64_t>();
    if (read.created_unix_s > read.sealed.expires_unix_s)
        return Error{"the token expires before it was created"};
    in.fill(read.sealed.nonce);
    in.fill(read.sealed.ciphertext);

    const auto session = get_terms(in);
    if (!session) return Error{"the token must list 1 to 32 server addresses, each IPv4 or IPv6"};
    read.session = *session;
    return read;
}

Result<PrivateToken, Drop> open_token(const SealedToken& sealed, const KeyRing& keys) {
    PrivateBytes plain{};
    if (std::none_of(keys.begin(), keys.end(), [&](const Key& key) { return unseal(sealed, key, plain); })) {
        return Drop::token_forged;
    }
    FieldReader in(plain);
    PrivateToken token;
    token.client_id = in.get<std::uint64_t>();
    const auto session = get_terms(in);
    if (!session) return Drop::token_malformed;
    token.session = *session;
    in.fill(token.user_data);
    return token;
}

}  // namespace hantei
