#include "shared/host/host.hpp"

#include "shared/capi/connection.hpp"
#include "shared/capi/game.hpp"
#include "shared/capi/owned_entities.hpp"
#include "shared/capi/parts.hpp"
#include "shared/capi/pose.hpp"
#include "shared/capi/scene.hpp"
#include "shared/capi/verdict.hpp"
#include "shared/capi/weapon.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

constexpr double max_delay_ms = 60'000;
constexpr Failure no_tick{Failure::Code::not_ready, "no tick has been closed"};
constexpr Failure bad_health = invalid("health must lie from 0 to 1e9");

bool is_health(double health) {
    return health >= 0 && health <= 1e9;
}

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

Result<Relay, Failure> relay_of(const hantei_relay_def* given) {
    const auto read = read_def(given);
    if (!read) return read.error();
    const hantei_relay_def& def = *read;
    if (!is_time_or_now(def.fire) || !is_time_or_now(def.view)) return bad_time;
    if (!(def.rtt_ms >= 0 && def.rtt_ms <= max_delay_ms) || !(std::abs(def.delay_ms) <= max_delay_ms)) {
        return invalid("rtt_ms and delay_ms must be finite and at most 60000, and rtt_ms not negative");
    }
    if (def.pellet_count > max_pellets || (def.pellet_count > 0 && def.pellets == nullptr)) {
        return invalid("there must be one direction for each of the weapon's pellets");
    }
    const auto nanos = [](double ms) { return Nanos(static_cast<std::int64_t>(ms * 1e6)); };
    if (def.player != 0 && def.credit != 0)
        return invalid("only the host's own attack can be credited to a player");
    Relay relay{.rtt = nanos(def.rtt_ms), .credit = PlayerId{def.credit}};
    if (def.player != 0) relay.player = PlayerId{def.player};
    if (def.steers != 0) relay.steers = def.steers;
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

struct hantei::capi::HostParts {
    HostParts(const hantei_host_def& def, const GameParts& from)
        : handle(from.handle.registry(), *this),
          game(from.game),
          host(*game, settings_of(def), Random::from_system().next() | 1,
               def.seed == 0 ? Random::from_system() : Random(def.seed)),
          connection(handle.registry(), host, !def.embedded),
          scene(handle.registry(), *game, host.history()),
          event(*game) {}

    Issued<hantei_host> handle;
    std::shared_ptr<const Game> game;
    Host host;
    Connection connection;
    Scene scene;
    VerdictBuffer event;
    hantei_tally tally{};
    std::vector<hantei_live_attack> live_attacks;

    CallResult set_ammo(hantei_entity entity, std::uint32_t weapon, const SetAmmo& ammo) {
        const auto index = checked_weapon(weapon, *game);
        return index ? host.set_weapon({EntityId{entity}, *index, ammo}) : index.error();
    }
};

hantei_status hantei_host_def_init(hantei_host_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_host_create(const hantei_host_def* def, hantei_host** host) {
    return create(__func__, def, host, [](const hantei_host_def& read) {
        const bool is_misplaced = read.record != nullptr && !read.embedded;
        return is_misplaced ? invalid("only an embedded match records here; a server has --record-dir")
                            : CallResult{};
    });
}

void hantei_host_destroy(hantei_host* host) {
    destroy(__func__, host);
}

hantei_status hantei_host_connection(hantei_host* host, hantei_connection** connection) {
    return call(__func__, host, {connection}, [&](HostParts& self) -> CallResult {
        *connection = self.connection.handle.get();
        return {};
    });
}

hantei_status hantei_host_update(hantei_host* host, int64_t now_ns) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        self.connection.read_socket(instant(now_ns));
        self.host.update(instant(now_ns));
        return {};
    });
}

hantei_status hantei_host_open_tick(hantei_host* host, int64_t tick, int64_t now_ns) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        return is_instant(now_ns) ? self.host.open_tick({tick}, instant(now_ns)) : bad_instant;
    });
}

hantei_status hantei_host_pose(hantei_host* host, const hantei_pose* pose) {
    return call(__func__, host, {pose}, [&](HostParts& self) -> CallResult {
        const auto quantised = checked(pose, *self.game);
        return quantised ? self.host.pose(quantised->view()) : quantised.error();
    });
}

