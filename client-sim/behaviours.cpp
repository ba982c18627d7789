#include "client-sim/behaviours.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text/suggest.hpp"

namespace hantei::sim {
namespace {

constexpr std::array<std::pair<const char*, bool Behaviours::*>, 7> switches{{
    {"vehicle", &Behaviours::vehicle},
    {"blink", &Behaviours::blink},
    {"swap", &Behaviours::swap},
    {"corners", &Behaviours::corners},
    {"spawn-fire", &Behaviours::spawn_fire},
    {"sever", &Behaviours::sever},
    {"dodge", &Behaviours::dodge},
}};

Result<void> turn_on(const std::string& wanted, Behaviours& behaviours) {
    std::vector<std::string> known{"all"};
    for (const auto& [name, is_on] : switches) {
        known.emplace_back(name);
        if (wanted == name || wanted == "all") behaviours.*is_on = true;
    }
    if (std::find(known.begin(), known.end(), wanted) != known.end()) return {};
    return Error{"there is no behaviour " + in_quotes(wanted) + "; " + suggest(wanted, known)};
}

}  // namespace

Result<Behaviours> parse_behaviours(const std::string& list) {
    Behaviours behaviours;
    for (std::size_t start = 0; start <= list.size();) {
        const std::size_t end = std::min(list.find(',', start), list.size());
        if (const auto known = turn_on(list.substr(start, end - start), behaviours); !known)
            return known.error();
        start = end + 1;
    }
    return behaviours;
}

std::string to_string(const Behaviours& behaviours) {
    std::string list;
    for (const auto& [name, is_on] : switches) {
        if (behaviours.*is_on) list += (list.empty() ? "" : ",") + std::string(name);
    }
    return list;
}

}  // namespace hantei::sim
