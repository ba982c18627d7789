#include <stdexcept>

#include "shared/wire/codec.hpp"
#include "shared/wire/summary_codec.hpp"
#include "shared/wire/table_encoder.hpp"

namespace hantei {
namespace {

/// What a FlatBuffer's root and the `Message` table add to its body.
constexpr std::size_t envelope_bytes = 40;

/// The most that the tables of one message or of one of its parts take, without their lists of structs.
struct TableBytes {
    std::size_t client_packet, server_packet, attack, verdict, health_change, submit, join, other_command,
        end;
};

/// Not inlined: a flattened caller would take in every encoder, and need minutes to compile.
[[gnu::noinline]] const TableBytes& table_bytes();

/// The bits of one packet's summaries: for each a one, how many verdicts lie between it and the last, and
/// itself.
class Summaries {
public:
    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::size_t size_bytes() const { return out_.size() / 8 + 1; }

    /// Returns false if it would add more than `room` bytes. None can be added after that.
    bool add(const Verdict& verdict, std::uint32_t offset, const Game& game, std::size_t room) {
        if (!codec_) codec_.emplace(game);
        const std::size_t start = out_.size(), limit = size_bytes() + room;
        out_.flag(true);
        out_.code(offset - std::exchange(next_offset_, offset + 1), 0);
        codec_->write(out_, verdict);
        if (size_bytes() > limit) out_.truncate(start);
        count_ += out_.size() > start ? 1 : 0;
        return out_.size() > start;
    }
    [[nodiscard]] Bytes finish() {
        out_.flag(false);
        return count_ > 0 ? out_.bytes() : Bytes{};
    }

private:
    std::array<std::uint8_t, max_payload_bytes + max_summary_bytes + 32> memory_;
    BitWriter out_{memory_.data()};
    std::optional<SummaryCodec> codec_;
    std::size_t count_ = 0;
    std::uint32_t next_offset_ = 0;
};

/// Builds one message on the stack.
class Encoder : public TableEncoder {
public:
    using TableEncoder::add;

    template <typename Table>
    Payload finish(Offset<Table> body) {
        builder_.Finish(schema::CreateMessage(builder_, schema::BodyTraits<Table>::enum_value, body.Union()));
        if (size() > max_payload_bytes) throw std::length_error("a message is larger than one datagram");
        return copy_payload({builder_.GetBufferPointer(), size()});
    }

    /// The size of these values' tables with every scalar field written, so it follows the schema by itself.
    template <typename... Values>
    static std::size_t measure(const Values&... values) {
        // The table's offset in a vector, the lengths of up to two vectors, and padding.
        constexpr std::size_t overhead = 24;
        Encoder encoder;
        encoder.builder_.ForceDefaults(true);
        encoder.is_measuring_ = true;
        encoder.add(values...);
        return encoder.size() + overhead;
    }

    Offset<schema::Snapshot> add(const Snapshot& snapshot) {
        return schema::CreateSnapshot(builder_, scalars(snapshot.bits));
    }

    Offset<schema::OwnerPoses> add(const OwnerPoses& poses) {
        const auto [heads, ends, packed] = add(poses.poses);
        FixedVector<std::uint32_t, max_removed_per_packet> removed;
        for (const EntityId entity : poses.removed) {
            removed.push_back(number(entity));
        }
        return schema::CreateOwnerPoses(builder_, poses.time.fractions, heads, ends,
                                        scalars<std::uint32_t>(removed), packed);
    }

    FixedVector<Offset<schema::Attack>, max_pending_attacks> add_those_that_fit(
        std::span<const PlayerAction> actions) {
        FixedVector<Offset<schema::Attack>, max_pending_attacks> attacks;
        for (const PlayerAction& action : actions) {
            if (!fits(table_bytes().client_packet, attacks.size(), wire_cost::of(action))) break;
            attacks.push_back(add(action));
        }
        return attacks;
    }

