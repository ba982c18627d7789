#pragma once

#include "shared/wire/codec.hpp"
#include "shared/wire/layout.hpp"
#include "shared/wire/pose_batch.hpp"

// The verifier proves only that a buffer can be read. It passes absent fields, unknown enums and union tags,
// NaN and any index, so every value is checked here, and the rest of the code trusts what it is given.

namespace hantei {

/// Reads the tables that messages and recordings share. It keeps the first fault that it meets. What it reads
/// after one is harmless, and is thrown away.
class TableDecoder {
public:
    /// Without `unpacked`, packed poses are refused.
    explicit TableDecoder(const Game& game, UnpackedPoses* unpacked = nullptr)
        : game_(game), unpacked_(unpacked) {}

    [[nodiscard]] Result<void, Malformed> result() const { return result_; }

protected:
    bool require(bool holds, Malformed otherwise = Malformed::bad_value) {
        if (!holds && result_) result_ = otherwise;
        return holds;
    }

    /// A time may be negative: at the start of a match, views lie before tick 0.
    MatchTime time(std::int64_t fractions) {
        const std::int64_t limit = MatchTime::at(max_tick).fractions;
        return {require(fractions >= -limit && fractions <= limit) ? fractions : 0};
    }
    std::optional<MatchTime> time_if_given(std::int64_t fractions) {
        return fractions < 0 ? std::nullopt : std::optional(time(fractions));
    }
    std::uint64_t counter(std::uint64_t value) { return require(value <= max_number) ? value : 0; }

    template <typename Flat, typename Plain, std::size_t Capacity, typename Convert>
    void read_each(const flatbuffers::Vector<Flat>* vector, FixedVector<Plain, Capacity>& list,
                   Convert convert) {
        if (vector == nullptr || !require(vector->size() <= Capacity)) return;
        for (const auto element : *vector) {
            list.push_back(convert(element));
        }
    }
    template <typename Plain, std::size_t Capacity>
    void read_structs(std::span<const Plain> values, FixedVector<Plain, Capacity>& list) {
        if (require(values.size() <= Capacity)) list.assign(values.data(), values.size());
    }

    /// Empty for a vector that is absent.
    static Bytes bytes_of(const flatbuffers::Vector<std::uint8_t>* vector) {
        return vector != nullptr ? Bytes(vector->data(), vector->size()) : Bytes{};
    }

    template <typename Flat>
    PoseList poses(const Flat& flat) {
        if constexpr (requires { flat.packed(); }) {
            if (const Bytes packed = bytes_of(flat.packed()); !packed.empty()) {
                if (!require(unpacked_ != nullptr && span_of<PoseHead>(flat.heads()).empty() &&
                                 unpack(packed, game_.rigs, *unpacked_),
                             Malformed::bad_pose))
                    return {};
                return {unpacked_->heads, unpacked_->values, packed};
            }
        }
        PoseList list{span_of<PoseHead>(flat.heads()), {}};
        if (flat.ends() != nullptr) list.ends = {flat.ends()->data(), flat.ends()->size()};
        std::span<const std::int16_t> rest = list.ends;
        for (const PoseHead& head : list.heads) {
            if (!require(head.rig < game_.rigs.size(), Malformed::bad_pose)) return {};
            const std::size_t count = std::min(value_count(game_.rigs[head.rig], head), rest.size());
            require(static_cast<bool>(check({head, rest.first(count)}, game_.rigs)), Malformed::bad_pose);
            rest = rest.subspan(count);
        }
        require(rest.empty(), Malformed::bad_pose);
        return list;
    }

    void read(const schema::Samples& flat, Samples& samples) {
        samples = {Epoch{flat.epoch()}, {flat.tick()}, flat.roster_size(),
                   poses(flat),         {flat.pace()}, {flat.prop_generation(), counter(flat.prop_serial())}};
        if (result_) require_props(samples.poses, false);
        require(flat.pace() >= Pace::slowest && flat.pace() <= Pace::fastest);
        require(samples.epoch != Epoch::none && samples.tick >= Tick{0} && samples.tick < max_tick);
        require(samples.poses.heads.size() <= samples.roster_size &&
                samples.roster_size <= game_.rules.max_bodies);
    }

    void require_props(const PoseList& list, bool are_props) {
        for (const PoseHead& head : list.heads) {
            require(game_.rigs[head.rig].is_prop == are_props, Malformed::bad_pose);
        }
    }

