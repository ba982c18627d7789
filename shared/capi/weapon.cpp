#include "shared/capi/weapon.hpp"

#include "base/core/number_text.hpp"
#include "shared/capi/game.hpp"
#include "shared/game/filled_in.hpp"

namespace hantei::capi {
namespace {

static_assert(HANTEI_CREDITED == credited_bit && HANTEI_UNLIMITED == unlimited_ammo);

// Each in the order of `Varied`.
constexpr std::array value_members{&hantei_values::spread_degrees, &hantei_values::speed_mps,
                                   &hantei_values::range_m,        &hantei_values::damage_scale,
                                   &hantei_values::play_rate,      &hantei_values::cooldown_ms};
constexpr std::array bound_members{&hantei_bounds::spread_degrees, &hantei_bounds::speed_mps,
                                   &hantei_bounds::range_m,        &hantei_bounds::damage_scale,
                                   &hantei_bounds::play_rate,      &hantei_bounds::cooldown_ms,
                                   &hantei_bounds::added_speed_mps};

Failure bad_value(const std::string& key, const std::string& why) {
    return failure_of(Failure::Code::invalid_argument, (key + ": " + why).c_str());
}

Failure lacks(const Weapon& weapon, const char* key) {
    return bad_value(key, '"' + weapon.name + "\" has no such value, so leave it at its default");
}

CallResult check_value(const Weapon& weapon, Varied value, double number) {
    if (!own_value(weapon, value)) return lacks(weapon, name(value));
    const Interval limits = limits_of(value);
    if (number >= limits.low && number <= limits.high) return {};
    return bad_value(name(value), out_of_range(number, limits.low, limits.high));
}

}  // namespace

Result<WeaponIndex, Failure> checked_weapon(std::uint32_t weapon, const Game& game) {
    if (weapon >= game.weapons.size()) return invalid("the game has no weapon with this index");
    return static_cast<WeaponIndex>(weapon);
}

Result<WeaponIndex, Failure> checked_charging(std::uint32_t weapon, const Game& game) {
    const auto index = checked_weapon(weapon, game);
    if (index && !game.weapons[*index].charge)
        return Failure{Failure::Code::not_allowed, "this weapon has no charge in game.toml"};
    return index;
}

Result<std::optional<WeaponIndex>, Failure> checked_or_any(std::uint32_t weapon, const Game& game) {
    if (weapon == HANTEI_ANY) return std::optional<WeaponIndex>();
    const auto index = checked_weapon(weapon, game);
    if (!index) return index.error();
    return std::optional(*index);
}

Result<AttackValues, Failure> checked(const hantei_values& given, const Weapon& weapon) {
    AttackValues values;
    for (std::size_t i = 0; i < value_members.size(); ++i) {
        const double number = given.*value_members[i];
        if (number < 0) continue;
        if (const CallResult valid = check_value(weapon, all_varied[i], number); !valid) return valid.error();
        values.given[i] = static_cast<float>(number);
    }
    if (!(given.charge_ms < 0)) {
        if (!weapon.charge) return lacks(weapon, "charge_ms");
        if (std::isnan(given.charge_ms)) return invalid("charge_ms must be a number");
        values.charge_ms = static_cast<float>(std::min(given.charge_ms, max_charge_ms));
    }
    if (const Vec3 added = from_c(given.added_velocity); added != Vec3(0)) {
        // The margin keeps the rounded vector within the limit too.
        const CallResult valid = check_value(weapon, Varied::added_speed_mps, length(added) * (1 + 1e-6));
        if (!valid) return valid.error();
        values.added_velocity = {static_cast<float>(added.x), static_cast<float>(added.y),
                                 static_cast<float>(added.z)};
    }
    return values;
}

Result<ValueBounds, Failure> checked(const hantei_bounds* given, const Weapon& weapon) {
    ValueBounds bounds;
    if (given == nullptr) return bounds;
    const auto read = read_def(given);
    if (!read) return read.error();
    for (std::size_t i = 0; i < bound_members.size(); ++i) {
        const hantei_interval interval = (*read).*bound_members[i];
        if (interval.low < 0 && interval.high < 0) continue;
        const Varied value = all_varied[i];
        const auto own = bounds_of(weapon, value);
        if (!own) return lacks(weapon, name(value));
        if (!(interval.low <= interval.high)) return bad_value(name(value), "low must be at most high");
        const double low = std::max(interval.low, own->low), high = std::min(interval.high, own->high);
        if (static_cast<float>(std::min(low, 1e30)) > static_cast<float>(std::max(high, -1.0))) {
            return bad_value(name(value), "no attack could pass, since the weapon's own bounds are " +
                                              number_text(own->low) + " to " + number_text(own->high));
        }
        // Rounded as on the wire, so that an embedded match and its replay agree.
        bounds[value] = {static_cast<float>(low), static_cast<float>(high)};
    }
    return bounds;
}

Result<EndAttacks, Failure> checked(const hantei_end_def* given, const Game& game) {
    const auto read = read_def(given);
    if (!read) return read.error();
    if (read->how > HANTEI_INTERRUPT)
        return invalid("how must be HANTEI_CANCEL, HANTEI_DETONATE or HANTEI_INTERRUPT");
    const auto weapon = checked_or_any(read->weapon, game);
    if (!weapon) return weapon.error();
    EndAttacks end{static_cast<Ending>(read->how), std::nullopt, {.weapon = *weapon}};
    if (read->player != HANTEI_ANY) end.player = PlayerId{read->player};
    if (read->attacker != HANTEI_ANY) end.which.attacker = EntityId{read->attacker};
    if (read->number != 0) end.which.number = read->number;
    return end;
}

hantei_values to_c(const AttackValues& values, const Weapon& weapon) {
    hantei_values filled{.charge_ms = weapon.charge ? charge_ms_of(weapon, values) : -1,
                         .added_velocity = to_c(values.velocity())};
    for (std::size_t i = 0; i < value_members.size(); ++i) {
        filled.*value_members[i] =
            values.find(all_varied[i]).value_or(own_value(weapon, all_varied[i]).value_or(-1));
    }
    return filled;
}

hantei_bounds bounds_to_c(const Weapon& weapon) {
    hantei_bounds bounds{.size = sizeof(hantei_bounds)};
    for (std::size_t i = 0; i < bound_members.size(); ++i) {
        const Interval interval = bounds_of(weapon, all_varied[i]).value_or(Interval{-1, -1});
        bounds.*bound_members[i] = {interval.low, interval.high};
    }
    return bounds;
}

hantei_weapon_info describe_weapon(WeaponIndex index, const Game& game, const hantei_bounds& bounds) {
    const Weapon& weapon = game.weapons[index];
    const auto pellets = pellet_rules(weapon);
    const Explosion explosion = explosion_of(weapon).value_or(Explosion{});
    hantei_weapon_info info{.name = weapon.name.c_str(),
                            .kind = static_cast<hantei_weapon_kind>(weapon.kind.index()),
                            .slot = weapon.slot ? std::uint32_t{*weapon.slot} : index,
                            .targets = static_cast<hantei_targets>(targets_of(weapon, game.rules)),
                            .pellets = pellets ? pellets->pellets : 0U,
                            .damage = weapon.damage,
                            .values = to_c({}, weapon),
                            .bounds = &bounds,
                            .defence_ms = static_cast<double>(weapon.defence.count()),
                            .explosion_radius_m = explosion.radius_m,
                            .explosion_damage = explosion.damage,
                            .can_steer = is_steered(weapon),
                            .can_end = is_guided(weapon),
                            .is_move = is_move(weapon)};
    const auto describe_kind = [&]<typename Kind>(const Kind& kind) {
        if constexpr (!std::is_same_v<Kind, ExplosionWeapon>) info.radius_m = kind.radius_m;
        if constexpr (requires { kind.duration; })
            info.duration_ms = static_cast<double>(kind.duration.count());
        if constexpr (std::is_same_v<Kind, ProjectileWeapon>) {
            info.gravity_mps2 = kind.gravity_mps2;
            info.drag_per_m = kind.drag_per_m;
            info.lifetime_ms = static_cast<double>(kind.lifetime.count());
        }
        if constexpr (std::is_same_v<Kind, MeleeWeapon>)
            info.hit_stop_ms = static_cast<double>(kind.hit_stop.count());
    };
    std::visit(describe_kind, weapon.kind);
    return info;
}

void list_live_attacks(LiveTracker& tracker, MatchTime time, std::vector<hantei_live_attack>& list,
                       const hantei_live_attack** attacks, std::uint32_t* count) {
    list.clear();
    tracker.for_each(time, [&](const VerdictHead& head, const AttackPlace& place, MatchTime at) {
        list.push_back({.number = head.number,
                        .tag = head.tag,
                        .player = static_cast<hantei_player>(head.player),
                        .attacker = static_cast<hantei_entity>(head.attacker),
                        .weapon = head.weapon,
                        .pellet = place.pellet,
                        .position = to_c(place.position),
                        .velocity = to_c(place.velocity),
                        .time = at.fractions,
                        .carrier = static_cast<hantei_entity>(place.carrier)});
    });
    *attacks = list.data();
    *count = static_cast<std::uint32_t>(list.size());
}

}  // namespace hantei::capi

using namespace hantei;
using namespace hantei::capi;

hantei_status hantei_bounds_init(hantei_bounds* bounds, size_t size) {
    return call(__func__, {bounds}, [&]() -> CallResult { return initialise(bounds, size); });
}

hantei_status hantei_end_def_init(hantei_end_def* end, size_t size) {
    return call(__func__, {end}, [&]() -> CallResult { return initialise(end, size); });
}

hantei_status hantei_game_weapon(const hantei_game* game, uint32_t weapon, const hantei_weapon_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        if (weapon >= self.weapons.size())
            return Failure{Failure::Code::not_found, "the index is past the end of the list"};
        *info = &self.weapons[weapon];
        return {};
    });
}
