#include "shared/judge/pellet.hpp"

#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/judge/contact.hpp"
#include "shared/judge/damage.hpp"

namespace hantei {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// Moves the last element down to its place, after its equals.
template <typename T, typename Less = std::less<>>
void settle_last(T* first, T* end, Less less = {}) {
    for (T* at = end - 1; at != first && less(at[0], at[-1]); --at) {
        std::swap(at[0], at[-1]);
    }
}

/// Keeps one pellet's contacts in order.
void insert(Contacts& contacts, const Contact& contact) {
    contacts.push_back(contact);
    settle_last(contacts.begin(), contacts.end(), [](const Contact& a, const Contact& b) {
        return std::tie(a.pellet, a.distance_m, a.entity, a.capsule) <
               std::tie(b.pellet, b.distance_m, b.entity, b.capsule);
    });
}

bool is_invulnerable(const Contact& contact) {
    return (contact.flags & pose_flags::invulnerable) != 0;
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

double Pellet::meet(const Body& body) {
    if (!shot_.ignored.body(body.state())) {
        const Ray local = body.to_local(ray_);
        meet_capsules(body, local);
        if (!body.rig().boxes.empty() && !shot_.ignored.boxes(body.state())) meet_boxes(body, local);
    }
    return std::min(ends_in_victim_ ? victims_[order_[victim_count_ - 1]].front().distance : endless,
                    ends_in_barrier_ ? barriers_.back().distance : endless);
}

void Pellet::meet_capsules(const Body& body, const Ray& local) {
    const double radius = shot_.ballistics.radius_m;
    const CapsuleList candidates = shot_.history.capsules_near(body, local, radius, shot_.weapon.layers);
    if (candidates.empty()) return;

    Victim& victim = victims_[order_[victim_count_]];
    victim.clear();
    Contact on_body = contact_with(body, ContactKind::crossed);
    on_body.pellet = index_;
    for (const std::uint8_t capsule : candidates) {
        const auto hit = sphere_cast(local, radius, body.local_capsule(capsule));
        if (!hit) continue;
        victim.push_back({hit->distance, on_body});
        set_place(victim.back().contact, body.to_world(*hit));
        set_capsule(victim.back().contact, body.rig(), capsule);
        settle_last(victim.begin(), victim.end());
    }
    if (!victim.empty()) add_victim();
}

/// Takes the first free victim onto the path.
void Pellet::add_victim() {
    ++victim_count_;
    settle_last(order_.data(), order_.data() + victim_count_,
                [&](std::uint8_t a, std::uint8_t b) { return victims_[a].front() < victims_[b].front(); });
    const std::size_t passes = std::min<std::size_t>(shot_.ballistics.pierce_bodies, max_pierced);
    for (std::size_t i = 0; i < victim_count_; ++i) {
        if (i < passes && !is_invulnerable(victims_[order_[i]].front().contact)) continue;
        victim_count_ = i + 1;
        ends_in_victim_ = true;
    }
}

void Pellet::meet_boxes(const Body& body, const Ray& local) {
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        const OrientedBox box = body.local_box(i);
        const auto hit = sphere_cast(local, shot_.ballistics.radius_m, box);
        if (!hit) continue;
        add_barrier({hit->distance, box_contact(ContactKind::pierced, body, i, body.to_world(*hit))},
                    thickness_of(box, local));
    }
}

void Pellet::meet_level() {
    const Level& level = shot_.game.level;
    if (level.empty()) return;

    // A wall behind the body that ends the pellet still decides which capsules count, as far as the last.
    Ray ray = ray_;
    if (ends_in_victim_) {
        ray.length = 0;
        for (std::size_t i = 0; i < victim_count_; ++i) {
            ray.length = std::max(ray.length, victims_[order_[i]].back().distance);
        }
    }
    const auto add_wall = [&](const LevelHit& hit, double thickness) {
        const Entry entry{hit.distance, level_contact(ContactKind::pierced, hit.material, hit)};
        add_barrier(entry, thickness);
        return !ends_in_barrier_ || entry < barriers_.back();
    };
    const double radius = shot_.ballistics.radius_m;
    if (shot_.ballistics.pierce_walls_m > 0) {
        level.for_each_wall(ray, radius,
                            [&](const Wall& wall) { return add_wall(wall.entry, wall.thickness); });
    } else if (const auto hit = level.cast(ray, radius)) {
        add_wall(*hit, endless);
    }
}

void Pellet::add_barrier(const Entry& entry, double thickness) {
    barriers_.push_back({entry, cost_of(shot_, entry.contact.material, thickness)});
    barriers_.back().contact.pellet = index_;
    settle_last(barriers_.begin(), barriers_.end());
    double spent = 0;
    for (std::size_t i = 0; i < barriers_.size(); ++i) {
        spent += barriers_[i].cost;
        if (i < max_pierced && spent <= shot_.ballistics.pierce_walls_m) continue;
        barriers_.truncate(i + 1);
        barriers_.back().contact.kind = ContactKind::stopped;
        ends_in_barrier_ = true;
    }
}

bool Pellet::is_past_last_barrier(const Entry& entry) const {
    return ends_in_barrier_ && barriers_.back() < entry;
}

Reason Pellet::report(Contacts& contacts, std::size_t& spare) const {
    double share = 1;
    const Barrier* barrier = barriers_.begin();
    for (std::size_t i = 0; i < victim_count_; ++i) {
        const Victim& victim = victims_[order_[i]];
        if (is_past_last_barrier(victim.front())) break;
        for (; barrier != barriers_.end() && *barrier < victim.front(); ++barrier) {
            insert(contacts, barrier->contact);
            share *= shot_.ballistics.pierce_share;
        }
        if (is_invulnerable(victim.front().contact)) {
            Contact stop = victim.front().contact;
            stop.kind = ContactKind::stopped;
            insert(contacts, stop);
            return Reason::invulnerable;
        }
        report_victim(victim, share, contacts, spare);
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
    const auto multiplier = [&](const Entry& entry) {
        return multiplier_of(shot_.game, entry.contact.group);
    };
    const Entry* end = victim.end();
    while (is_past_last_barrier(end[-1])) {
        --end;
    }
    const Entry* counted = victim.begin();
    if (shot_.ballistics.counts == CapsuleRule::best) {
        counted = std::max_element(victim.begin(), end, [&](const Entry& a, const Entry& b) {
            return multiplier(a) < multiplier(b);
        });
    }
    for (const Entry* entry = victim.begin(); entry != end; ++entry) {
        if (entry == counted) {
            Contact hit = entry->contact;
            hit.kind = ContactKind::hit;
            hit.damage = static_cast<float>(shot_.weapon.damage * multiplier(*entry) *
                                            share_at(shot_.weapon.falloff, entry->distance) * share);
            insert(contacts, hit);
        } else if (spare > 0) {
            --spare;
            insert(contacts, entry->contact);
        }
    }
}

}  // namespace hantei
