#include "shared/client/host.hpp"

#include "shared/capi/connection.hpp"
#include "shared/capi/game.hpp"
#include "shared/capi/pose.hpp"
#include "shared/capi/scene.hpp"
#include "shared/capi/verdict.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

constexpr double max_delay_ms = 60'000;

HostSettings settings_of(const hantei_host_def& def) {
    HostSettings settings{def.embedded, {}, {}};
    if (def.broadcast != nullptr) {
        settings.broadcast = [send = def.broadcast, user = def.user](Bytes packet) {
            send(user, packet.data(), packet.size());
        };
    }
    if (def.send_to_player != nullptr) {
        settings.send_to_player = [send = def.send_to_player, user = def.user](PlayerId player,
                                                                               Bytes packet) {
            send(user, static_cast<hantei_player>(player), packet.data(), packet.size());
        };
    }
    if (def.record != nullptr) {
        settings.record = [record = def.record, user = def.user](const Chunk& chunk) {
            const ChunkHead head = head_of(chunk, Compression::none, chunk.payload);
            record(user, head.data(), head.size(), chunk.payload.empty() ? head.end() : chunk.payload.data(),
                   chunk.payload.size());
        };
    }
    return settings;
}

Result<Holdings, Failure> holdings_of(std::vector<hantei_entity> entities) {
    std::sort(entities.begin(), entities.end());
    Holdings holdings;
    for (const hantei_entity entity : entities) {
        if (entity == 0) return invalid(describe(PoseProblem::no_entity));
        if (!holdings.empty() && entity - holdings.back().first <= holdings.back().count) {
            holdings.back().count = entity - holdings.back().first + 1;
        } else if (holdings.size() < max_owned_ranges) {
            holdings.push_back({entity, 1});
        } else {
            return Failure{Failure::Code::full,
                           "the entities must form at most 16 runs of consecutive numbers"};
        }
    }
    return holdings;
}

Result<Relay, Failure> relay_of(const hantei_relay_def& def) {
    if (!is_initialised(def)) return not_initialised;
    if (!is_time_or_now(def.fire) || !is_time_or_now(def.view)) return bad_time;
    if (!(def.rtt_ms >= 0 && def.rtt_ms <= max_delay_ms) || !(std::abs(def.delay_ms) <= max_delay_ms)) {
        return invalid("rtt_ms and delay_ms must be finite and at most 60000, and rtt_ms not negative");
    }
    if (def.pellet_count > max_pellets || (def.pellet_count > 0 && def.pellets == nullptr)) {
        return invalid("there must be one direction for each of the weapon's pellets");
    }
    const auto nanos = [](double ms) { return Nanos(static_cast<std::int64_t>(ms * 1e6)); };
    Relay relay{.player = PlayerId{def.player}, .rtt = nanos(def.rtt_ms), .steers = def.steers};
    if (def.fire != HANTEI_NOW) relay.fire = MatchTime{def.fire};
    if (def.view != HANTEI_NOW) relay.view = MatchTime{def.view};
    if (def.delay_ms >= 0) relay.delay = nanos(def.delay_ms);
    for (const hantei_vec3& pellet : std::span(def.pellets, def.pellet_count)) {
        const auto aim = checked_aim({}, pellet);
        if (!aim) return aim.error();
        relay.pellets.push_back(aim->direction);
    }
    return relay;
}

}  // namespace

struct hantei_host {
    explicit hantei_host(const hantei_host_def& def)
        : game(def.game->game),
          host(*game, settings_of(def), Random::from_system().next() | 1,
               def.seed == 0 ? Random::from_system() : Random(def.seed)),
          connection(host.uplink(), !def.embedded),
          scene(*game, host.history()) {}

    std::shared_ptr<const Game> game;
    Host host;
    hantei_connection connection;
    hantei_scene scene;
    VerdictBuffer event;
    hantei_tally tally{};
};

hantei_status hantei_host_def_init(hantei_host_def* def, size_t size) {
    return call(__func__, {def}, [&] { return initialise(*def, size, {}); });
}

hantei_status hantei_host_create(const hantei_host_def* def, hantei_host** host) {
    return call(__func__, {def, host}, [&]() -> Failure {
        if (!is_initialised(*def)) return not_initialised;
        if (def->game == nullptr) return invalid("a host needs a game");
        if (def->record != nullptr && !def->embedded)
            return invalid("only an embedded match records here; a server has --record-dir");
        *host = new hantei_host(*def);
        return {};
    });
}

void hantei_host_destroy(hantei_host* host) {
    delete host;
}

hantei_status hantei_host_connection(hantei_host* host, hantei_connection** connection) {
    return call(__func__, {host, connection}, [&] {
        *connection = &host->connection;
        return Failure{};
    });
}

hantei_status hantei_host_update(hantei_host* host, int64_t now_ns) {
    return call(__func__, {host}, [&]() -> Failure {
        if (!is_instant(now_ns)) return bad_instant;
        host->connection.read_socket(instant(now_ns));
        host->host.update(instant(now_ns));
        return {};
    });
}