hantei_status hantei_host_remove(hantei_host* host, hantei_entity entity) {
    return call(__func__, host, {},
                [&](HostParts& self) -> CallResult { return self.host.remove(EntityId{entity}); });
}

hantei_status hantei_host_close_tick(hantei_host* host) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult { return self.host.close_tick(); });
}

hantei_status hantei_host_scene(hantei_host* host, hantei_time time, hantei_scene** scene) {
    return call(__func__, host, {scene}, [&](HostParts& self) -> CallResult {
        if (!is_time_or_now(time)) return bad_time;
        const History& history = self.host.history();
        const auto newest = history.newest_closed();
        if (!newest) return no_tick;
        const auto view = history.closest_view(time == HANTEI_NOW ? MatchTime::at(*newest) : MatchTime{time});
        if (!view) return Failure{Failure::Code::not_found, "the time lies outside the history"};
        self.scene.view = *view;
        *scene = self.scene.handle.get();
        return {};
    });
}

hantei_status hantei_host_set_health(hantei_host* host, hantei_entity entity, double health) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        return is_health(health) ? self.host.set_health(EntityId{entity}, health) : bad_health;
    });
}

hantei_status hantei_host_set_part_health(hantei_host* host, hantei_entity entity, uint32_t part,
                                          double health) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        if (const CallResult valid = check_part_index(part); !valid) return valid;
        return is_health(health)
                   ? self.host.set_health(EntityId{entity}, health, static_cast<std::uint8_t>(part))
                   : bad_health;
    });
}

hantei_status hantei_host_health(hantei_host* host, hantei_entity entity, uint32_t part, double* health) {
    return call(__func__, host, {health}, [&](HostParts& self) -> CallResult {
        return read_health(*self.game, self.host.damage_layer(), entity, part, health);
    });
}

hantei_status hantei_host_set_bounds(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                     const hantei_bounds* bounds) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        const auto index = checked_weapon(weapon, *self.game);
        if (!index) return index.error();
        const auto narrowed = checked(bounds, self.game->weapons[*index]);
        return narrowed ? self.host.set_weapon({EntityId{entity}, *index, *narrowed}) : narrowed.error();
    });
}

hantei_status hantei_host_set_ammo(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                   uint32_t rounds) {
    return call(__func__, host, {}, [&](HostParts& self) {
        return self.set_ammo(entity, weapon, {rounds, false});
    });
}

hantei_status hantei_host_add_ammo(hantei_host* host, hantei_entity entity, uint32_t weapon,
                                   uint32_t rounds) {
    return call(__func__, host, {}, [&](HostParts& self) {
        return self.set_ammo(entity, weapon, {rounds, true});
    });
}

hantei_status hantei_host_reset_cooldown(hantei_host* host, hantei_entity entity, uint32_t weapon) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        const auto index = checked_or_any(weapon, *self.game);
        if (!index) return index.error();
        return self.host.set_weapon(
            {EntityId{entity}, index->value_or(0), ResetCooldown{!index->has_value()}});
    });
}

static_assert(HANTEI_MAX_NAME_BYTES == max_display_name_bytes);

hantei_status hantei_host_set_player_name(hantei_host* host, hantei_player player, const char* name) {
    return call(__func__, host, {name},
                [&](HostParts& self) { return self.host.set_name(PlayerId{player}, name); });
}

hantei_status hantei_host_set_body_name(hantei_host* host, hantei_entity entity, const char* name) {
    return call(__func__, host, {name},
                [&](HostParts& self) { return self.host.set_name(EntityId{entity}, name); });
}

hantei_status hantei_host_add_player(hantei_host* host, hantei_player player, const hantei_entity* entities,
                                     uint32_t count) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        const auto owned = owned_entities(entities, count);
        return owned ? self.host.add_player(PlayerId{player}, *owned) : owned.error();
    });
}

hantei_status hantei_host_remove_player(hantei_host* host, hantei_player player) {
    return call(__func__, host, {},
                [&](HostParts& self) -> CallResult { return self.host.remove_player(PlayerId{player}); });
}

