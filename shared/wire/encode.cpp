#include "shared/wire/codec.hpp"
#include "shared/wire/table_encoder.hpp"

namespace hantei {
namespace {

/// At most, without its contacts.
constexpr std::size_t verdict_bytes = 100;

/// Builds one message on the stack.
class Encoder : public TableEncoder {
public:
    using TableEncoder::add;

    template <typename Table>
    Payload finish(Offset<Table> body) {
        builder_.Finish(schema::CreateMessage(builder_, schema::BodyTraits<Table>::enum_value, body.Union()));
        // An empty payload is never sent, which is better than one cut short.
        return size() <= max_payload_bytes ? copy_payload({builder_.GetBufferPointer(), size()}) : Payload{};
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

    Offset<schema::ServerPacket> add(const ServerPacket& packet,
                                     FunctionRef<std::uint64_t(OfferVerdict)> fill) {
        constexpr std::size_t room = max_payload_bytes - 168, welcome_bytes = 80;
        static_assert(welcome_bytes + verdict_bytes + max_contacts_per_verdict * sizeof(RuledContact) <=
                      room);
        const auto welcome = maybe(packet.welcome);
        FixedVector<Offset<schema::Verdict>, max_verdicts_per_packet> verdicts;
        const std::uint64_t end = fill([&](std::uint64_t index, const Verdict& verdict) {
            const std::size_t used = size() + verdicts.size() * sizeof(flatbuffers::uoffset_t);
            if (verdicts.full() || used + wire_cost::of(verdict) > room) return false;
            return verdicts.push_back(add(verdict, static_cast<std::uint32_t>(index - packet.first_verdict)));
        });
        return schema::CreateServerPacket(
            builder_, welcome, number(packet.farewell), to_wire(&packet.ping), number(packet.epoch),
            packet.now ? packet.now->fractions : -1, number(packet.seat), packet.next_attack,
            packet.stream.next, packet.stream.later, packet.stewardship, packet.first_verdict,
            static_cast<std::uint32_t>(end - packet.first_verdict), tables(verdicts), packet.judge);
    }

    Offset<schema::HostPacket> add(const HostPacket& packet) {
        FixedVector<Offset<schema::Order>, max_commands_per_packet> orders;
        for (const MatchCommand& order : packet.orders) {
            orders.push_back(add(order));
        }
        const auto samples = maybe(packet.samples);
        return schema::CreateHostPacket(builder_, number(packet.seat), packet.sequence, tables(orders),
                                        samples);
    }

private:
    Offset<schema::Hello> add(const Hello& hello) {
        return schema::CreateHello(builder_, hello.min_protocol, hello.max_protocol, hello.judge,
                                   number(hello.game), hello.client);
    }
    Offset<schema::Welcome> add(const Welcome& welcome) {
        return schema::CreateWelcome(builder_, welcome.protocol, welcome.client, number(welcome.player),
                                     number(welcome.role), number(welcome.deployment), number(welcome.seed),
                                     welcome.next_verdict);
    }
    template <typename Plain>
    auto maybe(const std::optional<Plain>& value) -> decltype(add(*value)) {
        return value ? add(*value) : 0;
    }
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
    return encode(packet, [&](OfferVerdict offer) {
        for (const auto& [index, verdict] : packet.verdicts) {
            if (!offer(index, verdict)) return index;
        }
        return packet.end_verdict;
    });
}

Payload encode(const ServerPacket& packet, FunctionRef<std::uint64_t(OfferVerdict)> fill) {
    Encoder encoder;
    return encoder.finish(encoder.add(packet, fill));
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

Payload encode(DisconnectReason farewell) {
    ServerPacket packet;
    packet.farewell = farewell;
    return encode(packet);
}

// Each counts a table with every field set, its vtable, its offset in a vector, and padding.
namespace wire_cost {

std::size_t of(const Verdict& verdict) {
    return verdict_bytes + verdict.contacts.size() * sizeof(RuledContact);
}

std::size_t of(const Attack& attack) {
    return 152 + attack.view.overrides.size() * sizeof(schema::Override) +
           attack.pellets.size() * sizeof(FixedDirection);
}

std::size_t of(const MatchCommand& order) {
    if (const auto* submit = std::get_if<Submit>(&order)) return 76 + of(submit->attack);
    if (const auto* join = std::get_if<Join>(&order))
        return 104 + join->entities.size() * sizeof(EntityRange);
    return 96;
}

}  // namespace wire_cost

}  // namespace hantei
