#pragma once

#include "protocol/recording/reader.hpp"
#include "shared/formats/recording/entry.hpp"
#include "shared/match/match.hpp"
#include "tools/replay/attack_record.hpp"

namespace hantei {

class Replayer;

/// Receives the events of a replay. The match and its history are valid only during each call.
class ReplayListener {
public:
    virtual ~ReplayListener() = default;

    /// Asked once, as an attack arrives: whether to trace its path and look for its nearest capsule. That
    /// costs far more than judging it.
    virtual bool wants_analysis(const AttackRecord& /*record*/) { return false; }
    /// A tick has closed, and what waited for it has been judged. `match.epoch()` is its epoch.
    virtual void on_tick(Tick /*tick*/, const Match& /*match*/) {}
    /// The attack is about to be judged, or launched, in `record.view`.
    virtual void on_judging(const AttackRecord& /*record*/, const Match& /*match*/) {}
    /// A live attack has been launched, or has taken a step.
    virtual void on_step(const AttackRecord& /*record*/, const LiveAttack& /*attack*/,
                         const Match& /*match*/) {}
    /// A clamped or refused attack has hit in the view that it asked for: see `record.on_screen`.
    virtual void on_screen_hit(const AttackRecord& /*record*/, const Match& /*match*/) {}
    /// The recording holds a verdict, which is `record.recorded.back()`.
    virtual void on_recorded(const AttackRecord& /*record*/) {}
    /// The replay has given a verdict, which is `record.replayed.back()`. A refusal comes only here.
    virtual void on_verdict(const AttackRecord& /*record*/, const Match& /*match*/) {}
    /// Both final verdicts are in and any analysis is done, or the recording has stopped. Once for each
    /// attack.
    virtual void on_ruled(const AttackRecord& /*record*/) {}
    /// Follows that by 2 s of the recording, in which the attacker's client can report on its prediction. The
    /// record is then whole.
    virtual void on_closed(const AttackRecord& /*record*/) {}
    /// Before and after the match is given each recorded input.
    virtual void before_input(const Entry& /*entry*/, const Match& /*match*/) {}
    virtual void after_input(const Entry& /*entry*/, const Match& /*match*/) {}
    /// Asked before each input. True stops the replay, and live attacks close as they stand.
    [[nodiscard]] virtual bool is_done() const { return false; }
};

struct ReplaySummary {
    /// Attacks whose final verdict is in the recording.
    std::uint64_t verdicts = 0;
    /// Attacks, by `Agreement`.
    std::uint64_t changed = 0, unverified = 0, unfinished = 0;
    std::uint64_t ticks = 0;
    /// From the first input to the last, on the recorder's clock.
    double seconds = 0;
    /// Runs of chunks that the recorder could not write, and the chunks in them.
    std::uint64_t gaps = 0, lost_chunks = 0;
    /// The file stops without its end mark.
    bool cut_short = false;

    [[nodiscard]] bool is_identical() const { return changed == 0 && unverified == 0 && gaps == 0; }
};

/// A recording that has been read as far as its game. Every error begins with the file's name.
class Recording {
public:
    [[nodiscard]] static Result<Recording> open(const std::string& path);
    [[nodiscard]] static Result<Recording> open(ChunkReader reader);

    [[nodiscard]] const std::string& name() const { return reader_.name(); }
    [[nodiscard]] const Opening& opening() const { return opening_; }
    /// Stays where it is when the recording is moved.
    [[nodiscard]] const Game& game() const { return *game_; }

    /// Streams the rest through a new match, once, in memory that does not grow with its length. With
    /// `other`, that game judges in place of the recorded one.
    [[nodiscard]] Result<ReplaySummary> replay(ReplayListener& listener, const Game* other = nullptr);

private:
    Recording(ChunkReader reader, const Opening& opening, Game game);
    /// Returns whether the file is cut short.
    [[nodiscard]] Result<bool> feed(Replayer& replayer, const ReplayListener& listener, bool is_other_game);

    ChunkReader reader_;
    Opening opening_;
    std::unique_ptr<const Game> game_;
};

/// What a reader should be told of the file itself, one sentence each: that it is cut short, that it has
/// gaps, that another version of the judge made it.
[[nodiscard]] std::vector<std::string> caveats(const Opening& opening, const ReplaySummary& summary);

}  // namespace hantei
