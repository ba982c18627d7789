#include "client-sim/cheat/lag_faker.hpp"

namespace hantei::sim {
namespace {

constexpr Millis faked_lag{1000};

}  // namespace

LagFaker::LagFaker(Stage& stage, hantei_player id, Host& host)
    : ModifiedClient(stage, id, &host), game_server_(host), dodger_(stage, host, link(), id, true) {}

void LagFaker::cheat(const Client::Frame& frame) {
    Look look{to_ticks(frame.drawn.view.time.fractions), {}, {}};
    client_.history().for_each_body(frame.drawn.view, [&](const Body& body) {
        look.sightings.push_back({.entity = static_cast<hantei_entity>(body.state().entity),
                                  .status = {.flags = body.state().flags},
                                  .root = {.position = body.position()}});
    });
    dodger_.see(look, game_server_.own_time(uplink()));
}

bool LagFaker::rewrite(ClientPacket& packet) {
    if (packet.commitment) {
        MatchTime& view = packet.commitment->view;
        view = std::max(view - game_.rules.time.tick_rate.duration(faked_lag), MatchTime{});
    }
    return true;
}

}  // namespace hantei::sim
