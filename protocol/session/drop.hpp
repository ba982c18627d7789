#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace hantei {

/// Why the session layer dropped a datagram. docs/session.md explains each.
enum class Drop : std::uint8_t {
    too_short,
    too_long,
    bad_prefix,
    wrong_size,
    unexpected_type,
    unknown_sender,
    replayed,
    too_old,
    forged,
    wrong_version,
    wrong_protocol_id,
    token_expired,
    token_forged,
    token_malformed,
    token_predates_server,
    token_too_far_ahead,
    wrong_server,
    address_connected,
    client_connected,
    token_consumed,
    token_pending_elsewhere,
    server_full,
    token_table_full,
    pending_table_full,
    bad_challenge,
    rate_limited,
};

/// The reasons are numbered from 0 to one less than this.
inline constexpr std::size_t drop_reason_count = static_cast<std::size_t>(Drop::rate_limited) + 1;

/// The enumerator's own spelling, for logs and metrics.
[[nodiscard]] std::string_view name(Drop reason);

class DropCounts {
public:
    void add(Drop reason) { ++counts_[static_cast<std::size_t>(reason)]; }
    [[nodiscard]] std::uint64_t operator[](Drop reason) const {
        return counts_[static_cast<std::size_t>(reason)];
    }
    [[nodiscard]] std::uint64_t total() const;

private:
    std::array<std::uint64_t, drop_reason_count> counts_{};
};

}  // namespace hantei
