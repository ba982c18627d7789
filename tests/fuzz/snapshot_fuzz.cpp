// The bits of snapshots, into a client that has a baseline. Bits that are not valid must change nothing.

#include "shared/client/client.hpp"
#include "shared/rig/skeleton.hpp"
#include "shared/wire/pose_batch.hpp"
#include "shared/wire/snapshot_encoder.hpp"
#include "tests/fuzz/stage.hpp"

namespace hantei::fuzz {
namespace {

constexpr Tick baseline{100};

/// One body in each form, which move with the tick.
std::vector<Pose> poses_at(Tick tick) {
    const Game& game = *small_arena();
    const Rig& rig = game.rigs[0];
    std::vector<BoneTransform> bones;
    bones.reserve(rig.bones.size());
    for (const RigBone& bone : rig.bones) {
        bones.push_back({bone.position, {0.01 * static_cast<double>(tick - baseline), 0.1, 0, 1}});
    }
    std::vector<Pose> poses;
    for (std::uint32_t entity = 1; entity <= 4; ++entity) {
        poses.push_back(stand(game, entity, 0).value());
    }
    set_at_rest(poses[1], rig);
    set_parts_off(poses[2], rig, {4});
    set_bones(poses[2], rig, bones);
    bones[1].stretch.y = 0.9;
    set_bones(poses[3], rig, bones);
    return poses;
}

/// The snapshot at `baseline`, and then the next few against it, which withhold one more body each.
const std::vector<Input>& honest_snapshots() {
    static const std::vector<Input> made = [] {
        const Game& game = *small_arena();
        History history(game.rigs, history_shape(game.rules));
        SnapshotEncoder encoder(game, history);
        std::vector<Input> inputs;
        std::uint64_t shown = UINT64_MAX;
        for (Tick tick = baseline; tick < baseline + 8; tick = tick + 2, shown <<= 1) {
            for (const Pose& pose : poses_at(tick)) {
                expect(static_cast<bool>(history.store(tick, pose.view())), "a seed's pose is valid");
            }
            history.close(tick);
            encoder.refresh();
            encoder.begin_reader();
            encoder.queue({{.epoch = Epoch{1},
                            .tick = tick,
                            .roster_size = 4,
                            .baseline = tick > baseline ? std::optional(baseline) : std::nullopt},
                           RingSet({&shown, 1}),
                           std::nullopt});
            SnapshotWriter out(0, wire_cost::snapshot_room);
            encoder.write(out);
            const Bytes bits = out.finish();
            inputs.emplace_back(bits.begin(), bits.end());
        }
        return inputs;
    }();
    return made;
}

/// What a history knows, as far as a snapshot could change it.
auto state_of(const History& history) {
    std::size_t samples = 0;
    for (Tick tick = history.oldest_tick(); tick <= history.newest_tick(); tick = tick + 1) {
        samples += history.sample_count(tick) + history.roster_size(tick).value_or(0);
    }
    return std::tuple(history.newest_tick(), history.ring_count(), samples,
                      history.props().cursor().generation);
}

}  // namespace

void run(Bytes input) {
    if (input.size() > wire_cost::snapshot_room) return;
    const Game& game = *small_arena();
    UnpackedPoses unpacked;
    (void)unpack(input, game.rigs, unpacked);

    Client client(game, 1);
    (void)client.feed(encode(Snapshot{honest_snapshots()[0]}), {});
    expect(client.history().is_closed(baseline), "an honest snapshot is taken");
    const auto before = state_of(client.history());
    const bool is_valid = SnapshotReader(input, game, client.history()).is_valid();
    (void)client.feed(encode(Snapshot{input}), {});
    expect(is_valid || state_of(client.history()) == before, "a bad snapshot changes nothing");
    client.update(Instant{Millis(20)});
    if (const auto view = client.history().closest_view(MatchTime::at(client.history().newest_tick()))) {
        client.history().for_each_body(
            *view, [](const Body& body) { expect(is_finite(body.eye()), "a body is somewhere"); });
    }
}

std::vector<Input> seeds() {
    return honest_snapshots();
}

}  // namespace hantei::fuzz
