#include "tools/replay/victim_state.hpp"

#include "shared/geometry/cast.hpp"
#include "shared/judge/live/swing.hpp"
#include "shared/judge/targets.hpp"
#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_noted_victims = 4;
/// For how long after the ruling a victim is followed. It stands for that player's round trip.
constexpr Millis follow_time{250};
/// Lines of sight go to points this far out from a capsule's axis, as a fraction of its radius.
constexpr double rim_fraction = 0.98;

/// Lines of sight from one point to one body. The level and the boxes of other bodies break them.
class CoverTest {
public:
    CoverTest(const Vec3& from, const Ignored& ignored, LayerMask layers, const Game& game,
              const History& history)
        : from_(from), ignored_(ignored), layers_(layers), level_(game.level), history_(history) {}

    /// Whether the axis and the rim of every soft capsule are hidden, at both ends and in the middle.
    [[nodiscard]] bool hides(const Body& body, const View& view) const {
        for (const std::uint8_t index : body.soft_capsules(layers_)) {
            const Capsule capsule = body.capsule(index);
            for (const double along : {0.0, 0.5, 1.0}) {
                if (!hides({lerp(capsule.a, capsule.b, along), capsule.radius}, body.state().entity, view))
                    return false;
            }
        }
        return true;
    }

private:
    [[nodiscard]] bool hides(const Sphere& sphere, EntityId owner, const View& view) const {
        const Vec3 toward = sphere.centre - from_;
        if (length(toward) <= sphere.radius) return false;
        const Vec3 level = cross(toward, Vec3(0, 1, 0));
        const Vec3 side = length(level) > 1e-6 ? level / length(level) : Vec3(1, 0, 0);
        const Vec3 up = cross(side, toward) / length(toward);
        return std::ranges::all_of(std::array{Vec3(0), side, -side, up, -up}, [&](const Vec3& offset) {
            return is_blocked(sphere.centre + offset * (sphere.radius * rim_fraction), owner, view);
        });
    }

    [[nodiscard]] bool is_blocked(const Vec3& point, EntityId owner, const View& view) const {
        if (level_.blocks(from_, point)) return true;
        const Ray ray = live::ray_between(from_, point);
        bool is_blocked = false;
        Targets(ignored_, view, history_).for_each_with_boxes_near(ray, 0, [&](const Body& body) {
            for (const std::uint8_t box : body.state().entity != owner ? body.boxes() : PartBits{}) {
                is_blocked = is_blocked || sphere_cast(ray, 0, body.box(box));
            }
        });
        return is_blocked;
    }

    Vec3 from_;
    const Ignored& ignored_;
    LayerMask layers_;
    const Level& level_;
    const History& history_;
};

View view_of(Tick tick) {
    return {MatchTime::at(tick), {}, {}};
}

/// Searches back from `last` to `first`. Nothing if the test fails at `last`.
std::optional<Since> since(const Contact& hit, Tick first, Tick last, const History& history,
                           FunctionRef<bool(const Body&, const View&)> test) {
    std::optional<Since> found;
    for (Tick tick = last; tick >= std::max(first, history.oldest_tick()); tick = tick - 1) {
        if (!history.is_closed(tick)) continue;
        const View view = view_of(tick);
        const auto body = history.rewind(hit.entity, view);
        if (!body || body->state().life != hit.life || !test(*body, view))
            return found ? std::optional(Since{found->time}) : std::nullopt;
        found = {view.time, false};
    }
    return found;
}

/// The centre of the blast, if this is one of its hits.
std::optional<Vec3> blast_of(const AttackRecord& record, const Contact& hit) {
    if (hit.kind != ContactKind::splashed) return std::nullopt;
    for (const RuledContact& ruled : contacts_of(record.replayed)) {
        if (ruled.contact.kind == ContactKind::exploded) return decode(ruled.contact.point);
    }
    return std::nullopt;
}

/// A steered attack comes from wherever its latest steer put it.
Vec3 origin_at(const AttackRecord& record, MatchTime time) {
    const Attack& attack = record.arrival.submit.attack();
    const Duration shift = start_of(record) - attack.view.time;
    Aim aim = attack.aim;
    for (const Arrival& update : record.updates) {
        const auto* steer = std::get_if<Steer>(&update.submit.action);
        if (steer != nullptr && !update.rejection && steer->update.view.time + shift <= time)
            aim = steer->update.aim;
    }
    return decode(aim.origin);
}

}  // namespace

