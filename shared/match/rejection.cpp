#include "shared/match/rejection.hpp"

namespace hantei {

Reason Rejection::reason() const {
    switch (rule) {
        case Rule::none: return Reason::none;
        case Rule::unknown_player:
        case Rule::not_owner: return Reason::not_owner;
        case Rule::old_epoch: return Reason::old_epoch;
        case Rule::no_tick_yet:
        case Rule::host_stalled:
        case Rule::host_lost:
        case Rule::attacker_stale:
        case Rule::tick_not_closed:
        case Rule::player_left: return Reason::no_pose;
        case Rule::fire_below_floor: return Reason::fire_below_floor;
        case Rule::view_below_floor: return Reason::view_below_floor;
        case Rule::fire_in_future: return Reason::fire_in_future;
        case Rule::view_after_fire: return Reason::view_after_fire;
        case Rule::view_too_old: return Reason::view_too_old;
        case Rule::pair_too_wide:
        case Rule::hold_too_long: return Reason::bad_view;
        case Rule::cooldown: return Reason::cooldown;
        case Rule::no_attacker: return Reason::no_attacker;
        case Rule::killed:
        case Rule::killed_without_trades:
        case Rule::not_alive: return Reason::dead;
        case Rule::weapon_not_held: return Reason::weapon_not_held;
        case Rule::origin_too_far: return Reason::origin_too_far;
        case Rule::origin_behind_wall: return Reason::origin_behind_wall;
        case Rule::too_many_parked: return Reason::too_many_parked;
        case Rule::too_many_live: return Reason::too_many_live;
    }
    return Reason::none;
}

}  // namespace hantei
