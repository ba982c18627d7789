#pragma once

#include <cstdint>

namespace hantei {

/// Why a client's prediction of an attack may differ from its verdict. The numbers are on the wire.
enum class Inexact : std::uint8_t {
    /// Nothing does: the prediction and the verdict are bit-identical.
    exact,
    /// The projectile catches up to the match's present, which the client cannot know.
    catch_up,
    /// The swing looks ahead for a parry, into ticks that the client may not have yet.
    parry_hold,
    /// A snapshot tick that the attack needed was missing, or was not complete.
    missing_snapshot,
    /// The attack touched a body that had been withheld from its client.
    withheld_body,
    /// The spread is drawn from a seed that the client is not told.
    secret_spread,
    /// The view cannot describe exactly how the client placed every body.
    uncertain_view,
    /// The client and the match run different versions of the judge.
    other_judge,
    /// A steer, or an end, arrived after the step that it was meant for.
    late_steer,
    /// A steer never arrived.
    lost_steer,
    /// The attacker stopped sending during an attack that it guides, so the match went on without it.
    silent_attacker,
    /// The host's epoch changed while the attack was live.
    new_epoch,
    /// The attack was ended before it had run its course.
    cut_short,
    /// The verdict leaves out some of the attack's contacts.
    contacts_withheld,
    /// The verdict arrived before the client had finished its prediction.
    unfinished_prediction,
    /// The match resolved the attacker's life, team, vehicle or charge differently from the client.
    attacker_changed,
    /// The client could not check the attack's origin against the poses that it has.
    unverified_origin,
    /// The hazard was kept from a body that was in the weapon's `max_stacks` already.
    max_stacks,
    /// A victim's dodge or block counted that showed only after the contact.
    late_defence,
    /// A player's move follows its live pose, which its client does not have yet.
    live_pose,
    /// The match said that the verdict is inexact. A verdict does not carry the cause.
    remote,
};

/// A verdict's `inexact` flag, with the first cause that set it.
class InexactFlag {
public:
    InexactFlag(Inexact cause = Inexact::exact) : cause_(cause) {}

    void set(Inexact cause) {
        if (cause_ == Inexact::exact) cause_ = cause;
    }
    [[nodiscard]] Inexact cause() const { return cause_; }
    explicit operator bool() const { return cause_ != Inexact::exact; }
    /// Ignores the causes, since a verdict on the wire carries only the flag.
    bool operator==(const InexactFlag& other) const { return !*this == !other; }

private:
    Inexact cause_;
};

}  // namespace hantei
