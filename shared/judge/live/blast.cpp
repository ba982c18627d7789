#include "shared/judge/live/blast.hpp"

#include "shared/judge/live/reach.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei::live {

void explode(const Step& step, const Explosion& explosion, const Impact& centre, double flown_m,
             Contacts& out) {
    const HitRules rules = step.rules(explosion);
    out.push_back(make_contact(rules, ContactKind::exploded, step.level_hit(centre, no_index, flown_m)));

    // Each victim's nearest soft part has room of its own, so that neither props nor further parts can crowd
    // a victim out.
    FixedVector<Hit, max_victims> nearest;
    FixedVector<Hit, Contacts::capacity() - max_victims - 2> others;
    const Area area{centre.fraction, centre.point, explosion.radius_m, nullptr, explosion.reports};
    const auto splash = [&](const Body& body) {
        const PartHits soft = hits_on(step, rules, body, soft_parts_reached(step, area, body), true);
        for (const Hit& hit : soft) {
            &hit == soft.begin() ? insert_sorted(nearest, hit, order_of)
                                 : insert_sorted(others, hit, order_of);
        }
        for (const Hit& hit : hits_on(step, rules, body, solid_parts_reached(step, area, body), true)) {
            if (!is_box(hit.crossing.part) || step.tests_own_boxes(body))
                insert_sorted(others, hit, order_of);
        }
    };
    const auto driver = step.driver_at(centre.fraction);
    const auto attacker = driver ? driver : step.attacker_to_come();
    if (attacker && step.tests_capsules(attacker->state(), rules)) splash(*attacker);
    const auto wanted = [&](const Rig&, const PoseHead& body) {
        return step.tests_capsules(body, rules) && !(attacker && body.entity == attacker->state().entity);
    };
    step.for_each_near({centre.point, centre.point, explosion.radius_m}, wanted,
                       [&](const BodyMotion& motion) { splash(motion.at(centre.fraction)); });

    others.truncate(Contacts::capacity() - out.size() - nearest.size());
    for (const Hit *a = nearest.begin(), *b = others.begin(); a != nearest.end() || b != others.end();) {
        const Hit& hit =
            b == others.end() || (a != nearest.end() && order_of(*a) < order_of(*b)) ? *a++ : *b++;
        out.push_back(make_contact(rules, ContactKind::splashed, hit));
    }
}

}  // namespace hantei::live
