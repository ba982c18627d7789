#include "shared/judge/live/projectile.hpp"

#include "shared/game/filled_in.hpp"
#include "shared/judge/live/blast.hpp"
#include "shared/judge/live/flight_sweep.hpp"
#include "shared/judge/pellet.hpp"

namespace hantei::live {
namespace {

/// A projectile that would bounce more often than this, in one step or in all, is wedged and comes to rest.
constexpr int max_bounces_per_step = 8, max_bounces = 255;
/// The most contacts of one pellet in a step, besides those that are listed while there is room: the walls
/// that it pierces, a hit with each bounce, and two as it ends.
constexpr std::size_t max_counted_per_step = max_pierced + max_bounces_per_step + 2;
static_assert(max_pellets * max_counted_per_step <= Contacts::capacity());
/// After a bounce the sphere is this far clear of the surface.
constexpr double clearance_m = 0.001;
/// A surface holds a projectile up if it is no steeper than 60 degrees.
constexpr double least_support = 0.5;
/// The ray that takes a projectile through what it has touched starts this far back, must enter that within
/// `near_m`, and is this long.
constexpr double run_up_m = 0.002, near_m = 0.05, longest_run_m = 50;

const ProjectileWeapon& projectile_of(const Step& step) {
    return *std::get_if<ProjectileWeapon>(&step.weapon().kind);
}

}  // namespace

/// Moves one pellet through one step.
class Projectile::Mover {
public:
    Mover(Projectile& projectile, std::uint8_t index, const Step& step, Contacts& out, std::size_t& spare)
        : projectile_(projectile),
          bullet_(projectile.bullets_[index]),
          index_(index),
          step_(step),
          weapon_(projectile_of(step)),
          radius_m_(std::max(weapon_.radius_m, min_swept_radius_m)),
          step_s_(projectile.flight_s(step.end(), step.game().rules.time.tick_rate) -
                  projectile.flight_s(step.start(), step.game().rules.time.tick_rate)),
          out_(out),
          spare_(spare) {}

    void move() {
        while (fraction_ < 1 && bullet_.state < State::ending) {
            bullet_.state == State::flying ? fly() : lie();
        }
    }

private:
    /// Follows one arc, as far as the first thing that happens on it.
    void fly() {
        const double left_s = (1 - fraction_) * step_s_;
        const Arc arc = next_arc(bullet_.flight, left_s, weapon_);
        const Leg leg{arc, fraction_, arc.seconds == left_s ? 1 : fraction_ + arc.seconds / step_s_,
                      radius_m_, bullet_.flown_m};
        const auto passed_parts = [this](const Body& body) { return passed_parts_of(body); };
        const auto touch = first_touch(step_, leg, {bullet_.level_until_m, passed_parts}, bullet_.is_leaving);
        const double in_range = arc.fraction_after(projectile_.range_m_ - bullet_.flown_m);
        const double reached = std::min(touch ? touch->along : 1, in_range);
        const auto trip = trip_along(leg, reached);

        const double along = trip.value_or(reached);
        bullet_.flight = arc.flight_at(along);
        // Under drag the velocity is not linear within an arc, and a bounce would carry that error on.
        const bool bounces = weapon_.on_wall == Response::bounce || weapon_.on_body == Response::bounce;
        if (bounces && weapon_.drag_per_m > 0 && along < 1)
            bullet_.flight.velocity = next_arc(arc.from, arc.seconds * along, weapon_).to.velocity;
        bullet_.flown_m += arc.distance_to(along);
        fraction_ = leg.step_fraction(along);
        if (trip) return end({0, 1, 0});
        if (touch && touch->along == along) return respond_to(*touch);
        const Vec3& place = bullet_.flight.position;
        if (std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) > world_limit_m) {
            bullet_.state = State::ending;
        } else if (in_range < 1) {
            end({0, 1, 0});
        }
    }

