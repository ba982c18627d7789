#include "tools/cli/filter_flags.hpp"

namespace hantei {
namespace {

std::string trait_list() {
    std::string list;
    for (const std::string_view trait : attack_traits()) {
        list.append(list.empty() ? "" : ", ").append(trait);
    }
    return list;
}

Result<std::optional<QueryTime>> time_if_given(const std::string& flag, const std::string& text,
                                               const Opening& opening) {
    if (text.empty()) return std::optional<QueryTime>();
    const auto time = parse_time(text, opening.began_unix_s);
    if (!time) return Error{flag + ": " + time.error().message};
    return std::optional(*time);
}

}  // namespace

void FilterFlags::add_to(Command& command) {
    command.text("--player", "WHO", player,
                 "Only this player's attacks, by number or display name; the host is 0");
    command.text("--victim", "WHO", victim,
                 "Only attacks that hit this player or named body, or were aimed at it");
    command.number("--victim-body", victim_body, 1, UINT32_MAX, "The same for a body, by its number");
    command.text("--weapon", "NAME", weapon, "Only attacks with this weapon");
    command.text("--from", "TIME", from,
                 "Only attacks that arrived from then on: match seconds, or HH:MM[:SS] in UTC");
    command.text("--to", "TIME", to, "Only attacks that arrived up to then");
    command.texts("--only", "KIND", only, "Only attacks that are: " + trait_list());
}

Result<AttackQuery> FilterFlags::filter_for(const Recording& recording) const {
    const auto start = time_if_given("--from", from, recording.opening()),
               end = time_if_given("--to", to, recording.opening());
    if (!start) return start.error();
    if (!end) return end.error();
    if (*start && *end && (*start)->is_wall_clock == (*end)->is_wall_clock &&
        (*end)->seconds < (*start)->seconds)
        return Error{"--to must not be earlier than --from"};
    AttackQuery filter{player, victim, std::nullopt, std::nullopt, *start, *end, only};
    if (victim_body != not_given) filter.victim_body = EntityId{static_cast<std::uint32_t>(victim_body)};
    for (const std::string& trait : only) {
        if (std::ranges::count(attack_traits(), trait) == 0)
            return Error{"--only: \"" + trait + "\" must be one of " + trait_list()};
    }
    if (weapon.empty()) return filter;
    const std::vector<Weapon>& weapons = recording.game().weapons;
    const auto found = std::ranges::find(weapons, weapon, &Weapon::name);
    if (found == weapons.end())
        return Error{"--weapon: the game of " + recording.name() + " has no weapon \"" + weapon + '"'};
    filter.weapon = static_cast<std::size_t>(found - weapons.begin());
    return filter;
}

}  // namespace hantei
