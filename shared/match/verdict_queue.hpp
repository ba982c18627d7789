#pragma once

#include <vector>

#include "shared/match/damage_layer.hpp"
#include "shared/match/observer.hpp"

namespace hantei {

/// What a match remembers of an attack from its arrival to its final verdict.
struct OpenVerdict {
    OpenVerdict(PlayerId player, const Attack& attack) : head(head_of(player, attack)), claim(attack.claim) {}

    VerdictHead head;
    std::optional<Claim> claim;
    /// Set from when it is accepted until its first verdict.
    std::optional<Aim> launch;
    bool hit_anyone = false;
    bool hit_claimed = false;
};

/// A match's output. It turns rulings into verdicts, which deals their damage, settles their claims and
/// splits long lists of contacts, and it holds them until they are drained.
class VerdictQueue {
public:
    /// The damage layer must outlive the queue.
    VerdictQueue(const Rules& rules, DamageLayer& damage);

    void observe(MatchObserver& observer) { observer_ = &observer; }
    [[nodiscard]] MatchObserver& observer() const { return *observer_; }

    /// Adds nothing for a step that is pending and touched nothing, unless it has the launch to tell of.
    void add(OpenVerdict& attack, const Ruling& ruling, MatchTime now);
    void refuse(OpenVerdict attack, const Rejection& rejection);
    void add(const HealthChange& change) { entries_.push_back({change, 0, std::nullopt}); }
    void drain(FunctionRef<void(const Notice&)> visit);

private:
    struct Entry {
        std::variant<VerdictHead, HealthChange> head;
        std::size_t contact_count;
        std::optional<Aim> launch;
    };

    void push(const Verdict& verdict, OpenVerdict& attack);

    DamageLayer& damage_;
    MatchObserver* observer_;
    std::vector<Entry> entries_;
    std::vector<RuledContact> contacts_;
};

}  // namespace hantei
