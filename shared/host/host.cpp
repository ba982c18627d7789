#include "shared/host/host.hpp"

#include "shared/formats/game_file/game_file.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

constexpr std::size_t max_awaited = 8192;
/// Beyond this many for each of the game's players, the tally that has been idle longest is forgotten.
constexpr std::size_t records_per_player = 4;

}  // namespace

Host::Host(const Game& game, HostSettings settings, std::uint64_t identity, Random seeds)
    : game_(game),
      settings_(std::move(settings)),
      history_(game.rigs, history_shape(game.rules)),
      clock_(game.rules.time),
      channel_(game, *this, events_, identity),
      stream_(game, channel_),
      channels_(game, Deployment::sidecar, seeds, Random(identity)) {
    if (settings_.embedded)
        match_ = std::make_unique<Match>(game, [this](const Verdict& verdict) { publish(verdict); });
    if (match_ && settings_.record) {
        recorder_ = std::make_unique<Recorder>(Opening{}, encode_game(game), settings_.record);
        match_->observe(*recorder_);
    }
    awaited_.reserve(max_awaited);
    records_.reserve(records_per_player * (game.rules.max_players + 1));
}

void Host::update(Instant now) {
    now_ = std::max(now_, now);
    if (match_) match_->wait(now_);
    if (recorder_) recorder_->flush_if_due(now_);
    channel_.update(now_);
    if (channel_.is_packet_due(now_)) {
        ClientPacket packet;
        channel_.send(packet, now_);
    }
    // While the game is paused no tick comes to carry the orders.
    clock_.is_running(now_) ? stream_.resend(now_) : stream_.flush(now_);
    answer_players();
}

Failure Host::open_tick(Tick tick, Instant now) {
    if (open_tick_) return {Code::not_allowed, "the tick before this one has not been closed"};
    if (tick < Tick{0} || tick >= max_tick)
        return {Code::invalid_argument, "a tick must lie from 0 up to 2^40"};
    now_ = std::max(now_, now);
    if (tick <= history_.newest_tick()) {
        history_.clear();
        begin_epoch(epoch_);
    } else if (const auto newest = clock_.newest()) {
        if (has_lost_time(tick - *newest)) begin_epoch(epoch_);
    }
    open_tick_ = tick;
    return {};
}

Failure Host::pose(const PoseView& pose) {
    if (!open_tick_) return {Code::not_allowed, "no tick is open"};
    const auto stored = history_.store(*open_tick_, pose);
    if (stored) return {};
    const PoseProblem problem = stored.error();
    return {problem == PoseProblem::too_many_bodies ? Code::full : Code::invalid_argument, describe(problem)};
}

Failure Host::close_tick() {
    if (!open_tick_) return {Code::not_allowed, "no tick is open"};
    const Tick tick = *open_tick_;
    open_tick_.reset();
    history_.close(tick);
    clock_.close(tick, now_);

    const bool is_snapshot = settings_.broadcast && tick.number % game_.rules.time.snapshot_interval() == 0;
    // Without a server the game goes on, and attacks on the ticks that it missed are refused.
    const bool is_streamed = stream_.has_room_for_tick();
    for_each_part(history_, epoch_, tick, [&](const Samples& part) {
        if (match_) match_->apply(now_, part);
        if (is_streamed) stream_.add(part);
        if (is_snapshot) settings_.broadcast(encode(part));
    });
    stream_.flush(now_);
    channels_.release_batch(now_);
    answer_players();
    return {};
}

Failure Host::set_health(const SetHealth& change) {
    if (!game_.rules.damage.enabled) return {Code::not_allowed, "this game has no damage layer"};
    if (const Failure failure = check_can_order()) return failure;
    order(change);
    return {};
}

bool Host::has_lost_time(std::int64_t ticks) {
    const TimeRules& rules = game_.rules.time;
    const Nanos silence = clock_.silence(now_);
    const Nanos late =
        silence - rules.tick_rate.nanos(Duration::ticks(std::min<std::int64_t>(ticks, INT32_MAX)));
    if (lag_ <= rules.max_future) lagging_since_ = now_;
    // Clients slew back by 5 %, and so absorb a little less than that by themselves.
    lag_ = std::max(lag_ + late - silence / 25, Nanos{0});
    // A host that is catching up gets the time to do so.
    return late > rules.max_stall || (lag_ > rules.max_future && now_ - lagging_since_ >= rules.max_stall);
}

