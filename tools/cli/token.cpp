#include "protocol/session/token.hpp"

#include <sodium.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "protocol/files/files.hpp"
#include "protocol/socket/udp_socket.hpp"
#include "shared/wire/grant.hpp"
#include "tools/assets/suggest.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

constexpr std::uint64_t unset = UINT64_MAX;
constexpr std::uint64_t max_seconds = 86'400;

struct TokenOptions {
    std::string key_file, game, output;
    std::vector<std::string> servers;
    std::uint64_t match = 1, player = unset, team = 0;
    std::string role = "player", deployment = "hosted";
    std::string entities, shared, rig;
    std::uint64_t lifetime_s = default_token_lifetime_s;
    std::uint64_t timeout_s = TokenTerms{}.timeout_s;
    bool no_rewind = false;
};

/// "5" or "5-9".
Result<EntityRange> parse_range(std::string_view text, const std::string& flag) {
    const std::size_t dash = text.find('-');
    const auto first = parse_whole(text.substr(0, dash));
    const auto last = dash == std::string_view::npos ? first : parse_whole(text.substr(dash + 1));
    if (!first || !last || *first == 0 || *first > *last || *last > UINT32_MAX) {
        return Error{flag + ": " + in_quotes(text) +
                     " must be an entity from 1 to 4294967295, or a run such as 5-9"};
    }
    return EntityRange{static_cast<std::uint32_t>(*first), static_cast<std::uint32_t>(*last - *first + 1)};
}

/// "1,5-9".
Result<Holdings> parse_entities(std::string_view text) {
    Holdings holdings;
    for (std::size_t at = 0; !text.empty() && at <= text.size();) {
        const std::string_view item = text.substr(at, text.find(',', at) - at);
        at += item.size() + 1;
        const auto range = parse_range(item, "--entities");
        if (!range) return range.error();
        if (holdings.size() == max_owned_ranges) {
            return Error{"--entities: a token holds at most " + std::to_string(max_owned_ranges) + " runs"};
        }
        holdings.push_back(*range);
    }
    return holdings;
}

Result<std::uint8_t> find_rig(const std::string& name, const Game& game) {
    std::vector<std::string> names;
    for (const Rig& rig : game.rigs) {
        if (rig.name == name || name.empty()) return static_cast<std::uint8_t>(names.size());
        names.push_back(rig.name);
    }
    return Error{"--rig: the game has no rig " + in_quotes(name) + "; " + suggest(name, names)};
}

/// Who the token is for. What it owns is added after.
Grant identity(const TokenOptions& options, const Game& game) {
    const Role role = options.role == "host"     ? Role::host
                      : options.role == "player" ? Role::player
                                                 : Role::observer;
    const std::uint64_t player = options.player != unset ? options.player : role == Role::host ? 0 : 1;
    return {.match = MatchId{options.match},
            .game = game.hash,
            .role = role,
            .deployment = options.deployment == "hosted"    ? Deployment::hosted
                          : options.deployment == "sidecar" ? Deployment::sidecar
                                                            : Deployment::standalone,
            .player = PlayerId{static_cast<std::uint32_t>(player)},
            .rewind = !options.no_rewind,
            .team = static_cast<std::uint8_t>(options.team)};
}

Result<Grant> make_grant(const TokenOptions& options, const Game& game) {
    Grant grant = identity(options, game);
    if (grant.role == Role::observer && options.player == unset) {
        return Error{"an observer needs --player, a number that nobody else in the match has"};
    }
    if (grant.deployment != Deployment::standalone && (!options.rig.empty() || options.team != 0)) {
        return Error{"--rig and --team need --deployment standalone; otherwise the host's poses give both"};
    }
    const auto entities = parse_entities(options.entities);
    if (!entities) return entities.error();
    grant.entities = *entities;
    if (grant.role == Role::player && grant.entities.empty()) {
        grant.entities.push_back({static_cast<std::uint32_t>(grant.player), 1});
    }
    if (!options.shared.empty()) {
        const auto shared = parse_range(options.shared, "--shared");
        if (!shared) return shared.error();
        grant.shared = *shared;
    }
    const auto rig = find_rig(options.rig, game);
    if (!rig) return rig.error();
    grant.rig = *rig;
    if (const char* fault = find_fault(grant)) return Error{fault};
    return grant;
}

