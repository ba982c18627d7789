#include "shared/wire/codec.hpp"

#include "shared/wire/pose_batch.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr std::uint8_t shotgun = 1;
/// Its index takes two bytes.
constexpr WeaponIndex last_weapon = 300;
constexpr std::uint64_t large = std::uint64_t{1} << 55;

const Game& game() {
    static const Game made = [] {
        Game armed = small_game();
        armed.weapons.push_back({"shotgun", 0, {}, damage_layer, 1, {}, RayWeapon{.pellets = max_pellets}});
        armed.weapons.resize(last_weapon + 1, armed.weapons[shotgun]);
        armed.rigs.push_back(rig_of("largest", std::vector(max_capsules_per_rig, head_bone())));
        return armed;
    }();
    return made;
}

/// The payload must outlive the result.
template <typename Plain>
Plain decoded(const Payload& payload) {
    Message message;
    const auto read = decode_message(payload, game(), message);
    REQUIRE(std::string(read ? "none" : name(read.error())) == "none");
    return std::get<Plain>(message);
}

std::string fault_of(const Payload& payload) {
    Message message;
    const auto read = decode_message(payload, game(), message);
    return read ? "none" : name(read.error());
}

std::size_t pick(Dice& dice, std::size_t below) {
    return static_cast<std::size_t>(dice.between(0, static_cast<double>(below)));
}

AttackValues some_values() {
    AttackValues values{.charge_ms = 250, .added_velocity = {1, -2, 3}};
    values[Varied::play_rate] = 1.5;
    return values;
}

/// Every field that can be left out is, at random, so that tables share as few vtables as they can.
Attack random_attack(Dice& dice, std::size_t overrides) {
    const auto sometimes = [&](auto value) { return pick(dice, 4) > 0 ? value : decltype(value){}; };
    Attack attack = attack_of({{sometimes(std::int64_t{large})}, {1, 2}, {}}, {1, -2, 3}, {3, 2, 1},
                              sometimes(shotgun), sometimes(9U));
    attack.number = large;
    attack.epoch = sometimes(Epoch{7});
    attack.fire = {sometimes(std::int64_t{-5})};
    for (std::uint32_t entity = 1; entity <= overrides; ++entity) {
        attack.view.overrides.push_back(
            {EntityId{entity}, entity % 2 == 0 ? Placement{.absent = true} : Placement{3, 4}});
    }
    if (sometimes(true)) attack.claim = Claim{EntityId{4}, 2};
    if (sometimes(true)) attack.weapon = last_weapon;
    if (sometimes(true)) attack.values = some_values();
    attack.tag = sometimes(large);
    attack.follows_reset = sometimes(true);
    return attack;
}

PlayerAction random_action(Dice& dice, std::size_t overrides) {
    Attack attack = random_attack(dice, overrides);
    switch (pick(dice, 5)) {
        case 0: return attack;
        case 1: return BeginCharge{attack};
        case 2: return End{Ending::detonate, {EntityId{9}, last_weapon, large - 1}, attack};
        case 3: return End{Ending::cancel, {}, attack};
        default: return Steer{large - 1, attack};
    }
}

Verdict random_verdict(Dice& dice) {
    const auto sometimes = [&](auto value) { return pick(dice, 4) > 0 ? value : decltype(value){}; };
    const MatchTime asked{sometimes(std::int64_t{large})};
    Verdict verdict{
        {pick(dice, 4) > 0 ? large : 1, asked, asked + Duration{sometimes(99)}, sometimes(PlayerId{3}),
         sometimes(EntityId{4}), sometimes(shotgun), sometimes(Outcome::blocked), sometimes(Reason::wall),
         sometimes(true), sometimes(Inexact::remote), sometimes(true), sometimes(true)},
        {}};
    if (sometimes(true)) verdict.head.weapon = last_weapon;
    if (sometimes(true)) verdict.head.values = some_values();
    if (sometimes(true)) verdict.launch = aim_of({1, -2, 3}, {3, 2, 1});
    verdict.head.tag = sometimes(large);
    // Values take the room of one contact, and so does a launch.
    const std::size_t most =
        max_contacts_per_verdict - (verdict.head.values != AttackValues{} ? 1 : 0) - (verdict.launch ? 1 : 0);
    for (std::size_t count = pick(dice, 2) * pick(dice, most + 1); count > 0; --count) {
        verdict.contacts.push_back({{EntityId{5},
                                     {1, 2, 3},
                                     4,
                                     5,
                                     6,
                                     {7, 8, 9, 10},
                                     {11, 12, 13},
                                     14,
                                     15,
                                     ContactKind::left,
                                     16,
                                     humanoid_rig,
                                     18,
                                     limb_group,
                                     wood},
                                    19,
                                    pick(dice, 8) == 0 ? 999'999'975.0 : 20});
    }
    return verdict;
}

}  // namespace

