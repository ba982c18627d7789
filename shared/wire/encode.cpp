#include "shared/wire/codec.hpp"
#include "shared/wire/layout.hpp"

namespace hantei {
namespace {

using flatbuffers::Offset;

template <typename Enum>
constexpr auto number(Enum value) {
    return static_cast<std::underlying_type_t<Enum>>(value);
}

/// Builds one message on the stack.
class Encoder : flatbuffers::Allocator {
public:
    Encoder() : builder_(sizeof(memory_), this) {}

    [[nodiscard]] std::size_t size() const { return builder_.GetSize(); }

    template <typename Table>
    Payload finish(Offset<Table> body) {
        builder_.Finish(schema::CreateMessage(builder_, schema::BodyTraits<Table>::enum_value, body.Union()));
        // An empty payload is never sent, which is better than one cut short.
        return size() <= max_payload_bytes ? copy_payload({builder_.GetBufferPointer(), size()}) : Payload{};
    }

    Offset<schema::Samples> add(const Samples& samples) {
        const auto heads = structs(samples.poses.heads);
        const auto ends = scalars(samples.poses.ends);
        return schema::CreateSamples(builder_, number(samples.epoch), samples.tick.number,
                                     samples.roster_size, heads, ends);
    }

    Offset<schema::OwnerPoses> add(const OwnerPoses& poses) {
        const auto heads = structs(poses.poses.heads);
        const auto ends = scalars(poses.poses.ends);
        FixedVector<std::uint32_t, max_removed_per_packet> removed;
        for (const EntityId entity : poses.removed) {
            removed.push_back(number(entity));
        }
        return schema::CreateOwnerPoses(builder_, poses.time.fractions, heads, ends,
                                        scalars<std::uint32_t>(removed));
    }

    Offset<schema::ClientPacket> add(const ClientPacket& packet) {
        constexpr std::size_t room = max_payload_bytes - 160;
        const auto hello = maybe(packet.hello);
        FixedVector<Offset<schema::Attack>, max_pending_attacks> attacks;
        for (const Attack& attack : packet.attacks) {
            if (size() + attacks.size() * sizeof(flatbuffers::uoffset_t) + wire_cost::of(attack) > room)
                break;
            attacks.push_back(add(attack));
        }
        const auto commitment = attacks.size() == packet.attacks.size() ? maybe(packet.commitment) : 0;
        return schema::CreateClientPacket(builder_, hello, to_wire(&packet.ping), packet.syncing,
                                          number(packet.seat), packet.next_verdict, packet.verdict_gap,
                                          tables(attacks), commitment);
    }

    Offset<schema::ServerPacket> add(const ServerPacket& packet) {
        const auto welcome = maybe(packet.welcome);
        FixedVector<Offset<schema::Verdict>, max_verdicts_per_packet> verdicts;
        for (const auto& [index, verdict] : packet.verdicts) {
            verdicts.push_back(add(verdict, static_cast<std::uint32_t>(index - packet.first_verdict)));
        }
        return schema::CreateServerPacket(
            builder_, welcome, number(packet.farewell), to_wire(&packet.ping), number(packet.epoch),
            packet.now ? packet.now->fractions : -1, number(packet.seat), packet.next_attack,
            packet.stream.next, packet.stream.later, packet.stewardship, packet.first_verdict,
            static_cast<std::uint32_t>(packet.end_verdict - packet.first_verdict), tables(verdicts));
    }

    Offset<schema::HostPacket> add(const HostPacket& packet) {
        FixedVector<Offset<schema::Order>, max_orders_per_packet> orders;
        for (const Order& order : packet.orders) {
            orders.push_back(std::visit([this](const auto& body) { return wrap(add(body)); }, order));
        }
        const auto samples = maybe(packet.samples);
        return schema::CreateHostPacket(builder_, number(packet.seat), packet.sequence, tables(orders),
                                        samples);
    }

private:
    std::uint8_t* allocate(std::size_t size) override {
        // The memory is several payloads large, so only a caller that ignores the costs gets here twice.
        return size <= sizeof(memory_) ? memory_ : new std::uint8_t[size];
    }
    void deallocate(std::uint8_t* memory, std::size_t /*size*/) override {
        if (memory != memory_) delete[] memory;
    }

    template <typename Plain>
    Offset<flatbuffers::Vector<const typename OnWire<Plain>::Type*>> structs(std::span<const Plain> values) {
        return values.empty() ? 0 : builder_.CreateVectorOfStructs(to_wire(values.data()), values.size());
    }
    template <typename Scalar>
    Offset<flatbuffers::Vector<Scalar>> scalars(std::span<const Scalar> values) {
        return values.empty() ? 0 : builder_.CreateVector(values.data(), values.size());
    }
    template <typename Table, std::size_t Capacity>
    Offset<flatbuffers::Vector<Offset<Table>>> tables(const FixedVector<Offset<Table>, Capacity>& offsets) {
        return offsets.empty() ? 0 : builder_.CreateVector(offsets.data(), offsets.size());
    }
    template <typename Table>
    Offset<schema::Order> wrap(Offset<Table> body) {
        return schema::CreateOrder(builder_, schema::OrderBodyTraits<Table>::enum_value, body.Union());
    }

