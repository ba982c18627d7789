#include "shared/judge/live/explosion.hpp"

#include "shared/judge/damage.hpp"
#include "shared/judge/live/ordered.hpp"
#include "shared/judge/live/sight.hpp"

namespace hantei::live {

void explode(const Step& step, const Explosion& explosion, const Touch& burst, double flown_m,
             Contacts& out) {
    out.push_back({.point = saturate_point(burst.point),
                   .distance_m = static_cast<float>(flown_m),
                   .delay = as_delay(step.elapsed_at(burst.share)),
                   .normal = quantise_normal(burst.normal),
                   .kind = ContactKind::exploded});

    const auto can_be_hurt = [&](const Body& body) {
        const PoseHead& state = body.state();
        if ((state.flags & (pose_flags::dead | pose_flags::invulnerable)) != 0) return false;
        return state.entity == step.ignored().attacker ? explosion.hurts_attacker
                                                       : step.meets_capsules(state);
    };
    FixedVector<Contact, max_victims> victims;
    step.for_each_near(
        {burst.point, burst.point, explosion.radius_m}, can_be_hurt, [&](const BodyMotion& motion) {
            const Body body = motion.at(burst.share);
            const auto spot = nearest_in_sight(step, burst.share, body, burst.point, explosion.radius_m,
                                               [](const Capsule&) { return true; });
            if (!spot) return;
            const double damage = explosion.damage * share_at(explosion.falloff, spot->distance_m);
            insert_ordered(victims,
                           step.hit(ContactKind::splashed, body, spot->touch, spot->distance_m, damage),
                           order_of);
        });
    for (const Contact& victim : victims) {
        out.push_back(victim);
    }
}

}  // namespace hantei::live
