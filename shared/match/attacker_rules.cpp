#include "shared/match/attacker_rules.hpp"

#include "shared/geometry/raycast.hpp"
#include "shared/judge/ignored.hpp"

namespace hantei {
namespace {

bool is_stale(const PoseHead& head) {
    return (head.flags & pose_flags::stale) != 0;
}

bool meets_box(const Ray& ray, const Body& body) {
    const Ray local = body.to_local(ray);
    for (std::size_t box = 0; box < body.rig().boxes.size(); ++box) {
        if (raycast(local, body.local_box(box))) return true;
    }
    return false;
}

/// A door counts only if it is in the way both at the eye's tick and as the attacker saw it, since an honest
/// player walks through one that is open on its own screen.
bool is_behind_box(const Ray& ray, const PoseHead& attacker, Tick tick, const View& seen,
                   const History& history) {
    const Ignored ignored{attacker.entity, attacker.parent};
    bool blocked = false;
    history.for_each_body_near(ray, 0, View{MatchTime::at(tick)}, [&](const Body& body) {
        if (blocked || ignored.boxes(body.state()) || !meets_box(ray, body)) return;
        const auto as_seen = history.rewind_always(body.state().entity, seen);
        blocked = as_seen && meets_box(ray, *as_seen);
    });
    return blocked;
}

RuleCheck check_against(const PoseView& sample, Tick tick, const Attack& attack, Nanos lead, const Game& game,
                        const History& history) {
    const Body body(game.rigs[sample.head.rig], sample, sample, 0);
    double speed_mps = body.rig().limits.speed_mps * body.scale();
    if (const auto vehicle = history.sample(tick, sample.head.parent)) {
        speed_mps += game.rigs[vehicle->head.rig].limits.speed_mps;
    }
    const TickRate rate = game.rules.time.tick_rate;
    const double seconds = rate.seconds(attack.fire - MatchTime::at(tick) + rate.duration(lead));

    const Vec3 eye = body.eye();
    const Vec3 origin = decode(attack.aim.origin);
    const double distance = length(origin - eye);
    const double allowed = game.rules.origin_tolerance_m + speed_mps * seconds;
    if (distance > allowed) return Rejection{Rule::origin_too_far, distance, allowed};
    if (distance == 0) return {};
    const Ray line{eye, (origin - eye) / distance, distance};
    const bool walled =
        game.level.blocks(eye, origin) || is_behind_box(line, sample.head, tick, attack.view, history);
    if (walled) return Rejection{Rule::origin_behind_wall, distance, allowed};
    return {};
}

}  // namespace

std::optional<Tick> closed_tick_before(MatchTime time, const History& history) {
    const auto newest = history.newest_closed();
    if (!newest) return std::nullopt;
    for (Tick tick = std::min(time.tick(), *newest); tick >= history.oldest_tick(); tick = tick - 1) {
        if (history.is_closed(tick)) return tick;
    }
    return std::nullopt;
}

std::optional<PoseView> sample_before(MatchTime time, EntityId entity, const History& history) {
    const auto tick = closed_tick_before(time, history);
    return tick ? history.sample(*tick, entity) : std::nullopt;
}

Duration time_stale(const Attack& attack, const History& history) {
    const auto tick = closed_tick_before(attack.fire, history);
    const auto newest = tick ? history.sample(*tick, attack.attacker) : std::nullopt;
    if (!tick || !newest) return {};
    for (std::int64_t ticks = 0;; ++ticks) {
        const auto sample = history.sample(*tick - ticks, attack.attacker);
        // An owner who dates every pose late is always stale, but its body keeps up with it.
        if (!sample || !is_stale(sample->head) || sample->head.position != newest->head.position)
            return Duration::ticks(ticks);
    }
}

RuleCheck check_origin(const Attack& attack, Nanos lead, const Game& game, const History& history) {
    const auto tick = closed_tick_before(attack.fire, history);
    const auto sample = tick ? history.sample(*tick, attack.attacker) : std::nullopt;
    const TickRate rate = game.rules.time.tick_rate;
    if (!tick || !sample) return Rejection::of(Rule::no_attacker, rate, attack.fire);
    const RuleCheck against_newest = check_against(*sample, *tick, attack, lead, game, history);
    if (against_newest) return {};
    const Rejection& rejection = against_newest.error();

    // If the host has moved the attacker since the time that it drew, it cannot have known.
    const Tick drawn = std::max(attack.view.placement.from(attack.view.time), history.oldest_tick());
    for (Tick earlier = *tick - 1; earlier >= drawn; earlier = earlier - 1) {
        const auto before = history.sample(earlier, attack.attacker);
        if (!before || is_continuous(before->head, sample->head)) continue;
        if (!check_against(*before, earlier, attack, lead, game, history)) break;
        if (before->head.life == sample->head.life) return {};
        return Rejection::of(Rule::not_alive, rate, MatchTime::at(*tick));
    }
    // A stale sample cannot tell a forged origin from a player who ran on while its link was down.
    return is_stale(sample->head) ? Rejection{Rule::attacker_stale, rejection.found, rejection.limit}
                                  : rejection;
}

}  // namespace hantei
