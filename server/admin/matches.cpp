#include "base/core/number_text.hpp"
#include "base/text/suggest.hpp"
#include "server/admin/call.hpp"
#include "shared/wire/claims_request.hpp"

namespace hantei::admin {
namespace {

/// A match's state, copied on the shard's thread so that the JSON can be built on the HTTP thread.
struct MatchCopy {
    struct Member {
        PlayerId player;
        Role role;
        bool is_connected;
        Nanos round_trip;
        Tally tally;
    };

    GameHash game;
    Deployment deployment;
    Nanos age;
    std::vector<Member> members;
};

std::optional<MatchCopy> copy_of(const Room* room, Instant now) {
    if (room == nullptr) return std::nullopt;
    MatchCopy copy{room->game().hash, room->deployment(), now - room->began_at()};
    copy.members.reserve(room->members().size());
    for (const auto& member : room->members()) {
        copy.members.push_back({member->claims.player, member->claims.role, member->slot.has_value(),
                                member->peer->round_trip().smoothed(), member->tally});
    }
    return copy;
}

Json json_of(const MatchCopy::Member& member) {
    const Tally& tally = member.tally;
    Json refused = Json::object();
    for (auto reason = static_cast<std::size_t>(Reason::old_epoch); reason < reason_limit; ++reason) {
        if (tally.reasons[reason] > 0) refused[name(static_cast<Reason>(reason))] = tally.reasons[reason];
    }
    return {
        {"player", static_cast<std::uint32_t>(member.player)},
        {"role", name(member.role)},
        {"connected", member.is_connected},
        {"rtt_ms", std::round(std::chrono::duration<double, std::micro>(member.round_trip).count()) / 1000},
        {"attacks", tally.attacks},
        {"hits", tally.hits},
        {"clamped", tally.clamped},
        {"disputed", tally.disputed},
        {"refused", refused}};
}

/// Returns JSON null if the shard has no such match, and nothing if the shard is stuck.
std::optional<Json> describe(const Service& service, std::size_t shard, MatchId match) {
    const auto answer = service.workers()[shard]->ask(
        [match](const Worker::Context& context) { return copy_of(context.shard.find(match), context.now); });
    if (!answer) return std::nullopt;
    const std::optional<MatchCopy>& copy = *answer;
    if (!copy) return Json();
    Json players = Json::array();
    for (const MatchCopy::Member& member : copy->members) {
        players.push_back(json_of(member));
    }
    return Json{{"match", std::to_string(static_cast<std::uint64_t>(match))},
                {"shard", shard},
                {"game", hash_text(copy->game)},
                {"deployment", name(copy->deployment)},
                {"age_s", copy->age / std::chrono::seconds(1)},
                {"players", players}};
}

HttpResponse no_such_match(const Call& call) {
    return http_error(404, "there is no match " + in_quotes(call.id));
}

}  // namespace

HttpResponse list_matches(const Call& call) {
    Json matches = Json::array();
    for (std::size_t shard = 0; shard < call.service.workers().size(); ++shard) {
        const auto ids = call.service.workers()[shard]->ask([](const Worker::Context& context) {
            std::vector<MatchId> found;
            context.shard.for_each_room([&](const Room& room) { found.push_back(room.id()); });
            return found;
        });
        if (!ids) return shard_is_stuck();
        // One task per match, so that the shard can handle datagrams in between.
        for (const MatchId id : *ids) {
            auto match = describe(call.service, shard, id);
            if (!match) return shard_is_stuck();
            if (!match->is_null()) matches.push_back(*std::move(match));
        }
    }
    return json_response({{"matches", matches}});
}

HttpResponse show_match(const Call& call) {
    const auto id = parse_whole(call.id);
    if (!id) return no_such_match(call);
    for (std::size_t shard = 0; shard < call.service.workers().size(); ++shard) {
        const auto match = describe(call.service, shard, MatchId{*id});
        if (!match) return shard_is_stuck();
        if (!match->is_null()) return json_response(*match);
    }
    return no_such_match(call);
}

HttpResponse end_match(const Call& call) {
    const auto id = parse_whole(call.id);
    if (!id) return no_such_match(call);
    bool was_here = false;
    for (const auto& worker : call.service.workers()) {
        const auto ended = worker->ask([match = MatchId{*id}](const Worker::Context& context) {
            return context.shard.end_match(match, context.now, context.send);
        });
        if (!ended) return shard_is_stuck();
        was_here |= *ended;
    }
    return was_here ? HttpResponse{204} : no_such_match(call);
}

}  // namespace hantei::admin
