#include "tools/viewer/export/attack_sketch.hpp"

#include <algorithm>

#include "tools/viewer/export/tracks.hpp"
#include "tools/viewer/export/wording.hpp"

namespace hantei::viewer {
namespace {

/// A refused attack is shown with the body nearest to its aim, if the cosine between them is above this.
constexpr double least_intended_cosine = 0.96;
/// How far the aim of an attack that was never judged is drawn.
constexpr double max_aim_m = 100;

/// What a verdict that hit nobody is about: a missing part that it passed through, the body that it was aimed
/// at, one that it passed through, or else the nearest.
std::optional<Approach> approach_of(const AttackRecord& record) {
    if (record.through_off && record.through_off->gap_m <= 0) return record.through_off;
    if (is_about_blast(record) && target_of(record) == record.near_blast->entity) return record.near_blast;
    if (record.aimed_at) return record.aimed_at->approach;
    return record.ignored && record.ignored->gap_m <= 0 ? record.ignored : record.nearest;
}

Vec3 end_of_aim(const Aim& aim, const Weapon& weapon, const Level& level) {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    const Ray ray{decode(aim.origin), decode(aim.direction), melee != nullptr ? melee->tip_m : max_aim_m};
    const auto wall = level.cast(ray);
    return wall ? wall->point : ray.at(ray.length);
}

/// The bodies that were not on the attacker's screen as it attacked, whether withheld or lost.
std::vector<EntityId> unseen_bodies(const AttackRecord& record) {
    const WithheldBodies& withheld = record.arrival.submit.withheld;
    std::vector<EntityId> unseen(withheld.begin(), withheld.end());
    for (const auto& [entity, placement] : record.arrival.submit.attack().view.overrides) {
        if (placement.absent && std::ranges::count(withheld, entity) == 0) unseen.push_back(entity);
    }
    return unseen;
}

}  // namespace

void AttackSketch::on_step(const AttackRecord& record, const LiveAttack& live, const History& history) {
    stepped_to_s_ = scale_.seconds(live.time());
    const Weapon& weapon = game_.weapons[record.arrival.submit.attack().weapon];
    if (!sweep_) sweep_.emplace(game_, weapon, origin_s_ - scale_.seconds(MatchTime{}));
    sweep_->on_step(live, history);
    sight_nearest(record, history);
    sight_shooter(record, history);
}

void AttackSketch::on_verdict(const AttackRecord& record, const History& history) {
    const Verdict& verdict = record.replayed.back();
    if (sweep_) sweep_->on_verdict(verdict);
    if (record.arrival.submit.attack().epoch != scale_.epoch) return;
    for (const RuledContact& ruled : verdict.contacts) {
        const Contact& contact = ruled.contact;
        const MatchTime time = verdict.head.used + Duration{contact.delay};
        // A body that a grenade has bounced off, or stuck to, is wanted again as the blast meets it.
        const auto is_it = [&](const Sighting& of) {
            return of.subject.seen.entity == contact.entity &&
                   (contact.kind != ContactKind::splashed || of.subject.seen.from_s == scale_.seconds(time));
        };
        if (contact.entity == EntityId::none || std::any_of(touched_.begin(), touched_.end(), is_it))
            continue;
        auto sighting = sight(contact.entity, time, record, history);
        if (sighting) touched_.push_back(std::move(*sighting));
    }
    sight_nearest(record, history);
    sight_shooter(record, history);
    if (verdict.head.outcome == Outcome::refused && !missed_) sight_intended(record, history);
}

void AttackSketch::on_tick(Epoch epoch, Tick tick, const History& history) {
    const auto take_ghost = [&](Sighting& sighting) {
        if (epoch != scale_.epoch) sighting.awaits_ghost = false;
        if (!sighting.awaits_ghost || sighting.present > MatchTime::at(tick)) return;
        sighting.awaits_ghost = false;
        const auto view = history.closest_view(sighting.present);
        const auto body = view ? history.rewind(sighting.subject.seen.entity, *view) : std::nullopt;
        if (!body) return;
        sighting.subject.ghost = {single_frame(*body, scale_.seconds(view->time)),
                                  length(body->position() - sighting.position)};
    };
    std::for_each(touched_.begin(), touched_.end(), take_ghost);
    if (missed_) take_ghost(*missed_);
}

bool AttackSketch::is_settled() const {
    const auto waits = [](const Sighting& sighting) { return sighting.awaits_ghost; };
    return is_ruled_ && std::none_of(touched_.begin(), touched_.end(), waits) &&
           !(missed_ && waits(*missed_));
}

std::optional<AttackSketch::Sighting> AttackSketch::sight(EntityId entity, MatchTime time,
                                                          const AttackRecord& record,
                                                          const History& history) const {
    // A shot meets the bodies of its own view, and the steps of a live attack those of the snapshots.
    const View& first = record.view ? *record.view : record.arrival.submit.attack().view;
    const auto view = !sweep_ ? std::optional(first) : history.snapshot_view(time);
    const auto body = view ? history.rewind(entity, *view) : std::nullopt;
    if (!body) return std::nullopt;
    return Sighting{{single_frame(*body, scale_.seconds(time)), std::nullopt},
                    body->position(),
                    time + (record.arrival.time - first.time),
                    first == record.arrival.submit.attack().view
                        ? std::nullopt
                        : sight_on_screen(entity, time - first.time, record, history)};
}

std::optional<BodyTrack> AttackSketch::sight_on_screen(EntityId entity, Duration delay,
                                                       const AttackRecord& record,
                                                       const History& history) const {
    const View& asked = record.arrival.submit.attack().view;
    const auto view = delay == Duration{} ? std::optional(asked) : history.snapshot_view(asked.time + delay);
    const auto body = view ? history.rewind(entity, *view) : std::nullopt;
    return body ? std::optional(single_frame(*body, scale_.seconds(view->time))) : std::nullopt;
}

void AttackSketch::on_screen_hit(const AttackRecord& record, const History& history) {
    const Contact& hit = *record.on_screen->hit;
    hit_on_screen_ = sight_on_screen(hit.entity, Duration{hit.delay}, record, history);
    // A refused attack has no other view to be shown in.
    if (!record.view) missed_ = sight(hit.entity, record.arrival.submit.attack().view.time, record, history);
}

void AttackSketch::sight_nearest(const AttackRecord& record, const History& history) {
    if (!record.view) return;
    const auto approach = approach_of(record);
    if (!approach) return missed_.reset();
    const bool is_known = missed_ && missed_->subject.seen.entity == approach->entity &&
                          missed_->subject.seen.from_s == scale_.seconds(approach->time);
    if (!is_known) missed_ = sight(approach->entity, approach->time, record, history);
}

void AttackSketch::sight_shooter(const AttackRecord& record, const History& history) {
    // Players predict their own movement, so it is the server's present that has them where they attack from.
    // A swordsman moves on with the blade.
    const Attack& attack = record.arrival.submit.attack();
    const Sighting* first = !touched_.empty() ? touched_.data() : missed_ ? &*missed_ : nullptr;
    const bool swings =
        first != nullptr && std::holds_alternative<MeleeWeapon>(game_.weapons[attack.weapon].kind);
    const MatchTime time = swings ? first->present : record.arrival.time;
    const auto newest = history.newest_closed();
    if (std::exchange(shooter_time_, time) == time || !newest) return;
    const auto view = history.closest_view(std::min(time, MatchTime::at(*newest)));
    if (const auto body = view ? history.rewind(attack.attacker, *view) : std::nullopt) {
        shooter_ = single_frame(*body, scale_.seconds(view->time));
    }
}

void AttackSketch::sight_intended(const AttackRecord& record, const History& history) {
    const Attack& attack = record.arrival.submit.attack();
    EntityId intended = EntityId::none;
    double best = least_intended_cosine;
    history.for_each_body(attack.view, [&](const Body& body) {
        if (body.state().entity == attack.attacker) return;
        for (const std::uint8_t i : body.capsules(~LayerMask{0})) {
            const Vec3 toward = body.capsule(i).a - decode(attack.aim.origin);
            const double along = dot(toward, decode(attack.aim.direction));
            if (along <= best * length(toward)) continue;
            best = along / length(toward);
            intended = body.state().entity;
        }
    });
    if (intended != EntityId::none) missed_ = sight(intended, attack.view.time, record, history);
}

void AttackSketch::set_times(PageAttack& attack, const AttackRecord& record) const {
    const Attack& sent = record.arrival.submit.attack();
    attack.arrival_s = scale_.seconds(record.arrival.time);
    // The times of another epoch mean nothing in this one.
    const auto seconds = [&](MatchTime time) {
        return sent.epoch == scale_.epoch ? scale_.seconds(time) : attack.arrival_s;
    };
    attack.asked_s = seconds(sent.view.time);
    // A refused attack may ask for any time at all, and still needs a place on the timeline.
    const double history_s = std::chrono::duration<double>(game_.rules.time.history).count();
    attack.used_s = record.view ? seconds(record.view->time)
                                : std::clamp(attack.asked_s, attack.arrival_s - history_s, attack.arrival_s);
    attack.end_s = std::max(attack.used_s, stepped_to_s_);

    const bool is_projectile = std::holds_alternative<ProjectileWeapon>(game_.weapons[sent.weapon].kind);
    std::optional<double> blast_s;
    for (const TimedContact& timed : contacts_of(record.shown())) {
        const double time_s = seconds(timed.time);
        attack.contacts.push_back(
            {timed.contact, time_s, timed.part.has_broken(), timed.dealt > 0 && timed.health == 0});
        if (timed.contact.kind == ContactKind::exploded) blast_s = time_s;
        if (timed.contact.kind == ContactKind::stopped && !is_projectile) attack.end_s = time_s;
    }
    if (is_projectile && !attack.sweep.paths.empty()) {
        attack.end_s = attack.used_s;
        for (const Table& path : attack.sweep.paths) {
            attack.end_s = std::max(attack.end_s, origin_s_ + path.at(path.rows() - 1, 0) * time_unit_s);
        }
    }
    attack.end_s = blast_s.value_or(attack.end_s);
    attack.decided_s = attack.subjects.empty() ? attack.end_s : attack.subjects[0].seen.from_s;
}

void AttackSketch::set_subjects(PageAttack& attack, const AttackRecord& record) {
    const EntityId target = target_of(record);
    const auto is_of = [](EntityId entity) {
        return [entity](const Sighting& of) { return of.subject.seen.entity == entity; };
    };
    if (missed_ && attack.finding != Finding::hit &&
        std::ranges::none_of(touched_, is_of(missed_->subject.seen.entity))) {
        const auto approach = approach_of(record);
        const bool is_target = missed_->subject.seen.entity == target;
        const bool was_passed = !record.aimed_at || !record.aimed_at->is_behind_obstacle;
        if (touched_.empty() || is_target) {
            if (approach && approach->gap_m > 0 && was_passed && !is_about_blast(record))
                attack.near_miss = approach;
            touched_.push_back(std::move(*missed_));
        }
    }
    // A body that it hit or was aimed at matters more than a door or a crate on the way.
    const std::vector<TimedContact> contacts = contacts_of(record.shown());
    std::stable_partition(touched_.begin(), touched_.end(), [&](const Sighting& sighting) {
        return std::any_of(contacts.begin(), contacts.end(), [&](const RuledContact& ruled) {
            return is_hit(ruled.contact.kind) && ruled.contact.entity == sighting.subject.seen.entity;
        });
    });
    std::stable_partition(touched_.begin(), touched_.end(), [&](const Sighting& sighting) {
        return std::ranges::any_of(contacts, [&](const TimedContact& timed) {
            return timed.contact.kind == ContactKind::splashed &&
                   timed.contact.entity == sighting.subject.seen.entity &&
                   scale_.seconds(timed.time) == sighting.subject.seen.from_s;
        });
    });
    std::stable_partition(touched_.begin(), touched_.end(), is_of(target));
    if (record.view && record.view != record.arrival.submit.attack().view && hit_on_screen_ &&
        record.on_screen) {
        attack.on_screen = {std::move(*hit_on_screen_), record.on_screen->hit};
    } else if (!touched_.empty() && touched_.front().on_screen) {
        attack.on_screen = {std::move(*touched_.front().on_screen), std::nullopt};
    }
    for (Sighting& sighting : touched_) {
        const EntityId entity = sighting.subject.seen.entity;
        // A body that was withheld at a launch may have been sent by the time that the attack meets it.
        sighting.subject.is_withheld =
            sweep_ ? record.report && record.report->withheld == entity : record.was_withheld(entity);
        attack.subjects.push_back(std::move(sighting.subject));
    }
}

PageAttack AttackSketch::finish() && {
    const AttackRecord& record = *closed_;
    PageAttack attack{.head = last_head(record, record.shown()),
                      .index = record.index,
                      .finding = finding_of(record),
                      .unix_s = record.unix_s,
                      .aim = record.arrival.submit.attack().aim,
                      .through_off = record.through_off,
                      .bodies = record.bodies,
                      .unseen = unseen_bodies(record)};
    set_subjects(attack, record);
    if (sweep_) attack.sweep = std::move(*sweep_).finish();
    set_times(attack, record);

    for (const Ray& ray : record.rays) {
        attack.rays.push_back(ray.at(ray.length));
    }
    const Weapon& weapon = game_.weapons[attack.head.weapon];
    if (attack.rays.empty() && attack.sweep.paths.empty() &&
        !std::holds_alternative<ExplosionWeapon>(weapon.kind))
        attack.rays = {end_of_aim(attack.aim, weapon, game_.level)};
    attack.shooter = std::move(shooter_);
    attack.words = words_for(attack, record, game_);
    return attack;
}

}  // namespace hantei::viewer
