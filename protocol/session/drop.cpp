#include "protocol/session/drop.hpp"

#include <numeric>

namespace hantei {

std::string_view name(Drop reason) {
    switch (reason) {
        case Drop::too_short: return "too_short";
        case Drop::too_long: return "too_long";
        case Drop::bad_prefix: return "bad_prefix";
        case Drop::wrong_size: return "wrong_size";
        case Drop::unexpected_type: return "unexpected_type";
        case Drop::unknown_sender: return "unknown_sender";
        case Drop::replayed: return "replayed";
        case Drop::too_old: return "too_old";
        case Drop::forged: return "forged";
        case Drop::wrong_version: return "wrong_version";
        case Drop::wrong_protocol_id: return "wrong_protocol_id";
        case Drop::token_expired: return "token_expired";
        case Drop::token_forged: return "token_forged";
        case Drop::token_malformed: return "token_malformed";
        case Drop::token_predates_server: return "token_predates_server";
        case Drop::token_too_far_ahead: return "token_too_far_ahead";
        case Drop::wrong_server: return "wrong_server";
        case Drop::address_connected: return "address_connected";
        case Drop::client_connected: return "client_connected";
        case Drop::token_consumed: return "token_consumed";
        case Drop::token_pending_elsewhere: return "token_pending_elsewhere";
        case Drop::server_full: return "server_full";
        case Drop::token_table_full: return "token_table_full";
        case Drop::pending_table_full: return "pending_table_full";
        case Drop::bad_challenge: return "bad_challenge";
        case Drop::rate_limited: return "rate_limited";
    }
    return "unknown";
}

std::uint64_t DropCounts::total() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

}  // namespace hantei