Result<ServerList> resolve_servers(const std::vector<std::string>& names) {
    ServerList servers;
    for (const std::string& name : names) {
        const auto address = resolve(name);
        if (!address) return Error{"--server: " + address.error().message};
        if (address->is_any() || address->port() == 0) {
            return Error{"--server: " + name + " must be an address and a port that clients can send to"};
        }
        if (!servers.push_back(*address)) {
            return Error{"--server: a token lists at most " + std::to_string(ServerList::capacity())};
        }
    }
    return servers;
}

Result<Token> mint(const TokenOptions& options) {
    const auto keys = load_keys(options.key_file);
    if (!keys) return keys.error();
    const auto game = load_game(options.game);
    if (!game) return game.error();
    const auto grant = make_grant(options, *game);
    if (!grant) return grant.error();
    const auto servers = resolve_servers(options.servers);
    if (!servers) return servers.error();

    Random random = Random::from_system();
    // A fresh client id lets a player reconnect before the server has timed out its old session.
    const TokenTerms terms{.client_id = random.next(),
                           .servers = *servers,
                           .user_data = encode_grant(*grant),
                           .lifetime_s = static_cast<std::uint32_t>(options.lifetime_s),
                           .timeout_s = static_cast<std::int32_t>(options.timeout_s)};
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return mint_token(terms, keys->front(), std::chrono::duration_cast<std::chrono::seconds>(now).count(),
                      random);
}

std::optional<Error> issue(const TokenOptions& options) {
    for (const std::string& input : {options.key_file, options.game}) {
        if (auto error = check_not_input(options.output, input)) return error;
    }
    const auto token = mint(options);
    if (!token) return token.error();
    if (!options.output.empty()) return write_file(options.output, *token, {.secret = true});
    std::array<char, sodium_base64_ENCODED_LEN(token_bytes, sodium_base64_VARIANT_ORIGINAL)> text{};
    std::puts(sodium_bin2base64(text.data(), text.size(), token->data(), token->size(),
                                sodium_base64_VARIANT_ORIGINAL));
    return std::nullopt;
}

}  // namespace

void add_token(Command& program) {
    const auto options = std::make_shared<TokenOptions>();
    Command command = program.subcommand("token", "Mint a connect token: one role in one match");
    command.text("--key-file", "FILE", options->key_file, "The server's key, from `hantei key`",
                 Need::required);
    command.texts("--server", "HOST:PORT", options->servers, "Repeat it for servers to try in order",
                  Need::required);
    command.text("--game", "FILE", options->game, "The baked game; by default the built-in one");
    command.number("--match", options->match, 0, UINT64_MAX, "The first token of a match creates it");
    command.choice("--role", options->role, {"host", "player", "observer"}, "What the holder may do");
    command.number("--player", options->player, 0, UINT32_MAX,
                   "Unique in the match; by default 0 for the host, else 1");
    command.text("--entities", "LIST", options->entities,
                 "A player's bodies, as 1,5-9; by default its own number");
    command.choice("--deployment", options->deployment, {"hosted", "sidecar", "standalone"},
                   "The same for a whole match");
    command.text("--shared", "FIRST-LAST", options->shared,
                 "Standalone: bodies that one player at a time runs");
    command.text("--rig", "NAME", options->rig, "Standalone: of the player's bodies; by default the first");
    command.number("--team", options->team, 0, UINT8_MAX, "Standalone: of the player's bodies; 0 is none");
    command.number("--lifetime", options->lifetime_s, 1, max_seconds,
                   "Seconds in which to connect; match the server's --token-lifetime");
    command.number("--timeout", options->timeout_s, 1, max_seconds,
                   "Seconds of silence that end the session");
    command.flag("--no-rewind", options->no_rewind, "Judge attacks at their arrival, for comparison");
    command.text("-o,--output", "FILE", options->output,
                 "For the 2048 raw bytes; by default, base64 on standard output");
    command.action([options] { return issue(*options); });
}

}  // namespace hantei
