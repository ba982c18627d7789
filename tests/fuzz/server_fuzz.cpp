// Behind decryption: whatever the members of a match may send to its room. The first byte picks the
// deployment.

#include <set>

#include "server/core/room.hpp"
#include "shared/wire/pose_batch.hpp"
#include "tests/fuzz/stage.hpp"

namespace hantei::fuzz {
namespace {

constexpr std::uint8_t host = 0, observer = 3, member_count = 4;
constexpr int warm_up_ticks = 12;

TokenClaims claims_of(std::uint8_t who, Deployment deployment) {
    TokenClaims claims{MatchId{1}, small_arena()->hash, Role::player, deployment, PlayerId{who}};
    if (who == host) claims.role = Role::host;
    if (who == observer) claims.role = Role::observer;
    if (claims.role != Role::player) return claims;
    claims.entities = {{who, 1}};
    if (deployment == Deployment::standalone) {
        claims.shared = {3, 8};
        claims.rig = grunt_rig;
    }
    return claims;
}

class Table final : RoomOutput {
public:
    explicit Table(std::uint8_t selector) : deployment_(static_cast<Deployment>(1 + selector % 3)) {
        for (std::uint8_t who = 0; who < member_count; ++who) {
            const TokenClaims claims = claims_of(who, deployment_);
            if (!check(claims)) continue;
            members_[who] = *room_.admit(claims, Slot{who}, now_, *this);
            ClientPacket packet;
            packet.hello = Hello{.game = game_.hash, .client = who + 1U};
            deliver(who, encode(packet));
        }
        for (int tick = 0; tick < warm_up_ticks; ++tick) {
            take({0, tick_ms, {}});
        }
    }

    /// A step with no bytes is an honest tick, so that a short input can keep a match running.
    void take(const Step& step) {
        now_ += Millis(step.wait_ms);
        step.bytes.empty() ? deliver_tick() : deliver(step.what % member_count, step.bytes);
        room_.update(now_);
        finish_work();
    }

    /// Appends and takes the honest messages for one attack.
    void script_attack(std::uint8_t weapon, Input& input) {
        const auto play = [&](const Step& step) {
            append(input, step);
            take(step);
        };
        const Attack attack = attack_on_second(1, weapon, epoch_, present());
        const Commitment commitment{epoch_, attack.fire, attack.view.time};
        if (deployment_ == Deployment::sidecar) {
            HostPacket packet = host_packet();
            packet.commands = {Join{PlayerId{1}, {{1, 1}}},
                               Submit{FromPlayer{PlayerId{1}, Millis(40)}, attack},
                               Commit{PlayerId{1}, commitment},
                               SetHealth{EntityId{2}, 500},
                               Leave{PlayerId{2}},
                               SetWeapon{EntityId{1}, weapon, SetAmmo{3}},
                               SetWeapon{EntityId{2}, weapon, ValueBounds{}},
                               EndAttacks{Ending::detonate, PlayerId{2}, {EntityId{2}, weapon, 1}}};
            play({host, 0, encode(packet)});
        } else {
            ClientPacket packet;
            packet.channel = members_[1]->peer->channel();
            Attack second = attack, third = attack;
            second.number = 2;
            third.number = 3;
            packet.actions = {attack, BeginCharge{second}, End{Ending::cancel, {.number = 2}, third}};
            packet.commitment = commitment;
            play({1, 0, encode(packet)});
        }
        for (int tick = 0; tick < 48; ++tick) {
            const auto who = static_cast<std::uint8_t>(is_standalone() ? 2 : host);
            if (tick == 1 && !is_standalone()) play({host, 0, parity_of_next()});
            if (tick == 2) play({who, tick_ms, is_standalone() ? poses_of(2) : samples_of(1, 1)});
            play({0, tick_ms, {}});
        }
        // A hitbox on the live pose reaches nobody, since these bodies are at rest.
        const auto* melee = std::get_if<MeleeWeapon>(&game_.weapons[weapon].kind);
        if (melee != nullptr && !melee->hitboxes.empty() && melee->hitboxes[0].track.empty()) return;
        expect(has_touched_, "a seed's attack is judged, and touches something");
    }

private:
    [[nodiscard]] bool is_standalone() const { return deployment_ == Deployment::standalone; }
    [[nodiscard]] MatchTime present() const {
        if (!is_standalone()) return MatchTime::at(tick_);
        return MatchTime{} + game_.rules.time.tick_rate.duration(now_ - Instant{});
    }