    PropChanges prop_changes(const schema::PropChanges& flat) {
        const PropChanges changes{{flat.generation(), counter(flat.first())},
                                  counter(flat.end()),
                                  span_of<PropStamp>(flat.stamps()),
                                  poses(flat)};
        if (!require(changes.first.generation != 0 && changes.first.serial < changes.end &&
                     changes.stamps.size() == changes.poses.heads.size()) ||
            !result_)
            return {};
        require_props(changes.poses, true);
        std::uint64_t lowest = 0;
        for (const PropStamp& stamp : changes.stamps) {
            require(stamp.offset >= lowest && stamp.offset < changes.end - changes.first.serial);
            require(stamp.tick() < max_tick && stamp.id.slot < game_.rules.max_props &&
                    stamp.is_removal <= 1);
            lowest = std::uint64_t{stamp.offset} + 1;
        }
        return changes;
    }

    /// Whether the rig has this part, and gives it health.
    [[nodiscard]] bool is_breakable(std::uint8_t rig, std::uint8_t part) const {
        return rig < game_.rigs.size() && has_part(game_.rigs[rig], part) &&
               part_of(game_.rigs[rig], part).rules.health;
    }

    Placement placement(const schema::Placement& flat) {
        require(flat.absent() == 0 || (flat.absent() == 1 && flat.back() == 0 && flat.ahead() == 0));
        return {flat.back(), flat.ahead(), flat.absent() != 0};
    }

    PlayerAction action(const schema::Attack* flat) {
        if (flat == nullptr) return attack(flat);
        if (flat->steers() != 0) return Steer{flat->steers(), attack(flat)};
        if (flat->begins_charge()) return BeginCharge{attack(flat)};
        if (flat->end() == nullptr) return attack(flat);
        const EndAttacks end = end_attacks(*flat->end());
        require(end.how != Ending::interrupt && !end.player);
        return End{end.how, end.which, attack(flat)};
    }

    EndAttacks end_attacks(const schema::End& flat) {
        EndAttacks end{Ending{flat.how()}, std::nullopt, {std::nullopt, flat.weapon(), flat.number()}};
        if (const auto player = flat.player()) end.player = PlayerId{*player};
        if (const auto attacker = flat.attacker()) end.which.attacker = EntityId{*attacker};
        require(end.how <= Ending::interrupt && end.which.weapon.value_or(0) < game_.weapons.size());
        return end;
    }

    SetWeapon set_weapon(const schema::SetWeapon& flat) {
        const WeaponChange change{flat.change()};
        if (!require(flat.weapon() < game_.weapons.size() && change <= WeaponChange::reset_cooldowns))
            return {};
        SetWeapon command{EntityId{flat.entity()}, flat.weapon(), ValueBounds{}};
        if (change >= WeaponChange::reset_cooldown) {
            command.change = ResetCooldown{change == WeaponChange::reset_cooldowns};
        } else if (change != WeaponChange::bounds) {
            command.change = SetAmmo{flat.rounds(), change == WeaponChange::add_ammo};
        } else if (flat.bounds() != nullptr) {
            for (const schema::Bound* bound : *flat.bounds()) {
                if (require(bound->value() < varied_count && bound->low() >= 0 &&
                            bound->low() <= bound->high()))
                    std::get<ValueBounds>(command.change)[Varied{bound->value()}] = {bound->low(),
                                                                                     bound->high()};
            }
        }
        return command;
    }

    AttackValues values(const schema::Values* flat) {
        const AttackValues given = flat != nullptr ? from_wire<AttackValues>(*flat) : AttackValues{};
        return flat == nullptr || require(given.is_valid()) ? given : AttackValues{};
    }

