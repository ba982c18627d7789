#include "tests/fuzz/stage.hpp"

#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"

namespace hantei::fuzz {

const std::shared_ptr<const Game>& small_arena() {
    static const auto arena = [] {
        Game game = *decode_game(builtin_game_file());
        game.rules.max_players = 4;
        game.rules.max_bodies = 6;
        game.rules.max_live_attacks = 4;
        game.rules.damage.enabled = true;
        return std::make_shared<const Game>(std::move(game));
    }();
    return arena;
}

std::optional<Pose> stand(const Game& game, std::uint32_t entity, std::uint8_t rig) {
    std::vector<CapsuleEnds> ends;
    for (const RigCapsule& capsule : game.rigs[rig].capsules) {
        ends.push_back({capsule.a, capsule.b});
    }
    const PoseHead head{.entity = EntityId{entity}, .weapons = ~0U, .rig = rig};
    const auto pose = quantise(head, {.position = {0, 0, 3 + 1.5 * entity}}, ends, game.rigs);
    return pose ? std::optional(*pose) : std::nullopt;
}

Aim aim_at_second(WeaponIndex weapon) {
    const double height_m = is_move(small_arena()->weapons[weapon]) ? 0 : 1.65;
    return {quantise_point({0, height_m, 4.5}).value(), quantise_direction({0, -0.2, 1}).value()};
}

Attack attack_on_second(AttackNumber number, std::uint8_t weapon, Epoch epoch, MatchTime time) {
    Attack attack;
    attack.number = number;
    attack.attacker = EntityId{1};
    attack.weapon = weapon;
    attack.epoch = epoch;
    attack.fire = time;
    attack.view = {MatchTime::at(time.tick() - 2), {}, {{EntityId{2}, {1, 1}}}};
    attack.aim = aim_at_second(weapon);
    attack.claim = Claim{EntityId{2}};
    return attack;
}

Message expect_message(Bytes payload, const Game& game) {
    expect(!payload.empty() && payload.size() <= max_payload_bytes, "a payload has 1 to 1,200 bytes");
    Message message;
    expect(static_cast<bool>(decode_message(payload, game, message)), "every payload that is sent decodes");
    return message;
}

}  // namespace hantei::fuzz