    void deliver(std::uint8_t who, Bytes payload) {
        Message message;
        UnpackedPoses poses;
        if (payload.size() > max_payload_bytes || !decode_message(payload, game_, message, &poses)) return;
        const auto* piece = std::get_if<HostPacket>(&message);
        if (piece != nullptr && who == host && piece->sequence == next_sequence_) ++next_sequence_;
        if (members_[who] != nullptr) (void)room_.receive(*members_[who], message, payload, now_, *this);
        finish_work();
    }

    void finish_work() {
        while (room_.work(now_, *this)) {
        }
    }

    void deliver_tick() {
        if (is_standalone()) {
            deliver(1, poses_of(1));
            deliver(2, poses_of(2));
        } else if (members_[host] != nullptr) {
            deliver(host, samples_of(1, 2));
            tick_ = tick_ - 1;
            deliver(host, samples_of(2, 2));
        }
    }

    [[nodiscard]] HostPacket host_packet() const {
        HostPacket packet;
        packet.channel = members_[host]->peer->channel();
        packet.sequence = next_sequence_;
        return packet;
    }

    /// One body's part of the next tick.
    [[nodiscard]] Payload samples_of(std::uint32_t entity, std::uint32_t roster_size) {
        const Pose pose = stand(game_, entity, grunt_rig).value();
        tick_ = tick_ + 1;
        HostPacket packet = host_packet();
        packet.relevance = {
            {PlayerId{2}, EntityId{1}, static_cast<RelevanceOverride::Value>(tick_.number % 3)}};
        packet.samples = Samples{Epoch{1}, tick_, roster_size, {{&pose.head, 1}, pose.ends}};
        return encode(packet);
    }

    /// Parity from which the next host packet, an empty one, is rebuilt.
    [[nodiscard]] Payload parity_of_next() {
        ParitySum sum;
        sum.add(0, encode(host_packet()));
        HostPacket packet = host_packet();
        packet.parity = Parity{next_sequence_, 1, sum.row, sum.bytes};
        return encode(packet);
    }

    [[nodiscard]] Payload poses_of(std::uint32_t entity) const {
        const Pose pose = stand(game_, entity, grunt_rig).value();
        Payload payload;
        const auto keep = [&](const PoseList& list) {
            payload = encode(OwnerPoses{present() + Duration::ticks(4), list, {}});
        };
        PoseBatch batch(game_.rigs, keep);
        batch.add(pose.view());
        batch.finish();
        return payload;
    }

    void send(Slot slot, Bytes payload) override {
        const Message message = expect_message(payload, game_);
        const auto* packet = std::get_if<ServerPacket>(&message);
        if (packet == nullptr) return;
        epoch_ = packet->epoch;
        if (index_of(slot) == host) next_sequence_ = packet->stream.next;
    }
    void disconnect(Slot slot, const Member& /*member*/, DisconnectReason /*why*/) override {
        members_[index_of(slot)] = nullptr;
    }
    void count_withheld(const WithheldCounts& /*bodies*/) override {}
    void count_stopped(StoppedShot /*shot*/) override {}
    void count_skipped(std::uint64_t /*verdicts*/) override {}
    void count(MatchId /*match*/, const Notice& notice) override {
        if (!std::holds_alternative<Verdict>(notice)) return;
        const auto& verdict = std::get<Verdict>(notice);
        const VerdictHead& head = verdict.head;
        has_touched_ |= !verdict.contacts.empty();
        // A host numbers the attacks that it submits as it likes.
        if (deployment_ == Deployment::sidecar || head.player == PlayerId::host) return;
        if (!head.is_final() || head.continued) return;
        expect(answered_.emplace(head.player, head.number).second, "an attack gets one final verdict");
    }

    const Game& game_ = *small_arena();
    Deployment deployment_;
    Random random_{1};
    Instant now_;
    Tick tick_{100};
    Epoch epoch_{};
    std::uint64_t next_sequence_ = 0;
    bool has_touched_ = false;
    std::set<std::pair<PlayerId, AttackNumber>> answered_;
    std::array<Member*, member_count> members_{};
    AttackTimes times_;
    Room room_{claims_of(observer, deployment_), small_arena(), random_, now_, times_};
};

}  // namespace

void run(Bytes input) {
    if (input.empty()) return;
    Table table(input[0]);
    for_each_step(input.subspan(1), [&](const Step& step) { table.take(step); });
}

std::vector<Input> seeds() {
    std::vector<Input> inputs;
    for (std::uint8_t deployment = 0; deployment < 3; ++deployment) {
        for (std::size_t weapon = 0; weapon < small_arena()->weapons.size(); ++weapon) {
            Table(deployment)
                .script_attack(static_cast<std::uint8_t>(weapon), inputs.emplace_back(1, deployment));
        }
    }
    return inputs;
}

}  // namespace hantei::fuzz
