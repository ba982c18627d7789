#pragma once

#include "shared/capi/boundary.hpp"
#include "shared/client/intent.hpp"
#include "shared/client/predictions.hpp"

namespace hantei::capi {

[[nodiscard]] Result<Aim, Failure> checked_aim(const hantei_vec3& origin, const hantei_vec3& direction);
[[nodiscard]] Result<Intent, Failure> checked(const hantei_attack* given, const Game& game);

/// Holds one verdict in the C API's form, until it is given the next.
class VerdictBuffer {
public:
    /// The game must outlive it.
    explicit VerdictBuffer(const Game& game) : game_(game) {}

    const hantei_verdict* hold(const Prediction& prediction);
    /// Null for no event.
    const hantei_event* hold(const std::optional<Event>& event);

private:
    void add(const RuledContact& ruled, MatchTime used);
    const hantei_verdict* finish(const VerdictHead& head, bool differs);

    const Game& game_;
    hantei_event event_{};
    hantei_launch launch_{};
    hantei_verdict verdict_{};
    FixedVector<hantei_attack_contact, Contacts::capacity()> contacts_;
    FixedVector<hantei_vec3, max_pellets> pellets_;
};

}  // namespace hantei::capi
