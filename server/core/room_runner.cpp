#include "server/core/room_runner.hpp"

namespace hantei {
namespace {

/// About the longest that one match keeps the others waiting, since a piece of work is seldom as long.
constexpr std::chrono::microseconds slice{100};

/// What a full match sends in the time that an attack can wait for its ticks.
std::size_t backlog_capacity(const Game& game) {
    const TimeRules& time = game.rules.time;
    const auto each = static_cast<std::size_t>(2 * time.packet_hz * time.max_view_age.count() / 1000 + 1);
    return host_stream_window(game) + std::min<std::size_t>(each * game.rules.max_players, 8192);
}

}  // namespace

RoomRunner::RoomRunner(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random,
                       Instant now, AttackTimes& times)
    : room_(first, std::move(game), random, now, times), backlog_(backlog_capacity(room_.game())) {}

bool RoomRunner::receive(Slot slot, std::uint64_t session, Bytes payload, const Turn& turn) {
    if (is_behind_) {
        if (backlog_.room() == 0) return false;
        Waiting& waiting = backlog_.push_back();
        waiting.payload.assign(payload.data(), payload.size());
        waiting.slot = slot;
        waiting.session = session;
        waiting.arrival = turn.now;
        return true;
    }
    if (std::exchange(round_, turn.round) != turn.round) used_ = {};
    last_arrival_ = turn.now;
    bool is_delivered = false;
    run(turn, [&] {
        if (!std::exchange(is_delivered, true)) turn.deliver(slot, session, payload, turn.now);
        return room_.work(turn.now, turn.out);
    });
    // A flood of small messages uses up a slice too.
    is_behind_ = is_behind_ || used_ >= slice;
    return true;
}

void RoomRunner::resume(const Turn& turn) {
    used_ = {};
    std::optional<Instant> updated_at;
    run(turn, [&] {
        // Work belongs to the input that led to it, so with a backlog the room's time stands still meanwhile.
        if (backlog_.empty()) worked_at_ = turn.now;
        if (room_.work(std::max(worked_at_, last_arrival_), turn.out)) return true;
        const Instant at = present(turn.now);
        // Datagrams that were read together are taken together, before the timers that are due by then.
        const bool is_read_with_last = !backlog_.empty() && at == last_arrival_;
        if (at >= room_.next_due() && updated_at != at && !is_read_with_last) {
            updated_at = last_arrival_ = at;
            room_.update(at);
            return true;
        }
        if (backlog_.empty()) return false;
        last_arrival_ = at;
        turn.deliver(backlog_[0].slot, backlog_[0].session, backlog_[0].payload, at);
        backlog_.pop_front();
        return true;
    });
}

void RoomRunner::run(const Turn& turn, FunctionRef<bool()> piece) {
    const auto read = [&] { return turn.stopwatch ? turn.stopwatch() : Instant{}; };
    Instant before = read();
    do {
        is_behind_ = piece();
        const Instant after = read();
        used_ += after - std::exchange(before, after);
    } while (is_behind_ && used_ < slice);
}

}  // namespace hantei
