#include "shared/history/props.hpp"

#include <glm/common.hpp>

#include <cstring>

#include "shared/history/body.hpp"

namespace hantei {
namespace {

using Named = std::pair<EntityId, std::uint16_t>;

void enclose(AlignedBox& bounds, const Vec3& centre, const Vec3& reach) {
    bounds = {glm::min(bounds.min, centre - reach), glm::max(bounds.max, centre + reach)};
}

constexpr AlignedBox no_bounds{Vec3(HUGE_VAL), Vec3(-HUGE_VAL)};

AlignedBox bounds_of(const Body& body) {
    AlignedBox bounds = no_bounds;
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        const Capsule capsule = body.capsule(i);
        enclose(bounds, capsule.a, Vec3(capsule.radius));
        enclose(bounds, capsule.b, Vec3(capsule.radius));
    }
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        const auto [centre, axes, half] = body.box(i);
        enclose(bounds, centre,
                glm::abs(axes.x) * half.x + glm::abs(axes.y) * half.y + glm::abs(axes.z) * half.z);
    }
    return bounds;
}

/// How far from the root the parts reach, before the scale.
double reach_of(const Body& body) {
    double reach_m = 0;
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        const Capsule capsule = body.local_capsule(i);
        reach_m = std::max(reach_m, std::max(length(capsule.a), length(capsule.b)) + capsule.radius);
    }
    for (std::size_t i = 0; i < body.rig().boxes.size(); ++i) {
        const OrientedBox box = body.local_box(i);
        reach_m = std::max(reach_m, length(box.centre) + length(box.half_size));
    }
    return reach_m / body.scale();
}

}  // namespace

std::optional<std::size_t> most_values_per_prop(std::span<const Rig> rigs) {
    std::optional<std::size_t> most;
    for (const Rig& rig : rigs) {
        if (rig.is_prop) most = std::max(most.value_or(0), most_values_per_pose({&rig, 1}));
    }
    return most;
}

Props::Props(std::span<const Rig> rigs, const HistoryShape& shape)
    : rigs_(rigs),
      ticks_(static_cast<std::int64_t>(shape.ticks)),
      max_slots_(most_values_per_prop(rigs) ? shape.props : 0),
      max_replaced_(max_slots_ > 0 ? shape.prop_changes : 0),
      sample_bytes_(sizeof(PoseHead) + most_values_per_prop(rigs).value_or(0) * sizeof(std::int16_t)),
      // SIMD code loads whole vectors from the last plane of a sample.
      samples_(
          new std::byte[(max_slots_ + max_replaced_) * sample_bytes_ + max_lanes * sizeof(std::int16_t)]),
      grid_(max_slots_) {
    versions_.reserve(max_slots_ + max_replaced_);
    slots_.reserve(max_slots_);
    changing_.reserve(max_slots_);
    slot_by_entity_.reserve(max_slots_);
}

void Props::restart(std::uint32_t generation) {
    cursor_ = {generation, 0};
    ahead_.clear();
    versions_.clear();
    free_ = last_ = no_link;
    replaced_ = next_reused_ = 0;
    slots_.clear();
    changing_.clear();
    slot_by_entity_.clear();
    grid_.clear();
}

Result<void, PoseProblem> Props::set(Tick tick, const PoseView& pose) {
    const auto slot = slot_of(pose.head.entity);
    const auto last = slot ? change_at(*slot) : std::nullopt;
    if (last && !last->is_removal)
        return last->pose == pose ? Result<void, PoseProblem>{} : append(tick, last->id, false, pose);
    const auto id = last ? PropId{*slot, static_cast<std::uint16_t>(last->id.spawn + 1)} : free_id(tick);
    return id ? append(tick, *id, false, pose) : PoseProblem::too_many_props;
}

Result<void, PoseProblem> Props::remove(Tick tick, EntityId entity) {
    const auto last = find(entity);
    return last ? append(tick, last->id, true, last->pose) : PoseProblem::no_such_prop;
}