    Offset<schema::ClientPacket> add(const ClientPacket& packet) {
        const auto hello = maybe(packet.hello);
        const auto attacks = add_those_that_fit(packet.actions);
        const auto commitment = attacks.size() == packet.actions.size() ? maybe(packet.commitment) : 0;
        FixedVector<Offset<schema::InexactReport>, max_reports_per_packet> reports;
        for (const InexactReport& report : packet.reports) {
            if (!fits(table_bytes().client_packet, attacks.size() + reports.size(),
                      table_bytes().other_command))
                break;
            reports.push_back(add(report));
        }
        const auto reported = tables(reports);
        const PropCursor props = packet.props_wanted.value_or(PropCursor{});
        return schema::CreateClientPacket(
            builder_, hello, to_wire(&packet.ping), packet.syncing, number(packet.channel),
            packet.next_verdict, packet.verdict_gap, tables(attacks), commitment, props.generation,
            props.serial, number(packet.snapshot_ack.epoch), packet.snapshot_ack.tick.number,
            packet.snapshot_ack.wants_repeats, reported, reports.empty() ? 0 : packet.first_report);
    }

    [[gnu::flatten]] Offset<schema::ServerPacket> add(const ServerPacket& packet,
                                                      const PacketFiller& filler) {
        const auto welcome = maybe(packet.welcome);
        const std::span<const std::uint64_t> later = packet.stream.later;
        const auto further = scalars(later.subspan(later.empty() ? 0 : 1));
        FixedVector<Offset<schema::Verdict>, max_verdict_tables_per_packet> verdicts;
        FixedVector<Offset<schema::HealthChange>, max_verdict_tables_per_packet> changes;
        Summaries summaries;
        const auto room = [&] {
            const std::size_t used = size() +
                                     (verdicts.size() + changes.size()) * sizeof(flatbuffers::uoffset_t) +
                                     summaries.size_bytes() + table_bytes().server_packet + envelope_bytes;
            return max_payload_bytes - std::min(used, max_payload_bytes);
        };
        const std::uint64_t end = filler.verdicts([&](std::uint64_t index, const Notice& notice) {
            if (verdicts.size() + changes.size() + summaries.count() == max_verdicts_per_packet) return false;
            const auto offset = static_cast<std::uint32_t>(index - packet.first_verdict);
            const auto* verdict = std::get_if<Verdict>(&notice);
            if (verdict != nullptr && verdict->head.is_summary && filler.packs_summaries_of != nullptr)
                return summaries.add(*verdict, offset, *filler.packs_summaries_of, room());
            if (verdicts.size() + changes.size() == max_verdict_tables_per_packet ||
                wire_cost::of(notice) > room())
                return false;
            if (verdict != nullptr) return verdicts.push_back(add(*verdict, offset));
            if (const auto* change = std::get_if<HealthChange>(&notice))
                return changes.push_back(add(*change, offset));
            return verdicts.push_back(add(std::get<PoseRefusal>(notice), offset));
        });
        const auto snapshot = scalars(filler.snapshot(is_measuring_ ? 0 : room()));
        const auto packed = scalars(summaries.finish());
        const auto health_changes = tables(changes);
        const auto& [times_gained, is_owner, shared] = packet.shared_ownership;
        return schema::CreateServerPacket(
            builder_, welcome, number(packet.disconnect.value_or(DisconnectReason::none)),
            to_wire(&packet.ping), number(packet.epoch), packet.now ? packet.now->fractions : -1,
            number(packet.channel), packet.next_attack, packet.stream.next, later.empty() ? 0 : later.front(),
            2 * times_gained - (is_owner ? 1 : 0), packet.first_verdict,
            static_cast<std::uint32_t>(end - packet.first_verdict), tables(verdicts), packet.judge, further,
            packet.stream.window, packet.stream.repairs, packet.skipped_verdicts, shared.first, shared.count,
            health_changes, packed, snapshot);
    }