    Attack attack(const schema::Attack* flat) {
        Attack attack;
        const bool whole = flat != nullptr && flat->placement() != nullptr && flat->origin() != nullptr &&
                           flat->direction() != nullptr;
        if (!require(whole, Malformed::missing_field)) return attack;
        const WeaponIndex weapon = from_bytes(flat->weapon(), flat->weapon_high());
        if (!require(weapon < game_.weapons.size())) return attack;
        attack.number = counter(flat->number());
        require((flat->steers() & ~credited_bit) < attack.number);
        attack.attacker = EntityId{flat->attacker()};
        attack.weapon = weapon;
        attack.values = values(flat->values());
        attack.tag = flat->tag();
        attack.follows_reset = flat->follows_reset();
        attack.epoch = Epoch{flat->epoch()};
        attack.fire = time(flat->fire());
        attack.view.time = time(flat->view());
        attack.view.placement = placement(*flat->placement());
        EntityId previous = EntityId::none;
        read_each(flat->overrides(), attack.view.overrides, [&](const schema::Override* other) {
            require(EntityId{other->entity()} > previous);
            previous = EntityId{other->entity()};
            return Override{previous, placement(other->placement())};
        });
        attack.aim = {from_wire<FixedPoint>(*flat->origin()), from_wire<FixedDirection>(*flat->direction())};
        require(is_valid(attack.aim.origin) && is_valid(attack.aim.direction));
        read_structs(span_of<FixedDirection>(flat->pellets()), attack.pellets);
        const auto rules = pellet_rules(game_.weapons[weapon]);
        require(attack.pellets.empty() || (rules && attack.pellets.size() == rules->pellets));
        for (const FixedDirection& pellet : attack.pellets) {
            require(is_valid(pellet));
        }
        if (const auto* claim = flat->claim())
            attack.claim = Claim{EntityId{claim->victim()}, claim->group()};
        return attack;
    }

    Commitment commitment(const schema::Commitment* flat) {
        if (!require(flat != nullptr, Malformed::missing_field)) return {};
        return {Epoch{flat->epoch()}, time(flat->clock()), time(flat->view())};
    }

    void check_head(const Verdict& verdict) {
        const VerdictHead& head = verdict.head;
        require(!verdict.launch || (is_valid(verdict.launch->origin) && is_valid(verdict.launch->direction) &&
                                    head.values.is_valid()));
        require(head.outcome <= Outcome::unanswered && static_cast<std::size_t>(head.reason) < reason_limit);
        require(head.weapon < game_.weapons.size() || head.number == 0);
    }

    void check_contact(const RuledContact& ruled) {
        const Contact& contact = ruled.contact;
        const auto is_index = [](std::uint8_t index, std::size_t count) {
            return index == no_index || index < count;
        };
        const bool has_rig = contact.rig < game_.rigs.size();
        require(contact.part == no_index || (has_rig && has_part(game_.rigs[contact.rig], contact.part)));
        require(ruled.part == PartDamage{} || is_breakable(contact.rig, contact.part));
        // Later releases add kinds, and a verdict that was dropped for one would hold up all behind it.
        require(is_index(contact.rig, game_.rigs.size()) && is_index(contact.group, game_.groups.size()) &&
                is_index(contact.material, game_.materials.size()));
        for (const double value :
             std::initializer_list<double>{contact.distance_m, contact.damage, ruled.dealt, ruled.health,
                                           ruled.part.dealt, ruled.part.health}) {
            require(std::isfinite(value));
        }
    }

    Notice notice(const schema::Verdict& flat) {
        Verdict read = verdict(flat);
        if (flat.number() != 0) return read;
        return PoseRefusal{read.head.player, read.head.attacker, read.head.asked, read.head.reason};
    }