TEST_CASE("a client packet keeps the oldest attacks that fit, and its commitment only if all do") {
    Dice dice(1);
    std::size_t whole = 0, reported = 0;
    for (int round = 0; round < 300; ++round) {
        ClientPacket packet;
        packet.hello = Hello{.game = GameHash{large}, .client = large};
        packet.ping = {1, 2, 3};
        packet.syncing = packet.verdict_gap = true;
        packet.channel = ChannelId{large};
        packet.next_verdict = large;
        packet.commitment = {Epoch{1}, {5}, {-6}};
        for (std::size_t count = 1 + pick(dice, round % 2 == 0 ? 32 : 4); count > 0; --count) {
            packet.actions.push_back(random_action(dice, pick(dice, 2) * pick(dice, max_overrides + 1)));
        }
        packet.first_report = 70'000;
        while (packet.reports.push_back(
            {{}, large + packet.reports.size(), Inexact::withheld_body, EntityId{9}})) {
        }
        const auto read = decoded<ClientPacket>(encode(packet));
        REQUIRE(std::equal(read.reports.begin(), read.reports.end(), packet.reports.begin()));
        REQUIRE(read.first_report == (read.reports.empty() ? 0 : packet.first_report));
        reported += read.reports.size();
        REQUIRE_FALSE(read.actions.empty());
        REQUIRE(std::equal(read.actions.begin(), read.actions.end(), packet.actions.begin()));
        REQUIRE(read.commitment == (read.actions == packet.actions ? packet.commitment : std::nullopt));
        REQUIRE(read.hello.value().client == large);
        whole += read.commitment ? 1 : 0;
    }
    CHECK(whole > 50);
    CHECK(whole < 250);
    CHECK(reported > 300);
}

TEST_CASE("a server packet takes the verdicts that fit a datagram, and covers no others") {
    Dice dice(2);
    const PoseRefusal refusal{PlayerId{3}, EntityId{4}, MatchTime{5}, Reason::pose_speed};
    for (int round = 0; round < 500; ++round) {
        ServerPacket packet;
        packet.welcome = {1,    large, PlayerId{1}, Role::observer, Deployment::sidecar, SpreadSeed{large},
                          large};
        packet.disconnect = DisconnectReason::superseded;
        packet.epoch = Epoch{2};
        packet.now = MatchTime{0};
        packet.channel = ChannelId{large};
        packet.next_attack = packet.first_verdict = packet.end_verdict = large;
        packet.stream = {large, {large}, 5000, 7};
        packet.skipped_verdicts = large;
        packet.shared_ownership = {2, round % 3 == 0};
        packet.judge = 2;
        for (; !packet.verdicts.full(); packet.end_verdict += 2) {
            packet.verdicts.push_back(
                {packet.end_verdict, pick(dice, 8) == 0 ? Notice(refusal) : random_verdict(dice)});
        }
        Payload payload = encode(packet);
        // A reader takes no notice of padding.
        while (round % 2 == 0 && !payload.empty() && payload.push_back(0)) {
        }
        const auto read = decoded<ServerPacket>(payload);
        REQUIRE_FALSE(read.verdicts.empty());
        REQUIRE(read.verdicts.size() < packet.verdicts.size());
        for (std::size_t i = 0; i < read.verdicts.size(); ++i) {
            REQUIRE(read.verdicts[i].index == packet.verdicts[i].index);
            REQUIRE(read.verdicts[i].notice == packet.verdicts[i].notice);
        }
        REQUIRE(read.end_verdict == packet.verdicts[read.verdicts.size()].index);
        REQUIRE(read.now == packet.now);
        REQUIRE(read.shared_ownership.times_gained == 2);
        REQUIRE(read.shared_ownership.is_owner == (round % 3 == 0));
    }
}