    Offset<schema::HostPacket> add(const HostPacket& packet) {
        FixedVector<Offset<schema::Order>, max_commands_per_packet> commands;
        for (const MatchCommand& command : packet.commands) {
            commands.push_back(add(command));
        }
        const auto samples = maybe(packet.samples);
        const auto parity = maybe(packet.parity);
        const auto props = maybe(packet.props);
        FixedVector<schema::RelevanceOverride, max_overrides_per_packet> overrides;
        for (const auto& [player, entity, value] : packet.relevance) {
            overrides.push_back({number(player), number(entity), number(value)});
        }
        const auto relevance =
            overrides.empty() ? 0 : builder_.CreateVectorOfStructs(overrides.data(), overrides.size());
        return schema::CreateHostPacket(builder_, number(packet.channel), packet.sequence, tables(commands),
                                        samples, parity, packet.follows, packet.ticks_skipped, props,
                                        relevance);
    }

private:
    /// Whether a part of `cost` bytes fits after `count` others, in a packet whose own table is yet to be
    /// written.
    [[nodiscard]] bool fits(std::size_t packet_bytes, std::size_t count, std::size_t cost) const {
        return size() + count * sizeof(flatbuffers::uoffset_t) + cost + packet_bytes + envelope_bytes <=
               max_payload_bytes;
    }

    Offset<schema::Hello> add(const Hello& hello) {
        return schema::CreateHello(builder_, hello.min_protocol, hello.max_protocol, hello.judge,
                                   number(hello.game), hello.client, hello.broadcasts);
    }
    /// Not inlined: it is rare, and each field adds kilobytes to a flattened caller.
    [[gnu::noinline]] Offset<schema::Welcome> add(const Welcome& welcome) {
        return schema::CreateWelcome(builder_, welcome.protocol, welcome.client, number(welcome.player),
                                     number(welcome.role), number(welcome.deployment), number(welcome.seed),
                                     welcome.next_verdict);
    }
    Offset<schema::Parity> add(const Parity& parity) {
        return schema::CreateParity(builder_, parity.first, parity.count, parity.row, scalars(parity.bytes));
    }
    template <typename Plain>
    auto maybe(const std::optional<Plain>& value) -> decltype(add(*value)) {
        return value ? add(*value) : 0;
    }

