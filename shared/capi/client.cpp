#include "shared/client/client.hpp"

#include "protocol/base/crypto.hpp"
#include "shared/capi/connection.hpp"
#include "shared/capi/game.hpp"
#include "shared/capi/pose.hpp"
#include "shared/capi/scene.hpp"
#include "shared/capi/verdict.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

Uplink::SendPayload relay_of(const hantei_client_def& def) {
    if (def.send_to_host == nullptr) return {};
    return [send = def.send_to_host, user = def.user](Bytes packet) {
        send(user, packet.data(), packet.size());
    };
}

}  // namespace

struct hantei_client {
    explicit hantei_client(const hantei_client_def& def)
        : game(def.game->game),
          client(*game, Random::from_system().next() | 1, relay_of(def)),
          connection(client.uplink(), def.send_to_host == nullptr),
          scene(*game, client.history()) {}

    std::shared_ptr<const Game> game;
    Client client;
    hantei_connection connection;
    hantei_scene scene;
    VerdictBuffer prediction, event;
    hantei_client_info info{};
    FixedVector<std::uint64_t, Predictions::max_awaited> awaited;
};

hantei_status hantei_client_def_init(hantei_client_def* def, size_t size) {
    return call(__func__, {def}, [&] { return initialise(*def, size, {}); });
}

hantei_status hantei_client_create(const hantei_client_def* def, hantei_client** client) {
    return call(__func__, {def, client}, [&]() -> Failure {
        if (!is_initialised(*def)) return not_initialised;
        if (def->game == nullptr) return invalid("a client needs a game");
        *client = new hantei_client(*def);
        return {};
    });
}

void hantei_client_destroy(hantei_client* client) {
    delete client;
}

hantei_status hantei_client_connection(hantei_client* client, hantei_connection** connection) {
    return call(__func__, {client, connection}, [&] {
        *connection = &client->connection;
        return Failure{};
    });
}

hantei_status hantei_client_feed(hantei_client* client, const void* packet, size_t size, int64_t now_ns) {
    return call(__func__, {client, packet}, [&] {
        if (!is_instant(now_ns)) return bad_instant;
        return client->client.feed({static_cast<const std::uint8_t*>(packet), size}, instant(now_ns));
    });
}

hantei_status hantei_client_update(hantei_client* client, int64_t now_ns) {
    return call(__func__, {client}, [&]() -> Failure {
        if (!is_instant(now_ns)) return bad_instant;
        client->connection.read_socket(instant(now_ns));
        client->client.update(instant(now_ns));
        return {};
    });
}

hantei_status hantei_client_describe(hantei_client* client, const hantei_client_info** info) {
    return call(__func__, {client, info}, [&] {
        Client& core = client->client;
        client->awaited.clear();
        core.predictions().for_each_awaited([&](AttackNumber number) { client->awaited.push_back(number); });
        const auto& frame = core.frame();
        client->info = {
            .ready = core.is_ready(),
            .player = static_cast<hantei_player>(core.uplink().welcome().value_or(Welcome{}).player),
            .clock = frame ? frame->clock.value_or(MatchTime{}).fractions : 0,
            .view = frame ? frame->drawn.view.time.fractions : 0,
            .awaited = client->awaited.data(),
            .awaited_count = static_cast<std::uint32_t>(client->awaited.size())};
        *info = &client->info;
        return Failure{};
    });
}

hantei_status hantei_client_scene(hantei_client* client, hantei_time time, hantei_scene** scene) {
    return call(__func__, {client, scene}, [&]() -> Failure {
        if (!is_time_or_now(time)) return bad_time;
        const auto& frame = client->client.frame();
        if (time != HANTEI_NOW) {
            client->scene.view =
                choose_view(client->client.history(), {time}, view_limits(client->game->rules.time)).view;
        } else if (frame) {
            client->scene.view = frame->drawn.view;
        } else {
            return {Failure::Code::not_ready, "too few samples have come to draw"};
        }
        *scene = &client->scene;
        return {};
    });
}

hantei_status hantei_client_attack(hantei_client* client, const hantei_attack* attack,
                                   const hantei_verdict** prediction) {
    return call(__func__, {client, attack}, [&]() -> Failure {
        const auto intent = checked(*attack, *client->game);
        if (!intent) return intent.error();
        const auto predicted = client->client.attack(*intent);
        if (!predicted) return predicted.error();
        if (prediction != nullptr) *prediction = client->prediction.hold(**predicted);
        return {};
    });
}

hantei_status hantei_client_steer(hantei_client* client, uint64_t number, const hantei_vec3* origin,
                                  const hantei_vec3* direction) {
    return call(__func__, {client, origin, direction}, [&] {
        const auto aim = checked_aim(*origin, *direction);
        return aim ? client->client.steer(number, *aim) : aim.error();
    });
}

hantei_status hantei_client_pose(hantei_client* client, const hantei_pose* pose) {
    return call(__func__, {client, pose}, [&] {
        const auto quantised = checked(*pose, *client->game);
        return quantised ? client->client.pose(*quantised) : quantised.error();
    });
}

hantei_status hantei_client_remove(hantei_client* client, hantei_entity entity) {
    return call(__func__, {client}, [&] { return client->client.remove(EntityId{entity}); });
}

hantei_status hantei_client_poll(hantei_client* client, const hantei_event** event) {
    return call(__func__, {client, event}, [&] {
        *event = client->event.hold(client->client.events().poll());
        return Failure{};
    });
}
