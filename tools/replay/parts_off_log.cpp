#include "tools/replay/parts_off_log.hpp"

namespace hantei {

void PartsOffLog::catch_up() {
    const auto newest = history_.newest_closed();
    if (!newest || *newest == last_read_) return;
    const Props& props = history_.props();
    if (*newest < last_read_ || props.cursor().generation != next_prop_change_.generation) {
        // The ticks have started over, as at a map change.
        spells_.clear();
        last_read_ = last_pruned_ = Tick{-1};
        next_prop_change_ = {props.cursor().generation, 0};
    }
    for (Tick tick = std::max(last_read_ + 1, history_.oldest_tick()); tick <= *newest; tick = tick + 1) {
        history_.for_each_sample(tick, [&](const PoseView& pose) {
            note(tick, pose.head, parts_off(pose, rigs_[pose.head.rig]));
        });
    }
    props.for_each_change(next_prop_change_.serial, [&](const PropChange& change) {
        if (change.tick > *newest) return false;
        const PoseView& pose = change.pose;
        note(change.tick, pose.head, change.is_removal ? PartBits{} : parts_off(pose, rigs_[pose.head.rig]));
        next_prop_change_.serial = change.serial + 1;
        return true;
    });
    last_read_ = *newest;

    if (last_pruned_ >= history_.oldest_tick()) return;
    last_pruned_ = *newest;
    std::erase_if(spells_, [&](const auto& entry) {
        const auto& [entity, spell] = entry;
        return spell.end ? *spell.end < history_.oldest_tick() : !history_.contains(entity);
    });
}

void PartsOffLog::note(Tick tick, const PoseHead& head, PartBits off) {
    PartBits known;
    for (auto [entry, last] = spells_.equal_range(head.entity); entry != last; ++entry) {
        Spell& spell = entry->second;
        if (spell.end) continue;
        if (spell.rig == head.rig && spell.life == head.life && off.has(spell.capsule)) {
            known.add(spell.capsule);
        } else {
            spell.end = tick;
        }
    }
    for (const std::uint8_t part : off - known) {
        if (part_of(rigs_[head.rig], part).is_solid()) continue;
        spells_.emplace(head.entity, Spell{head.rig, part, head.life, {tick, history_.is_closed(tick - 1)}});
    }
}

std::optional<OffSince> PartsOffLog::find(EntityId entity, std::uint8_t capsule, Tick tick) const {
    std::optional<OffSince> latest;
    for (auto [entry, last] = spells_.equal_range(entity); entry != last; ++entry) {
        const Spell& spell = entry->second;
        if (spell.capsule == capsule && spell.since.tick <= tick) latest = spell.since;
    }
    return latest;
}

}  // namespace hantei
