#include "client-sim/match/crates.hpp"

#include "client-sim/match/c_values.hpp"

namespace hantei::sim {
namespace {

constexpr double absence_s = 2;
/// How long a crate that has lost a part lasts on average before it collapses by itself.
constexpr double mean_damaged_life_s = 6;
constexpr double shove_mps = 2, shove_s = 0.15;
/// The headroom that a crate needs to slide on.
constexpr double headroom_m = 1;

}  // namespace

Crates::Crates(const Stage& stage) : stage_(stage), dice_(stage.dice(RandomStream::crates, 0)) {
    const Scenario& scenario = stage.scenario;
    for (std::uint32_t i = 0; i < scenario.crate_count; ++i) {
        Sample body{stage.first_crate() + i, scenario.crate_rig};
        scenario.puppets[body.rig].pose(stance_of({}), body.ends);
        crates_.push_back({std::move(body), Wounds(*scenario.game)});
    }
}

void Crates::take_over(hantei_entity entity, const RigidTransform& root, const Status& status) {
    Crate& crate = crates_[entity - stage_.first_crate()];
    crate.body.place(root);
    crate.body.status = status;
    crate.is_present = !status.has(HANTEI_POSE_DEAD);
}

void Crates::hurt(const hantei_attack_contact& contact) {
    if (!stage_.is_crate(contact.entity) || contact.damage <= 0) return;
    Crate& crate = crates_[contact.entity - stage_.first_crate()];
    if (!crate.is_present || contact.life != crate.body.status.life) return;
    if (crate.wounds.take(contact, crate.body.status.parts_off)) {
        ++stage_.run.report.parts_removed;
        crate.has_changed = true;
    }
    crate.velocity_mps = from_c(contact.normal) * Vec3(-shove_mps, 0, -shove_mps);
    crate.slide_s = shove_s;
}

void Crates::update(double seconds, FunctionRef<void(const Sample&)> pose,
                    FunctionRef<void(hantei_entity)> remove) {
    const double dt_s = seconds - std::exchange(seconds_, seconds);
    for (Crate& crate : crates_) {
        const bool collapses = crate.body.status.parts_off.any() && dice_.chance(dt_s / mean_damaged_life_s);
        const bool is_broken = crate.is_present && (collapses || crate.wounds.are_fatal());
        if (is_broken) ++stage_.run.report.props_broken;
        if (is_broken && crate.body.status.life % 2 == 1) {
            crate.is_present = false;
            crate.respawn_at_s = seconds + absence_s;
            remove(crate.body.entity);
        } else if (is_broken || (!crate.is_present && seconds >= crate.respawn_at_s)) {
            respawn(crate);
        }
        if (!crate.is_present) continue;
        if (crate.slide_s > 0) slide(crate, std::min(dt_s, crate.slide_s));
        if (std::exchange(crate.has_changed, false)) pose(crate.body);
    }
}

void Crates::add_to(std::vector<Sample>& bodies) const {
    for (const Crate& crate : crates_) {
        if (crate.is_present) bodies.push_back(crate.body);
    }
}

void Crates::respawn(Crate& crate) {
    crate.body.status = {.life = static_cast<std::uint16_t>(crate.body.status.life + 1)};
    crate.body.place({stage_.scenario.ground->spawn_point(dice_), about_y(dice_.angle())});
    crate.wounds = Wounds(*stage_.scenario.game);
    crate.is_present = crate.has_changed = true;
    crate.slide_s = 0;
}

void Crates::slide(Crate& crate, double dt_s) const {
    crate.slide_s -= dt_s;
    const Vec3 next = crate.body.position + crate.velocity_mps * dt_s;
    const auto floor = stage_.scenario.ground->floor_near(next, headroom_m);
    if (!floor) return;
    crate.body.position = {next.x, *floor, next.z};
    crate.has_changed = true;
}

}  // namespace hantei::sim
