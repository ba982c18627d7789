#pragma once

#include "client-sim/match/stage.hpp"
#include "client-sim/match/wounds.hpp"

namespace hantei::sim {

/// The breakable props of the `sever` behaviour, as the host or their owner runs them. A hit shoves a crate
/// and may break a part off it. A crate that falls apart begins a new life elsewhere: every other time at
/// once, and otherwise after it has been out of the match for a while.
class Crates {
public:
    /// None is in the match until the first `update`.
    explicit Crates(const Stage& stage);

    /// For a crate that another has run until now.
    void take_over(hantei_entity entity, const RigidTransform& root, const Status& status);
    /// Ignores a contact that is not with the present life of a crate.
    void hurt(const hantei_attack_contact& contact);
    /// Moves on to this time of the game's clock, and visits only the crates that have changed.
    void update(double seconds, FunctionRef<void(const Sample&)> pose,
                FunctionRef<void(hantei_entity)> remove);
    /// Appends those that are in the match.
    void add_to(std::vector<Sample>& bodies) const;

private:
    struct Crate {
        Sample body;
        Wounds wounds;
        bool is_present = false, has_changed = false;
        /// While it is absent: when it comes back, by the game's clock.
        double respawn_at_s = 0;
        Vec3 velocity_mps{0};
        /// How much longer it slides.
        double slide_s = 0;
    };

    void respawn(Crate& crate);
    void slide(Crate& crate, double dt_s) const;

    const Stage& stage_;
    Dice dice_;
    std::vector<Crate> crates_;
    double seconds_ = 0;
};

}  // namespace hantei::sim