    static schema::Placement flat(const Placement& placement) {
        return {placement.back, placement.ahead, static_cast<std::uint8_t>(placement.absent)};
    }

    Offset<schema::Attack> add(const Attack& attack) {
        FixedVector<schema::Override, max_overrides> list;
        for (const auto& [entity, placement] : attack.view.overrides) {
            list.push_back({number(entity), flat(placement)});
        }
        const auto overrides = list.empty() ? 0 : builder_.CreateVectorOfStructs(list.data(), list.size());
        const auto pellets = structs<FixedDirection>(attack.pellets);
        const schema::Placement placement = flat(attack.view.placement);
        const Claim given = attack.claim.value_or(Claim{});
        const schema::Claim claim(number(given.victim), given.group);
        return schema::CreateAttack(builder_, attack.number, attack.steers, number(attack.attacker),
                                    attack.weapon, number(attack.epoch), attack.fire.fractions,
                                    attack.view.time.fractions, &placement, overrides,
                                    to_wire(&attack.aim.origin), to_wire(&attack.aim.direction), pellets,
                                    attack.claim ? &claim : nullptr);
    }

    Offset<schema::Verdict> add(const Verdict& verdict, std::uint32_t offset) {
        using Flags = schema::VerdictFlags;
        const VerdictHead& head = verdict.head;
        const auto flag = [](bool set, Flags bit) { return set ? bit : Flags::NONE; };
        const Flags flags = flag(head.clamped, Flags::clamped) | flag(head.inexact, Flags::inexact) |
                            flag(head.disputed, Flags::disputed) | flag(head.continued, Flags::continued);
        return schema::CreateVerdict(
            builder_, offset, number(head.player), head.number, number(head.attacker), head.weapon,
            number(head.outcome), number(head.reason), flags, head.asked.fractions,
            (head.used - head.asked).fractions, structs<RuledContact>(verdict.contacts));
    }

    Offset<schema::Commitment> add(const Commitment& commitment) {
        return schema::CreateCommitment(builder_, number(commitment.epoch), commitment.clock.fractions,
                                        commitment.view.fractions);
    }
    Offset<schema::Hello> add(const Hello& hello) {
        return schema::CreateHello(builder_, hello.min_protocol, hello.max_protocol, hello.judge,
                                   number(hello.game), hello.client);
    }
    Offset<schema::Welcome> add(const Welcome& welcome) {
        return schema::CreateWelcome(builder_, welcome.protocol, welcome.client, number(welcome.player),
                                     number(welcome.role), number(welcome.deployment), number(welcome.seed),
                                     welcome.next_verdict);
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
        return schema::CreateSubmit(builder_, number(submit.player), add(submit.attack),
                                    submit.arrival ? submit.arrival->fractions : -1, submit.rtt.count());
    }
    Offset<schema::Commit> add(const Commit& commit) {
        return schema::CreateCommit(builder_, number(commit.player), add(commit.commitment));
    }
    Offset<schema::SetHealth> add(const SetHealth& order) {
        return schema::CreateSetHealth(builder_, number(order.entity), order.health);
    }

    template <typename Plain>
    auto maybe(const std::optional<Plain>& value) -> decltype(add(*value)) {
        return value ? add(*value) : 0;
    }

    alignas(8) std::uint8_t memory_[4096];
    flatbuffers::FlatBufferBuilder builder_;
};

template <typename Plain>
Payload encode_message(const Plain& message) {
    Encoder encoder;
    return encoder.finish(encoder.add(message));
}

}  // namespace

Payload encode(const ClientPacket& packet) {
    return encode_message(packet);
}

Payload encode(const ServerPacket& packet) {
    return encode_message(packet);
}

Payload encode(const HostPacket& packet) {
    return encode_message(packet);
}

Payload encode(const Samples& samples) {
    return encode_message(samples);
}

Payload encode(const OwnerPoses& poses) {
    return encode_message(poses);
}

Payload encode(Farewell farewell) {
    ServerPacket packet;
    packet.farewell = farewell;
    return encode(packet);
}

// Each counts a table with every field set, its vtable, its offset in a vector, and padding.
namespace wire_cost {

std::size_t of(const Verdict& verdict) {
    return 100 + verdict.contacts.size() * sizeof(RuledContact);
}

std::size_t of(const Attack& attack) {
    return 152 + attack.view.overrides.size() * sizeof(schema::Override) +
           attack.pellets.size() * sizeof(FixedDirection);
}

std::size_t of(const Order& order) {
    if (const auto* submit = std::get_if<Submit>(&order)) return 76 + of(submit->attack);
    if (const auto* join = std::get_if<Join>(&order))
        return 104 + join->entities.size() * sizeof(EntityRange);
    return 96;
}

}  // namespace wire_cost

}  // namespace hantei