TEST_CASE("a host packet filled by the stated costs fits a datagram and reads back the same") {
    Dice dice(3);
    const auto random_command = [&]() -> MatchCommand {
        switch (pick(dice, 14)) {
            case 0: {
                Join join{PlayerId{1}, {}, SpreadSeed{large}, SpreadSeed{large}, large, false, Millis{9}};
                for (std::size_t count = pick(dice, 18); count > 0; --count) {
                    join.entities.push_back({1, 2});
                }
                return join;
            }
            case 1: return Leave{PlayerId{2}};
            case 2: return Commit{PlayerId{3}, {Epoch{1}, {2}, {3}}};
            case 3: return SetHealth{EntityId{4}, 0.1, true};
            case 4: {
                Attack attack = random_attack(dice, 0);
                attack.weapon = shotgun;
                while (attack.pellets.push_back(attack.aim.direction)) {
                }
                return Submit{FromHost{}, attack, MatchTime{3}};
            }
            case 5: return EndAttacks{Ending::interrupt, PlayerId{2}, {EntityId{9}, last_weapon, large}};
            case 6: return SetWeapon{EntityId{4}, last_weapon, SetAmmo{30, pick(dice, 2) == 0}};
            case 7: return SetWeapon{EntityId{4}, last_weapon, ResetCooldown{pick(dice, 2) == 0}};
            case 8: {
                ValueBounds bounds;
                bounds.intervals.fill(Interval{1, 2});
                return SetWeapon{EntityId{4}, last_weapon, bounds};
            }
            case 9: return *SetName::of(PlayerId{7}, std::string(pick(dice, 65), 'n'));
            case 10: return *SetName::of(EntityId{7}, "Chloé");
            case 11: return InexactReport{PlayerId{3}, large, Inexact::late_steer, EntityId{9}};
            default: {
                Submit submit{FromPlayer{PlayerId{1}, Millis{4}, true},
                              random_action(dice, pick(dice, 2) * max_overrides), MatchTime{3}};
                for (std::size_t count = pick(dice, 9); count > 0; --count) {
                    submit.withheld.push_back(EntityId{5});
                }
                return submit;
            }
        }
    };
    const Pose pose = pose_of(game(), 1, humanoid_rig, {{1, 2, 3}});
    for (int round = 0; round < 500; ++round) {
        HostPacket packet;
        packet.channel = ChannelId{large};
        packet.sequence = large;
        packet.follows = 60'000;
        packet.ticks_skipped = 50'000;
        packet.samples = {Epoch{1},
                          Tick{large >> 16},
                          2,
                          round % 2 == 0 ? PoseList{{&pose.head, 1}, pose.ends} : PoseList{},
                          {512}};
        for (std::size_t cost = wire_cost::of(packet.samples->poses);;) {
            const MatchCommand command = random_command();
            REQUIRE(wire_cost::of(command) <= wire_cost::poses_room);
            cost += wire_cost::of(command);
            if (cost > wire_cost::poses_room) break;
            packet.commands.push_back(command);
        }
        const Payload payload = encode(packet);
        const auto read = decoded<HostPacket>(payload);
        REQUIRE(read.commands == packet.commands);
        REQUIRE((read.follows == 60'000 && read.ticks_skipped == 50'000));
        REQUIRE(read.samples.value().pace == Pace{512});
        REQUIRE(read.samples.value().poses.ends.size() == packet.samples->poses.ends.size());
    }
}

TEST_CASE("parity fits a datagram, as does the longest acknowledgement, and both read back the same") {
    const std::vector<std::uint8_t> row(max_parity_bytes, 7);
    HostPacket packet;
    packet.channel = ChannelId{large};
    packet.parity = Parity{large, max_parity_group, max_parity_rows - 1, row};
    const Payload payload = encode(packet);
    const Parity read = decoded<HostPacket>(payload).parity.value();
    CHECK(std::tie(read.first, read.count, read.row) ==
          std::tie(large, packet.parity->count, packet.parity->row));
    CHECK(std::ranges::equal(read.bytes, row));
    for (const Parity& bad : {Parity{0, 0, 0, row}, Parity{0, max_parity_group + 1, 0, row},
                              Parity{0, 1, max_parity_rows, row}}) {
        packet.parity = bad;
        CHECK(fault_of(encode(packet)) == "bad_value");
    }

    ServerPacket answer;
    answer.stream = {large, {}, 5000, UINT32_MAX};
    answer.skipped_verdicts = 3;
    while (answer.stream.later.push_back(large + answer.stream.later.size())) {
    }
    const auto heard = decoded<ServerPacket>(encode(answer));
    CHECK(heard.stream.later == answer.stream.later);
    CHECK(heard.stream.window == 5000);
    CHECK(heard.stream.repairs == UINT32_MAX);
    CHECK(heard.skipped_verdicts == 3);
}

TEST_CASE("a host packet that is full of poses is small enough for parity") {
    const std::vector<PoseHead> heads(1);
    const std::vector<std::int16_t> ends((wire_cost::stream_room - sizeof(PoseHead)) / sizeof(std::int16_t));
    HostPacket packet;
    packet.channel = ChannelId{large};
    packet.sequence = large;
    packet.samples = {Epoch{1}, Tick{large >> 16}, 2, {heads, ends}, {512}};
    packet.follows = packet.ticks_skipped = 1;
    CHECK(encode(packet).size() <= max_parity_bytes);
}

