#pragma once

#include <cstdint>

#include "base/core/address.hpp"
#include "base/core/hash_table.hpp"
#include "base/core/result.hpp"
#include "protocol/session/drop.hpp"
#include "protocol/session/token.hpp"

namespace hantei {

/// Every token that a server has answered, until it expires. A token is pending from its first request, for
/// that address alone, and consumed once it takes a slot.
class UsedTokens {
public:
    UsedTokens(std::uint32_t capacity, Random& random) : table_(capacity, random) {}

    /// Why `from` may not use this token, if it may not.
    Result<void, Drop> check(const TokenId& id, std::uint64_t expires_unix_s, const Address& from) const;

    /// For a token that has passed `check`.
    void mark_pending(const TokenId& id, std::uint64_t expires_unix_s, const Address& from);
    /// For a pending token.
    void mark_consumed(const TokenId& id);

    /// Walks the table at most once for each value of `unix_s`.
    void forget_expired(std::uint64_t unix_s);

private:
    struct Use {
        std::uint64_t expires_unix_s = 0;
        Address from;
        bool consumed = false;
    };

    HashTable<TokenId, Use> table_;
    std::uint64_t swept_at_unix_s_ = 0;
    /// The latest expiry among the forgotten tokens, which stay refused if the wall clock steps back.
    std::uint64_t forgotten_through_unix_s_ = 0;
};

}  // namespace hantei
