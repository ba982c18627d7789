#pragma once

#include <cstdint>
#include <vector>

#include "base/core/address.hpp"
#include "base/core/hash_table.hpp"
#include "base/core/result.hpp"
#include "protocol/session/drop.hpp"
#include "protocol/session/token.hpp"

namespace hantei {

/// Every token that a server has answered, until it expires. A token is pending from its first request, for
/// that address alone, and consumed once it takes a slot.
///
/// An expired token is valid again if the wall clock steps back, so the consumed ones then pass into Bloom
/// filters, which hold at least the latest 8 x `capacity`. Only a token that expires no later than one of
/// those is looked up there, so a false positive (under 1 in 2,500) can happen only after such a step.
class UsedTokens {
public:
    UsedTokens(std::uint32_t capacity, Random& random);

    /// Why `from` may not use this token, if it may not.
    Result<void, Drop> check(const TokenId& id, std::uint64_t expires_unix_s, const Address& from) const;

    /// Whether a token that was never used, with this expiry, would pass `check`.
    [[nodiscard]] bool admits_unused(std::uint64_t expires_unix_s) const {
        return expires_unix_s > forgotten_through_unix_s_ && !table_.full();
    }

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

    /// A Bloom filter of consumed tokens that have expired.
    struct Generation {
        std::vector<bool> bits;
        std::size_t count = 0;
        std::uint64_t latest_expiry_unix_s = 0;

        [[nodiscard]] bool may_hold(const TokenId& id, std::uint64_t expires_unix_s) const;
    };

    void retire(const TokenId& id, std::uint64_t expires_unix_s);

    HashTable<TokenId, Use> table_;
    Generation newer_, older_;
    std::uint64_t swept_at_unix_s_ = 0;
    /// The latest expiry among the tokens that have left the filters too. Every token up to it is refused.
    std::uint64_t forgotten_through_unix_s_ = 0;
};

}  // namespace hantei
