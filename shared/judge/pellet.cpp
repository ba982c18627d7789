#include "shared/judge/pellet.hpp"

#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/chord.hpp"
#include "shared/judge/contact.hpp"
#include "shared/judge/damage.hpp"
#include "shared/judge/ignored.hpp"
#include "shared/judge/rank.hpp"

namespace hantei {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Moves the last element down to its place, after its equals.
template <typename T, typename Less>
void settle_last(T* first, T* end, Less less) {
    for (T* at = end - 1; at != first && less(at[0], at[-1]); --at) {
        std::swap(at[0], at[-1]);
    }
}

void settle_last(Contacts& contacts) {
    settle_last(contacts.begin(), contacts.end(), [](const Contact& a, const Contact& b) {
        if (a.pellet != b.pellet || a.distance_m > b.distance_m) return false;
        return std::tie(a.distance_m, a.entity, a.capsule) < std::tie(b.distance_m, b.entity, b.capsule);
    });
}

void insert(Contacts& contacts, const Contact& contact) {
    contacts.push_back(contact);
    settle_last(contacts);
}

/// How far the ray's centre line runs inside the box.
double thickness_of(const OrientedBox& box, const Ray& ray) {
    const auto entry = raycast(Ray{ray.origin, ray.direction, endless}, box);
    if (!entry) return 0;
    return std::max(exit_distance(ray, box).value_or(0) - entry->distance, 0.0);
}

double cost_of(const Shot& shot, std::uint8_t material, double thickness) {
    const std::vector<Material>& materials = shot.game.materials;
    const bool can_pierce = shot.ballistics.pierce_walls_m > 0 && thickness < endless &&
                            material < materials.size() && materials[material].resistance.has_value();
    return can_pierce ? thickness * *materials[material].resistance : endless;
}

}  // namespace

void Pellet::fly(Ruling& ruling, std::size_t& spare) {
    const Attack& attack = shot_.attack;
    const Beam beam(attack.aim.origin, direction_, shot_.ballistics.range_m, shot_.ballistics.radius_m);
    shot_.history.for_each_body_along(beam, shot_.weapon.layers, attack.view, attack.attacker,
                                      [&](const Candidate& candidate) { return meet(candidate); });
    if (!shot_.game.level.empty()) meet_level();
    if (victim_count_ == 0 && barriers_.empty()) return;
    const Reason blocked_by = report(ruling, spare);
    if (ruling.outcome != Outcome::miss || blocked_by == Reason::none) return;
    ruling.outcome = Outcome::blocked;
    ruling.reason = blocked_by;
}

inline double Pellet::meet(const Candidate& candidate) {
    const Ignored ignored = Ignored::by(shot_.attack, shot_.game.rules, shot_.history);
    if (!ignored.body(candidate.state())) meet_capsules(candidate);
    if (candidate.bounds.has_boxes && !ignored.boxes(candidate.state())) meet_boxes(candidate.body());
    return std::min(ends_in_victim_ ? victims_[order_[victim_count_ - 1]][0].distance : endless,
                    ends_in_barrier_ ? barriers_.back().distance : endless);
}

/// Flattened, so that the body and each chord go from step to step in registers.
[[gnu::flatten]] void Pellet::meet_capsules(const Candidate& candidate) {
    const Body body = candidate.body();
    const Ray local = body.to_local(ray());

    // The casts come first and together, so that a CPU can begin one while it waits for another.
    Victim& victim = victims_[order_[victim_count_]];
    std::array<RayHit, max_capsules_per_rig> hits;
    std::size_t count = 0;
    const double radius = shot_.ballistics.radius_m;
    for (const std::uint8_t capsule : candidate.capsules) {
        const Capsule bone = body.local_capsule(capsule);
        const auto hit = radius == 0 ? chord::first_hit(local, bone) : sphere_cast(local, radius, bone);
        if (!hit) continue;
        victim.crossings[count].capsule = capsule;
        hits[count++] = {hit->distance, hit->point, hit->normal};
    }
    if (count == 0) return;

    const PoseHead& state = candidate.state();
    victim.facing = facing_of(body);
    victim.entity = state.entity;
    victim.life = state.life;
    victim.flags = state.flags;
    victim.rig = state.rig;
    victim.count = count;
    for (std::size_t i = 0; i < count; ++i) {
        Crossing& crossing = victim.crossings[i];
        crossing.distance = hits[i].distance;
        crossing.point = saturate_point(body.to_world(hits[i].point));
        crossing.normal = quantise_normal(body.axes().to_world(hits[i].normal));
        crossing.group = body.rig().capsules[crossing.capsule].group;
    }
    rank_few(count, victim.order.data(), [&](std::size_t i) { return hits[i].distance; });
    add_victim();
}

/// Takes the first free victim onto the path.
void Pellet::add_victim() {
    ++victim_count_;
    settle_last(order_.data(), order_.data() + victim_count_,
                [&](std::uint8_t a, std::uint8_t b) { return victims_[a].place() < victims_[b].place(); });
    const std::size_t passes = std::min<std::size_t>(shot_.ballistics.pierce_bodies, max_pierced);
    for (std::size_t i = 0; i < victim_count_; ++i) {
        if (i < passes && !victims_[order_[i]].is_invulnerable()) continue;
        victim_count_ = i + 1;
        ends_in_victim_ = true;
    }
}