std::optional<PropId> Props::free_id(Tick tick) {
    if (slots_.size() < max_slots_) return PropId{static_cast<std::uint16_t>(slots_.size()), 0};
    for (std::size_t tried = 0; tried < slots_.size(); ++tried) {
        next_reused_ = (next_reused_ + 1) % slots_.size();
        const Version& last = versions_[slots_[next_reused_]];
        if (last.is_removal && tick - last.tick >= ticks_)
            return PropId{last.id.slot, static_cast<std::uint16_t>(last.id.spawn + 1)};
    }
    return std::nullopt;
}

Result<void, PoseProblem> Props::append(Tick tick, PropId id, bool is_removal, const PoseView& pose) {
    if (!insert({cursor_.serial, tick, id, is_removal, pose})) return PoseProblem::too_many_prop_changes;
    ++cursor_.serial;
    return {};
}

void Props::take(const PropChanges& changes) {
    if (changes.first.generation != cursor_.generation) return;
    bool has_all = true;
    changes.for_each(rigs_, [&](const PropChange& change) {
        has_all = has_all && (change.serial < cursor_.serial || insert(change));
    });
    if (has_all) cover({changes.first.serial, changes.end});
}

void Props::cover(Range range) {
    for (const Range* other = ahead_.begin(); other != ahead_.end();) {
        if (other->first <= range.end && range.first <= other->end) {
            range = {std::min(range.first, other->first), std::max(range.end, other->end)};
            ahead_.erase(other);
        } else {
            ++other;
        }
    }
    if (range.first <= cursor_.serial) {
        cursor_.serial = std::max(cursor_.serial, range.end);
    } else {
        // A range that finds no room is only sent again.
        ahead_.push_back(range);
    }
}

bool Props::insert(const PropChange& change) {
    const std::uint16_t slot = change.id.slot;
    if (slot >= max_slots_ || !rigs_[change.pose.head.rig].is_prop) return false;
    if (slot >= slots_.size()) slots_.resize(slot + 1, no_link);
    const Link newest = slots_[slot];
    if (newest != no_link && replaced_ == max_replaced_) trim(change.tick - (ticks_ - 1));

    Link* place = &slots_[slot];
    while (*place != no_link && versions_[*place].serial > change.serial) {
        place = &versions_[*place].older;
    }
    if (*place != no_link && versions_[*place].serial == change.serial) return true;
    if (newest != no_link) {
        if (replaced_ == max_replaced_) return false;
        ++replaced_;
        if (versions_[newest].older == no_link) changing_.push_back(slot);
    }
    const Link added = allocate(change);
    versions_[added].older = std::exchange(*place, added);
    if (slots_[slot] == added) name_slot(slot, newest != no_link ? head_at(newest).entity : EntityId::none);
    update_bounds(slot);
    return true;
}

Props::Link Props::allocate(const PropChange& change) {
    Link link = free_;
    if (link == no_link) {
        link = static_cast<Link>(versions_.size());
        versions_.emplace_back();
    } else {
        free_ = versions_[link].older;
    }
    std::byte* sample = &samples_[link * sample_bytes_];
    const auto& [head, values] = change.pose;
    new (sample) PoseHead(head);
    if (!values.empty()) std::memcpy(sample + sizeof(PoseHead), values.data(), values.size_bytes());

    Link previous = last_, next = no_link;
    while (previous != no_link && versions_[previous].serial > change.serial) {
        next = std::exchange(previous, versions_[previous].previous);
    }
    const auto reach_m = static_cast<float>(reach_of(Body(rigs_[head.rig], change.pose, change.pose, 0)));
    versions_[link] = {change.serial, change.tick, no_link,   previous,
                       next,          reach_m,     change.id, change.is_removal};
    if (previous != no_link) versions_[previous].next = link;
    (next != no_link ? versions_[next].previous : last_) = link;
    return link;
}

void Props::release(Link link) {
    Version& version = versions_[link];
    if (version.previous != no_link) versions_[version.previous].next = version.next;
    (version.next != no_link ? versions_[version.next].previous : last_) = version.previous;
    version.older = std::exchange(free_, link);
    --replaced_;
}

