#pragma once

#include "shared/formats/recording/recorder.hpp"
#include "shared/match/match.hpp"
#include "shared/net/peer_channels.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {

/// A match that is judged in this process, with its recorder and the channels to its peers. A server's room
/// has one, and so has an embedded host. Feed it input, and then `publish`.
class LocalMatch {
public:
    /// The game and the channels must outlive it. `recorder` may be null.
    LocalMatch(const Game& game, PeerChannels& channels, std::unique_ptr<Recorder> recorder)
        : game_(game), channels_(channels), match_(game) {
        channels.serve(match_.history(), match_.damage_layer());
        record(std::move(recorder));
    }

    /// For a match that was made without a recorder. It must come before any input.
    void record(std::unique_ptr<Recorder> recorder) {
        recorder_ = std::move(recorder);
        if (recorder_) match_.observe(*recorder_);
    }

    void apply(Instant at, const Samples& samples) {
        // In parts, since a recording's entries have a datagram's size.
        for_each_part(samples, game_.rigs, [&](const Samples& part) {
            if (!match_.apply(at, part)) return;
            has_closed_tick_ = true;
            channels_.post(part.epoch, part.tick, part.pace, at);
        });
    }
    void apply(Instant at, const PropChanges& changes) { match_.apply(at, changes); }
    void apply(Instant at, const MatchCommand& command) { match_.apply(at, command); }
    void update(Instant now) {
        match_.wait(now);
        if (recorder_) recorder_->flush_if_due(now);
    }

    /// As those of `Match`.
    void defer_steps() { match_.defer_steps(); }
    bool work() { return match_.work(); }

    /// Posts each new notice to the channels, and shows each verdict to `visit`.
    void publish(Instant now, FunctionRef<void(const Verdict&)> visit) {
        match_.drain_notices([&](const Notice& notice) {
            if (const auto* verdict = std::get_if<Verdict>(&notice)) visit(*verdict);
            channels_.post(notice, now);
        });
        if (std::exchange(has_closed_tick_, false)) channels_.send_with_tick(now);
    }

    [[nodiscard]] bool is_recorded() const { return recorder_ != nullptr; }
    [[nodiscard]] const Match& match() const { return match_; }

private:
    const Game& game_;
    PeerChannels& channels_;
    std::unique_ptr<Recorder> recorder_;
    Match match_;
    bool has_closed_tick_ = false;
};

}  // namespace hantei
