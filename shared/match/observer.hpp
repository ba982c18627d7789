#pragma once

#include "shared/match/input.hpp"
#include "shared/match/rejection.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

class LiveAttack;

/// Watches a match, and cannot affect it. A recorder hears what goes in and comes out; a replay, the workings
/// in between. It may read the match, but must not give it input.
class MatchObserver {
public:
    virtual ~MatchObserver() = default;

    // Each input, before the match takes it. A wait with nothing to do is no input.
    virtual void on_samples(Instant /*at*/, const Samples& /*samples*/) {}
    virtual void on_command(Instant /*at*/, const MatchCommand& /*order*/) {}
    virtual void on_wait(Instant /*at*/) {}
    virtual void on_verdict(const Verdict& /*verdict*/) {}

    /// An attack or an update that is no resend has been checked. `earliest` bounds its view.
    virtual void on_arrival(const Submit& /*submit*/, MatchTime /*arrival*/,
                            std::optional<MatchTime> /*earliest*/, const Rejection& /*rejection*/) {}
    /// The attack has the view that it is about to be judged in.
    virtual void on_judging(PlayerId /*player*/, const Attack& /*attack*/, SpreadSeed /*seed*/) {}
    /// A lasting attack has been launched, or has taken a step that is about to be announced.
    virtual void on_step(const VerdictHead& /*head*/, const LiveAttack& /*attack*/) {}
    /// The attack is about to be refused or cut short.
    virtual void on_rejection(const VerdictHead& /*head*/, const Rejection& /*rejection*/) {}
};

}  // namespace hantei
