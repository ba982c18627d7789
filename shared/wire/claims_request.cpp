#include "shared/wire/claims_request.hpp"

#include <algorithm>

#include "base/core/number_text.hpp"
#include "base/text/suggest.hpp"

namespace hantei {
namespace {

/// "5" or "5-9".
Result<EntityRange> parse_range(std::string_view text, const std::string& field) {
    const std::size_t dash = text.find('-');
    const auto first = parse_whole(text.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : parse_whole(text.substr(dash + 1));
    if (!first || !last || *first == 0 || *first > *last || *last > UINT32_MAX) {
        return Error{field + ": " + in_quotes(text) +
                     " must be an entity from 1 to 4294967295, or a run such as 5-9"};
    }
    return EntityRange{static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*last - *first + 1)};
}

/// "1,5-9".
Result<OwnedEntities> parse_entities(std::string_view text, const std::string& field) {
    OwnedEntities owned;
    for (std::size_t at = 0; !text.empty() && at <= text.size();) {
        const std::string_view item = text.substr(at, text.find(',', at) - at);
        at += item.size() + 1;
        const auto range = parse_range(item, field);
        if (!range) return range.error();
        if (owned.size() == max_owned_ranges)
            return Error{field + ": a token holds at most " + std::to_string(max_owned_ranges) + " runs"};
        owned.push_back(*range);
    }
    return owned;
}

/// The index of `given` among `names`. `missing` begins the error.
Result<std::uint8_t> choose(const std::string& given, const std::vector<std::string>& names,
                            const std::string& missing) {
    const auto found = std::find(names.begin(), names.end(), given);
    if (found == names.end()) return Error{missing + in_quotes(given) + "; " + suggest(given, names)};
    return static_cast<std::uint8_t>(found - names.begin());
}

Result<std::uint8_t> find_rig(const std::string& name, const Game& game, const std::string& field) {
    if (name.empty()) return std::uint8_t{0};
    std::vector<std::string> names(game.rigs.size());
    std::transform(game.rigs.begin(), game.rigs.end(), names.begin(),
                   [](const Rig& rig) { return rig.name; });
    return choose(name, names, field + ": the game has no rig ");
}

/// Who the token is for. What it owns is added after.
Result<TokenClaims> identify(const ClaimsRequest& request, const Game& game, const std::string& prefix) {
    const auto role_index = choose(request.role, role_names(), prefix + "role: there is no role ");
    if (!role_index) return role_index.error();
    const auto deployment_index =
        choose(request.deployment, deployment_names(), prefix + "deployment: there is no deployment ");
    if (!deployment_index) return deployment_index.error();
    const auto role = static_cast<Role>(*role_index + 1);

    const bool has_player = request.player != ClaimsRequest::unset;
    if (role == Role::observer && !has_player)
        return Error{"an observer needs " + prefix + "player, a number that nobody else in the match has"};
    const std::uint64_t player = has_player ? request.player : role == Role::host ? 0 : 1;
    return TokenClaims{.match = MatchId{request.match},
                       .game = game.hash,
                       .role = role,
                       .deployment = static_cast<Deployment>(*deployment_index + 1),
                       .player = PlayerId{static_cast<std::uint32_t>(player)},
                       .rewind = !request.no_rewind,
                       .team = static_cast<std::uint8_t>(request.team)};
}

}  // namespace

std::vector<std::string> role_names() {
    return {"host", "player", "observer"};
}

std::vector<std::string> deployment_names() {
    return {"hosted", "sidecar", "standalone"};
}

std::string name(Role role) {
    return role_names().at(static_cast<std::size_t>(role) - 1);
}

std::string name(Deployment deployment) {
    return deployment_names().at(static_cast<std::size_t>(deployment) - 1);
}

Result<TokenClaims> make_claims(const ClaimsRequest& request, const Game& game, const std::string& prefix) {
    auto claims = identify(request, game, prefix);
    if (!claims) return claims;
    if (claims->deployment != Deployment::standalone && (!request.rig.empty() || request.team != 0)) {
        return Error{prefix + "rig and " + prefix + "team need " + prefix +
                     "deployment standalone; otherwise the host's poses give both"};
    }
    const auto entities = parse_entities(request.entities, prefix + "entities");
    if (!entities) return entities.error();
    claims->entities = *entities;
    if (claims->role == Role::player && claims->entities.empty())
        claims->entities.push_back({static_cast<std::uint32_t>(claims->player), 1});
    if (!request.shared.empty()) {
        const auto shared = parse_range(request.shared, prefix + "shared");
        if (!shared) return shared.error();
        claims->shared = *shared;
    }
    const auto rig = find_rig(request.rig, game, prefix + "rig");
    if (!rig) return rig.error();
    claims->rig = *rig;
    if (const auto valid = check(*claims); !valid) return Error{valid.error()};
    return claims;
}

}  // namespace hantei
