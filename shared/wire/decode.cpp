#include "shared/wire/codec.hpp"
#include "shared/wire/summary_codec.hpp"
#include "shared/wire/table_decoder.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

constexpr flatbuffers::uoffset_t max_depth = 6;
constexpr flatbuffers::uoffset_t max_tables = 128;

class Decoder : public TableDecoder {
public:
    using TableDecoder::TableDecoder;

    void read(const schema::Message& flat, Message& message) {
        if (!require(flat.body() != nullptr, Malformed::missing_field)) return;
        switch (flat.body_type()) {
            case schema::Body::ClientPacket:
                return read(*flat.body_as_ClientPacket(), message.emplace<ClientPacket>());
            case schema::Body::ServerPacket:
                return read(*flat.body_as_ServerPacket(), message.emplace<ServerPacket>());
            case schema::Body::HostPacket:
                return read(*flat.body_as_HostPacket(), message.emplace<HostPacket>());
            case schema::Body::Snapshot:
                message = Snapshot{bytes_of(flat.body_as_Snapshot()->bits())};
                return;
            case schema::Body::PropChanges: message = prop_changes(*flat.body_as_PropChanges()); return;
            case schema::Body::OwnerPoses:
                return read(*flat.body_as_OwnerPoses(), message.emplace<OwnerPoses>());
            default: require(false, Malformed::unknown_message);
        }
    }

private:
    using TableDecoder::read;

    void read(const schema::OwnerPoses& flat, OwnerPoses& owner) {
        owner.time = time(flat.time());
        owner.poses = poses(flat);
        read_each(flat.removed(), owner.removed, [](std::uint32_t entity) { return EntityId{entity}; });
    }

    void read(const schema::ClientPacket& flat, ClientPacket& packet) {
        if (const auto* hello = flat.hello()) {
            packet.hello = {hello->min_protocol(),   hello->max_protocol(), hello->judge(),
                            GameHash{hello->game()}, hello->client(),       hello->broadcasts()};
            require(hello->client() != 0);
        }
        if (flat.ping() != nullptr) packet.ping = from_wire<Ping>(*flat.ping());
        packet.syncing = flat.syncing();
        packet.channel = ChannelId{flat.seat()};
        packet.next_verdict = counter(flat.next_verdict());
        packet.verdict_gap = flat.verdict_gap();
        read_each(flat.attacks(), packet.actions, [this](const schema::Attack* given) {
            // Only a host may choose where pellets fly.
            require(given->pellets() == nullptr || given->pellets()->size() == 0);
            return action(given);
        });
        if (flat.commitment() != nullptr) packet.commitment = commitment(flat.commitment());
        if (flat.prop_generation() != 0)
            packet.props_wanted = {flat.prop_generation(), counter(flat.prop_serial())};
        packet.snapshot_ack = {Epoch{flat.snapshot_epoch()}, {flat.snapshot_tick()}, flat.wants_repeats()};
        require(packet.snapshot_ack.tick >= Tick{0} && packet.snapshot_ack.tick < max_tick);
        read_each(flat.reports(), packet.reports,
                  [this](const schema::InexactReport* given) { return report(*given); });
        packet.first_report = flat.first_report();
    }

    void read(const schema::ServerPacket& flat, ServerPacket& packet) {
        if (const auto* given = flat.welcome()) {
            const Welcome welcome{given->protocol(),
                                  given->client(),
                                  PlayerId{given->player()},
                                  Role{given->role()},
                                  Deployment{given->deployment()},
                                  SpreadSeed{given->seed()},
                                  counter(given->next_verdict())};
            require(welcome.role >= Role::host && welcome.role <= Role::observer);
            require(welcome.deployment >= Deployment::hosted && welcome.deployment <= Deployment::standalone);
            packet.welcome = welcome;
        }
        if (flat.farewell() != 0) packet.disconnect = DisconnectReason{flat.farewell()};
        if (flat.ping() != nullptr) packet.ping = from_wire<Ping>(*flat.ping());
        packet.epoch = Epoch{flat.epoch()};
        packet.now = time_if_given(flat.now());
        packet.channel = ChannelId{flat.seat()};
        packet.next_attack = counter(flat.next_attack());
        packet.stream = {counter(flat.next_sequence()),
                         {flat.later_sequences()},
                         flat.stream_window(),
                         flat.stream_repairs()};
        if (const auto* further = flat.further_sequences()) {
            // The verifier does not check that 8-byte elements are aligned, so they are read as bytes.
            for (std::size_t word = 0; word < further->size(); ++word) {
                require(packet.stream.later.push_back(
                    load_little_endian<std::uint64_t>(further->Data() + word * sizeof(std::uint64_t))));
            }
        }
        packet.skipped_verdicts = counter(flat.skipped_verdicts());
        packet.shared_ownership = {flat.stewardship() / 2 + flat.stewardship() % 2,
                                   flat.stewardship() % 2 == 1,
                                   {flat.first_shared(), flat.shared_count()}};
        packet.judge = flat.judge();
        packet.first_verdict = counter(flat.first_verdict());
        packet.end_verdict = packet.first_verdict + flat.verdict_span();
        std::uint64_t lowest = packet.first_verdict;
        read_each(flat.verdicts(), packet.verdicts, [&](const schema::Verdict* given) {
            const std::uint64_t index = packet.first_verdict + given->offset();
            require(index >= lowest && index < packet.end_verdict);
            lowest = index + 1;
            return NumberedNotice{index, notice(*given)};
        });
        if (flat.health_changes() != nullptr) merge(*flat.health_changes(), packet);
        if (const Bytes summaries = bytes_of(flat.summaries()); !summaries.empty()) merge(summaries, packet);
        packet.snapshot = bytes_of(flat.snapshot());
    }

