#include "client-sim/match/foreign_bot.hpp"

#include "client-sim/oracle/screen.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr Millis input_interval{33};
constexpr std::size_t max_commands = 32;
/// Of each new measurement, in a running mean.
constexpr double smoothing = 0.1;

// What a game of this kind might put on the wire. Its clients animate the bodies themselves.
constexpr std::size_t header_bytes = 16, body_bytes = 24, command_bytes = 40;

hantei_time to_time(double ticks) {
    return std::llround(ticks * HANTEI_TICK);
}

double smoothed(const std::optional<double>& mean, double value) {
    return mean ? glm::mix(*mean, value, smoothing) : value;
}

}  // namespace

ForeignBot::ForeignBot(Stage& stage, hantei_player id, Host& host)
    : Player(stage, id),
      host_(host),
      fighter_(stage, host.actor(id), true),
      dice_(stage.dice(RandomStream::spread, id)) {
    if (stage.scenario.claw) dodger_.emplace(stage, host, link(), id, false);
}

void ForeignBot::snapshot_made(const std::shared_ptr<const Snapshot>& snapshot) {
    const std::size_t size = header_bytes + body_bytes * snapshot->bodies.size();
    const Update update{snapshot, relay_state_.next_sequence, stage_.now(), relay_state_.rtt_ms.value_or(-1)};
    with_host.down += size;
    link().send_down(size, [this, update] { take(update); });
}

void ForeignBot::take(const Input& input) {
    relay_state_.rtt_ms =
        smoothed(relay_state_.rtt_ms, std::max(to_ms(stage_.now() - input.echo - input.held), 0.0));
    for (const Command& command : input.commands) {
        if (command.sequence == relay_state_.next_sequence && relay(command)) ++relay_state_.next_sequence;
    }
    host_.update();
}

bool ForeignBot::relay(const Command& command) {
    const Act& act = command.act;
    std::vector<hantei_vec3> pellets(act.pellets.size());
    std::transform(act.pellets.begin(), act.pellets.end(), pellets.begin(), to_c);
    hantei_relay_def relay;
    hantei_relay_def_init(&relay, sizeof relay);
    relay.player = id();
    relay.fire = command.fire;
    relay.view = command.view;
    relay.rtt_ms = relay_state_.rtt_ms.value_or(0);
    relay.pellets = pellets.data();
    relay.pellet_count = static_cast<std::uint32_t>(pellets.size());
    if (command.kind == Kind::begin_charge) return host_.charge(act.attacker, act.weapon, relay);
    relay.steers = command.kind == Kind::steer ? relay_state_.last_number : 0;

    const auto number = host_.attack(to_attack(act), relay);
    if (!number) return false;
    if (command.kind == Kind::steer) {
        stage_.ledger.steered(id(), relay_state_.last_number, {act.view, act.aim});
    } else {
        relay_state_.last_number = *number;
        stage_.ledger.made(id(), *number, act, nullptr, command.made);
    }
    return true;
}

std::size_t ForeignBot::attacks_in_hand() const {
    return static_cast<std::size_t>(
        std::count_if(commands_.begin(), commands_.end(), [&](const Command& command) {
            return command.kind == Kind::attack && command.sequence >= relay_state_.next_sequence;
        }));
}

void ForeignBot::take(const Update& update) {
    const std::int64_t tick = update.snapshot->tick;
    if (tick > snapshots_.newest_tick()) {
        newest_ = update;
        newest_arrival_ = uptime();
        offset_ticks_ = smoothed(offset_ticks_, static_cast<double>(tick) - local_ticks());
        std::erase_if(commands_,
                      [&](const Command& command) { return command.sequence < update.next_sequence; });
    }
    snapshots_.add(update.snapshot);
    snapshots_.forget_before(snapshots_.newest_tick() - stage_.scenario.time().tick_rate.hz);
}

