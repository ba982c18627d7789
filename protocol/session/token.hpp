#pragma once

#include <array>
#include <cstdint>

#include "base/core/address.hpp"
#include "base/core/bytes.hpp"
#include "base/core/crypto.hpp"
#include "base/core/fixed_vector.hpp"
#include "base/core/result.hpp"
#include "protocol/session/drop.hpp"
#include "protocol/session/key.hpp"

namespace hantei {

/// "HANTEI01" when written little-endian. Versions of the messages are negotiated inside the session.
inline constexpr std::uint64_t default_protocol_id = 0x3130'4945'544E'4148;
inline constexpr std::uint32_t default_token_lifetime_s = 30;
inline constexpr std::size_t token_bytes = 2048;

/// A netcode 1.02 connect token. It holds the session's keys, so it travels over a secure channel.
using Token = std::array<std::uint8_t, token_bytes>;
/// Passes from the minter to the server. The client can neither read nor change it.
using UserData = std::array<std::uint8_t, 256>;
using ServerList = FixedVector<Address, 32>;
/// The authentication tag of a token's private part, which identifies the token.
using TokenId = std::array<std::uint8_t, 16>;

/// What a minter decides.
struct TokenTerms {
    /// A server holds one session for each client id at a time.
    std::uint64_t client_id = 0;
    /// The client tries them in order.
    ServerList servers;
    UserData user_data{};
    /// How long the token can be used to connect. The session outlives it.
    std::uint32_t lifetime_s = default_token_lifetime_s;
    /// The silence that ends a handshake or a session. Zero or less means never, for debugging.
    std::int32_t timeout_s = 5;
    std::uint64_t protocol_id = default_protocol_id;
};

/// What both parts of a token state.
struct SessionTerms {
    std::int32_t timeout_s = 0;
    ServerList servers;
    Key client_to_server;
    Key server_to_client;
};

/// The private part, still encrypted, with the values that it is bound to: the body of a request.
struct SealedToken {
    std::uint64_t protocol_id = 0;
    std::uint64_t expires_unix_s = 0;
    std::array<std::uint8_t, 24> nonce{};
    std::array<std::uint8_t, 1024> ciphertext{};

    [[nodiscard]] TokenId id() const;
};

/// A token as its client sees it.
struct PublicToken {
    std::uint64_t created_unix_s = 0;
    SealedToken sealed;
    SessionTerms session;
};

/// A token as a server sees it.
struct PrivateToken {
    std::uint64_t client_id = 0;
    SessionTerms session;
    UserData user_data{};
};

/// Fails only if the terms list no server or give no lifetime.
[[nodiscard]] Result<Token> mint_token(const TokenTerms& terms, const Key& key, std::uint64_t unix_s,
                                       Random& random);

/// How a token is written as text.
[[nodiscard]] std::string to_base64(const Token& token);

/// Checks the form only: without the key, nothing shows that a token is genuine.
[[nodiscard]] Result<PublicToken> read_token(Bytes token);

/// Tries each key. Fails as `token_forged` or `token_malformed`; expiry is the caller's to check.
[[nodiscard]] Result<PrivateToken, Drop> open_token(const SealedToken& sealed, const KeyRing& keys);

}  // namespace hantei
