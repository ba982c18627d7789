#include "protocol/session/used_tokens.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// A generation holds this many times the table's capacity.
constexpr std::size_t tables_per_generation = 8;
constexpr std::size_t bits_per_token = 32;

/// An id is an authentication tag, so its four words serve as the Bloom filter's hashes.
std::array<std::size_t, 4> bits_of(const TokenId& id, std::size_t bit_count) {
    std::array<std::size_t, 4> bits{};
    for (std::size_t i = 0; i < bits.size(); ++i) {
        bits[i] = load_little_endian<std::uint32_t>(&id[4 * i]) % bit_count;
    }
    return bits;
}

}  // namespace

UsedTokens::UsedTokens(std::uint32_t capacity, Random& random)
    : table_(capacity, random),
      newer_{std::vector<bool>(capacity * tables_per_generation * bits_per_token)},
      older_(newer_) {}

bool UsedTokens::Generation::may_hold(const TokenId& id, std::uint64_t expires_unix_s) const {
    const auto wanted = bits_of(id, bits.size());
    return expires_unix_s <= latest_expiry_unix_s &&
           std::all_of(wanted.begin(), wanted.end(), [&](std::size_t bit) { return bits[bit]; });
}

Result<void, Drop> UsedTokens::check(const TokenId& id, std::uint64_t expires_unix_s,
                                     const Address& from) const {
    if (expires_unix_s <= forgotten_through_unix_s_) return Drop::token_expired;
    if (const auto index = table_.find(id)) {
        if (table_[*index].consumed) return Drop::token_consumed;
        if (table_[*index].from != from) return Drop::token_pending_elsewhere;
    } else if (newer_.may_hold(id, expires_unix_s) || older_.may_hold(id, expires_unix_s)) {
        return Drop::token_consumed;
    } else if (table_.full()) {
        return Drop::token_table_full;
    }
    return {};
}

void UsedTokens::mark_pending(const TokenId& id, std::uint64_t expires_unix_s, const Address& from) {
    if (!table_.find(id)) table_.insert(id, {expires_unix_s, from, false});
}

void UsedTokens::mark_consumed(const TokenId& id) {
    if (const auto index = table_.find(id)) table_[*index].consumed = true;
}

void UsedTokens::forget_expired(std::uint64_t unix_s) {
    if (unix_s == swept_at_unix_s_) return;
    swept_at_unix_s_ = unix_s;
    table_.for_each([&](std::uint32_t index) {
        const std::uint64_t expires_unix_s = table_[index].expires_unix_s;
        if (expires_unix_s > unix_s) return;
        if (table_[index].consumed) retire(table_.id(index), expires_unix_s);
        table_.erase(index);
    });
}

void UsedTokens::retire(const TokenId& id, std::uint64_t expires_unix_s) {
    if (newer_.count * bits_per_token == newer_.bits.size()) {
        forgotten_through_unix_s_ = std::max(forgotten_through_unix_s_, older_.latest_expiry_unix_s);
        std::swap(newer_, older_);
        std::fill(newer_.bits.begin(), newer_.bits.end(), false);
        newer_.count = 0;
        newer_.latest_expiry_unix_s = 0;
    }
    for (const std::size_t bit : bits_of(id, newer_.bits.size())) {
        newer_.bits[bit] = true;
    }
    ++newer_.count;
    newer_.latest_expiry_unix_s = std::max(newer_.latest_expiry_unix_s, expires_unix_s);
}

}  // namespace hantei