void Host::begin_epoch(Epoch after) {
    lag_ = {};
    epoch_ = Epoch{static_cast<std::uint32_t>(after) + 1};
    clock_.reset();
    for (Record& record : records_) {
        record.dated = {};
    }
}

Failure Host::check_can_order() const {
    if (match_)
        return events_.has_room() ? Failure{} : Failure{Code::full, "the host's events have not been polled"};
    if (channel_.seat() == ChannelId::none) return {Code::not_ready, "the host has not connected yet"};
    if (!stream_.has_room_for_order() || awaited_.size() == max_awaited) {
        return {Code::full, "too much is waiting for the server"};
    }
    return {};
}

void Host::order(const MatchCommand& order) {
    if (match_) return match_->apply(now_, order);
    stream_.add(order);
    const auto* submit = std::get_if<Submit>(&order);
    if (submit != nullptr && submit->attack.steers == 0)
        awaited_.push_back(head_of(submit->player, submit->attack));
}

void Host::publish(const Verdict& verdict) {
    events_.push(verdict);
    record_of(verdict.head.player).tally.add(verdict.head);
    channels_.post(verdict, now_);
}

void Host::answer_players() {
    while (PeerState* seat = channels_.take_fallen_behind()) {
        channels_.hasten(*seat, now_);
    }
    channels_.flush(now_, {epoch_, clock_.stamp(now_), channel_.judge()},
                    [&](const PeerState& seat, Bytes packet, bool /*is_followed*/) {
                        settings_.send_to_player(seat.player(), packet);
                    });
}

Host::Record& Host::record_of(PlayerId player) {
    const auto known =
        std::find_if(records_.begin(), records_.end(), [&](const Record& r) { return r.player == player; });
    const auto by_use = [](const Record& a, const Record& b) { return a.used_at < b.used_at; };
    if (known == records_.end() && records_.size() == records_.capacity()) {
        records_.erase(std::min_element(records_.begin(), records_.end(), by_use));
        return record_of(player);
    }
    Record& record = known != records_.end() ? *known : records_.emplace_back(Record{player});
    record.used_at = now_;
    return record;
}

const Tally& Host::tally(PlayerId player) const {
    static constexpr Tally none;
    const auto known =
        std::find_if(records_.begin(), records_.end(), [&](const Record& r) { return r.player == player; });
    return known == records_.end() ? none : known->tally;
}

void Host::on_welcome(const ServerPacket& packet, bool resumed) {
    if (resumed) return;
    stream_.restart();
    for (const VerdictHead& head : awaited_) {
        publish(unanswered(head));
    }
    awaited_.clear();
    // The match may have had another host, whose ticks and epochs its players still go by.
    if (packet.epoch != Epoch::none) begin_epoch(std::max(epoch_, packet.epoch));
    for (const auto& seat : channels_.seats()) {
        stream_.add(seat->terms);
    }
}

void Host::on_packet(const ServerPacket& packet, std::optional<Nanos> /*rtt*/, Instant /*now*/) {
    stream_.acknowledge(packet.stream);
}

bool Host::on_verdict(const Verdict& verdict, Instant now) {
    if (!events_.has_room()) return false;
    now_ = std::max(now_, now);
    const VerdictHead& head = verdict.head;
    const auto& welcome = channel_.welcome();
    if (head.player == PlayerId::host || (welcome && welcome->deployment == Deployment::sidecar)) {
        // These attacks all went through this host. One that it does not await has had its final word, or
        // was an earlier host's, whose numbers this one uses again.
        const auto awaited = std::find_if(awaited_.begin(), awaited_.end(), [&](const VerdictHead& other) {
            return other.player == head.player && other.number == head.number && other.asked == head.asked;
        });
        if (awaited == awaited_.end()) return true;
        if (head.is_final()) awaited_.erase(awaited);
    }
    publish(verdict);
    return true;
}

}  // namespace hantei