    /// Spends the rest of the step on whatever holds it. If that has gone, it falls.
    void lie() {
        Flight& flight = bullet_.flight;
        const Vec3 from = flight.position;
        if (auto& mount = projectile_.mount_) {
            const auto carrier = step_.motion_of(mount->entity());
            if (!carrier || !mount->is_held_by(carrier->at(1))) {
                mount.reset();
                bullet_.state = State::flying;
                return;
            }
            flight = {mount->follow(carrier->at(1), step_.game().level), carrier->travel() / step_s_};
        }
        // A carrier that has teleported takes it along, and past nobody.
        const bool has_jumped = length(flight.position - from - flight.velocity * step_s_) > 1;
        const Leg leg{{{has_jumped ? flight.position : from}, {flight.position}}, fraction_, 1, radius_m_, 0};
        fraction_ = 1;
        if (const auto trip = trip_along(leg, 1)) {
            flight.position = leg.arc.at(*trip);
            fraction_ = leg.step_fraction(*trip);
            end({0, 1, 0});
        }
    }

    [[nodiscard]] std::optional<double> trip_along(const Leg& leg, double horizon) const {
        const auto& trigger = weapon_.trigger;
        if (!trigger) return std::nullopt;
        const Duration arm = step_.game().rules.time.tick_rate.duration(trigger->arm);
        const double armed = arm <= step_.start() ? 0 : arm >= step_.end() ? 1 : step_.fraction_at(arm);
        if (armed <= leg.first) return first_trip(step_, leg, *trigger, horizon);
        if (armed >= leg.step_fraction(horizon)) return std::nullopt;

        // It is armed partway along this leg, so only the rest of the leg is swept.
        const double from = (armed - leg.first) / (leg.last - leg.first), rest = 1 - from;
        const Leg armed_leg{{leg.arc.flight_at(from), leg.arc.to, leg.arc.seconds * rest},
                            armed,
                            leg.last,
                            leg.radius_m,
                            leg.flown_m};
        const auto trip = first_trip(step_, armed_leg, *trigger, (horizon - from) / rest);
        return trip ? std::optional(std::min(from + rest * *trip, horizon)) : std::nullopt;
    }

    void end(const Vec3& normal) {
        bullet_.state = State::ending;
        if (weapon_.explosion)
            explode(step_, *weapon_.explosion, {fraction_, bullet_.flight.position, normal}, bullet_.flown_m,
                    out_);
    }

    void respond_to(const Touch& touch) {
        bullet_.flight.position = touch.centre;
        const std::uint8_t part = touch.hit.crossing.part;
        const bool is_capsule = part != no_index && !is_box(part);
        const Response response = is_capsule ? weapon_.on_body : weapon_.on_wall;
        const bool is_spent = (response == Response::bounce && weapon_.max_bounces == bullet_.bounces) ||
                              (is_capsule && projectile_.passed_.full());
        if (response == Response::stop || is_spent) return stop_or_pierce(touch);

        if (is_capsule) {
            pass(touch.hit.target.entity, Passed::all_capsules);
            if (!touch.hit.crossing.is_obstacle() &&
                step_.rules().blocked_by(touch.hit.target) == Reason::none)
                HitResolver(step_.rules(), out_, index_).add(touch.hit);
        }
        const auto [normal, clear] = way_out(touch);
        bullet_.flight.position = clear;
        if (response == Response::stick) return rest(touch, ContactKind::stuck);
        bounce(touch, normal, is_capsule);
    }

    /// The surface's normal, and a place for the centre that is just clear of it.
    [[nodiscard]] std::pair<Vec3, Vec3> way_out(const Touch& touch) const {
        const Level& level = step_.game().level;
        // A cast that starts in contact does not know the surface's own normal.
        const auto wall = touch.hit.target.entity == EntityId::none
                              ? level.nearest(as_capsule({touch.centre, radius_m_}), -touch_gap_m)
                              : std::nullopt;
        const Vec3 normal = wall ? wall->normal : touch.normal;
        const Vec3 clear = (wall ? wall->point : touch.point) + normal * (radius_m_ + clearance_m);
        return {normal, level.blocks(touch.centre, clear) ? touch.centre : clear};
    }

