#include "protocol/session/used_tokens.hpp"

#include <algorithm>

namespace hantei {

Result<void, Drop> UsedTokens::check(const TokenId& id, std::uint64_t expires_unix_s,
                                     const Address& from) const {
    if (expires_unix_s <= forgotten_through_unix_s_) return Drop::token_expired;
    if (const auto index = table_.find(id)) {
        if (table_[*index].consumed) return Drop::token_consumed;
        if (table_[*index].from != from) return Drop::token_pending_elsewhere;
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
        forgotten_through_unix_s_ = std::max(forgotten_through_unix_s_, expires_unix_s);
        table_.erase(index);
    });
}

}  // namespace hantei