    /// While it is, `table_bytes` is not known yet.
    bool is_measuring_ = false;
};

const TableBytes& table_bytes() {
    static const TableBytes bytes = [] {
        ClientPacket from_client;
        from_client.commitment.emplace();
        const auto no_verdicts = [](OfferVerdict) { return std::uint64_t{0}; };
        const auto no_snapshot = [](std::size_t) { return Bytes{}; };
        // The fields, slots, lengths and padding of the two vectors of bits.
        constexpr std::size_t packed_vectors_bytes = 28;
        const PlayerAction attack = Attack{.claim = Claim{}};
        return TableBytes{
            Encoder::measure(from_client),
            Encoder::measure(ServerPacket{}, PacketFiller{no_verdicts, no_snapshot}) + packed_vectors_bytes,
            Encoder::measure(attack),
            Encoder::measure(Verdict{}, 0U),
            Encoder::measure(HealthChange{}, 0U),
            Encoder::measure(MatchCommand{Submit{{}, attack, {}}}),
            Encoder::measure(MatchCommand{Join{}}),
            std::max({Encoder::measure(MatchCommand{Commit{}}), Encoder::measure(MatchCommand{SetHealth{}}),
                      Encoder::measure(MatchCommand{SetWeapon{}}), Encoder::measure(MatchCommand{SetName{}}),
                      Encoder::measure(MatchCommand{InexactReport{}})}),
            Encoder::measure(MatchCommand{EndAttacks{{}, PlayerId{}, {EntityId{}, 0, 0}}})};
    }();
    return bytes;
}

std::size_t contact_bytes(const Verdict& verdict) {
    const auto is_large = [](const RuledContact& ruled) {
        return WireHealth::of(ruled.health).remainder != 0;
    };
    const std::size_t count = verdict.contacts.size();
    // The remainders and the parts each also have a field, a slot in the vtable, and a length.
    const bool has_parts = std::ranges::any_of(verdict.contacts, &RuledContact::has_part_report);
    return count * sizeof(WireContact) + (has_parts ? count * sizeof(schema::PartReport) + 16 : 0) +
           (std::ranges::any_of(verdict.contacts, is_large) ? count * sizeof(float) + 16 : 0);
}

/// With its slot in the vtable, and padding.
std::size_t values_bytes(const AttackValues& values) {
    return values != AttackValues{} ? sizeof(values) + 4 : 0;
}

/// With its field, its slot in the vtable, its length, and padding.
std::size_t withheld_bytes(const WithheldBodies& bodies) {
    return bodies.empty() ? 0 : bodies.size() * sizeof(EntityId) + 16;
}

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
    const auto verdicts = [&](OfferVerdict offer) {
        for (const auto& [index, notice] : packet.verdicts) {
            if (!offer(index, notice)) return index;
        }
        return packet.end_verdict;
    };
    return encode(packet, {verdicts, [&](std::size_t) { return packet.snapshot; }});
}

Payload encode(const ServerPacket& packet, const PacketFiller& filler) {
    Encoder encoder;
    return encoder.finish(encoder.add(packet, filler));
}

Payload encode(const HostPacket& packet) {
    return encode_message(packet);
}

Payload encode(const Snapshot& snapshot) {
    return encode_message(snapshot);
}

Payload encode(const PropChanges& changes) {
    return encode_message(changes);
}

Payload encode(const OwnerPoses& poses) {
    return encode_message(poses);
}

Payload encode(DisconnectReason reason) {
    ServerPacket packet;
    packet.disconnect = reason;
    return encode(packet);
}

namespace wire_cost {

std::size_t of(const Notice& notice) {
    if (std::holds_alternative<HealthChange>(notice)) return table_bytes().health_change;
    const auto* verdict = std::get_if<Verdict>(&notice);
    if (verdict == nullptr) return table_bytes().verdict;
    return table_bytes().verdict + contact_bytes(*verdict) + values_bytes(verdict->head.values) +
           (verdict->launch ? sizeof(Aim) + 4 : 0);
}

std::size_t of(const PlayerAction& action) {
    const Attack& attack = as_attack(action);
    return table_bytes().attack + attack.view.overrides.size() * sizeof(schema::Override) +
           attack.pellets.size() * sizeof(FixedDirection) + values_bytes(attack.values) +
           (std::holds_alternative<End>(action) ? table_bytes().end : 0);
}

std::size_t count_that_fit(std::span<const PlayerAction> actions) {
    return actions.size() <= 1 ? actions.size()
                               : std::max<std::size_t>(Encoder().add_those_that_fit(actions).size(), 1);
}

std::size_t of(const MatchCommand& command) {
    const TableBytes& bytes = table_bytes();
    if (const auto* submit = std::get_if<Submit>(&command))
        return bytes.submit - bytes.attack + of(submit->action) + withheld_bytes(submit->withheld);
    if (const auto* name = std::get_if<SetName>(&command)) return bytes.other_command + name->text.size();
    if (const auto* join = std::get_if<Join>(&command))
        return bytes.join + join->entities.size() * sizeof(EntityRange);
    if (std::holds_alternative<EndAttacks>(command)) return bytes.end;
    const auto* change = std::get_if<SetWeapon>(&command);
    const bool has_bounds = change != nullptr && std::holds_alternative<ValueBounds>(change->change);
    return bytes.other_command + (has_bounds ? varied_count * sizeof(schema::Bound) : 0);
}

}  // namespace wire_cost

}  // namespace hantei