    /// The velocity of the point that was touched, as the body's root carries it.
    [[nodiscard]] Vec3 surface_velocity(const Touch& touch) const {
        const EntityId entity = touch.hit.target.entity;
        const auto motion = entity != EntityId::none ? step_.motion_of(entity) : std::nullopt;
        if (!motion) return Vec3(0);
        const Body body = motion->at(fraction_);
        const Vec3 local = body.axes().to_local(touch.point - body.position());
        return (motion->at(1).to_world(local) - motion->at(0).to_world(local)) / step_s_;
    }

    void bounce(const Touch& touch, const Vec3& normal, bool is_capsule) {
        const Vec3 carried = surface_velocity(touch);
        Vec3 velocity = rebound(bullet_.flight.velocity - carried, normal, weapon_);
        // How squarely gravity pulls the projectile onto the surface.
        const double support =
            weapon_.gravity_mps2 == 0 ? 0 : std::copysign(1.0, weapon_.gravity_mps2) * normal.y;
        const bool is_slow = !is_capsule && length(velocity) < rest_speed_mps;
        const bool is_wedged = ++bounces_in_step_ > max_bounces_per_step || bullet_.bounces == max_bounces ||
                               (is_slow && bullet_.was_slow);
        if (is_wedged || (is_slow && support >= least_support)) return rest(touch, ContactKind::rested);

        // Without a least hop, the bounces of a rolling sphere would have no end.
        if (support > 0) velocity += normal * std::max(rest_speed_mps - dot(velocity, normal), 0.0);
        bullet_.flight.velocity = carried + velocity;
        bullet_.was_slow = is_slow;
        ++bullet_.bounces;
        if (spare_ == 0) return;
        --spare_;
        report(ContactKind::bounced, touch);
    }

    void rest(const Touch& touch, ContactKind kind) {
        report(kind, touch);
        bullet_.flight.velocity = Vec3(0);
        bullet_.state = projectile_.bullets_.size() == 1 ? State::resting : State::ending;
        const EntityId entity = touch.hit.target.entity;
        if (entity == EntityId::none || bullet_.state != State::resting) return;
        if (const auto carrier = step_.motion_of(entity))
            projectile_.mount_.emplace(carrier->at(fraction_), touch.hit.crossing.part,
                                       bullet_.flight.position);
    }

    void report(ContactKind kind, const Touch& touch) {
        Contact contact = make_contact(step_.rules(), kind, touch.hit);
        contact.pellet = index_;
        out_.push_back(contact);
    }

    /// The weapon's rules, less what the pellet has used of them.
    [[nodiscard]] HitRules rules_left() const {
        HitRules rules = step_.rules();
        rules.pierce_bodies -= std::min<std::size_t>(bullet_.bodies, rules.pierce_bodies);
        rules.pierce_obstacles -= bullet_.obstacles;
        rules.pierce_walls_m -= bullet_.cost_m;
        for (int i = 0; i < bullet_.bodies + bullet_.obstacles; ++i) {
            rules.damage *= rules.pierce_share;
        }
        if (projectile_.passed_.full()) rules.pierce_bodies = rules.pierce_obstacles = 0;
        return rules;
    }

