#include "shared/judge/flight_path.hpp"

#include "shared/judge/launch.hpp"
#include "shared/judge/live/projectile.hpp"
#include "shared/judge/live/step.hpp"

namespace hantei {

void trace_flight(const Attack& attack, const Attacker& attacker, const Game& game, const History& history,
                  FunctionRef<bool(const Vec3&, double)> visit) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const TickRate rate = game.rules.time.tick_rate;
    const Ignored ignored(attacker, weapon, game.rules);
    const Vec3 origin = in_the_open(decode(attack.aim.origin), game.level, {ignored, attack.view, history});
    live::Projectile projectile(origin, {attack.aim.direction}, weapon, attack.values, {}, rate);

    bool goes_on = visit(origin, 0);
    for (Duration start; goes_on;) {
        const Duration end = std::min(start + Duration::ticks(1), projectile.duration());
        const live::Step step({game, history, weapon, ignored, 1}, attack.view, start, end);
        Contacts contacts;
        const bool has_ended = projectile.advance(step, contacts) || projectile.is_resting();
        Duration last = end;
        for (const Contact& contact : contacts) {
            if (has_ended) last = Duration{contact.delay};
            if (contact.kind != ContactKind::bounced || !goes_on) continue;
            const double radius_m = std::get<ProjectileWeapon>(weapon.kind).radius_m;
            goes_on = visit(decode(contact.point) + decode(contact.normal) * radius_m,
                            rate.seconds(Duration{contact.delay}));
        }
        projectile.outline(step, [&](const AttackShape& sphere) {
            goes_on = goes_on && visit(std::get<Capsule>(sphere).a, rate.seconds(last));
        });
        goes_on = goes_on && !has_ended && end < projectile.duration();
        start = end;
    }
}

}  // namespace hantei
