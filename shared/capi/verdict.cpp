#include "shared/capi/verdict.hpp"

#include "shared/capi/weapon.hpp"

namespace hantei::capi {

static_assert(HANTEI_NO_INDEX == no_index && HANTEI_REASON_LIMIT == reason_limit);

Result<Aim, Failure> checked_aim(const hantei_vec3& origin, const hantei_vec3& direction) {
    const auto point = quantise_point(from_c(origin));
    if (!point) return invalid("the origin must be finite and within 100 km on each axis");
    const auto unit = quantise_direction(from_c(direction));
    if (!unit) return invalid("the direction must be finite and not zero");
    return Aim{*point, *unit};
}

Result<Intent, Failure> checked(const hantei_attack* given, const Game& game) {
    const auto read = read_def(given);
    if (!read) return read.error();
    const hantei_attack& attack = *read;
    const auto weapon = checked_weapon(attack.weapon, game);
    if (!weapon) return weapon.error();
    const auto values = checked(attack.values, game.weapons[*weapon]);
    if (!values) return values.error();
    const auto aim = checked_aim(attack.origin, attack.direction);
    if (!aim) return aim.error();
    if (attack.claim > HANTEI_CLAIM_PREDICTED) return invalid("the claim must be one of HANTEI_CLAIM_*");

    Intent intent{EntityId{attack.attacker},
                  *weapon,
                  *aim,
                  std::nullopt,
                  attack.claim == HANTEI_CLAIM_PREDICTED,
                  *values,
                  attack.tag};
    if (attack.claim == HANTEI_CLAIM_GIVEN) {
        if (attack.claimed_group != no_index && attack.claimed_group >= game.groups.size()) {
            return invalid("the game has no hit group with the claimed index");
        }
        intent.claim =
            Claim{EntityId{attack.claimed_victim}, static_cast<std::uint8_t>(attack.claimed_group)};
    }
    return intent;
}

const hantei_verdict* VerdictBuffer::hold(const Prediction& prediction) {
    contacts_.clear();
    pellets_.clear();
    for (const Contact& contact : prediction.contacts) {
        add({contact}, prediction.head.used);
    }
    for (const FixedDirection& pellet : prediction.pellets) {
        pellets_.push_back(to_c(decode(pellet)));
    }
    return finish(prediction.head, false);
}

const hantei_event* VerdictBuffer::hold(const std::optional<Event>& event) {
    if (!event) return nullptr;
    contacts_.clear();
    pellets_.clear();
    for (const RuledContact& contact : event->contacts) {
        add(contact, event->head.used);
    }
    const bool has_verdict = event->type >= EventType::verdict && event->type <= EventType::pose_refused;
    event_ = {static_cast<hantei_event_type>(event->type),
              has_verdict ? finish(event->head, event->differs) : nullptr, event->skipped,
              static_cast<hantei_entity>(event->entity)};
    if (event->type == EventType::launch) {
        const VerdictHead& head = event->head;
        launch_ = {.number = head.number,
                   .player = static_cast<hantei_player>(head.player),
                   .attacker = static_cast<hantei_entity>(head.attacker),
                   .weapon = head.weapon,
                   .time = head.used.fractions,
                   .origin = to_c(decode(event->aim.origin)),
                   .direction = to_c(decode(event->aim.direction)),
                   .tag = head.tag,
                   .values = to_c(head.values, game_.weapons[head.weapon])};
        event_.launch = &launch_;
    }
    return &event_;
}

void VerdictBuffer::add(const RuledContact& ruled, MatchTime used) {
    const Contact& contact = ruled.contact;
    contacts_.push_back({.point = to_c(decode(contact.point)),
                         .normal = to_c(decode(contact.normal)),
                         .facing = to_c(decode(contact.facing)),
                         .distance = contact.distance_m,
                         .damage = contact.damage,
                         .dealt = ruled.dealt,
                         .health = ruled.health,
                         .time = used.fractions + contact.delay,
                         .entity = static_cast<hantei_entity>(contact.entity),
                         .life = contact.life,
                         .flags = contact.flags,
                         .kind = static_cast<hantei_contact_kind>(contact.kind),
                         .hit = is_hit(contact.kind),
                         .pellet = contact.pellet,
                         .rig = contact.rig,
                         .capsule = capsule_index(contact.part),
                         .group = contact.group,
                         .material = contact.material,
                         .part = contact.part,
                         .part_health = ruled.part.health,
                         .broke = ruled.part.has_broken()});
}

const hantei_verdict* VerdictBuffer::finish(const VerdictHead& head, bool differs) {
    verdict_ = {.number = head.number,
                .player = static_cast<hantei_player>(head.player),
                .attacker = static_cast<hantei_entity>(head.attacker),
                .weapon = head.weapon,
                .outcome = static_cast<hantei_outcome>(head.outcome),
                .reason = static_cast<hantei_reason>(head.reason),
                .asked = head.asked.fractions,
                .used = head.used.fractions,
                .contacts = contacts_.data(),
                .contact_count = static_cast<std::uint32_t>(contacts_.size()),
                .pellets = pellets_.data(),
                .pellet_count = static_cast<std::uint32_t>(pellets_.size()),
                .clamped = head.clamped,
                .inexact = static_cast<bool>(head.inexact),
                .disputed = head.disputed,
                .differs = differs,
                .summary = head.is_summary,
                .tag = head.tag,
                .values = to_c(head.values, game_.weapons[head.weapon])};
    return &verdict_;
}

}  // namespace hantei::capi

using namespace hantei;
using namespace hantei::capi;

hantei_status hantei_attack_init(hantei_attack* attack, size_t size) {
    return call(__func__, {attack}, [&]() -> CallResult { return initialise(attack, size); });
}

const char* hantei_outcome_name(hantei_outcome outcome) {
    return name(static_cast<Outcome>(std::min<hantei_outcome>(outcome, UINT8_MAX)));
}

const char* hantei_reason_name(hantei_reason reason) {
    return name(static_cast<Reason>(std::min<hantei_reason>(reason, UINT8_MAX)));
}