TEST_CASE("values that the verifier passes are refused by name") {
    const auto attack_with = [](auto spoil) {
        ClientPacket packet;
        packet.actions.push_back(attack_of(view_at(1), {0, 0, 0}));
        spoil(std::get<Attack>(packet.actions[0]));
        return fault_of(encode(packet));
    };
    CHECK(attack_with([](Attack&) {}) == "none");
    CHECK(attack_with([](Attack& a) { a.number = 0; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.number = UINT64_MAX; }) == "bad_value");
    ClientPacket steering_itself;
    const Attack update = attack_of(view_at(1), {0, 0, 0});
    steering_itself.actions.push_back(Steer{update.number, update});
    CHECK(fault_of(encode(steering_itself)) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.weapon = last_weapon + 1; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.values[Varied::speed_mps] = NAN; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.values.added_velocity[1] = INFINITY; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.fire = {INT64_MIN}; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.aim.direction = {}; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.aim.origin.x = INT32_MIN; }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.view.placement = {1, 0, true}; }) == "bad_value");
    CHECK(attack_with([](Attack& a) {
              a.view.overrides = {{EntityId{2}, {}}, {EntityId{2}, {}}};
          }) == "bad_value");
    CHECK(attack_with([](Attack& a) { a.pellets = {a.aim.direction}; }) == "bad_value");

    const auto samples_with = [](auto spoil) {
        Pose pose = head_at(game(), 1, {0, 0, 0});
        HostPacket packet;
        packet.samples = {Epoch{1}, Tick{1}, 1, {{&pose.head, 1}, pose.ends}};
        spoil(*packet.samples, pose.head);
        return fault_of(encode(packet));
    };
    CHECK(samples_with([](Samples&, PoseHead&) {}) == "none");
    CHECK(samples_with([](Samples&, PoseHead& head) { head.rotation = {}; }) == "bad_pose");
    CHECK(samples_with([](Samples&, PoseHead& head) { head.rig = 200; }) == "bad_pose");
    CHECK(samples_with([](Samples&, PoseHead& head) { head.rig = humanoid_rig; }) == "bad_pose");
    CHECK(samples_with([](Samples&, PoseHead& head) { head.rig = door_rig; }) == "bad_pose");
    CHECK(samples_with([](Samples&, PoseHead& head) { head.form = PoseForm::bones; }) == "bad_pose");
    CHECK(samples_with([](Samples& samples, PoseHead&) { samples.roster_size = 0; }) == "bad_value");
    CHECK(samples_with([](Samples& samples, PoseHead&) { samples.pace = {0}; }) == "bad_value");
    CHECK(samples_with([](Samples& samples, PoseHead&) { samples.tick = {-1}; }) == "bad_value");

    HostPacket packet;
    packet.commands.push_back(SetHealth{EntityId{1}, NAN});
    CHECK(fault_of(encode(packet)) == "bad_value");
}

TEST_CASE("a message too large for a datagram is an error, never a short or an empty payload") {
    const std::vector<PoseHead> heads(max_payload_bytes / sizeof(PoseHead) + 1);
    CHECK_THROWS_AS(encode(OwnerPoses{{}, {heads, {}}}), std::length_error);
}

TEST_CASE("a message that is cut short is not a message") {
    Dice dice(5);
    ClientPacket packet;
    packet.actions.push_back(random_action(dice, 2));
    for (Payload payload = encode(packet); !payload.empty();) {
        payload.pop_back();
        REQUIRE(fault_of(payload) == "not_a_message");
    }
}

TEST_CASE("a grant has the documented layout, and one that makes no sense is refused") {
    const TokenClaims claims{MatchId{0x0102},
                             GameHash{0x0304},
                             Role::player,
                             Deployment::standalone,
                             PlayerId{5},
                             {{6, 2}},
                             false,
                             {100, 60},
                             1,
                             2};
    ClaimsBytes expected{1, 2, 3, 1, 5, 0, 0, 0, 2, 1,   0, 0, 0, 0,  0, 0, 4, 3, 0, 0, 0, 0, 0,
                         0, 1, 2, 1, 0, 0, 0, 0, 0, 100, 0, 0, 0, 60, 0, 0, 0, 6, 0, 0, 0, 2};
    CHECK(encode_claims(claims) == expected);
    CHECK(decode_claims(expected) == claims);

    const auto [offset, value] = GENERATE(table<std::size_t, std::uint8_t>({{0, 2},
                                                                            {1, 0},
                                                                            {1, 1},
                                                                            {1, 3},
                                                                            {2, 1},
                                                                            {2, 2},
                                                                            {2, 4},
                                                                            {4, 0},
                                                                            {26, 2},
                                                                            {26, 17},
                                                                            {32, 7},
                                                                            {40, 0}}));
    expected[offset] = value;
    CHECK_FALSE(decode_claims(expected));
}
