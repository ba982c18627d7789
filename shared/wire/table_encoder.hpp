#pragma once

#include "shared/wire/layout.hpp"

namespace hantei {

template <typename Enum>
constexpr auto number(Enum value) {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// Builds one FlatBuffer on the stack, from the tables that messages and recordings share.
class TableEncoder : flatbuffers::Allocator {
    alignas(8) std::uint8_t memory_[4096];

public:
    template <typename T>
    using Offset = flatbuffers::Offset<T>;

    TableEncoder() : builder_(sizeof(memory_), this) {}

    [[nodiscard]] std::size_t size() const { return builder_.GetSize(); }

    Offset<schema::Samples> add(const Samples& samples) {
        const auto [heads, ends, packed] = add(samples.poses);
        return schema::CreateSamples(builder_, number(samples.epoch), samples.tick.number,
                                     samples.roster_size, heads, ends, samples.pace.value,
                                     samples.props.generation, samples.props.serial, packed);
    }

    Offset<schema::PropChanges> add(const PropChanges& changes) {
        const auto stamps = structs(changes.stamps);
        const auto heads = structs(changes.poses.heads);
        const auto ends = scalars(changes.poses.ends);
        return schema::CreatePropChanges(builder_, changes.first.generation, changes.first.serial,
                                         changes.end, stamps, heads, ends);
    }

    Offset<schema::Attack> add(const PlayerAction& action) {
        const Attack& attack = as_attack(action);
        const auto* steer = std::get_if<Steer>(&action);
        FixedVector<schema::Override, max_overrides> list;
        for (const auto& [entity, placement] : attack.view.overrides) {
            list.push_back({number(entity), flat(placement)});
        }
        const auto overrides = list.empty() ? 0 : builder_.CreateVectorOfStructs(list.data(), list.size());
        const auto pellets = structs<FixedDirection>(attack.pellets);
        const schema::Placement placement = flat(attack.view.placement);
        const Claim given = attack.claim.value_or(Claim{});
        const schema::Claim claim(number(given.victim), given.group);
        const auto* end = std::get_if<End>(&action);
        const auto ending = end != nullptr ? add(EndAttacks{end->how, std::nullopt, end->which}) : 0;
        return schema::CreateAttack(
            builder_, attack.number, steer != nullptr ? steer->swing : 0, number(attack.attacker),
            low_byte(attack.weapon), number(attack.epoch), attack.fire.fractions, attack.view.time.fractions,
            &placement, overrides, to_wire(&attack.aim.origin), to_wire(&attack.aim.direction), pellets,
            attack.claim ? &claim : nullptr, high_byte(attack.weapon), if_given(attack.values), attack.tag,
            attack.follows_reset, std::holds_alternative<BeginCharge>(action), ending);
    }

    /// Flattened, since a verdict is encoded for each peer, and the builder makes several calls for a field.
    [[gnu::flatten]] Offset<schema::Verdict> add(const Verdict& verdict, std::uint32_t offset) {
        using Flags = schema::VerdictFlags;
        const VerdictHead& head = verdict.head;
        const auto flag = [](bool set, Flags bit) { return set ? bit : Flags::NONE; };
        const Flags flags = flag(head.clamped, Flags::clamped) |
                            flag(static_cast<bool>(head.inexact), Flags::inexact) |
                            flag(head.disputed, Flags::disputed) | flag(head.continued, Flags::continued) |
                            flag(head.is_summary, Flags::summary);
        FixedVector<WireContact, max_contacts_per_verdict> contacts;
        FixedVector<float, max_contacts_per_verdict> remainders;
        FixedVector<schema::PartReport, max_contacts_per_verdict> reports;
        const bool has_reports = std::ranges::any_of(verdict.contacts, &RuledContact::has_part_report);
        for (const auto& [contact, dealt, health, part] : verdict.contacts) {
            const WireHealth parts = WireHealth::of(health);
            contacts.push_back({contact, dealt, parts.rounded});
            contacts.back().contact.part = capsule_index(contact.part);
            remainders.push_back(parts.remainder);
            const auto box =
                static_cast<std::uint8_t>(is_box(contact.part) ? contact.part - first_box_part : no_index);
            if (has_reports) reports.push_back({part.dealt, part.health, box});
        }
        if (std::ranges::all_of(remainders, [](float remainder) { return remainder == 0; }))
            remainders.clear();
        const auto exact = scalars<float>(remainders);
        const auto parts = has_reports ? builder_.CreateVectorOfStructs(reports.data(), reports.size()) : 0;
        return schema::CreateVerdict(builder_, offset, number(head.player), head.number,
                                     number(head.attacker), low_byte(head.weapon), number(head.outcome),
                                     number(head.reason), flags, head.asked.fractions,
                                     (head.used - head.asked).fractions, structs<WireContact>(contacts),
                                     exact, parts, high_byte(head.weapon), if_given(head.values), head.tag,
                                     verdict.launch ? to_wire(&*verdict.launch) : nullptr);
    }

    Offset<schema::Verdict> add(const PoseRefusal& refusal, std::uint32_t offset) {
        return add(Verdict{head_of(refusal), {}}, offset);
    }
    /// Not inlined: it is rare, and each field adds kilobytes to a flattened caller.
    [[gnu::noinline]] Offset<schema::HealthChange> add(const HealthChange& change, std::uint32_t offset) {
        return schema::CreateHealthChange(builder_, offset, number(change.entity), change.part, change.health,
                                          change.tick.number);
    }

    Offset<schema::Commitment> add(const Commitment& commitment) {
        return schema::CreateCommitment(builder_, number(commitment.epoch), commitment.clock.fractions,
                                        commitment.view.fractions);
    }
    Offset<schema::Join> add(const Join& join) {
        return schema::CreateJoin(builder_, number(join.player), structs<EntityRange>(join.entities),
                                  number(join.seed), number(join.secret_seed), join.next_attack, join.rewind,
                                  static_cast<std::uint16_t>(join.pose_delay.count()));
    }
    Offset<schema::Leave> add(const Leave& leave) {
        return schema::CreateLeave(builder_, number(leave.player));
    }
    Offset<schema::Submit> add(const Submit& submit) {
        const auto* from = std::get_if<FromPlayer>(&submit.sender);
        FixedVector<std::uint32_t, WithheldBodies::capacity()> entities;
        for (const EntityId entity : submit.withheld) {
            entities.push_back(number(entity));
        }
        const auto withheld = scalars<std::uint32_t>(entities);
        return schema::CreateSubmit(builder_, number(submit.sent_by()), add(submit.action),
                                    submit.arrival ? submit.arrival->fractions : -1, submit.rtt().count(),
                                    from != nullptr && from->is_dated_by_host,
                                    from == nullptr ? number(submit.player()) : 0, withheld);
    }
    Offset<schema::Commit> add(const Commit& commit) {
        return schema::CreateCommit(builder_, number(commit.player), add(commit.commitment));
    }
    Offset<schema::SetHealth> add(const SetHealth& change) {
        const auto rounded = static_cast<float>(change.health);
        return schema::CreateSetHealth(builder_, number(change.entity), rounded, change.health - rounded,
                                       change.next_tick, change.part);
    }

    Offset<schema::End> add(const EndAttacks& end) {
        const auto id = [](const auto& given) {
            return given ? std::optional(number(*given)) : std::nullopt;
        };
        return schema::CreateEnd(builder_, number(end.how), id(end.player), id(end.which.attacker),
                                 end.which.weapon, end.which.number);
    }
    Offset<schema::SetWeapon> add(const SetWeapon& command) {
        const auto* bounds = std::get_if<ValueBounds>(&command.change);
        const auto* ammo = std::get_if<SetAmmo>(&command.change);
        FixedVector<schema::Bound, varied_count> list;
        for (const Varied value : all_varied) {
            if (const auto interval = bounds != nullptr ? (*bounds)[value] : std::nullopt)
                list.push_back(
                    {static_cast<float>(interval->low), static_cast<float>(interval->high), number(value)});
        }
        WeaponChange change = WeaponChange::bounds;
        if (ammo != nullptr) change = ammo->adds ? WeaponChange::add_ammo : WeaponChange::set_ammo;
        if (const auto* reset = std::get_if<ResetCooldown>(&command.change))
            change = reset->is_all ? WeaponChange::reset_cooldowns : WeaponChange::reset_cooldown;
        return schema::CreateSetWeapon(
            builder_, number(command.entity), command.weapon, number(change),
            list.empty() ? 0 : builder_.CreateVectorOfStructs(list.data(), list.size()),
            ammo != nullptr ? ammo->rounds : 0);
    }

    Offset<schema::SetName> add(const SetName& name) {
        const auto* player = std::get_if<PlayerId>(&name.subject);
        const auto text =
            scalars(Bytes(reinterpret_cast<const std::uint8_t*>(name.text.data()), name.text.size()));
        return player != nullptr
                   ? schema::CreateSetName(builder_, number(*player), 0, text)
                   : schema::CreateSetName(builder_, 0, number(std::get<EntityId>(name.subject)), text);
    }
    Offset<schema::InexactReport> add(const InexactReport& report) {
        return schema::CreateInexactReport(builder_, number(report.player), report.number,
                                           number(report.cause), number(report.withheld));
    }

    Offset<schema::Order> add(const MatchCommand& command) {
        return std::visit([this](const auto& body) { return this->wrap(this->add(body)); }, command);
    }

protected:
    struct PoseVectors {
        Offset<flatbuffers::Vector<const schema::PoseHead*>> heads;
        Offset<flatbuffers::Vector<std::int16_t>> ends;
        Offset<flatbuffers::Vector<std::uint8_t>> packed;
    };

    PoseVectors add(const PoseList& poses) {
        if (!poses.packed.empty()) return {0, 0, scalars(poses.packed)};
        return {structs(poses.heads), scalars(poses.ends), 0};
    }

    template <typename Plain>
    Offset<flatbuffers::Vector<const typename OnWire<Plain>::Type*>> structs(std::span<const Plain> values) {
        return values.empty() ? 0 : builder_.CreateVectorOfStructs(to_wire(values.data()), values.size());
    }
    /// Not inlined, since a flattened caller would hold kilobytes of it for each vector.
    template <typename Scalar>
    [[gnu::noinline]] Offset<flatbuffers::Vector<Scalar>> scalars(std::span<const Scalar> values) {
        return values.empty() ? 0 : builder_.CreateVector(values.data(), values.size());
    }
    template <typename Table, std::size_t Capacity>
    Offset<flatbuffers::Vector<Offset<Table>>> tables(const FixedVector<Offset<Table>, Capacity>& offsets) {
        return offsets.empty() ? 0 : builder_.CreateVector(offsets.data(), offsets.size());
    }

    flatbuffers::FlatBufferBuilder builder_;

private:
    std::uint8_t* allocate(std::size_t size) override {
        // The memory is several payloads large, so only a recording's checkpoint, or a caller that ignores
        // the costs, needs the heap.
        return size <= sizeof(memory_) ? memory_ : new std::uint8_t[size];
    }
    void deallocate(std::uint8_t* memory, std::size_t /*size*/) override {
        if (memory != memory_) delete[] memory;
    }

    template <typename Table>
    Offset<schema::Order> wrap(Offset<Table> body) {
        return schema::CreateOrder(builder_, schema::OrderBodyTraits<Table>::enum_value, body.Union());
    }
    Offset<schema::Order> wrap(Offset<schema::End> end) {
        return schema::CreateOrder(builder_, schema::OrderBody::NONE, 0, end);
    }
    Offset<schema::Order> wrap(Offset<schema::SetWeapon> change) {
        return schema::CreateOrder(builder_, schema::OrderBody::NONE, 0, 0, change);
    }
    Offset<schema::Order> wrap(Offset<schema::SetName> name) {
        return schema::CreateOrder(builder_, schema::OrderBody::NONE, 0, 0, 0, name);
    }
    Offset<schema::Order> wrap(Offset<schema::InexactReport> report) {
        return schema::CreateOrder(builder_, schema::OrderBody::NONE, 0, 0, 0, 0, report);
    }

    static const schema::Values* if_given(const AttackValues& values) {
        return values != AttackValues{} ? to_wire(&values) : nullptr;
    }
    static schema::Placement flat(const Placement& placement) {
        return {placement.back, placement.ahead, static_cast<std::uint8_t>(placement.absent)};
    }
};

}  // namespace hantei