hantei_status hantei_host_open_tick(hantei_host* host, int64_t tick, int64_t now_ns) {
    return call(__func__, {host}, [&] {
        return is_instant(now_ns) ? host->host.open_tick({tick}, instant(now_ns)) : bad_instant;
    });
}

hantei_status hantei_host_pose(hantei_host* host, const hantei_pose* pose) {
    return call(__func__, {host, pose}, [&] {
        const auto quantised = checked(*pose, *host->game);
        return quantised ? host->host.pose(quantised->view()) : quantised.error();
    });
}

hantei_status hantei_host_close_tick(hantei_host* host) {
    return call(__func__, {host}, [&] { return host->host.close_tick(); });
}

hantei_status hantei_host_scene(hantei_host* host, hantei_time time, hantei_scene** scene) {
    return call(__func__, {host, scene}, [&]() -> Failure {
        if (!is_time_or_now(time)) return bad_time;
        const History& history = host->host.history();
        const auto newest = history.newest_closed();
        if (!newest) return {Failure::Code::not_ready, "no tick has been closed"};
        const auto view = history.closest_view(time == HANTEI_NOW ? MatchTime::at(*newest) : MatchTime{time});
        if (!view) return {Failure::Code::not_found, "the time lies outside the history"};
        host->scene.view = *view;
        *scene = &host->scene;
        return {};
    });
}

hantei_status hantei_host_set_health(hantei_host* host, hantei_entity entity, double health) {
    return call(__func__, {host}, [&] {
        if (!(health >= 0 && health <= 1e9)) return invalid("health must lie from 0 to 1e9");
        return host->host.set_health({EntityId{entity}, static_cast<float>(health)});
    });
}

hantei_status hantei_host_add_player(hantei_host* host, hantei_player player, const hantei_entity* entities,
                                     uint32_t count) {
    return call(__func__, {host}, [&] {
        if (count > 0 && entities == nullptr) return invalid("the entities are null");
        const auto holdings = holdings_of({entities, entities + count});
        return holdings ? host->host.add_player(PlayerId{player}, *holdings) : holdings.error();
    });
}

hantei_status hantei_host_remove_player(hantei_host* host, hantei_player player) {
    return call(__func__, {host}, [&] { return host->host.remove_player(PlayerId{player}); });
}

hantei_status hantei_host_relay(hantei_host* host, hantei_player player, const void* packet, size_t size,
                                int64_t now_ns) {
    return call(__func__, {host, packet}, [&] {
        if (!is_instant(now_ns)) return bad_instant;
        return host->host.relay(PlayerId{player}, {static_cast<const std::uint8_t*>(packet), size},
                                instant(now_ns));
    });
}

hantei_status hantei_relay_def_init(hantei_relay_def* def, size_t size) {
    return call(__func__, {def}, [&] {
        return initialise(*def, size, {.fire = HANTEI_NOW, .view = HANTEI_NOW, .delay_ms = -1});
    });
}

hantei_status hantei_host_attack(hantei_host* host, const hantei_attack* attack,
                                 const hantei_relay_def* relay, int64_t now_ns, uint64_t* number) {
    return call(__func__, {host, attack}, [&]() -> Failure {
        if (!is_instant(now_ns)) return bad_instant;
        const auto intent = checked(*attack, *host->game);
        if (!intent) return intent.error();
        const auto source = relay != nullptr ? relay_of(*relay) : Relay{};
        if (!source) return source.error();
        const auto* ray = std::get_if<RayWeapon>(&host->game->weapons[intent->weapon].kind);
        if (!source->pellets.empty() && (ray == nullptr || ray->pellets != source->pellets.size())) {
            return invalid("there must be one direction for each of the weapon's pellets");
        }
        const auto made = host->host.attack(*intent, *source, instant(now_ns));
        if (!made) return made.error();
        if (number != nullptr) *number = *made;
        return {};
    });
}

hantei_status hantei_host_commit(hantei_host* host, const hantei_relay_def* relay, int64_t now_ns) {
    return call(__func__, {host, relay}, [&] {
        if (!is_instant(now_ns)) return bad_instant;
        const auto source = relay_of(*relay);
        return source ? host->host.commit(*source, instant(now_ns)) : source.error();
    });
}

hantei_status hantei_host_tally(hantei_host* host, hantei_player player, const hantei_tally** tally) {
    return call(__func__, {host, tally}, [&] {
        const Tally& counts = host->host.tally(PlayerId{player});
        host->tally = {counts.attacks, counts.hits, counts.clamped, counts.disputed, {}};
        std::copy(std::begin(counts.reasons), std::end(counts.reasons), host->tally.reasons);
        *tally = &host->tally;
        return Failure{};
    });
}

hantei_status hantei_host_poll(hantei_host* host, const hantei_event** event) {
    return call(__func__, {host, event}, [&] {
        *event = host->event.hold(host->host.events().poll());
        return Failure{};
    });
}
