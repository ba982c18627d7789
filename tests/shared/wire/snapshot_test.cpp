#include <map>

#include "shared/wire/pose_batch.hpp"
#include "shared/wire/snapshot_encoder.hpp"
#include "shared/wire/summary_codec.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/skeleton.hpp"

namespace hantei::test {
namespace {

constexpr std::uint8_t jointed = 3, largest = 4;

const Game& game() {
    static const Game made = [] {
        Game with_bones = small_game();
        with_bones.rules.time.history = Millis(300);
        with_bones.rigs.push_back(jointed_rig());
        with_bones.rigs.push_back(rig_of("largest", std::vector(max_capsules_per_rig, head_bone())));
        return with_bones;
    }();
    return made;
}

/// Any valid pose, with values of any size up to `bits`.
Pose random_pose(Dice& dice, EntityId entity, int bits = 16) {
    const auto any = [&] { return dice.one_in(3) ? 0 : dice.below(std::size_t{1} << 32); };
    Pose pose{{.entity = entity,
               .parent = EntityId{any()},
               .position = saturate_point(dice.point(dice.magnitude(-8, 18))),
               .rotation = quantise_rotation(dice.quaternion()).value(),
               .weapons = any(),
               .life = static_cast<std::uint16_t>(any()),
               .scale = static_cast<std::uint16_t>(any() | 1),
               .flags = static_cast<std::uint16_t>(any()),
               .discontinuity = static_cast<std::uint8_t>(any()),
               .rig = static_cast<std::uint8_t>(dice.below(game().rigs.size())),
               .team = static_cast<std::uint8_t>(any()),
               .form = static_cast<PoseForm>(dice.below(4))},
              {}};
    const Rig& rig = game().rigs[pose.head.rig];
    if (!can_have_form(rig, pose.head.form)) pose.head.form = PoseForm::ends;
    const int shift = static_cast<int>(dice.below(3)) * 2;
    while (pose.ends.size() < value_count(rig, pose.head)) {
        pose.ends.push_back(static_cast<std::int16_t>(dice.below(std::size_t{1} << bits) << shift));
    }
    if (dice.one_in(3)) set_parts_off(pose, rig, all_parts(rig) & PartBits{any(), UINT64_MAX});
    return pose;
}

/// One reader of a history that changes at random.
struct Link {
    /// Closes the next tick: bodies come, go, stand still and change.
    void step() {
        tick = tick + 1;
        for (int i = 0; i < 3 && bodies.size() < 30; ++i) {
            const EntityId entity{dice.one_in(9) ? UINT32_MAX - dice.below(2) : 1 + dice.below(60)};
            bodies[entity] = random_pose(dice, entity, static_cast<int>(dice.below(17)));
        }
        std::erase_if(bodies, [&](const auto&) { return dice.one_in(20); });
        for (auto& [entity, pose] : bodies) {
            if (dice.one_in(3)) pose.head.position = saturate_point(dice.point(10));
            store(sent, tick.number, pose);
        }
        sent.close(tick);
        encoder.refresh();
    }

    /// The datagrams of the newest tick, with a random share of its bodies withheld.
    std::vector<Payload> encode(std::optional<Tick> baseline, double withheld_share = 0.3) {
        std::vector<std::uint64_t>& words = shown[tick];
        words.resize(RingSet::words_for(game().rules.max_bodies));
        for (std::size_t ring = 0; ring < sent.ring_count(); ++ring) {
            if (!dice.chance(withheld_share)) RingSet(words).add(ring);
        }
        const SnapshotHead head{.epoch = Epoch{1},
                                .tick = tick,
                                .roster_size = static_cast<std::uint32_t>(bodies.size()),
                                .baseline = baseline};
        encoder.begin_reader();
        encoder.queue(
            {head, RingSet(words), baseline ? std::optional(RingSet(shown[*baseline])) : std::nullopt});
        std::vector<Payload> datagrams;
        while (encoder.has_queued()) {
            SnapshotWriter out(0, dice.one_in(2) ? wire_cost::snapshot_room : dice.below(200));
            encoder.write(out);
            if (const Bytes bits = out.finish(); !bits.empty()) datagrams.push_back(copy_payload(bits));
        }
        return datagrams;
    }

