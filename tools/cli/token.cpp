#include "protocol/session/token.hpp"
#include <fmt/core.h>

#include <cstdio>
#include <memory>

#include "base/os/clocks.hpp"
#include "base/os/files.hpp"
#include "base/os/udp_socket.hpp"
#include "games/baked_game.hpp"
#include "protocol/session/key_file.hpp"
#include "shared/wire/claims_request.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

constexpr std::uint64_t max_seconds = 86'400;

struct TokenOptions {
    std::string key_file, game, output;
    std::vector<std::string> servers;
    ClaimsRequest claims;
    std::uint64_t lifetime_s = default_token_lifetime_s;
    std::uint64_t timeout_s = TokenTerms{}.timeout_s;
};

Result<ServerList> resolve_servers(const std::vector<std::string>& names) {
    ServerList servers;
    for (const std::string& name : names) {
        const auto address = resolve(name);
        if (!address) return Error{"--server: " + address.error().message};
        if (address->is_any() || address->port() == 0) {
            return Error{"--server: " + name + " must be an address and a port that clients can send to"};
        }
        if (!servers.push_back(*address)) {
            return Error{fmt::format("--server: a token lists at most {}", ServerList::capacity())};
        }
    }
    return servers;
}

Result<Token> mint(const TokenOptions& options) {
    const auto keys = load_keys(options.key_file);
    if (!keys) return keys.error();
    const auto game = load_game(options.game);
    if (!game) return game.error();
    const auto claims = make_claims(options.claims, *game, "--");
    if (!claims) return claims.error();
    const auto servers = resolve_servers(options.servers);
    if (!servers) return servers.error();

    Random random = Random::from_system();
    // A fresh client id lets a player reconnect before the server has timed out its old session.
    const TokenTerms terms{.client_id = random.next(),
                           .servers = *servers,
                           .user_data = encode_claims(*claims),
                           .lifetime_s = static_cast<std::uint32_t>(options.lifetime_s),
                           .timeout_s = static_cast<std::int32_t>(options.timeout_s)};
    return mint_token(terms, keys->front(), unix_now_s(), random);
}

Result<void> issue(const TokenOptions& options) {
    for (const std::string& input : {options.key_file, options.game}) {
        if (auto valid = check_not_input(options.output, input); !valid) return valid;
    }
    const auto token = mint(options);
    if (!token) return token.error();
    if (!options.output.empty()) return write_file(options.output, *token, {.mode = 0600});
    std::puts(to_base64(*token).c_str());
    return {};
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
    command.number("--match", options->claims.match, 0, UINT64_MAX, "The first token of a match creates it");
    command.choice("--role", options->claims.role, role_names(), "What the holder may do");
    command.number("--player", options->claims.player, 0, UINT32_MAX,
                   "Unique in the match; by default 0 for the host and 1 for a player");
    command.text("--entities", "LIST", options->claims.entities,
                 "A player's bodies, as 1,5-9; by default its own number");
    command.choice("--deployment", options->claims.deployment, deployment_names(),
                   "The same for a whole match");
    command.text("--shared", "FIRST-LAST", options->claims.shared,
                 "Standalone: bodies that one player at a time runs");
    command.text("--rig", "NAME", options->claims.rig,
                 "Standalone: of the player's bodies; by default the first");
    command.number("--team", options->claims.team, 0, UINT8_MAX,
                   "Standalone: of the player's bodies; 0 is none");
    command.number("--lifetime", options->lifetime_s, 1, max_seconds,
                   "Seconds in which to connect; match the server's --token-lifetime");
    command.number("--timeout", options->timeout_s, 1, max_seconds,
                   "Seconds of silence that end the session");
    command.flag("--no-rewind", options->claims.no_rewind, "Judge attacks at their arrival, for comparison");
    command.text("-o,--output", "FILE", options->output,
                 "For the 2048 raw bytes; by default, base64 on standard output");
    command.action([options] { return issue(*options); });
}

}  // namespace hantei