    /// Takes the pellet through what it has touched as a ray, with every body held where it is at that
    /// instant.
    void stop_or_pierce(const Touch& touch) {
        const std::size_t first = out_.size();
        const HitRules rules = rules_left();
        const bool meets_as_ray =
            rules.counts == CapsuleRule::best || rules.pierce_bodies > 0 || rules.pierce_walls_m > 0;
        const auto run = meets_as_ray ? trace_run(touch, rules) : std::nullopt;
        HitResolver alone(rules, out_, index_);
        if (!run && touch.hit.crossing.is_obstacle()) {
            // Only its radius has grazed it, or it cannot be pierced.
            const double cost_m = rules.pierce_cost_m(touch.hit.crossing.material, 0);
            alone.add_obstacle({touch.hit.target, touch.hit.crossing, cost_m}, spare_);
        } else if (!run) {
            alone.add(touch.hit);
        }
        const Run result = run.value_or(Run{alone.ending(), alone.pierced(), near_m, touch.centre});
        if (result.ending) {
            if (projectile_.blocked_by_ == Reason::none) projectile_.blocked_by_ = *result.ending;
            bullet_.flight.position = result.last_centre;
            return end(touch.normal);
        }
        bullet_.bodies = static_cast<std::uint8_t>(bullet_.bodies + result.pierced.bodies);
        bullet_.obstacles = static_cast<std::uint8_t>(bullet_.obstacles + result.pierced.obstacles);
        bullet_.cost_m += result.pierced.cost_m;
        bullet_.level_until_m = std::max(bullet_.level_until_m, bullet_.flown_m + result.length_m);
        for (const Contact& contact : std::span(out_.begin() + first, out_.end())) {
            if (contact.entity == EntityId::none || contact.kind == ContactKind::crossed) continue;
            pass(contact.entity, contact.kind == ContactKind::hit ? Passed::soft_capsules : contact.part);
        }
    }

    /// The way through one body or wall, and through whatever overlaps that.
    struct Run {
        std::optional<Reason> ending;
        Pierced pierced;
        double length_m;
        /// The sphere's centre at its last contact.
        Vec3 last_centre;
    };

    /// Nothing if the ray meets nothing where the sweep did.
    [[nodiscard]] std::optional<Run> trace_run(const Touch& touch, HitRules rules) {
        const auto direction = quantise_direction(bullet_.flight.velocity - surface_velocity(touch));
        // Inside a wall that it has pierced, a ray would pay for that wall again.
        if (!direction || bullet_.flown_m < bullet_.level_until_m - max_joint_m) return std::nullopt;
        const double before_m = bullet_.flown_m - run_up_m;
        rules.falloff.start_m -= before_m;
        rules.falloff.end_m -= before_m;
        FixedVector<EntityId, max_pierced> bodies;
        for (const Passed& passed : projectile_.passed_) {
            if (passed.pellet == index_ && passed.part == Passed::soft_capsules)
                bodies.push_back(passed.entity);
        }
        const View view = step_.view_at(fraction_);
        const Vec3 origin = touch.centre - decode(*direction) * run_up_m;
        const double range_m = std::min(longest_run_m, projectile_.range_m_ - before_m);
        const Shot shot{step_.game(),           step_.history(), step_.weapon(), view,  step_.ignored(),
                        saturate_point(origin), range_m,         radius_m_,      rules, bodies};

        const std::size_t first = out_.size();
        HitResolver resolver(shot.rules, out_, index_);
        const double length_m = Pellet(shot, *direction).trace_first_run(near_m, resolver, out_, spare_);
        if (out_.size() == first) return std::nullopt;
        const double last_m = out_.back().distance_m;
        for (Contact& contact : std::span(out_.begin() + first, out_.end())) {
            contact.distance_m = static_cast<float>(std::max(before_m + contact.distance_m, 0.0));
            contact.delay = touch.hit.crossing.delay;
        }
        return Run{resolver.ending(), resolver.pierced(), length_m - run_up_m + max_joint_m,
                   origin + decode(*direction) * last_m};
    }

    void pass(EntityId entity, std::uint8_t part) { projectile_.passed_.push_back({entity, part, index_}); }

