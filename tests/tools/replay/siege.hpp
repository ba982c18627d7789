#pragma once

#include <map>

#include "protocol/recording/writer.hpp"
#include "shared/host/host.hpp"
#include "shared/rig/skeleton.hpp"
#include "tests/support/parts.hpp"

namespace hantei::test {

/// An embedded host that records, and that switches broken parts off and removes broken crates as a game
/// would. Its ticks are 10 ms. It poses a gunner at rest at the origin, and by its bone a zombie at z 10
/// whose root is at x 0.
class Siege {
public:
    static constexpr EntityId gunner{1}, zombie{2};
    static constexpr std::uint8_t launcher = 1, shield = box_part(0);

    /// The zombie's head breaks at 100. It carries a wooden shield, 0.6 by 0.8 m, on a bone at (0.6, 1.2,
    /// -0.3). The launcher's rocket does 50, and its blast 10 within 3 m.
    static Game siege_game() {
        Game game = with_parts(small_game());
        game.rules.damage.enabled = true;
        game.rules.snapshots.precision_m = 0;
        game.weapons.push_back({"launcher",
                                0,
                                Millis{0},
                                damage_layer,
                                50,
                                {},
                                ProjectileWeapon{.speed_mps = 50, .explosion = Explosion{3, 10}}});
        Rig& rig = game.rigs[zombie_rig];
        rig.capsules[zombie_head].rules.health = 100;
        rig.bones = {{"hand", hand}};
        rig.boxes = {{{hand, {}, {0.3, 0.4, 0.02}}, wood, "shield", no_index, {0}}};
        return game;
    }

    explicit Siege(Game the_game = siege_game()) : game(std::move(the_game)) {
        const auto record = [this](const Chunk& chunk) {
            const Bytes bytes = packer_.pack(chunk);
            file_.insert(file_.end(), bytes.begin(), bytes.end());
        };
        host_.emplace(game, HostSettings{.embedded = true, .record = record}, 1, Random(1));
    }

    /// It shows from the next tick on.
    void put_crate(std::uint32_t entity, const Vec3& root) {
        crates_[entity] = pose_of(game, entity, crate_rig, {root});
        changed_.push_back(entity);
    }

    /// The ticks start over, and the crates are gone.
    void change_map() {
        next_ = 0;
        crates_.clear();
        changed_.clear();
    }

    /// Closes every tick up to and including this one.
    void run_to(std::int64_t last) {
        for (; next_ <= last; ++next_) {
            now_ = now_ + Millis(10);
            host_->update(now_);
            need(host_->open_tick({next_}, now_));
            Pose at_rest = pose_of(game, 1, humanoid_rig, {});
            set_at_rest(at_rest, game.rigs[humanoid_rig]);
            need(host_->pose(at_rest.view()));
            need(host_->pose(zombie_pose().view()));
            for (const std::uint32_t entity : std::exchange(changed_, {})) {
                Pose& crate = crates_.at(entity);
                const bool was_whole = (crate.head.flags & pose_flags::dead) == 0;
                host_->damage_layer().show_in(crate);
                if ((crate.head.flags & pose_flags::dead) == 0) {
                    need(host_->pose(crate.view()));
                } else if (was_whole) {
                    need(host_->remove(EntityId{entity}));
                }
            }
            need(host_->close_tick());
            take_verdicts();
        }
    }

    /// From the gunner's eye, at the world as it was two ticks before the newest.
    void fire_at(const Vec3& target, std::uint8_t weapon = rifle) {
        const Vec3 eye{0, head_height_m, 0};
        need(host_->attack({gunner, weapon, aim_of(eye, target - eye)}, {.view = time_at(next_ - 3)}, now_));
        take_verdicts();
    }

    /// The host takes no more input after this.
    std::vector<std::uint8_t> finish() {
        host_.reset();
        return std::move(file_);
    }

    const Game game;
    /// How far the shield has turned about the upright.
    double shield_degrees = 0;
    /// Switched off besides those that have broken.
    PartBits parts_hidden;

private:
    static constexpr Vec3 hand{0.6, 1.2, -0.3};

    template <typename Value>
    static void need(const Result<Value, Failure>& result) {
        if (!result) throw std::runtime_error("the host refused a call");
    }

    [[nodiscard]] Pose zombie_pose() const {
        const Rig& rig = game.rigs[zombie_rig];
        Pose pose = pose_of(game, 2, zombie_rig, {{0, 0, 10}});
        const BoneTransform bone{hand, yaw(shield_degrees)};
        set_bones(pose, rig, {&bone, 1});
        set_parts_off(pose, rig, parts_hidden);
        host_->damage_layer().show_in(pose);
        return pose;
    }

    void take_verdicts() {
        while (const auto event = host_->events().poll()) {
            for (const RuledContact& ruled : event->contacts) {
                if (ruled.contact.rig == crate_rig)
                    changed_.push_back(static_cast<std::uint32_t>(ruled.contact.entity));
            }
        }
    }

    ChunkPacker packer_;
    std::vector<std::uint8_t> file_;
    std::optional<Host> host_;
    std::map<std::uint32_t, Pose> crates_;
    std::vector<std::uint32_t> changed_;
    std::int64_t next_ = 0;
    Instant now_;
};

/// The ticks after which the attacks of `record_siege` are made. Attack n is at index n - 1.
inline constexpr std::int64_t siege_ticks[] = {150, 170, 190, 350, 370, 390, 410, 430, 450, 470};
inline constexpr std::uint32_t target_crate = 100, moved_crate = 101, late_crate = 102,
                               first_idle_crate = 1000;

/// | Attack | Does |
/// | 1, 2 | Wears the helmet down, and breaks it |
/// | 3 | Takes the head off |
/// | 4 | Goes through where the head was |
/// | 5, 6, 7 | Breaks the target crate's lid, hurts the crate, and destroys it |
/// | 8 | Meets the shield, which has turned by 40 degrees |
/// | 9 | Hits the chest |
/// | 10 | Is a rocket, on the moved crate |
///
/// At tick 201 the moved crate jumps from x 4 to x 3, and the late crate appears. The idle crates stand in
/// rows behind the gunner. The last tick is 600.
inline std::vector<std::uint8_t> record_siege(std::uint32_t idle_crates = 0) {
    Siege siege;
    siege.put_crate(target_crate, {-2, 0, 9});
    siege.put_crate(moved_crate, {4, 0, 9});
    for (std::uint32_t i = 0; i < idle_crates; ++i) {
        const std::uint32_t row = i / 50;
        siege.put_crate(first_idle_crate + i, {2.0 * (i % 50) - 50, 0, -20 - 2.0 * row});
    }
    const Vec3 head{0, head_height_m, 10}, lid{-2, 1.05, 8.5}, crate{-2, 0.5, 8.5};
    const Vec3 targets[] = {head,          head,         head, head, lid, crate, crate, {0.6, 1.2, 9.7},
                            {0, 1.15, 10}, {3, 0.5, 8.5}};
    for (std::size_t i = 0; i < std::size(targets); ++i) {
        if (i == 3) {
            siege.run_to(200);
            siege.put_crate(moved_crate, {3, 0, 9});
            siege.put_crate(late_crate, {-3.5, 0, 11});
            siege.shield_degrees = 40;
        }
        siege.run_to(siege_ticks[i]);
        siege.fire_at(targets[i], i == 9 ? Siege::launcher : rifle);
    }
    siege.run_to(600);
    return siege.finish();
}

}  // namespace hantei::test
