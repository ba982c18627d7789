#include "tools/replay/attack_query.hpp"

#include <charconv>
#include <chrono>

#include "tools/replay/finding.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

constexpr std::int64_t day_s = 86'400;
/// A ticket's time can be a little before the match began.
constexpr std::int64_t max_before_start_s = 6 * std::int64_t{3600};

/// The number at this place, if it is all digits and at most `most`.
std::optional<unsigned> field(std::string_view text, std::size_t at, std::size_t digits, unsigned most) {
    const auto number = parse_whole(text.substr(at, digits));
    return number && *number <= most ? std::optional(static_cast<unsigned>(*number)) : std::nullopt;
}

std::optional<std::int64_t> parse_time_of_day(std::string_view text) {
    const bool has_seconds = text.size() == 8 && text[5] == ':';
    if ((text.size() != 5 && !has_seconds) || text[2] != ':') return std::nullopt;
    const auto hour = field(text, 0, 2, 23), minute = field(text, 3, 2, 59);
    const auto second = has_seconds ? field(text, 6, 2, 59) : 0;
    if (!hour || !minute || !second) return std::nullopt;
    return (*hour * 60 + *minute) * 60 + *second;
}

std::optional<std::int64_t> parse_wall_clock(std::string_view text, std::uint64_t began_unix_s) {
    if (text.ends_with(" UTC")) text.remove_suffix(4);
    if (text.ends_with('Z')) text.remove_suffix(1);
    if (const auto of_day = parse_time_of_day(text)) {
        const auto earliest = static_cast<std::int64_t>(began_unix_s & INT64_MAX >> 1) - max_before_start_s;
        return earliest + ((*of_day - earliest) % day_s + day_s) % day_s;
    }
    if (text.size() < 16 || text[4] != '-' || text[7] != '-' || (text[10] != 'T' && text[10] != ' '))
        return std::nullopt;
    const auto year = field(text, 0, 4, 9999), month = field(text, 5, 2, 12), day = field(text, 8, 2, 31);
    const auto of_day = parse_time_of_day(text.substr(11));
    if (!year || !month || !day || !of_day) return std::nullopt;
    const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(*year)),
                                           std::chrono::month(*month), std::chrono::day(*day)};
    if (!date.ok()) return std::nullopt;
    return std::chrono::sys_days(date).time_since_epoch().count() * day_s + *of_day;
}

/// A time of the attack, on the same clock as `like`.
double seconds_like(const QueryTime& like, MatchTime time, const AttackRecord& record, const Game& game) {
    const TickRate rate = game.rules.time.tick_rate;
    if (!like.is_wall_clock) return rate.seconds(time - MatchTime{});
    return std::floor(record.unix_s.value_or(0) + rate.seconds(time - record.arrival.time));
}

bool is_called(const std::string& wanted, std::optional<PlayerId> player, const std::string& name) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    return (player && parse_whole(wanted) == static_cast<std::uint32_t>(*player)) ||
           std::ranges::equal(wanted, name, {}, lower, lower);
}

}  // namespace

Result<QueryTime> parse_time(std::string_view text, std::uint64_t began_unix_s) {
    double seconds = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (problem == std::errc() && end == text.data() + text.size() && std::isfinite(seconds) && seconds >= 0)
        return QueryTime{seconds};
    const auto unix_s = parse_wall_clock(text, began_unix_s);
    if (!unix_s) {
        return Error{'"' + std::string(text) +
                     "\" must be seconds of match time, such as 12.5, or a time in UTC, such as 18:04, "
                     "18:04:30 or 2026-03-01T18:04"};
    }
    if (began_unix_s == 0)
        return Error{"this recording has no date, since no server made it; give seconds of match time"};
    return QueryTime{static_cast<double>(*unix_s), true};
}

std::span<const std::string_view> attack_traits() {
    static constexpr std::string_view traits[] = {"hit",     "near_miss", "miss",    "blocked", "refused",
                                                  "clamped", "disputed",  "inexact", "withheld"};
    return traits;
}

bool has_trait(const AttackRecord& record, std::string_view trait) {
    const VerdictHead head = last_head(record, record.shown());
    if (trait == "clamped") return head.clamped;
    if (trait == "disputed") return head.disputed;
    if (trait == "inexact") return inexact_cause(record) != Inexact::exact;
    if (trait == "withheld") return record.was_withheld(target_of(record));
    const Finding finding = finding_of(record);
    return trait == name(finding) || (trait == "miss" && finding == Finding::near_miss);
}

std::vector<EntityId> victims_of(const AttackRecord& record) {
    std::vector<EntityId> victims;
    if (const EntityId target = target_of(record); target != EntityId::none) victims.push_back(target);
    for (const RuledContact& ruled : contacts_of(record.shown())) {
        if (is_hit(ruled.contact.kind) && std::ranges::count(victims, ruled.contact.entity) == 0)
            victims.push_back(ruled.contact.entity);
    }
    return victims;
}

bool AttackQuery::may_match(const AttackRecord& record, const Game& game) const {
    const Weapon& used = game.weapons[record.arrival.submit.attack().weapon];
    return (player.empty() || is_called(player, record.id.player, record.player_name)) &&
           (!weapon || record.arrival.submit.attack().weapon == *weapon) &&
           (!from || is_live(used) ||
            seconds_like(*from, record.arrival.time, record, game) >= from->seconds) &&
           (!to || seconds_like(*to, record.arrival.time, record, game) <= to->seconds);
}

bool AttackQuery::matches(const AttackRecord& record, const Game& game) const {
    const auto is_in_time = [&](MatchTime time) {
        return (!from || seconds_like(*from, time, record, game) >= from->seconds) &&
               (!to || seconds_like(*to, time, record, game) <= to->seconds);
    };
    const auto is_later_in_time = [&](const TimedContact& timed) {
        return timed.time > record.arrival.time && is_in_time(timed.time);
    };
    if (!is_in_time(record.arrival.time) &&
        std::ranges::none_of(contacts_of(record.shown()), is_later_in_time))
        return false;
    const auto is_wanted = [&](EntityId entity) {
        const BodyLabel label = record.label_of(entity);
        return (!victim_body || entity == *victim_body) &&
               (victim.empty() || is_called(victim, label.owner, label.owner_name) ||
                is_called(victim, std::nullopt, label.name));
    };
    return may_match(record, game) &&
           ((victim.empty() && !victim_body) || std::ranges::any_of(victims_of(record), is_wanted)) &&
           std::ranges::all_of(traits, [&](const std::string& trait) { return has_trait(record, trait); });
}

}  // namespace hantei
