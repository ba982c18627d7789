#include "shared/client/client.hpp"

#include "base/core/crypto.hpp"
#include "shared/capi/connection.hpp"
#include "shared/capi/game.hpp"
#include "shared/capi/parts.hpp"
#include "shared/capi/pose.hpp"
#include "shared/capi/scene.hpp"
#include "shared/capi/verdict.hpp"
#include "shared/capi/weapon.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

constexpr Failure too_few_samples{Failure::Code::not_ready, "too few samples have come to draw"};

ClientChannel::SendPayload relay_of(const hantei_client_def& def) {
    if (def.send_to_host == nullptr) return {};
    return [send = def.send_to_host, user = def.user](Bytes packet) {
        send(user, packet.data(), packet.size());
    };
}

}  // namespace

struct hantei::capi::ClientParts {
    ClientParts(const hantei_client_def& def, const GameParts& from)
        : handle(from.handle.registry(), *this),
          game(from.game),
          client(*game, Random::from_system().next() | 1, relay_of(def)),
          connection(handle.registry(), client, def.send_to_host == nullptr),
          scene(handle.registry(), *game, client.history()),
          prediction(*game),
          event(*game) {}

    Issued<hantei_client> handle;
    std::shared_ptr<const Game> game;
    Client client;
    Connection connection;
    Scene scene;
    VerdictBuffer prediction, event;
    hantei_client_info info{};
    hantei_readiness_info readiness{};
    std::vector<hantei_live_attack> live_attacks;
    FixedVector<std::uint64_t, Predictions::max_awaited> awaited;
};

