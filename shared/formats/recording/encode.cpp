#include <hantei_schema/recording_generated.h>

#include "shared/formats/recording/entry.hpp"
#include "shared/wire/table_encoder.hpp"

namespace hantei {
namespace {

using Buffer = std::vector<std::uint8_t>;

flatbuffers::Optional<std::int64_t> if_set(std::optional<MatchTime> time) {
    if (!time || *time == Floor::lowest) return flatbuffers::nullopt;
    return time->fractions;
}

class EntryEncoder : public TableEncoder {
public:
    using TableEncoder::add;

    template <typename Table>
    void finish(Buffer& payload, Instant at, Offset<Table> body, std::optional<Tick> early_after) {
        builder_.FinishSizePrefixed(schema::CreateEntry(
            builder_, at.time_since_epoch().count(), schema::EntryBodyTraits<Table>::enum_value, body.Union(),
            early_after ? flatbuffers::Optional<std::int64_t>(early_after->number) : flatbuffers::nullopt));
        // Whatever fields this entry has, the next must start on a multiple of 8.
        const std::size_t start = payload.size(), padded = (size() + 7) / 8 * 8;
        payload.insert(payload.end(), builder_.GetBufferPointer(), builder_.GetBufferPointer() + size());
        payload.resize(start + padded);
        store_little_endian(&payload[start], static_cast<std::uint32_t>(padded - sizeof(std::uint32_t)));
    }

    Offset<schema::Wait> add(const Wait& /*wait*/) { return schema::CreateWait(builder_); }
    Offset<schema::Verdict> add(const Verdict& verdict) { return add(verdict, 0); }

    Offset<schema::Standing> add(const PlayerCheckpoint& checkpoint) {
        const PlayerState player = checkpoint.player.value_or(PlayerState{});
        std::vector<Offset<schema::Cooldown>> cooldowns;
        cooldowns.reserve(checkpoint.cooldowns.size());
        for (const Cooldowns::Cooldown& cooldown : checkpoint.cooldowns) {
            cooldowns.push_back(schema::CreateCooldown(builder_, number(cooldown.entity),
                                                       low_byte(cooldown.group), cooldown.ends.fractions,
                                                       cooldown.life, high_byte(cooldown.group)));
        }
        std::vector<Offset<schema::Life>> lives;
        lives.reserve(checkpoint.health.lives.size());
        for (const HealthTable::Life& life : checkpoint.health.lives) {
            const auto rounded = static_cast<float>(life.health.left);
            lives.push_back(schema::CreateLife(builder_, number(life.entity), life.number, rounded,
                                               if_set(life.death), life.health.left - rounded,
                                               life.health.taken));
        }
        std::vector<Offset<schema::PartHealth>> parts;
        parts.reserve(checkpoint.health.parts.size());
        for (const auto& [entity, rig, part, health] : checkpoint.health.parts) {
            parts.push_back(
                schema::CreatePartHealth(builder_, number(entity), rig, part, health.left, health.taken));
        }
        std::vector<Offset<schema::HeldCharge>> charges;
        charges.reserve(checkpoint.charges.size());
        for (const Charges::Held& held : checkpoint.charges) {
            charges.push_back(schema::CreateHeldCharge(builder_, number(held.entity), held.weapon,
                                                       held.began.fractions, held.builds_from.fractions,
                                                       held.life, if_set(held.lost)));
        }
        std::vector<Offset<schema::Loadout>> loadouts;
        loadouts.reserve(checkpoint.loadouts.size() + checkpoint.former_bounds.size());
        for (const auto& [entity, weapon, rounds, bounds] : checkpoint.loadouts) {
            loadouts.push_back(
                schema::CreateLoadout(builder_, add(SetWeapon{entity, weapon, bounds}), rounds));
        }
        for (const auto& [entity, weapon, until, bounds] : checkpoint.former_bounds) {
            loadouts.push_back(schema::CreateLoadout(builder_, add(SetWeapon{entity, weapon, bounds}),
                                                     unlimited_ammo, until.fractions));
        }
        const Offset<schema::Join> terms = checkpoint.player ? add(player.terms) : 0;
        return schema::CreateStandingDirect(builder_, terms, if_set(player.floor.fire),
                                            if_set(player.floor.view), player.commits, &cooldowns, &lives,
                                            &parts, &charges, &loadouts);
    }
};

template <typename Body>
void append(Buffer& payload, Instant at, const Body& body, std::optional<Tick> early_after = {}) {
    EntryEncoder encoder;
    encoder.finish(payload, at, encoder.add(body), early_after);
}

}  // namespace

Buffer encode_opening(const Opening& opening) {
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(schema::CreateOpening(builder, opening.protocol, opening.judge, number(opening.match),
                                         opening.began_unix_s, opening.is_excerpt));
    return {builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()};
}

void append_entry(Buffer& payload, Instant at, const Wait& wait) {
    append(payload, at, wait);
}

void append_entry(Buffer& payload, Instant at, const Samples& samples) {
    append(payload, at, samples, samples.early_after);
}

void append_entry(Buffer& payload, Instant at, const PropChanges& changes) {
    append(payload, at, changes);
}

void append_entry(Buffer& payload, Instant at, const MatchCommand& command) {
    append(payload, at, command);
}

void append_entry(Buffer& payload, Instant at, const Verdict& verdict) {
    append(payload, at, verdict);
}

void append_entry(Buffer& payload, Instant at, const PlayerCheckpoint& checkpoint) {
    append(payload, at, checkpoint);
}

}  // namespace hantei
