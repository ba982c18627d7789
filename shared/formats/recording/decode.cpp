#include <hantei_schema/recording_generated.h>

#include "shared/formats/recording/entry.hpp"
#include "shared/game/fields.hpp"
#include "shared/wire/table_decoder.hpp"

namespace hantei {
namespace {

constexpr flatbuffers::uoffset_t max_depth = 6;
/// A checkpoint has a table for each life and each cooldown.
constexpr flatbuffers::uoffset_t max_tables = 1 << 19;
/// The C API puts the same bound on instants, so that no difference of two overflows.
constexpr std::int64_t instant_limit_ns = std::int64_t{1} << 62;

class EntryDecoder : public TableDecoder {
public:
    explicit EntryDecoder(const Game& game) : TableDecoder(game), weapons_(game.weapons) {}

    void read(const schema::Entry& flat, Entry& entry) {
        require(flat.at_ns() >= 0 && flat.at_ns() < instant_limit_ns);
        entry.at = Instant(Nanos(flat.at_ns()));
        if (!require(flat.body() != nullptr, Malformed::missing_field)) return;
        if (const auto* samples = flat.body_as_Samples()) {
            Samples& part = entry.body.emplace<Samples>(Samples{});
            TableDecoder::read(*samples, part);
            if (const auto before = flat.early_after();
                before && require(*before >= -1 && *before < part.tick.number))
                part.early_after = Tick{*before};
        } else if (const auto* changes = flat.body_as_PropChanges()) {
            entry.body = prop_changes(*changes);
        } else if (const auto* given = flat.body_as_Order()) {
            entry.body = command(*given);
        } else if (const auto* ruled = flat.body_as_Verdict()) {
            entry.body = verdict(*ruled);
        } else if (const auto* restored = flat.body_as_Standing()) {
            entry.body = checkpoint(*restored);
        } else {
            require(flat.body_type() == schema::EntryBody::Wait, Malformed::unknown_message);
            entry.body = Wait{};
        }
    }

private:
    std::optional<MatchTime> time_if_set(flatbuffers::Optional<std::int64_t> fractions) {
        return fractions ? std::optional(time(*fractions)) : std::nullopt;
    }

    PlayerCheckpoint checkpoint(const schema::Standing& flat) {
        const Floor floor{time_if_set(flat.floor_fire()).value_or(Floor::lowest),
                          time_if_set(flat.floor_view()).value_or(Floor::lowest)};
        PlayerCheckpoint checkpoint;
        if (flat.terms() != nullptr) checkpoint.player = {join(*flat.terms()), floor, flat.commits()};
        if (flat.cooldowns() != nullptr) {
            for (const schema::Cooldown* cooldown : *flat.cooldowns()) {
                checkpoint.cooldowns.push_back({time(cooldown->ends()), EntityId{cooldown->entity()},
                                                from_bytes(cooldown->group(), cooldown->group_high()),
                                                cooldown->life()});
            }
        }
        if (flat.lives() != nullptr) {
            for (const schema::Life* life : *flat.lives()) {
                require(life->taken() >= 0);
                checkpoint.health.lives.push_back({EntityId{life->entity()},
                                                   life->number(),
                                                   {health(*life), life->taken()},
                                                   time_if_set(life->death())});
            }
        }
        if (flat.parts() != nullptr) {
            for (const schema::PartHealth* part : *flat.parts()) {
                if (!require(is_breakable(part->rig(), part->part()) && part->taken() >= 0 &&
                             part->health() >= 0 && part->health() <= field_limits::damage))
                    break;
                checkpoint.health.parts.push_back(
                    {EntityId{part->entity()}, part->rig(), part->part(), {part->health(), part->taken()}});
            }
        }
        for (flatbuffers::uoffset_t i = 0; flat.charges() != nullptr && i < flat.charges()->size(); ++i) {
            add_charge(*flat.charges()->Get(i), checkpoint);
        }
        for (flatbuffers::uoffset_t i = 0; flat.loadouts() != nullptr && i < flat.loadouts()->size(); ++i) {
            add_loadout(*flat.loadouts()->Get(i), checkpoint);
        }
        return checkpoint;
    }

    void add_charge(const schema::HeldCharge& flat, PlayerCheckpoint& checkpoint) {
        if (!require(flat.weapon() < weapons_.size() && weapons_[flat.weapon()].charge)) return;
        checkpoint.charges.push_back({EntityId{flat.entity()}, flat.weapon(), time(flat.began()),
                                      time(flat.builds_from()), flat.life(), time_if_set(flat.lost())});
    }

    void add_loadout(const schema::Loadout& flat, PlayerCheckpoint& checkpoint) {
        if (!require(flat.bounds() != nullptr, Malformed::missing_field)) return;
        const SetWeapon set = set_weapon(*flat.bounds());
        const auto* bounds = std::get_if<ValueBounds>(&set.change);
        if (!require(bounds != nullptr)) return;
        if (const auto until = time_if_set(flat.until()))
            return checkpoint.former_bounds.push_back({set.entity, set.weapon, *until, *bounds});
        std::vector<Loadouts::Loadout>& loadouts = checkpoint.loadouts;
        if (require(loadouts.empty() || std::pair(loadouts.back().entity, loadouts.back().weapon) <
                                            std::pair(set.entity, set.weapon)))
            loadouts.push_back({set.entity, set.weapon, flat.rounds(), *bounds});
    }

    std::span<const Weapon> weapons_;
};

const char* describe(Malformed fault) {
    switch (fault) {
        case Malformed::not_a_message: return "an entry is not a valid FlatBuffer";
        case Malformed::unknown_message: return "an entry is of an unknown kind, perhaps from a newer Hantei";
        case Malformed::missing_field: return "an entry lacks a field";
        case Malformed::bad_pose: return "a pose does not fit the recording's game";
        case Malformed::bad_value: break;
    }
    return "an entry has a value that is out of range";
}

}  // namespace

std::optional<Opening> decode_opening(Bytes payload) {
    flatbuffers::Verifier verifier(payload.data(), payload.size(), max_depth, max_tables);
    if (payload.empty() || !verifier.VerifyBuffer<schema::Opening>(nullptr)) return std::nullopt;
    const auto& flat = *flatbuffers::GetRoot<schema::Opening>(payload.data());
    return Opening{flat.protocol(), flat.judge(), MatchId{flat.match()}, flat.began_unix_s(), flat.excerpt()};
}

Result<void, const char*> decode_entry(Bytes& payload, const Game& game, Entry& entry) {
    constexpr std::size_t prefix_bytes = sizeof(std::uint32_t);
    if (payload.size() < prefix_bytes) return "an entry is cut short";
    const std::uint64_t size =
        prefix_bytes + std::uint64_t{load_little_endian<std::uint32_t>(payload.data())};
    if (size > payload.size() || size % 8 != 0) return "an entry has a wrong size";
    const Bytes bytes = payload.first(size);
    payload = payload.subspan(size);

    flatbuffers::Verifier verifier(bytes.data(), bytes.size(), max_depth, max_tables);
    if (!schema::VerifySizePrefixedEntryBuffer(verifier)) return describe(Malformed::not_a_message);
    EntryDecoder decoder(game);
    decoder.read(*schema::GetSizePrefixedEntry(bytes.data()), entry);
    if (const auto decoded = decoder.result(); !decoded) return describe(decoded.error());
    return {};
}

}  // namespace hantei
