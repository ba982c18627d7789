#include "client-sim/cheat/cheater.hpp"

#include "client-sim/cheat/attack_forger.hpp"
#include "client-sim/cheat/lag_faker.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// Dodges for a moment in every second, by shrinking or by dashing. One that forged every pose would only
/// stand still, since the match keeps its last true one.
class PoseForger final : public ModifiedClient {
public:
    PoseForger(Stage& stage, hantei_player id) : ModifiedClient(stage, id, nullptr) {}

private:
    /// Short enough that the server tells it of every refusal.
    static constexpr Millis dodge{120}, period{1000};
    static constexpr double shrunk_share = 0.3, dash_mps = 30;

    void disguise(Sample& body) override {
        const Nanos elapsed = uptime() % period;
        if (elapsed >= dodge) return;
        body.status.flags |= forged_flag;
        if (stage_.options.cheat == Cheat::speed) {
            const double since_true_pose_s = to_seconds(elapsed) + 1 / stage_.options.fps +
                                             1 / static_cast<double>(game_.rules.time.snapshot_hz);
            body.position.x += dash_mps * since_true_pose_s;
            return;
        }
        for (Ends& capsule : body.ends) {
            capsule = {capsule.a * shrunk_share, capsule.b * shrunk_share};
        }
    }

    void on_sent(const OwnerPoses& poses) override {
        for (const PoseHead& head : poses.poses.heads) {
            if ((head.flags & forged_flag) != 0) ++stage_.run.report.cheat_attacks;
        }
    }

    void on_verdict(const Event& event) override {
        ++stage_.run.report.cheat_refused[name(event.head.reason)];
    }
};

}  // namespace

std::unique_ptr<Player> make_cheater(Stage& stage, hantei_player id, Host* host) {
    if (forges_poses(stage.options.cheat)) return std::make_unique<PoseForger>(stage, id);
    if (stage.options.cheat == Cheat::fake_lag) return std::make_unique<LagFaker>(stage, id, *host);
    return std::make_unique<AttackForger>(stage, id, host);
}

}  // namespace hantei::sim
