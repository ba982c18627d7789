#pragma once

#include "shared/match/clamp.hpp"
#include "shared/match/early_end.hpp"
#include "shared/match/input.hpp"
#include "shared/match/rejection.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

class LiveAttack;
struct Admission;
struct Attacker;

/// Watches a match. A recorder uses its inputs and verdicts, and a replay the steps in between. An observer
/// may read the match, but must not give it input.
class MatchObserver {
public:
    virtual ~MatchObserver() = default;

    // Each input, before the match takes it. A wait with nothing to do is no input.
    virtual void on_samples(Instant /*at*/, const Samples& /*samples*/) {}
    virtual void on_props(Instant /*at*/, const PropChanges& /*changes*/) {}
    virtual void on_command(Instant /*at*/, const MatchCommand& /*command*/) {}
    virtual void on_wait(Instant /*at*/) {}
    virtual void on_verdict(const Verdict& /*verdict*/) {}

    /// An attack or a steer that is no resend has been through admission, which it may have failed.
    virtual void on_arrival(const Submit& /*submit*/, const Admission& /*admission*/) {}
    /// A steer that passed on arrival has failed a later rule.
    virtual void on_steer_rejected(const Admission& /*admission*/, const Rejection& /*rejection*/) {}
    /// The attack is about to be judged. Its view is the one after any clamp.
    virtual void on_judging(const Admission& /*admission*/, const Attacker& /*attacker*/) {}
    /// A live attack has been launched, or has taken a step whose verdict is about to follow.
    virtual void on_step(const VerdictHead& /*head*/, const LiveAttack& /*attack*/) {}
    /// A live attack has been flagged as clamped, for what came after its launch.
    virtual void on_clamp(const VerdictHead& /*head*/, const Clamp& /*clamp*/) {}
    virtual void on_early_end(const VerdictHead& /*head*/, const EarlyEnd& /*end*/) {}
    /// The attack is about to be refused or cut short.
    virtual void on_rejection(const VerdictHead& /*head*/, const Rejection& /*rejection*/) {}
};

}  // namespace hantei