/// The slot's newest version has been replaced. `before` is the entity that it had.
void Props::name_slot(std::uint16_t slot, EntityId before) {
    const EntityId entity = head_at(slots_[slot]).entity;
    const auto entry_of = [&](EntityId of) {
        return std::ranges::lower_bound(slot_by_entity_, of, {}, &Named::first);
    };
    if (before != entity && slot_of(before) == slot) slot_by_entity_.erase(entry_of(before));
    // In a copy that takes changes out of order, the entity may have moved on to another slot already.
    if (const auto other = slot_of(entity); !other) {
        slot_by_entity_.insert(entry_of(entity), {entity, slot});
    } else if (versions_[slots_[*other]].serial < versions_[slots_[slot]].serial) {
        entry_of(entity)->second = slot;
    }
}

void Props::trim(Tick oldest) {
    std::erase_if(changing_, [&](std::uint16_t slot) {
        const Link visible = version_at(slot, oldest);
        if (visible == no_link || versions_[visible].older == no_link) return false;
        for (Link link = std::exchange(versions_[visible].older, no_link); link != no_link;) {
            release(std::exchange(link, versions_[link].older));
        }
        update_bounds(slot);
        return visible == slots_[slot];
    });
}

void Props::update_bounds(std::uint16_t slot) {
    const Version& newest = versions_[slots_[slot]];
    if (newest.older == no_link) {
        if (newest.is_removal) return grid_.remove(slot);
        const PoseView pose = change_of(slots_[slot]).pose;
        return grid_.place(slot, bounds_of(Body(rigs_[pose.head.rig], pose, pose, 0)));
    }
    // Any blend of its versions lies within its largest reach, at its largest scale, of a blend of the roots.
    AlignedBox roots = no_bounds;
    double reach_m = 0, scale = 0;
    for (Link link = slots_[slot]; link != no_link; link = versions_[link].older) {
        enclose(roots, decode(head_at(link).position), Vec3(0));
        reach_m = std::max<double>(reach_m, versions_[link].reach_m);
        scale = std::max(scale, head_at(link).scale * (1.0 / unit_scale));
    }
    grid_.place(slot, {roots.min - reach_m * scale, roots.max + reach_m * scale});
}

void Props::for_each_change(std::uint64_t serial, FunctionRef<bool(const PropChange&)> visit) const {
    Link first = no_link;
    for (Link link = last_; link != no_link && versions_[link].serial >= serial;
         link = versions_[link].previous) {
        first = link;
    }
    for (Link link = first; link != no_link && visit(change_of(link));) {
        link = versions_[link].next;
    }
}

std::optional<std::uint16_t> Props::slot_of(EntityId entity) const {
    const auto entry = std::ranges::lower_bound(slot_by_entity_, entity, {}, &Named::first);
    if (entry == slot_by_entity_.end() || entry->first != entity) return std::nullopt;
    return entry->second;
}

PropChange Props::change_of(Link link) const {
    const Version& version = versions_[link];
    const PoseHead& head = head_at(link);
    return {version.serial,
            version.tick,
            version.id,
            version.is_removal,
            {head, {SamplePair::ends_of(head), value_count(rigs_[head.rig], head)}}};
}

Props::Link Props::version_at(std::size_t slot, Tick tick) const {
    Link link = slots_[slot];
    while (link != no_link && versions_[link].tick > tick) {
        link = versions_[link].older;
    }
    return link;
}

std::optional<PropChange> Props::change_at(std::size_t slot, Tick tick) const {
    const Link link = version_at(slot, tick);
    return link == no_link ? std::nullopt : std::optional(change_of(link));
}

std::optional<PropChange> Props::find(EntityId entity, Tick tick) const {
    const auto slot = slot_of(entity);
    const auto change = slot ? change_at(*slot, tick) : std::nullopt;
    return change && !change->is_removal && change->pose.head.entity == entity ? change : std::nullopt;
}

std::optional<SamplePair> Props::place(std::size_t slot, Tick from, Tick to, double fraction) const {
    const Link first = version_at(slot, from);
    if (first == no_link || versions_[first].is_removal) return std::nullopt;
    const Link second = version_at(slot, to);
    const bool blends = second != no_link && !versions_[second].is_removal &&
                        versions_[second].id == versions_[first].id &&
                        is_root_continuous(head_at(first), head_at(second));
    return SamplePair{&head_at(first), &head_at(blends ? second : first), fraction};
}

}  // namespace hantei
