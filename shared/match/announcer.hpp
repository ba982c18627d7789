#pragma once

#include <functional>

#include "shared/match/damage_layer.hpp"

namespace hantei {

using VerdictSink = std::function<void(const Verdict&)>;

/// What a match remembers of an attack from its arrival to its final verdict.
struct Case {
    VerdictHead head;
    std::optional<Claim> claim;
    bool hit_anyone = false;
    bool hit_claimed = false;

    [[nodiscard]] static Case of(PlayerId player, const Attack& attack);
};

/// Turns rulings into verdicts: deals the damage, settles the claim, and splits a long list of contacts.
class Announcer {
public:
    Announcer(DamageLayer& damage_layer, VerdictSink sink)
        : damage_layer_(damage_layer), sink_(std::move(sink)) {}

    /// Says nothing of a step that is pending and touched nothing.
    void announce(Case& the_case, const Ruling& ruling, MatchTime now);
    void refuse(Case the_case, Reason reason);

private:
    DamageLayer& damage_layer_;
    VerdictSink sink_;
};

}  // namespace hantei
