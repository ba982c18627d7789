#pragma once

#include <cstdint>
#include <optional>

#include "protocol/session/key.hpp"
#include "protocol/session/packet.hpp"
#include "protocol/session/token.hpp"

namespace hantei {

/// Who a token says that its holder is.
struct Identity {
    std::uint64_t client_id = 0;
    UserData user_data{};
};

/// Issues the challenges by which a client proves that it receives at its address. Each is bound to one
/// token, so that the holder of two cannot spend one and enter as the other.
class Challenger {
public:
    explicit Challenger(Random& random) : key_(random_key(random)) {}

    [[nodiscard]] Challenge issue(const Identity& identity, const TokenId& token);

    /// Nothing, unless this object issued `response` for that token.
    [[nodiscard]] std::optional<Identity> verify(Bytes response, const TokenId& token) const;

private:
    Key key_;
    std::uint64_t next_sequence_ = 0;
};

}  // namespace hantei