hantei_status hantei_client_def_init(hantei_client_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_client_create(const hantei_client_def* def, hantei_client** client) {
    return create(__func__, def, client, [](const hantei_client_def&) { return CallResult{}; });
}

void hantei_client_destroy(hantei_client* client) {
    destroy(__func__, client);
}

hantei_status hantei_client_connection(hantei_client* client, hantei_connection** connection) {
    return call(__func__, client, {connection}, [&](ClientParts& self) -> CallResult {
        *connection = self.connection.handle.get();
        return {};
    });
}

hantei_status hantei_client_feed(hantei_client* client, const void* packet, size_t size, int64_t now_ns) {
    return call(__func__, client, {packet}, [&](ClientParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        return self.client.feed({static_cast<const std::uint8_t*>(packet), size}, instant(now_ns));
    });
}

hantei_status hantei_client_update(hantei_client* client, int64_t now_ns) {
    return call(__func__, client, {}, [&](ClientParts& self) -> CallResult {
        if (!is_instant(now_ns)) return bad_instant;
        self.connection.read_socket(instant(now_ns));
        self.client.update(instant(now_ns));
        return {};
    });
}

hantei_status hantei_client_describe(hantei_client* client, const hantei_client_info** info) {
    return call(__func__, client, {info}, [&](ClientParts& self) -> CallResult {
        Client& core = self.client;
        self.awaited.clear();
        core.predictions().for_each_awaited([&](AttackNumber number) { self.awaited.push_back(number); });
        const auto& frame = core.frame();
        self.info = {
            .ready = core.is_ready(),
            .player = static_cast<hantei_player>(core.channel().welcome().value_or(Welcome{}).player),
            .clock = frame ? frame->clock.value_or(MatchTime{}).fractions : 0,
            .view = frame ? frame->drawn.view.time.fractions : 0,
            .awaited = self.awaited.data(),
            .awaited_count = static_cast<std::uint32_t>(self.awaited.size()),
            .over_budget = core.over_budget()};
        *info = &self.info;
        return {};
    });
}

hantei_status hantei_client_scene(hantei_client* client, hantei_time time, hantei_scene** scene) {
    return call(__func__, client, {scene}, [&](ClientParts& self) -> CallResult {
        if (!is_time_or_now(time)) return bad_time;
        const auto& frame = self.client.frame();
        if (time != HANTEI_NOW) {
            self.scene.view =
                choose_view(self.client.history(), {time}, view_limits(self.game->rules.time)).view;
        } else if (frame) {
            self.scene.view = frame->drawn.view;
        } else {
            return too_few_samples;
        }
        *scene = self.scene.handle.get();
        return {};
    });
}

hantei_status hantei_client_attack(hantei_client* client, const hantei_attack* attack,
                                   const hantei_verdict** prediction) {
    return call(__func__, client, {attack}, [&](ClientParts& self) -> CallResult {
        const auto intent = checked(attack, *self.game);
        if (!intent) return intent.error();
        const auto predicted = self.client.attack(*intent);
        if (!predicted) return predicted.error();
        if (prediction != nullptr) *prediction = self.prediction.hold(**predicted);
        return {};
    });
}

hantei_status hantei_client_steer(hantei_client* client, uint64_t number, const hantei_vec3* origin,
                                  const hantei_vec3* direction) {
    return call(__func__, client, {origin, direction}, [&](ClientParts& self) -> CallResult {
        const auto aim = checked_aim(*origin, *direction);
        return aim ? self.client.steer(number, *aim) : aim.error();
    });
}

hantei_status hantei_client_charge(hantei_client* client, hantei_entity attacker, uint32_t weapon) {
    return call(__func__, client, {}, [&](ClientParts& self) -> CallResult {
        const auto index = checked_charging(weapon, *self.game);
        return index ? self.client.charge(EntityId{attacker}, *index) : index.error();
    });
}

hantei_status hantei_client_end(hantei_client* client, const hantei_end_def* end) {
    return call(__func__, client, {end}, [&](ClientParts& self) -> CallResult {
        const auto command = checked(end, *self.game);
        return command ? self.client.end(command->how, command->which) : command.error();
    });
}

hantei_status hantei_client_reset_cooldown(hantei_client* client, hantei_entity entity, uint32_t weapon) {
    return call(__func__, client, {}, [&](ClientParts& self) -> CallResult {
        const auto index = checked_or_any(weapon, *self.game);
        return index ? self.client.reset_cooldown(EntityId{entity}, *index) : index.error();
    });
}

hantei_status hantei_client_readiness(hantei_client* client, hantei_entity entity, uint32_t weapon,
                                      const hantei_readiness_info** info) {
    return call(__func__, client, {info}, [&](ClientParts& self) -> CallResult {
        const auto index = checked_weapon(weapon, *self.game);
        if (!index) return index.error();
        const auto found = self.client.readiness(EntityId{entity}, *index);
        if (!found) return found.error();
        self.readiness = {found->cooldown_ms, found->charge_ms};
        *info = &self.readiness;
        return {};
    });
}

hantei_status hantei_client_live_attacks(hantei_client* client, const hantei_live_attack** attacks,
                                         uint32_t* count) {
    return call(__func__, client, {attacks, count}, [&](ClientParts& self) -> CallResult {
        const auto& frame = self.client.frame();
        if (!frame) return too_few_samples;
        list_live_attacks(self.client.live_attacks(), frame->drawn.view.time, self.live_attacks, attacks,
                          count);
        return {};
    });
}

hantei_status hantei_client_pose(hantei_client* client, const hantei_pose* pose) {
    return call(__func__, client, {pose}, [&](ClientParts& self) -> CallResult {
        const auto quantised = checked(pose, *self.game);
        return quantised ? self.client.pose(*quantised) : quantised.error();
    });
}

hantei_status hantei_client_remove(hantei_client* client, hantei_entity entity) {
    return call(__func__, client, {},
                [&](ClientParts& self) -> CallResult { return self.client.remove(EntityId{entity}); });
}

hantei_status hantei_client_health(hantei_client* client, hantei_entity entity, uint32_t part,
                                   double* health) {
    return call(__func__, client, {health}, [&](ClientParts& self) -> CallResult {
        return read_health(*self.game, self.client.damage_layer(), entity, part, health);
    });
}

hantei_status hantei_client_poll(hantei_client* client, const hantei_event** event) {
    return call(__func__, client, {event}, [&](ClientParts& self) -> CallResult {
        *event = self.event.hold(self.client.events().poll());
        log_event(*event, self.client.channel().ending());
        return {};
    });
}