    [[nodiscard]] PartBits passed_parts_of(const Body& body) const {
        const LayerMask layers = step_.weapon().layers;
        PartBits parts;
        for (const Passed& passed : projectile_.passed_) {
            if (passed.pellet != index_ || passed.entity != body.state().entity) continue;
            if (passed.part < Passed::all_capsules) {
                parts.add(passed.part);
            } else {
                parts = parts | (passed.part == Passed::all_capsules ? body.capsules(layers)
                                                                     : body.soft_capsules(layers));
            }
        }
        return parts;
    }

    Projectile& projectile_;
    Bullet& bullet_;
    std::uint8_t index_;
    const Step& step_;
    const ProjectileWeapon& weapon_;
    double radius_m_;
    /// The seconds of flight in the whole step, and the fraction of it that has passed.
    double step_s_, fraction_ = 0;
    int bounces_in_step_ = 0;
    Contacts& out_;
    std::size_t& spare_;
};

Projectile::Projectile(const Vec3& origin, const Pellets& directions, const Weapon& weapon,
                       const AttackValues& values, Duration lag, TickRate rate) {
    const auto& projectile = std::get<ProjectileWeapon>(weapon.kind);
    const double cooked_ms = weapon.charge && weapon.charge->cooks ? charge_ms_of(weapon, values) : 0;
    const Nanos fuse = projectile.lifetime - Nanos(round_to<std::int64_t>(cooked_ms * 1e6));
    lifetime_ = projectile.lifetime == Millis{0} ? Duration::ticks(max_tick.number)
                                                 : std::max(rate.duration(fuse), Duration{1});
    lag_ = projectile.catch_up ? std::clamp(lag, Duration{}, lifetime_) : Duration{};
    range_m_ = projectile.range_m ? judged_value(weapon, values, Varied::range_m) : HUGE_VAL;
    const double speed_mps = judged_value(weapon, values, Varied::speed_mps);
    for (const FixedDirection& direction : directions) {
        bullets_.push_back({.flight = {origin, decode(direction) * speed_mps + values.velocity()},
                            .is_leaving = projectile.radius_m > min_swept_radius_m});
    }
}

double Projectile::flight_s(Duration elapsed, TickRate rate) const {
    // The projectile flies at half speed until it is where a launch in the present would have put it.
    return rate.seconds(elapsed) - std::min(rate.seconds(elapsed) / 2, rate.seconds(lag_));
}

std::optional<Reason> Projectile::advance(const Step& step, Contacts& out) {
    std::size_t spare = Contacts::capacity() - bullets_.size() * max_counted_per_step;
    // The rest is for the explosion's victims.
    if (projectile_of(step).explosion) spare = 2 * max_parts_per_rig;
    bool has_ended = true;
    for (std::size_t index = 0; index < bullets_.size(); ++index) {
        State& state = bullets_[index].state;
        if (state >= State::ending) {
            state = State::ended;
            continue;
        }
        Mover(*this, static_cast<std::uint8_t>(index), step, out, spare).move();
        has_ended = has_ended && state == State::ending;
    }
    return has_ended ? std::optional(blocked_by_) : std::nullopt;
}

void Projectile::detonate(const Step& step, Contacts& out) const {
    const Bullet& bullet = bullets_.front();
    if (const auto& explosion = projectile_of(step).explosion)
        explode(step, *explosion, {1, bullet.flight.position, {0, 1, 0}}, bullet.flown_m, out);
}

void Projectile::for_each_place(AttackPlaceVisitor visit) const {
    for (std::size_t index = 0; index < bullets_.size(); ++index) {
        const Bullet& bullet = bullets_[index];
        if (bullet.state >= State::ending) continue;
        visit({bullet.flight.position, bullet.flight.velocity, mount_ ? mount_->entity() : EntityId::none,
               static_cast<std::uint8_t>(index)});
    }
}

void Projectile::outline(const Step& step, AttackShapeVisitor visit) const {
    for (const Bullet& bullet : bullets_) {
        if (bullet.state != State::ended)
            visit(as_capsule({bullet.flight.position, projectile_of(step).radius_m}));
    }
}

}  // namespace hantei::live
