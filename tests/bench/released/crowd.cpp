// 64 players stand 1 m apart in an embedded match, and each sets another on fire as often as it can. Prints
// the CPU time of a tick in milliseconds.

#include <hantei/hantei.hpp>

#include <cmath>
#include <cstdio>
#include <ctime>
#include <stdexcept>

namespace {

constexpr std::uint32_t players = 64, abreast = 8;
/// The fire's cooldown is 64 ticks, and it burns for 128.
constexpr std::int64_t tick_hz = 64, ticks_per_attack = 65, warm_up_ticks = 256, timed_ticks = 520;

void check(const hantei::Status& status) {
    if (!status) throw std::runtime_error(hantei_last_error());
}

template <typename T>
T must(hantei::Expected<T> expected) {
    check(expected);
    return std::move(expected.value);
}

/// Outside the arena's walls, swaying by 10 cm.
glm::dvec3 root_of(std::uint32_t player, std::int64_t tick) {
    const std::uint32_t row = (player - 1) / abreast;
    const double phase = 0.1 * static_cast<double>(tick) + player;
    return {100 + player % abreast + 0.1 * std::sin(phase), 0, 100 + row + 0.1 * std::cos(phase)};
}

}  // namespace

int main(int count, char** values) try {
    if (count != 2) throw std::runtime_error("usage: hantei-crowd BUILT_IN_GAME");
    const hantei::Game game = must(hantei::Game::open(values[1]));
    const std::uint32_t humanoid = must(game.find(HANTEI_RIGS, "humanoid"));
    const std::uint32_t fire = must(game.find(HANTEI_WEAPONS, "fire"));
    hantei::HostDef def;
    def.embedded = true;
    hantei::Host host = must(hantei::Host::create(game, def));
    for (std::uint32_t player = 1; player <= players; ++player) {
        check(host.add_player(player, &player, 1));
    }

    std::clock_t start = 0;
    long doses = 0, refused = 0;
    for (std::int64_t tick = -warm_up_ticks; tick < timed_ticks; ++tick) {
        if (tick == 0) start = std::clock();
        const std::int64_t number = tick + warm_up_ticks + 1, now_ns = number * 1'000'000'000 / tick_hz;
        check(host.open_tick(number, now_ns));
        for (std::uint32_t player = 1; player <= players; ++player) {
            check(host.pose(hantei::make_pose(player, humanoid, root_of(player, number))));
        }
        check(host.close_tick());

        hantei::RelayDef relay;
        relay.player = static_cast<std::uint32_t>(number % ticks_per_attack);
        if (relay.player != 0 && number > tick_hz) {
            const auto victim =
                static_cast<std::uint32_t>((relay.player + number % (players - 1)) % players + 1);
            const glm::dvec3 eye = root_of(relay.player, number) + glm::dvec3{0, 1.68, 0};
            const glm::dvec3 chest = root_of(victim, number) + glm::dvec3{0, 1.3, 0};
            check(host.attack(hantei::make_attack(relay.player, fire, eye, chest - eye), &relay, now_ns));
        }
        check(host.update(now_ns));
        while (const hantei_event* event = host.poll()) {
            if (event->type != HANTEI_EVENT_VERDICT || tick < 0) continue;
            refused += event->verdict->outcome == HANTEI_REFUSED ? 1 : 0;
            for (const hantei_attack_contact& contact : hantei::contacts(*event->verdict)) {
                doses += contact.damage > 0 ? 1 : 0;
            }
        }
    }
    std::printf(R"({"cost": %.4f, "doses_per_s": %ld, "sound": %s})"
                "\n",
                1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / timed_ticks,
                doses * tick_hz / timed_ticks, doses > 0 && refused == 0 ? "true" : "false");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