void Pellet::meet_boxes(const Body& body) {
    const Ray local = body.to_local(ray());
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        const OrientedBox box = body.local_box(i);
        const auto hit = sphere_cast(local, shot_.ballistics.radius_m, box);
        if (!hit) continue;
        add_barrier(hit->distance, box_contact(ContactKind::pierced, body, i, body.to_world(*hit)),
                    thickness_of(box, local));
    }
}

void Pellet::meet_level() {
    const Level& level = shot_.game.level;

    // A wall behind the body that ends the pellet still decides which capsules count, as far as the last.
    Ray ray = this->ray();
    if (ends_in_victim_) {
        ray.length = 0;
        for (std::size_t i = 0; i < victim_count_; ++i) {
            const Victim& victim = victims_[order_[i]];
            ray.length = std::max(ray.length, victim[victim.count - 1].distance);
        }
    }
    const auto add_wall = [&](const LevelHit& hit, double thickness) {
        add_barrier(hit.distance, level_contact(ContactKind::pierced, hit.material, hit), thickness);
        return !is_past_last_barrier({hit.distance, EntityId::none, no_index});
    };
    const double radius = shot_.ballistics.radius_m;
    if (shot_.ballistics.pierce_walls_m > 0) {
        level.for_each_wall(ray, radius,
                            [&](const Wall& wall) { return add_wall(wall.entry, wall.thickness); });
    } else if (const auto hit = level.cast(ray, radius)) {
        add_wall(*hit, endless);
    }
}

void Pellet::add_barrier(double distance, const Contact& contact, double thickness) {
    barriers_.push_back({distance, cost_of(shot_, contact.material, thickness), contact});
    barriers_.back().contact.pellet = index_;
    settle_last(barriers_.begin(), barriers_.end(),
                [](const Barrier& a, const Barrier& b) { return a.place() < b.place(); });
    double spent = 0;
    for (std::size_t i = 0; i < barriers_.size(); ++i) {
        spent += barriers_[i].cost;
        if (i < max_pierced && spent <= shot_.ballistics.pierce_walls_m) continue;
        barriers_.truncate(i + 1);
        barriers_.back().contact.kind = ContactKind::stopped;
        ends_in_barrier_ = true;
    }
}

bool Pellet::is_past_last_barrier(const Place& place) const {
    return ends_in_barrier_ && barriers_.back().place() < place;
}

Reason Pellet::report(Ruling& ruling, std::size_t& spare) const {
    Contacts& contacts = ruling.contacts;
    double share = 1;
    const Barrier* barrier = barriers_.begin();
    for (std::size_t i = 0; i < victim_count_; ++i) {
        const Victim& victim = victims_[order_[i]];
        if (is_past_last_barrier(victim.place())) break;
        for (; barrier != barriers_.end() && barrier->place() < victim.place(); ++barrier) {
            insert(contacts, barrier->contact);
            share *= shot_.ballistics.pierce_share;
        }
        if (victim.is_invulnerable()) {
            report_crossing(victim, 0, ContactKind::stopped, 0, contacts);
            return Reason::invulnerable;
        }
        report_victim(victim, share, contacts, spare);
        ruling.outcome = Outcome::hit;
        ruling.reason = Reason::none;
        if (ends_in_victim_ && i + 1 == victim_count_) return Reason::none;
        share *= shot_.ballistics.pierce_share;
    }
    for (; barrier != barriers_.end(); ++barrier) {
        insert(contacts, barrier->contact);
    }
    if (!ends_in_barrier_) return Reason::none;
    return barriers_.back().contact.entity == EntityId::none ? Reason::wall : Reason::blocker;
}

void Pellet::report_victim(const Victim& victim, double share, Contacts& contacts, std::size_t& spare) const {
    const auto multiplier = [&](std::size_t i) { return multiplier_of(shot_.game, victim[i].group); };
    std::size_t reached = victim.count, counted = 0;
    while (ends_in_barrier_ && is_past_last_barrier(victim.place(reached - 1))) {
        --reached;
    }
    for (std::size_t i = 1; shot_.ballistics.counts == CapsuleRule::best && i < reached; ++i) {
        if (multiplier(i) > multiplier(counted)) counted = i;
    }
    const double damage = shot_.weapon.damage * multiplier(counted) *
                          share_at(shot_.weapon.falloff, victim[counted].distance) * share;
    for (std::size_t i = 0; i < reached; ++i) {
        if (i == counted) {
            report_crossing(victim, i, ContactKind::hit, damage, contacts);
        } else if (spare > 0) {
            --spare;
            report_crossing(victim, i, ContactKind::crossed, 0, contacts);
        }
    }
}

/// Writes the contact where it stays: copying one that was just put together stalls the CPU.
void Pellet::report_crossing(const Victim& victim, std::size_t i, ContactKind kind, double damage,
                             Contacts& contacts) const {
    static constexpr Contact blank;
    const Crossing& crossing = victim[i];
    contacts.push_back(blank);
    Contact& contact = contacts.back();
    contact.entity = victim.entity;
    contact.point = crossing.point;
    contact.distance_m = static_cast<float>(crossing.distance);
    contact.damage = static_cast<float>(damage);
    contact.facing = victim.facing;
    contact.normal = crossing.normal;
    contact.life = victim.life;
    contact.flags = victim.flags;
    contact.kind = kind;
    contact.pellet = index_;
    contact.rig = victim.rig;
    contact.capsule = crossing.capsule;
    contact.group = crossing.group;
    settle_last(contacts);
}

}  // namespace hantei