    bool receive(Bytes bits) {
        SnapshotReader reader(bits, game(), got);
        if (!reader.is_valid()) return false;
        while (const auto head = reader.next_part()) {
            got.set_roster_size(head->tick, head->roster_size);
            reader.read_bodies(*head, [&](EntityId entity, const PoseView* pose) {
                if (!(pose != nullptr ? got.store(head->tick, *pose) : got.withhold(head->tick, entity)))
                    FAIL("a body came twice");
            });
        }
        return true;
    }

    Dice dice{1};
    Tick tick;
    std::map<EntityId, Pose> bodies;
    std::map<Tick, std::vector<std::uint64_t>> shown;
    History sent = history_of(game()), got = history_of(game());
    SnapshotEncoder encoder{game(), sent};
};

}  // namespace

TEST_CASE("Exp-Golomb codes are as published, and any value comes back") {
    std::array<std::uint8_t, 4096> memory{};
    BitWriter out(memory.data());
    for (const std::uint64_t value : {0, 1, 3}) {
        out.code(value, 0);
    }
    // 1, 010 and 00100, from the lowest bit up.
    CHECK(std::vector(out.bytes().begin(), out.bytes().end()) == std::vector<std::uint8_t>{0b0100'0101, 0});
    out.truncate(0);
    for (int bits = 0; bits < 63; ++bits) {
        out.code(std::uint64_t{1} << bits, bits % 21);
        out.signed_code(-(std::int64_t{1} << bits / 2), 0);
    }
    BitReader in(out.bytes());
    for (int bits = 0; bits < 63; ++bits) {
        CHECK(in.code(bits % 21) == std::uint64_t{1} << bits);
        CHECK(in.signed_code(INT32_MAX + 1LL, 0) == -(std::int64_t{1} << bits / 2));
    }
    CHECK(in.is_sound());
    CHECK(in.code(0) == 0);
    CHECK_FALSE(in.is_sound());
}

TEST_CASE("three codes at once are the same bits as one after another") {
    Dice dice(7);
    for (int i = 0; i < 20'000; ++i) {
        std::array<std::uint16_t, 3> values{};
        std::array<int, 3> orders{};
        std::array<std::uint8_t, 32> apart{}, together{};
        BitWriter one_by_one(apart.data()), at_once(together.data());
        const auto lead = static_cast<int>(dice.below(8));
        one_by_one.write(0, lead);
        at_once.write(0, lead);
        for (std::size_t j = 0; j < 3; ++j) {
            values[j] = static_cast<std::uint16_t>(0xFFFF >> dice.below(17) ^ dice.below(4));
            orders[j] = static_cast<int>(dice.below(dice.one_in(2) ? 2 : 17));
            one_by_one.code(values[j], orders[j]);
        }
        at_once.three_codes(values, orders);
        BitReader in(one_by_one.bytes());
        in.read(lead);
        if (at_once.size() != one_by_one.size() || together != apart ||
            !std::ranges::equal(in.three_codes(orders), values) || !in.is_sound())
            FAIL("case " << i);
    }
    const std::array<std::uint8_t, 12> zeros{};
    BitReader in(zeros);
    in.three_codes({0, 16, 3});
    CHECK_FALSE(in.is_sound());
}

TEST_CASE("any pose comes back exactly, against any baseline or none, within the stated size") {
    Dice dice(2);
    std::array<std::uint8_t, pose_scratch_bytes> memory{};
    for (int i = 0; i < 20'000; ++i) {
        const Pose pose = random_pose(dice, EntityId{7}, static_cast<int>(dice.below(17)));
        const Pose other =
            dice.one_in(9) ? pose : random_pose(dice, EntityId{7}, static_cast<int>(dice.below(17)));
        const PoseView base = other.view();
        const PoseView* baseline = dice.one_in(4) ? nullptr : &base;
        BitWriter out(memory.data());
        write_pose(out, pose.view(), baseline, game().rigs);
        BitReader in(out.bytes());
        Pose read;
        if (!read_pose(in, EntityId{7}, baseline, game().rigs, read) || read.view() != pose.view())
            FAIL("pose " << i);
        // Its entity may take 8 bytes more.
        if (out.size_bytes() + 8 > max_coded_bytes(pose.ends.size())) FAIL("pose " << i << " is too large");
    }
}

TEST_CASE(
    "poses that are packed against a baseline are read only with it, and cost little if they have not "
    "changed") {
    Dice dice(4);
    PoseBaselines baselines(game());
    std::vector<Pose> poses, read;
    for (std::uint32_t entity = 8; entity > 0; --entity) {
        poses.push_back(random_pose(dice, EntityId{entity}));
        if (entity > 1) baselines[BaselineSlot::third].add(poses.back().view());
    }
    // One is new, and one has changed altogether.
    poses.front() = random_pose(dice, poses.front().head.entity);
    std::size_t bytes = 0;
    const auto send = [&](const PoseList& list) {
        bytes += list.packed.size();
        UnpackedPoses unpacked;
        CHECK((unpack(list.packed, game().rigs, unpacked) && unpacked.heads.empty()));
        CHECK(baseline_use_of(list.packed).kept_in == BaselineSlot::first);
        REQUIRE(unpack(list.packed, game().rigs, unpacked, &baselines));
        PoseList{unpacked.heads, unpacked.values}.for_each(
            game().rigs, [&](const PoseView& pose) { read.push_back(Pose::copy_of(pose)); });
    };
    PoseBatch batch(game().rigs, send, baselines, {BaselineSlot::third, BaselineSlot::first});
    for (const Pose& pose : poses) {
        batch.add(pose.view());
    }
    batch.finish();
    CHECK(std::ranges::equal(poses, read, {}, &Pose::view, &Pose::view));
    CHECK(bytes <= max_coded_bytes(poses.front().ends.size()) + max_coded_bytes(poses.back().ends.size()) +
                       3 * poses.size());
}

TEST_CASE("a tick of any poses is packed into host packets that hold each once") {
    Dice dice(3);
    const int bits = GENERATE(0, 6, 16);
    std::vector<Pose> poses, read;
    while (poses.size() < game().rules.max_bodies) {
        poses.push_back(random_pose(dice, EntityId{1 + dice.below(UINT32_MAX)}, bits));
    }
    std::size_t parts = 0;
    const auto send = [&](const PoseList& list) {
        ++parts;
        HostPacket packet;
        packet.samples = {Epoch{1}, Tick{5}, game().rules.max_bodies, list};
        const Payload payload = encode(packet);
        Message message;
        UnpackedPoses unpacked;
        CHECK(decode_message(payload, game(), message) == Malformed::bad_pose);
        REQUIRE(decode_message(payload, game(), message, &unpacked));
        std::get<HostPacket>(message).samples.value().poses.for_each(
            game().rigs, [&](const PoseView& pose) { read.push_back(Pose::copy_of(pose)); });
    };
    PoseBatch batch(game().rigs, send, wire_cost::stream_room);
    for (const Pose& pose : poses) {
        batch.add(pose.view());
    }
    batch.finish();
    CHECK(std::ranges::equal(poses, read, {}, &Pose::view, &Pose::view));
    CHECK(parts <= max_parts_per_tick(game()));
}

TEST_CASE_METHOD(Link,
                 "each datagram of a snapshot is read alone, and together they give just what was sent") {
    std::optional<Tick> acknowledged;
    std::size_t whole = 0, split = 0;
    for (int i = 0; i < 1500; ++i) {
        step();
        if (acknowledged && tick - *acknowledged > 20) acknowledged.reset();
        auto datagrams = encode(acknowledged);
        split += datagrams.size() > 2 ? 1 : 0;
        const bool loses = dice.one_in(4);
        if (loses) datagrams.erase(datagrams.begin() + dice.below(datagrams.size()));
        if (dice.one_in(2)) std::ranges::reverse(datagrams);
        for (const Payload& datagram : datagrams) {
            if (!receive(datagram)) FAIL("tick " << tick.number);
        }
        for (const auto& [entity, pose] : bodies) {
            const bool is_shown = RingSet(shown[tick]).has(sent.ring_of(entity).value());
            const Presence presence = got.presence(tick, entity);
            if (loses && presence == Presence::unknown) continue;
            if (is_shown ? got.source(tick, entity) != pose.view() : presence != Presence::withheld)
                FAIL("tick " << tick.number << ", entity " << static_cast<std::uint32_t>(entity));
        }
        if (!loses && !(got.is_closed(tick) && got.sample_count(tick) == bodies.size()))
            FAIL("tick " << tick.number);
        whole += loses ? 0 : 1;
        if (got.is_closed(tick) && dice.one_in(5)) acknowledged = tick;
    }
    CHECK(whole > 1000);
    CHECK(split > 300);
}

TEST_CASE_METHOD(Link, "bodies that have not changed cost nothing") {
    for (int i = 0; i < 20; ++i) {
        step();
    }
    for (const Payload& datagram : encode({}, 0)) {
        REQUIRE(receive(datagram));
    }
    const Tick baseline = std::exchange(tick, tick + 1);
    for (const auto& [entity, pose] : bodies) {
        store(sent, tick.number, pose);
    }
    sent.close(tick);
    encoder.refresh();
    const auto datagrams = encode(baseline, 0);
    REQUIRE(datagrams.size() == 1);
    CHECK(datagrams[0].size() <= 10);
    REQUIRE(receive(datagrams[0]));
    CHECK((got.is_closed(tick) && got.sample_count(tick) > 10));
}

TEST_CASE_METHOD(Link, "a snapshot that is cut short, or whose baseline the reader lacks, is not valid") {
    step();
    const Payload first = encode({}, 0).at(0);
    for (std::size_t size = 0; size < first.size(); ++size) {
        CHECK_FALSE(receive(Bytes(first).first(size)));
    }
    step();
    CHECK_FALSE(receive(encode(tick - 1).at(0)));
    CHECK(got.newest_tick() == Tick{-1});
}

TEST_CASE("summaries come back among a packet's other verdicts, with only their points and normals rounded") {
    Dice dice(4);
    const auto sometimes = [&](auto value) { return dice.one_in(2) ? value : decltype(value){}; };
    for (int round = 0; round < 300; ++round) {
        std::vector<Verdict> verdicts(30);
        for (Verdict& verdict : verdicts) {
            const MatchTime asked{sometimes(std::int64_t{1} << 55) - 5};
            verdict.head = {1 + sometimes(std::uint64_t{1} << 60),
                            asked,
                            asked + sometimes(Duration{99}),
                            sometimes(PlayerId{UINT32_MAX}),
                            sometimes(EntityId{UINT32_MAX}),
                            rifle,
                            sometimes(Outcome::blocked),
                            sometimes(Reason::armour),
                            sometimes(true),
                            sometimes(Inexact::remote),
                            sometimes(true),
                            sometimes(true),
                            !dice.one_in(5)};
            for (std::size_t left = dice.below(3) * dice.below(5); left > 0; --left) {
                Contact contact{.point = saturate_point(dice.point(dice.magnitude(0, 18))),
                                .damage = sometimes(dice.one_in(2) ? 25.F : 0.1F),
                                .delay = sometimes(UINT32_MAX),
                                .normal = quantise_normal(dice.direction()),
                                .kind = sometimes(ContactKind::absorbed),
                                .material = sometimes(wood)};
                if (dice.one_in(2)) {
                    contact.entity = EntityId{1 + sometimes(UINT32_MAX - 1)};
                    contact.life = contact.flags = sometimes(std::uint16_t{0xFF07});
                    contact.rig = jointed;
                    contact.part = sometimes(box_part(0));
                    contact.group = dice.one_in(2) ? torso_group : no_index;
                }
                verdict.contacts.push_back({contact, sometimes(contact.damage), sometimes(1e9 - 0.5)});
            }
        }
        std::uint64_t end = 0;
        const auto fill = [&](OfferVerdict offer) {
            while (end < verdicts.size() && offer(end, verdicts[end])) {
                ++end;
            }
            return end;
        };
        const std::vector<std::uint8_t> filling(max_payload_bytes, 0xAB);
        const Payload payload = encode(
            ServerPacket{}, {fill, [&](std::size_t room) { return Bytes(filling).first(room); }, &game()});
        Message message;
        REQUIRE(decode_message(payload, game(), message));
        const auto& read = std::get<ServerPacket>(message).verdicts;
        REQUIRE((read.size() == end && end > 0));
        for (const auto& [index, notice] : read) {
            Verdict got = std::get<Verdict>(notice);
            REQUIRE(got.contacts.size() == verdicts[index].contacts.size());
            for (std::size_t i = 0; i < got.contacts.size(); ++i) {
                Contact& contact = got.contacts[i].contact;
                const Contact& given = verdicts[index].contacts[i].contact;
                if (length(decode(std::exchange(contact.point, given.point)) - decode(given.point)) > 0.007 ||
                    dot(decode(std::exchange(contact.normal, given.normal)), decode(given.normal)) < 0.99)
                    FAIL("a place is too far off");
            }
            if (got != verdicts[index]) FAIL("round " << round << ", verdict " << index);
        }
    }
}

}  // namespace hantei::test
