#include "server/runtime/shard_log.hpp"

#include <spdlog/spdlog.h>

namespace hantei {
namespace {

/// A player's refused attacks by reason. They are logged since a standalone match has no host to tell.
std::string refusals_in(const Tally& tally) {
    std::string text;
    for (auto reason = static_cast<std::size_t>(Reason::old_epoch); reason < reason_limit; ++reason) {
        if (tally.reasons[reason] == 0) continue;
        text += fmt::format("{} {}={}", text.empty() ? "; refused:" : "", name(static_cast<Reason>(reason)),
                            tally.reasons[reason]);
    }
    return text;
}

}  // namespace

void ShardLog::event(const ShardEvent& event, Instant now) {
    using Kind = ShardEvent::Kind;
    const bool is_warning = event.kind == Kind::turned_away || event.kind == Kind::disputed;
    if (!(is_warning ? warnings_ : joins_and_leaves_).take(now)) {
        ++suppressed_;
        return;
    }
    const auto match = static_cast<std::uint64_t>(event.match);
    const auto player = static_cast<std::uint32_t>(event.player);
    switch (event.kind) {
        case Kind::match_began: return spdlog::info("match {} began", match);
        case Kind::match_ended: return spdlog::info("match {} ended", match);
        case Kind::joined: return spdlog::debug("match {}: player {} joined", match, player);
        case Kind::left:
        case Kind::timed_out: {
            const std::string refusals = refusals_in(*event.tally);
            const bool by_itself = event.kind == Kind::left && !event.reason;
            const char* how = event.reason ? name(*event.reason) : by_itself ? "disconnected" : "timed_out";
            return spdlog::log(by_itself && refusals.empty() ? spdlog::level::debug : spdlog::level::info,
                               "match {}: player {} left ({}) after {} attacks{}", match, player, how,
                               event.tally->attacks, refusals);
        }
        case Kind::turned_away:
            return spdlog::warn("match {}: player {} was turned away ({})", match, player,
                                name(event.reason.value()));
        case Kind::disputed:
            return spdlog::warn(
                "match {}: player {} claimed otherwise of attack {}, which is ruled {} (reason {})", match,
                player, event.verdict->head.number, name(event.verdict->head.outcome),
                name(event.verdict->head.reason));
    }
}

void ShardLog::summarise(const Shard& shard) {
    const auto add_rise = [](std::string& line, Totals& totals, std::string_view reason,
                             std::uint64_t count) {
        const std::uint64_t before = std::exchange(totals[reason], count);
        if (count > before) line += fmt::format(" {}={}", reason, count - before);
    };
    std::string drops, endings;
    shard.for_each_drop(
        [&](std::string_view reason, std::uint64_t count) { add_rise(drops, drops_, reason, count); });
    if (!drops.empty()) spdlog::info("dropped datagrams:{}", drops);

    // These are counted too, since the lines that name each player may have been suppressed.
    const ShardCounts& counts = shard.counts();
    for (std::size_t reason = 1; reason < disconnect_reason_count; ++reason) {
        add_rise(endings, endings_, name(static_cast<DisconnectReason>(reason)),
                 counts.disconnected[reason] + counts.turned_away[reason]);
    }
    add_rise(endings, endings_, "timed_out", counts.timed_out);
    if (!endings.empty()) spdlog::info("sessions ended by the server:{}", endings);

    if (const auto before = std::exchange(skipped_, counts.verdicts_skipped); skipped_ > before)
        spdlog::warn("{} verdicts were skipped for peers that could not keep up", skipped_ - before);
    if (suppressed_ > 0) spdlog::warn("{} more lines were not logged", std::exchange(suppressed_, 0));
}

}  // namespace hantei