hantei_status hantei_host_relay(hantei_host* host, hantei_player player, const void* packet, size_t size,
                                int64_t now_ns) {
    return call(__func__, host, {packet}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        return self.host.relay(PlayerId{player}, {static_cast<const std::uint8_t*>(packet), size},
                               instant(now_ns));
    });
}

hantei_status hantei_relay_def_init(hantei_relay_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_host_attack(hantei_host* host, const hantei_attack* attack,
                                 const hantei_relay_def* relay, int64_t now_ns, uint64_t* number) {
    return call(__func__, host, {attack}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        const auto intent = checked(attack, *self.game);
        if (!intent) return intent.error();
        const auto source = relay != nullptr ? relay_of(relay) : Relay{};
        if (!source) return source.error();
        const auto rules = pellet_rules(self.game->weapons[intent->weapon]);
        if (!source->pellets.empty() && (!rules || rules->pellets != source->pellets.size())) {
            return invalid("there must be one direction for each of the weapon's pellets");
        }
        const auto made = self.host.attack(*intent, *source, instant(now_ns));
        if (!made) return made.error();
        if (number != nullptr) *number = *made;
        return {};
    });
}

hantei_status hantei_host_charge(hantei_host* host, hantei_entity attacker, uint32_t weapon,
                                 const hantei_relay_def* relay, int64_t now_ns) {
    return call(__func__, host, {relay}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        const auto index = checked_charging(weapon, *self.game);
        if (!index) return index.error();
        auto source = relay_of(relay);
        if (!source) return source.error();
        source->pellets.clear();
        return self.host.charge(EntityId{attacker}, *index, *source, instant(now_ns));
    });
}

hantei_status hantei_host_end(hantei_host* host, const hantei_end_def* end, int64_t now_ns) {
    return call(__func__, host, {end}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        const auto command = checked(end, *self.game);
        if (!command) return command.error();
        if (command->which.number && !command->player && (*command->which.number & credited_bit) == 0)
            return invalid(
                "every player numbers its own attacks, so give `player` with `number`; 0 is the host");
        return self.host.end(*command, instant(now_ns));
    });
}

hantei_status hantei_host_live_attacks(hantei_host* host, const hantei_live_attack** attacks,
                                       uint32_t* count) {
    return call(__func__, host, {attacks, count}, [&](HostParts& self) -> CallResult {
        const auto newest = self.host.history().newest_closed();
        if (!newest) return no_tick;
        list_live_attacks(self.host.live_attacks(), MatchTime::at(*newest), self.live_attacks, attacks,
                          count);
        return {};
    });
}

hantei_status hantei_host_commit(hantei_host* host, const hantei_relay_def* relay, int64_t now_ns) {
    return call(__func__, host, {relay}, [&](HostParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        const auto source = relay_of(relay);
        return source ? self.host.commit(*source, instant(now_ns)) : source.error();
    });
}

hantei_status hantei_host_set_relevance(hantei_host* host, hantei_player player, hantei_entity entity,
                                        hantei_relevance relevance) {
    return call(__func__, host, {}, [&](HostParts& self) -> CallResult {
        if (entity == 0) return invalid(describe(PoseProblem::no_entity));
        if (relevance > HANTEI_NEVER_RELEVANT)
            return invalid(
                "the relevance must be HANTEI_BY_RULES, HANTEI_ALWAYS_RELEVANT or HANTEI_NEVER_RELEVANT");
        return self.host.set_relevance(
            {PlayerId{player}, EntityId{entity}, static_cast<RelevanceOverride::Value>(relevance)});
    });
}

hantei_status hantei_host_tally(hantei_host* host, hantei_player player, const hantei_tally** tally) {
    return call(__func__, host, {tally}, [&](HostParts& self) -> CallResult {
        const Tally& counts = self.host.tally(PlayerId{player});
        self.tally = {counts.attacks, counts.hits, counts.clamped, counts.disputed, {}};
        std::copy(std::begin(counts.reasons), std::end(counts.reasons), self.tally.reasons);
        *tally = &self.tally;
        return {};
    });
}

hantei_status hantei_host_poll(hantei_host* host, const hantei_event** event) {
    return call(__func__, host, {event}, [&](HostParts& self) -> CallResult {
        *event = self.event.hold(self.host.events().poll());
        log_event(*event, self.host.channel().ending());
        return {};
    });
}
