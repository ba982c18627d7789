#pragma once

#include <map>

#include "tests/shared/capi/relayed_match.hpp"

namespace hantei::test {

/// A match in which the player, of the game's first rig, stands at the origin and shoots at still targets.
struct ShootingRange : RelayedMatch {
    /// The final verdict, with the contacts of the pending ones before it too.
    struct Shot {
        hantei_outcome outcome = HANTEI_PENDING;
        hantei_reason reason = HANTEI_REASON_NONE;
        std::vector<hantei_attack_contact> contacts;

        [[nodiscard]] hantei_attack_contact only() const {
            REQUIRE(contacts.size() == 1);
            return contacts[0];
        }
    };

    explicit ShootingRange(const char* path) : ShootingRange(must(Game::open(path))) {}
    explicit ShootingRange(Game opened) : RelayedMatch(opened, opened), game(std::move(opened)) {
        poses[1] = make_pose(1, 0, {0, 0, 0});
        run(64);
    }

    /// Spawns a body, and gives its pose to change. A prop is posed once, and any other body in each tick.
    hantei_pose& add(hantei_entity entity, const char* rig, const glm::dvec3& position) {
        hantei_pose& pose = poses[entity] = make_pose(entity, must(game.find(HANTEI_RIGS, rig)), position);
        in_tick([&] { REQUIRE((!is_prop(pose) || host.pose(pose))); });
        return pose;
    }

    [[nodiscard]] std::uint32_t part(hantei_entity entity, const char* name) const {
        return must(game.find_part(poses.at(entity).rig, name));
    }

    /// Plays one tick, and calls `action` while it is open.
    template <typename Action>
    void in_tick(const Action& action) {
        run_tick([&] {
            action();
            for (const auto& [entity, pose] : poses) {
                if (!is_prop(pose) && !host.pose(pose)) return false;
            }
            return true;
        });
        REQUIRE(refused_packets == 0);
    }

    void run(int ticks) {
        while (ticks-- > 0) {
            in_tick([] {});
        }
    }

    /// Lets 250 ms pass, for cooldowns to end and for the client to draw the last change.
    void settle() { run(16); }

    Shot shoot(const char* weapon, const glm::dvec3& at) {
        settle();
        return shoot_now(weapon, at);
    }

    /// Attacks from the client, and plays until the final verdict, which must be what the client predicted.
    Shot shoot_now(const char* weapon, const glm::dvec3& at) {
        const glm::dvec3 eye = to_glm(must(must(client.scene()).body(1))->eye);
        must(client.attack(make_attack(1, must(game.find(HANTEI_WEAPONS, weapon)), eye, at - eye)));
        Shot shot;
        for (int ticks = 0; shot.outcome == HANTEI_PENDING; ++ticks) {
            REQUIRE(ticks < 128);
            run(1);
            while (const hantei_event* event = client.poll()) {
                if (event->type != HANTEI_EVENT_VERDICT) continue;
                const hantei_verdict& verdict = *event->verdict;
                CHECK_FALSE((verdict.differs || verdict.inexact));
                shot.outcome = verdict.outcome;
                shot.reason = verdict.reason;
                shot.contacts.insert(shot.contacts.end(), contacts(verdict).begin(), contacts(verdict).end());
            }
        }
        return shot;
    }

    Game game;
    std::map<hantei_entity, hantei_pose> poses;

private:
    [[nodiscard]] bool is_prop(const hantei_pose& pose) const { return must(game.rig(pose.rig))->prop; }
};

}  // namespace hantei::test