    /// Puts a notice in its place among the packet's verdicts. Returns false if it has none.
    bool insert(const NumberedNotice& notice, ServerPacket& packet) {
        if (!require(notice.index < packet.end_verdict && !packet.verdicts.full() &&
                     std::ranges::count(packet.verdicts, notice.index, &NumberedNotice::index) == 0))
            return false;
        insert_sorted(packet.verdicts, notice, [](const NumberedNotice& of) { return of.index; });
        return true;
    }

    void merge(Bytes summaries, ServerPacket& packet) {
        BitReader in(summaries);
        SummaryCodec codec(game());
        for (std::uint64_t index = packet.first_verdict; in.flag(); ++index) {
            index += in.code_up_to(UINT32_MAX, 0);
            const Verdict verdict = codec.read(in);
            require(counter(verdict.head.number) != 0);
            check_head(verdict);
            for (const RuledContact& contact : verdict.contacts) {
                check_contact(contact);
            }
            if (!insert({index, verdict}, packet)) return;
        }
        require(in.is_sound());
    }

    void merge(const flatbuffers::Vector<flatbuffers::Offset<schema::HealthChange>>& changes,
               ServerPacket& packet) {
        for (const schema::HealthChange* given : changes) {
            const std::uint64_t index = packet.first_verdict + given->offset();
            const HealthChange change{
                EntityId{given->entity()}, given->part(), given->health(), {given->tick()}};
            require(change.health >= 0 && std::isfinite(change.health) && change.tick >= Tick{0} &&
                    change.tick < max_tick);
            if (!insert({index, change}, packet)) return;
        }
    }

    void read(const schema::HostPacket& flat, HostPacket& packet) {
        packet.channel = ChannelId{flat.seat()};
        packet.sequence = counter(flat.sequence());
        packet.follows = flat.follows();
        packet.ticks_skipped = flat.ticks_skipped();
        read_each(flat.relevance(), packet.relevance, [this](const schema::RelevanceOverride* given) {
            const RelevanceOverride::Value value{given->value()};
            require(value <= RelevanceOverride::Value::never && given->entity() != 0);
            return RelevanceOverride{PlayerId{given->player()}, EntityId{given->entity()}, value};
        });
        read_each(flat.orders(), packet.commands,
                  [this](const schema::Order* given) { return command(*given); });
        if (flat.samples() != nullptr) read(*flat.samples(), packet.samples.emplace(Samples{}));
        if (flat.props() != nullptr && require(!packet.samples)) packet.props = prop_changes(*flat.props());
        if (const auto* given = flat.parity()) {
            if (!require(given->bytes() != nullptr, Malformed::missing_field)) return;
            const Parity parity{counter(given->first()), given->count(), given->row(),
                                Bytes(given->bytes()->data(), given->bytes()->size())};
            require(parity.count >= 1 && parity.count <= max_parity_group && parity.row < max_parity_rows);
            require(!parity.bytes.empty() && parity.bytes.size() <= max_parity_bytes);
            require(packet.commands.empty() && !packet.samples && !packet.props && packet.relevance.empty());
            packet.parity = parity;
        }
    }
};

}  // namespace

const char* name(Malformed malformed) {
    switch (malformed) {
        case Malformed::not_a_message: return "not_a_message";
        case Malformed::unknown_message: return "unknown_message";
        case Malformed::missing_field: return "missing_field";
        case Malformed::bad_value: return "bad_value";
        case Malformed::bad_pose: return "bad_pose";
    }
    return "unknown";
}

Result<void, Malformed> decode_message(Bytes payload, const Game& game, Message& message,
                                       UnpackedPoses* poses) {
    if (payload.size() > max_payload_bytes) return Malformed::not_a_message;
    flatbuffers::Verifier verifier(payload.data(), payload.size(), max_depth, max_tables);
    if (!schema::VerifyMessageBuffer(verifier)) return Malformed::not_a_message;
    Decoder decoder(game, poses);
    decoder.read(*schema::GetMessage(payload.data()), message);
    return decoder.result();
}

}  // namespace hantei
