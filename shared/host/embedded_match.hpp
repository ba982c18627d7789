#pragma once

#include "shared/host/host_match.hpp"
#include "shared/net/event_queue.hpp"

namespace hantei {

/// A match that is judged in the game server's own process.
class EmbeddedMatch final : public HostMatch {
public:
    /// The first three must outlive it. `recorder` may be null.
    EmbeddedMatch(const Game& game, PeerChannels& players, const EventQueue& events,
                  std::unique_ptr<Recorder> recorder)
        : events_(events), local_(game, players, std::move(recorder)) {}

    [[nodiscard]] const History& history() const override { return local_.match().history(); }
    [[nodiscard]] const DamageLayer& damage_layer() const override { return local_.match().damage_layer(); }
    [[nodiscard]] CallResult can_submit() const override {
        if (events_.has_room()) return {};
        return Failure{Failure::Code::full, "the host's events have not been polled"};
    }
    void submit(const MatchCommand& command, Instant now) override { local_.apply(now, command); }
    void close_tick(const Samples& tick, const Props& props, Instant now) override {
        for_each_new_batch(props, history(), [&](const PropChanges& changes) { local_.apply(now, changes); });
        local_.apply(now, tick);
    }
    void update(Instant now, bool /*is_paused*/) override { local_.update(now); }
    void publish(Instant now, FunctionRef<void(const Verdict&)> visit) override {
        local_.publish(now, visit);
    }

private:
    const EventQueue& events_;
    LocalMatch local_;
};

}  // namespace hantei
