// A game server that embeds its match, so there is no hantei-server and its clients need no Hantei code.
// A player with a round trip of 100 ms shoots at where a runner was on its screen.
//
//     embedded_match arena.hgame

#include <hantei/hantei.hpp>

#include <cstdio>
#include <vector>

namespace {

constexpr hantei_player player = 1;
constexpr hantei_entity shooter = 1, runner = 2;
constexpr std::int64_t tick_hz = 64;

glm::dvec3 runner_at(double seconds) {
    return {6 * seconds, 0, 12};
}

// Stands in for the engine's animation: each bone of the rig, as it is at rest.
std::vector<hantei_bone> skeleton_of(const hantei::Game& game, std::uint32_t rig) {
    std::vector<hantei_bone> bones;
    while (const auto bone = game.bone(rig, static_cast<std::uint32_t>(bones.size()))) {
        bones.push_back({bone.value->position, bone.value->rotation, {1, 1, 1}});
    }
    return bones;
}

}  // namespace

int main(int argc, char** argv) {
    const hantei::Game game = hantei::Game::open(argc > 1 ? argv[1] : "arena.hgame").or_exit();
    const std::uint32_t humanoid = game.find(HANTEI_RIGS, "humanoid").or_exit();
    const std::uint32_t rifle = game.find(HANTEI_WEAPONS, "rifle").or_exit();

    hantei::HostDef def;
    def.embedded = true;
    hantei::Host host = hantei::Host::create(game, def).or_exit();
    host.add_player(player, &shooter, 1).or_exit();

    const std::vector<hantei_bone> bones = skeleton_of(game, humanoid);
    const auto pose = [&](hantei_entity entity, const glm::dvec3& position) {
        hantei_pose body = hantei::make_pose(entity, humanoid, position);
        hantei::set_bones(body, HANTEI_ROOT_SPACE, bones.data(), static_cast<std::uint32_t>(bones.size()));
        host.pose(body).or_exit();
    };

    // Each tick, after animation, give every body's pose.
    std::int64_t now_ns = 0;
    for (std::int64_t tick = 1; tick <= tick_hz; ++tick) {
        now_ns = tick * 1'000'000'000 / tick_hz;
        host.open_tick(tick, now_ns).or_exit();
        pose(shooter, {5, 0, 4});
        pose(runner, runner_at(static_cast<double>(tick) / tick_hz));
        host.close_tick().or_exit();
        host.update(now_ns).or_exit();
    }

    // The shot arrives at 1 s. Its player saw the runner 150 ms earlier: the round trip, and 50 ms of
    // interpolation. By now the runner is 0.9 m further on.
    const glm::dvec3 eye{5, 1.68, 4}, head = runner_at(0.85) + glm::dvec3{0, 1.68, 0};
    hantei::RelayDef relay;
    relay.player = player;
    relay.rtt_ms = 100;
    host.attack(hantei::make_attack(shooter, rifle, eye, head - eye), &relay, now_ns).or_exit();

    while (const hantei_event* event = host.poll()) {
        if (event->type != HANTEI_EVENT_VERDICT) continue;
        for (const hantei_attack_contact& contact : hantei::contacts(*event->verdict)) {
            if (!contact.hit) continue;
            std::printf("hit entity %u in the %s for %g\n", contact.entity,
                        game.name(HANTEI_GROUPS, contact.group).or_exit(), contact.damage);
            return 0;
        }
    }
    return 1;
}