void ForeignBot::frame() {
    if (!offset_ticks_) return;
    const std::uint64_t commands_before = next_sequence_;
    if (newest_.rtt_ms >= 0) {
        has_joined_ = true;
        move_clocks();
        if (dodger_ && stage_.is_playing) {
            draw();
            dodger_->see(look_, host_.own_time(uplink()));
        }
        if (stage_.is_playing && fighter_.begin_frame(host_.own_time(uplink()), to_ticks(clock_))) fight();
    }
    if (next_sequence_ != commands_before || uptime() - last_input_ >= input_interval) send_input();
}

double ForeignBot::local_ticks() const {
    return to_seconds(uptime()) * stage_.scenario.tick_hz() * stage_.options.time_scale;
}

/// Neither ever runs backward.
void ForeignBot::move_clocks() {
    const double hz = stage_.scenario.tick_hz(), arriving = local_ticks() + *offset_ticks_;
    const double drawable = std::min(arriving - to_seconds(stage_.scenario.time().interpolation) * hz,
                                     static_cast<double>(snapshots_.newest_tick()));
    clock_ = std::max(clock_, to_time(arriving + newest_.rtt_ms / 2000 * hz * stage_.options.time_scale));
    view_ = std::max(view_, to_time(drawable));
}

void ForeignBot::draw() {
    look_ = {to_ticks(view_), {}, {}};
    const Snapshot *from = snapshots_.at_or_before(view_ / HANTEI_TICK),
                   *to = snapshots_.after(view_ / HANTEI_TICK);
    if (from == nullptr) return;
    if (to == nullptr) to = from;
    const double span = static_cast<double>(std::max<std::int64_t>(to->tick - from->tick, 1));
    const double fraction = (look_.view - static_cast<double>(from->tick)) / span;
    for (const Sample& body : from->bodies) {
        const Figure figure(stage_.scenario.game->rigs[body.rig], body, to->find(body.entity), fraction);
        look_.sightings.push_back({body.entity, body.status, figure.root(), figure.eye(), body.rig});
        look_.drawn.push_back({body.entity, from->tick, to->tick, fraction});
    }
}

/// The game keeps the weapon's schedule itself, and stamps each shot with the clock of its frame.
void ForeignBot::fight() {
    draw();
    const auto move = fighter_.decide(look_);
    if (!move) return;
    const bool attacks = move->kind == Kind::attack;
    while (!attacks || fighter_.trigger().owes_shot()) {
        if (commands_.size() == max_commands) return fighter_.trigger().denied("full");
        Act act = fighter_.act_of(look_, *move, host_.tick_at(stage_.now()));
        if (attacks) act.pellets = scatter(move->aim.direction);
        commands_.push_back({next_sequence_++, move->kind, clock_, view_, std::move(act), stage_.now()});
        if (move->kind == Kind::begin_charge) fighter_.began_charge();
        if (!attacks || !fighter_.attacked()) return;
    }
}

/// The game's own pattern of spread, which its server would work out again from a shared seed.
std::vector<Vec3> ForeignBot::scatter(const Vec3& direction) {
    const PelletRules rules =
        pellet_rules(stage_.scenario.game->weapons[fighter_.weapon()]).value_or(PelletRules{});
    std::vector<Vec3> pellets(rules.spread_degrees > 0 ? rules.pellets : 0);
    for (Vec3& pellet : pellets) {
        const double off = glm::radians(rules.spread_degrees) * std::sqrt(dice_.unit()),
                     around = dice_.angle();
        pellet = looking(direction) *
                 Vec3(std::sin(off) * std::cos(around), std::sin(off) * std::sin(around), std::cos(off));
    }
    return pellets;
}

void ForeignBot::send_input() {
    last_input_ = uptime();
    const std::size_t size = header_bytes + command_bytes * commands_.size();
    with_host.up += size;
    link().send_up(
        size, [this, input = Input{commands_, newest_.sent, uptime() - newest_arrival_}] { take(input); });
}

}  // namespace hantei::sim
