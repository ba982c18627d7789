#pragma once

#include <deque>
#include <map>

#include "shared/client/client.hpp"
#include "shared/host/host.hpp"
#include "tests/support/referee.hpp"

namespace hantei::test {

/// `armed_game` at the default rates: 64 ticks and 32 snapshots a second.
inline Game default_rate_game() {
    Game game = armed_game();
    game.rules.time = {};
    return game;
}

/// An embedded host and one real client behind a steady delay, each with its own rhythm, on virtual time. The
/// client owns entity 1, a head at the origin; entity 2 is a head at z 10. Times are seconds.
class ListenServer {
public:
    explicit ListenServer(Game the_game = default_rate_game(), double the_rtt = 0.06)
        : game(std::move(the_game)), rtt(the_rtt) {
        REQUIRE(host.add_player(first_player, {{1, 1}}));
    }

    void run_to(double end) {
        for (;;) {
            const double next =
                std::min({next_tick_at, next_frame_at_, up_.empty() ? end + 1 : up_.front().due});
            if (next > end) break;
            now = std::max(now, next);
            if (next == next_tick_at) {
                run_tick();
            } else if (next == next_frame_at_) {
                run_frame();
            } else {
                REQUIRE(host.relay(first_player, up_.front().payload, host_now()));
                up_.pop_front();
            }
            while (const auto event = host.events().poll()) {
                if (event->type == EventType::clock_jumped) ++clock_jumps;
                if (event->type != EventType::verdict) continue;
                if (event->head.is_final()) ++words[Referee::word({event->head, {}})];
                if (event->head.is_final() && event->head.clamped) ++clamped;
                contacts.insert(contacts.end(), event->contacts.begin(), event->contacts.end());
            }
        }
        now = end;
    }
    /// Runs `action` in each frame up to `end`, and then lets the last verdicts come.
    void play(double end, std::function<void()> action) {
        frame = std::move(action);
        run_to(end);
        frame = [] {};
        run_to(end + 0.7);
    }

    [[nodiscard]] Instant host_now() const { return Referee::instant((1000 + now + host_skew) * 1000); }
    /// Where this frame draws a body's eye.
    [[nodiscard]] std::optional<Vec3> drawn_eye(std::uint32_t entity) const {
        const auto body = client.history().rewind(EntityId{entity}, client.frame().value().drawn.view);
        return body ? std::optional(body->eye()) : std::nullopt;
    }
    /// Null if the library would not make the attack.
    const Prediction* fire(const Vec3& from, const Vec3& at, std::uint8_t weapon = rifle) {
        const auto prediction = client.attack({EntityId{1}, weapon, aim_of(from, at - from)});
        return prediction ? *prediction : nullptr;
    }
    /// At entity 2 as it is drawn, from entity 1 as it is drawn.
    const Prediction* fire(std::uint8_t weapon = rifle) {
        return fire(drawn_eye(1).value(), drawn_eye(2).value(), weapon);
    }

    Game game;
    double rtt, fps = 60;
    /// The host's real tick rate over the game's.
    double pace = 1;
    double now = 0, next_tick_at = 0;
    /// Added to the time that each end gives its library.
    double client_skew = 0, host_skew = 0;
    std::int64_t tick = 0;
    /// Changes a tick's poses. It is given the match time, and runs while the tick is open.
    std::function<void(double, std::vector<Pose>&)> direct = [](double, std::vector<Pose>&) {};
    /// Run after a tick's poses have been given, and in each frame of a client that is ready.
    std::function<void(double)> posed = [](double) {};
    std::function<void()> frame = [] {};

    Host host{game,
              {.embedded = true, .send_to_player = [this](PlayerId, Bytes packet) { post(down_, packet); }},
              1,
              Random(1)};
    Client client{game, 2, [this](Bytes packet) {
                      ++packets_up;
                      post(up_, packet);
                  }};

    /// The host's final verdicts, counted by reason or outcome, and all of their contacts.
    std::map<std::string, int> words;
    std::vector<RuledContact> contacts;
    /// Verdicts that differ from a prediction that claimed to be exact.
    int mispredicted = 0;
    int clock_jumps = 0, clamped = 0;
    /// How many packets the client has sent.
    int packets_up = 0;

private:
    struct Packet {
        double due;
        Payload payload;
    };

    void post(std::deque<Packet>& way, Bytes packet) const {
        way.push_back({now + rtt / 2, copy_payload(packet)});
    }

    void run_tick() {
        const double hz = static_cast<double>(game.rules.time.tick_rate.hz),
                     time = static_cast<double>(tick) / hz;
        REQUIRE(host.open_tick({tick++}, host_now()));
        std::vector<Pose> poses{head_at(game, 1, {0, 0, 0}), head_at(game, 2, {0, 0, 10})};
        direct(time, poses);
        for (const Pose& pose : poses) {
            if (!host.pose(pose.view())) FAIL("a pose was refused");
        }
        posed(time);
        REQUIRE(host.close_tick());
        host.update(host_now());
        next_tick_at += 1 / (hz * pace);
    }

    void run_frame() {
        const Instant at = Referee::instant((1000 + now + client_skew) * 1000);
        for (; !down_.empty() && down_.front().due <= now; down_.pop_front()) {
            if (!client.feed(down_.front().payload, at)) FAIL("a packet was refused");
        }
        client.update(at);
        if (client.is_ready()) frame();
        while (const auto event = client.events().poll()) {
            const VerdictHead& head = event->head;
            clock_jumps += event->type == EventType::clock_jumped ? 1 : 0;
            mispredicted +=
                event->differs && !head.inexact && !head.clamped && head.outcome != Outcome::refused ? 1 : 0;
        }
        next_frame_at_ += 1 / fps;
    }

    std::deque<Packet> up_, down_;
    double next_frame_at_ = 0.0013;
};

using WordCounts = std::map<std::string, int>;

}  // namespace hantei::test
