// Payloads into a player's library and an embedded host's. The two first meet honestly; after that, each
// hears only what the input holds.

#include "shared/client/client.hpp"

#include "shared/host/host.hpp"
#include "tests/fuzz/stage.hpp"

namespace hantei::fuzz {
namespace {

enum Action : std::uint8_t { to_client, to_host, close_tick, attack, charge, end, steer, action_count };

constexpr PlayerId player{1};
constexpr int max_warm_up_ticks = 64;

class Pair {
public:
    Pair() {
        (void)host_.add_player(player, {{1, 1}});
        Input warm_up;
        for (int tick = 0; tick < max_warm_up_ticks && !client_.is_ready(); ++tick) {
            script({close_tick, tick_ms, {}}, warm_up);
        }
        expect(client_.is_ready(), "an honest client gets ready");
    }

    void take(const Step& step) {
        now_ += Millis(step.wait_ms);
        const auto detail = static_cast<std::uint8_t>(step.what / action_count);
        switch (step.what % action_count) {
            case to_client: (void)client_.feed(step.bytes, now_); break;
            case to_host: (void)host_.relay(player, step.bytes, now_); break;
            case close_tick: publish_tick(); break;
            case attack: fire(detail); break;
            case charge: (void)client_.charge(EntityId{1}, weapon_of(detail)); break;
            case end: (void)client_.end(detail % 2 == 0 ? Ending::cancel : Ending::detonate, {}); break;
            default: (void)client_.steer(detail, aim_at_second(0));
        }
        host_.update(now_);
        client_.update(now_);
        while (host_.events().poll() || client_.events().poll()) {
        }
    }

    /// Appends and takes the step, and then the delivery of all that it makes either side send.
    void script(const Step& step, Input& input) {
        append(input, step);
        take(step);
        for (const auto& [action, payload] : std::exchange(sent_, {})) {
            script({action, 0, payload}, input);
        }
    }

private:
    void publish_tick() {
        tick_ = tick_ + 1;
        (void)host_.open_tick(tick_, now_);
        for (const Pose& pose : poses_) {
            (void)host_.pose(pose.view());
        }
        (void)host_.close_tick();
    }

    /// The C API refuses any other.
    [[nodiscard]] WeaponIndex weapon_of(std::size_t detail) const {
        return static_cast<WeaponIndex>(detail % game_.weapons.size());
    }

    void fire(std::size_t weapon) {
        const WeaponIndex index = weapon_of(weapon);
        (void)client_.attack({EntityId{1}, index, aim_at_second(index), std::nullopt, true});
    }

    void keep(Action action, Bytes payload) {
        (void)expect_message(sent_.emplace_back(action, Input(payload.begin(), payload.end())).second, game_);
    }

    const Game& game_ = *small_arena();
    std::array<Pose, 2> poses_{stand(game_, 1, grunt_rig).value(), stand(game_, 2, grunt_rig).value()};
    Instant now_;
    Tick tick_{100};
    std::vector<std::pair<Action, Input>> sent_;
    Host host_{
        game_,
        {.embedded = true, .send_to_player = [this](PlayerId, Bytes payload) { keep(to_client, payload); }},
        1,
        Random(1)};
    Client client_{game_, 2, [this](Bytes payload) { keep(to_host, payload); }};
};

}  // namespace

void run(Bytes input) {
    Pair pair;
    for_each_step(input, [&](const Step& step) { pair.take(step); });
}

std::vector<Input> seeds() {
    std::vector<Input> inputs(small_arena()->weapons.size());
    for (std::size_t weapon = 0; weapon < inputs.size(); ++weapon) {
        Pair pair;
        pair.script({static_cast<std::uint8_t>(charge + action_count * weapon), 0, {}}, inputs[weapon]);
        pair.script({static_cast<std::uint8_t>(attack + action_count * weapon), 0, {}}, inputs[weapon]);
        pair.script({steer + action_count, 0, {}}, inputs[weapon]);
        for (int tick = 0; tick < 12; ++tick) {
            pair.script({close_tick, tick_ms, {}}, inputs[weapon]);
        }
        pair.script({end, 0, {}}, inputs[weapon]);
    }
    return inputs;
}

}  // namespace hantei::fuzz