    Verdict verdict(const schema::Verdict& flat) {
        using Flags = schema::VerdictFlags;
        const auto has = [&](Flags bit) { return (flat.flags() & bit) != Flags::NONE; };
        Verdict verdict;
        const MatchTime asked = time(flat.asked());
        verdict.head = {.number = counter(flat.number()),
                        .asked = asked,
                        .used = asked + Duration{time(flat.shift()).fractions},
                        .player = PlayerId{flat.player()},
                        .attacker = EntityId{flat.attacker()},
                        .weapon = from_bytes(flat.weapon(), flat.weapon_high()),
                        .outcome = Outcome{flat.outcome()},
                        .reason = Reason{flat.reason()},
                        .clamped = has(Flags::clamped),
                        .inexact = has(Flags::inexact) ? Inexact::remote : Inexact::exact,
                        .disputed = has(Flags::disputed),
                        .continued = has(Flags::continued),
                        .is_summary = has(Flags::summary),
                        .values = values(flat.values()),
                        .tag = flat.tag()};
        if (flat.launch() != nullptr) verdict.launch = from_wire<Aim>(*flat.launch());
        check_head(verdict);
        const auto contacts = span_of<WireContact>(flat.contacts());
        const auto* remainders = flat.health_remainders();
        const auto* parts = flat.parts();
        if (!require(contacts.size() <=
                         (parts != nullptr ? max_contacts_with_parts : max_contacts_per_verdict) &&
                     (parts == nullptr || parts->size() == contacts.size()) &&
                     (remainders == nullptr || remainders->size() == contacts.size())))
            return verdict;
        for (flatbuffers::uoffset_t i = 0; i < contacts.size(); ++i) {
            const WireHealth health{contacts[i].health, remainders != nullptr ? remainders->Get(i) : 0};
            RuledContact ruled{contacts[i].contact, contacts[i].dealt, health.sum()};
            require(!is_box(ruled.contact.part));
            if (const schema::PartReport* report = parts != nullptr ? parts->Get(i) : nullptr) {
                ruled.part = {report->dealt(), report->health()};
                if (report->box() != no_index && require(report->box() < max_boxes_per_rig))
                    ruled.contact.part = box_part(report->box());
            }
            check_contact(ruled);
            verdict.contacts.push_back(ruled);
        }
        return verdict;
    }

    template <typename Flat>
    double health(const Flat& flat) {
        const double sum = flat.health() + flat.health_remainder();
        return require(sum >= 0 && sum <= std::numeric_limits<float>::max()) ? sum : 0;
    }

    Join join(const schema::Join& flat) {
        Join join{PlayerId{flat.player()},     {},
                  SpreadSeed{flat.seed()},     SpreadSeed{flat.secret_seed()},
                  counter(flat.next_attack()), flat.rewind(),
                  Millis(flat.pose_delay_ms())};
        read_structs(span_of<EntityRange>(flat.entities()), join.entities);
        return join;
    }

    SetName set_name(const schema::SetName& flat) {
        const Bytes bytes = bytes_of(flat.text());
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        const auto name = flat.entity() != 0 ? SetName::of(EntityId{flat.entity()}, text)
                                             : SetName::of(PlayerId{flat.player()}, text);
        return require(static_cast<bool>(name)) ? *name : SetName{};
    }

    InexactReport report(const schema::InexactReport& flat) {
        require(Inexact{flat.cause()} != Inexact::exact);
        return {PlayerId{flat.player()}, counter(flat.number()), Inexact{flat.cause()},
                EntityId{flat.withheld()}};
    }

    MatchCommand command(const schema::Order& flat) {
        if (const auto* given = flat.body_as_Submit()) {
            require(given->rtt_ns() <= static_cast<std::uint64_t>(max_rtt.count()));
            Submit submit{FromHost{PlayerId{given->credit()}}, action(given->attack()),
                          time_if_given(given->arrival())};
            if (given->player() != 0)
                submit.sender =
                    FromPlayer{PlayerId{given->player()}, Nanos(given->rtt_ns()), given->dated_by_host()};
            read_each(given->withheld(), submit.withheld,
                      [](std::uint32_t entity) { return EntityId{entity}; });
            return submit;
        }
        if (const auto* given = flat.body_as_Commit()) {
            return Commit{PlayerId{given->player()}, commitment(given->commitment())};
        }
        if (const auto* given = flat.body_as_Join()) return join(*given);
        if (const auto* given = flat.body_as_Leave()) return Leave{PlayerId{given->player()}};
        if (const auto* given = flat.body_as_SetHealth()) {
            return SetHealth{EntityId{given->entity()}, health(*given), given->next_tick(), given->part()};
        }
        if (flat.end() != nullptr) return end_attacks(*flat.end());
        if (flat.set_weapon() != nullptr) return set_weapon(*flat.set_weapon());
        if (flat.set_name() != nullptr) return set_name(*flat.set_name());
        if (flat.report() != nullptr) return report(*flat.report());
        require(false, Malformed::unknown_message);
        return {};
    }

    [[nodiscard]] const Game& game() const { return game_; }

private:
    /// Low enough that counting on from any accepted number cannot overflow.
    static constexpr std::uint64_t max_number = std::uint64_t{1} << 62;
    static constexpr Nanos max_rtt = std::chrono::seconds(60);

    const Game& game_;
    UnpackedPoses* unpacked_;
    Result<void, Malformed> result_;
};

}  // namespace hantei