void note_victims(AttackRecord& record, const Verdict& verdict, const Ignored& ignored, const Game& game,
                  const History& history) {
    const Attack& attack = record.arrival.submit.attack();
    const Weapon& weapon = game.weapons[attack.weapon];
    const bool is_instant = !is_live(weapon);
    // A shot that waits for its victim's defence is ruled on after its arrival.
    const auto tick = is_instant && weapon.defence == Millis{0}
                          ? closed_tick_before(record.arrival.time, history)
                          : history.newest_closed();
    for (const RuledContact& ruled : verdict.contacts) {
        const Contact& hit = ruled.contact;
        const auto is_it = [&](const VictimState& known) { return known.hit.entity == hit.entity; };
        // A grenade can bump a body before its blast does the harm.
        if (hit.kind == ContactKind::splashed)
            std::erase_if(record.victims, [&](const VictimState& known) {
                return is_it(known) && known.hit.damage < hit.damage;
            });
        if (!tick || !is_hit(hit.kind) || hit.damage < 0 || hit.entity == attack.attacker ||
            game.rigs[hit.rig].is_prop || record.victims.size() == max_noted_victims ||
            std::ranges::any_of(record.victims, is_it))
            continue;
        const MatchTime judged = verdict.head.used + Duration{hit.delay};
        VictimState& state = record.victims.emplace_back(VictimState{hit, judged, MatchTime::at(*tick)});
        const auto view = is_instant ? record.view : history.snapshot_view(judged);
        const auto then = view ? history.rewind(hit.entity, *view) : std::nullopt;
        const auto now = history.rewind(hit.entity, view_of(*tick));
        if (!then || !now || now->state().life != hit.life) continue;

        state.is_present = true;
        state.moved_m = length(now->position() - then->position());
        const auto since_flag = [&](std::uint16_t flag) {
            return since(hit, history.oldest_tick(), *tick, history,
                         [flag](const Body& body, const View&) { return (body.state().flags & flag) != 0; });
        };
        state.invulnerable = since_flag(pose_flags::invulnerable);
        state.blocking = since_flag(pose_flags::blocking);
        const auto blast = blast_of(record, hit);
        state.is_from_blast = blast.has_value();
        const Vec3 pivot{0, is_move(weapon) ? live::pivot_height_m(ignored.attacker(), game) : 0, 0};
        state.has_teleported = now->state().discontinuity != then->state().discontinuity;
        state.sight_from = {blast.value_or(origin_at(record, judged) + pivot), ignored.attacker()};
        const CoverTest cover(state.sight_from->first, ignored, weapon.layers, game, history);
        state.covered = since(hit, std::min(judged.tick(), *tick), *tick, history,
                              [&](const Body& body, const View& at) { return cover.hides(body, at); });
    }
}

void follow_victims(AttackRecord& record, const Game& game, const History& history) {
    for (VictimState& victim : record.victims) {
        const Tick last = (victim.ruled + game.rules.time.tick_rate.duration(follow_time)).tick();
        if (!victim.sight_from || history.newest_closed() < last) continue;
        const auto [source, attacker] = *std::exchange(victim.sight_from, std::nullopt);
        const Weapon& weapon = game.weapons[record.arrival.submit.attack().weapon];
        const Ignored ignored(attacker, weapon, game.rules);
        const CoverTest cover(source, ignored, weapon.layers, game, history);
        const auto ruled = history.sample(victim.ruled.tick(), victim.hit.entity);
        for (Tick tick = victim.ruled.tick() + 1; ruled && tick <= last; tick = tick + 1) {
            if (!history.is_closed(tick)) continue;
            const View view = view_of(tick);
            const auto body = history.rewind(victim.hit.entity, view);
            // A body that has died, respawned or teleported is not getting away from this attack.
            if (!body || !is_root_continuous(ruled->head, body->state()) ||
                (body->state().flags & pose_flags::dead) != 0)
                break;
            const std::uint16_t flags = body->state().flags;
            if (!victim.invulnerable && (flags & pose_flags::invulnerable) != 0)
                victim.invulnerable = {view.time};
            if (!victim.blocking && (flags & pose_flags::blocking) != 0) victim.blocking = {view.time};
            if (!victim.covered && cover.hides(*body, view)) victim.covered = {view.time};
        }
    }
}

}  // namespace hantei
