#include "base/core/number_text.hpp"
#include "base/os/clocks.hpp"
#include "base/text/suggest.hpp"
#include "server/admin/call.hpp"
#include "shared/wire/claims_request.hpp"

namespace hantei::admin {
namespace {

struct Wish {
    ClaimsRequest claims;
    std::string game;
    std::uint64_t timeout_s = TokenTerms{}.timeout_s;
};

/// Where a match is, or will begin.
struct Place {
    std::size_t shard = 0;
    /// Of one that is running.
    std::optional<GameHash> game;
};

Result<Wish> read_wish(const std::string& body) {
    Wish wish;
    ClaimsRequest& claims = wish.claims;
    Fields fields(body);
    fields.need("match");
    fields.read("match", claims.match, 0, UINT64_MAX);
    fields.read("game", wish.game);
    fields.read("role", claims.role);
    fields.read("player", claims.player, 0, UINT32_MAX);
    fields.read("entities", claims.entities);
    fields.read("deployment", claims.deployment);
    fields.read("shared", claims.shared);
    fields.read("rig", claims.rig);
    fields.read("team", claims.team, 0, UINT8_MAX);
    fields.read("no_rewind", claims.no_rewind);
    fields.read("timeout_s", wish.timeout_s, 1, 86'400);
    if (const auto done = fields.finish(); !done) return done.error();
    return wish;
}

Result<Place, HttpResponse> place(const Service& service, MatchId match) {
    const auto& workers = service.workers();
    for (std::size_t shard = 0; shard < workers.size(); ++shard) {
        const auto game = workers[shard]->ask([match](const Worker::Turn& turn) {
            const Room* room = turn.shard.find(match);
            return room != nullptr ? std::optional(room->game().hash) : std::nullopt;
        });
        if (!game) return shard_is_stuck();
        if (*game) return Place{shard, *game};
    }
    // The tokens of a match that has not begun must agree, with nothing remembered between them.
    const std::size_t shard = static_cast<std::uint64_t>(match) % workers.size();
    if (service.is_draining()) return http_error(503, "server_stopping: the server begins no more matches");
    const auto is_full =
        workers[shard]->ask([](const Worker::Turn& turn) { return turn.shard.is_full(turn.now); });
    if (!is_full) return shard_is_stuck();
    if (*is_full) return http_error(503, "server_full: this match's shard holds its --max-matches");
    return Place{shard};
}

Result<std::shared_ptr<const BakedGame>> choose_game(const Service& service, const std::string& named,
                                                     const std::optional<GameHash>& running) {
    const auto hash = parse_whole(named, 16);
    GameShelf::Games fitting;
    for (const GameShelf::Entry& entry : service.games()) {
        const GameHash own = entry.baked->game.hash;
        const bool is_usable = running         ? own == *running
                               : named.empty() ? entry.is_current
                                               : entry.is_offered;
        if (is_usable && (named.empty() || hash == static_cast<std::uint64_t>(own)))
            fitting.push_back(entry.baked);
    }
    if (fitting.size() == 1) return fitting.front();
    if (running) return Error{"game: the match is playing " + hex_text(static_cast<std::uint64_t>(*running))};
    if (named.empty()) return Error{"game: the server has several; give a hash from /v1/games"};
    return Error{"game: no new match can have " + in_quotes(named) + "; give a hash from /v1/games"};
}

}  // namespace

HttpResponse mint(const Call& call) {
    const Service& service = call.service;
    const auto wish = read_wish(call.body);
    if (!wish) return http_error(400, wish.error().message);
    const auto placed = place(service, MatchId{wish->claims.match});
    if (!placed) return placed.error();
    const auto baked = choose_game(service, wish->game, placed->game);
    if (!baked) return http_error(400, baked.error().message);
    const auto claims = make_claims(wish->claims, (*baked)->game, "");
    if (!claims) return http_error(400, claims.error().message);

    const Service::Terms own = service.terms();
    const ServerList& servers = own.addresses[placed->shard];
    if (servers.empty() || !service.status().accepts_tokens) return http_error(503, "the server is starting");
    Random random = Random::from_system();
    const TokenTerms terms{.client_id = random.next(),
                           .servers = servers,
                           .user_data = encode_claims(*claims),
                           .lifetime_s = service.settings().shard.sessions.token_lifetime_s,
                           .timeout_s = static_cast<std::int32_t>(wish->timeout_s)};
    const auto token = mint_token(terms, own.key, unix_now_s(), random);
    if (!token) return http_error(500, token.error().message);

    HttpResponse response = json_response({{"token", to_base64(*token)},
                                           {"server", to_string(servers.front())},
                                           {"game", hex_text(static_cast<std::uint64_t>(claims->game))},
                                           {"lifetime_s", terms.lifetime_s}});
    response.headers = {{"Cache-Control", "no-store"}};
    return response;
}

}  // namespace hantei::admin
