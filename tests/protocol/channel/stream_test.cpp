#include "protocol/channel/stream.hpp"

#include <map>
#include <variant>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Its number, and then bytes that follow from it. The lengths differ, and the last byte is not zero.
Payload payload_of(std::uint64_t sequence) {
    std::array<std::uint8_t, 8> number{};
    store_little_endian(number.data(), sequence);
    Payload payload = copy_payload(number);
    for (std::uint64_t i = 0; i <= sequence % 23; ++i) {
        payload.push_back(static_cast<std::uint8_t>(sequence * 31 + i * 7) | 1);
    }
    return payload;
}

bool is_padded_copy(Bytes copy, Bytes original) {
    return copy.size() >= original.size() && std::ranges::equal(copy.first(original.size()), original) &&
           std::ranges::all_of(copy.subspan(original.size()), [](std::uint8_t byte) { return byte == 0; });
}

/// A sender that makes a tick of payloads every 16 ms, and its receiver.
struct Wire {
    struct Row {
        Parity parity;
        Payload bytes;
    };

    Wire(std::uint64_t seed, std::uint32_t window) : dice(seed), receiver(window) {}

    void run(int ticks, std::size_t per_tick) {
        for (int ms = 0; ms < 16 * ticks; ++ms, now += Millis(1)) {
            if (ms % 16 == 0) send_tick(per_tick);
            bool has_heard = false;
            for (; !up.empty() && up.begin()->first <= now; has_heard = true) {
                std::visit([this](const auto& item) { receive(item); }, up.extract(up.begin()).mapped());
            }
            if (has_heard) carry(down, receiver.ack());
            while (!down.empty() && down.begin()->first <= now) {
                sender.acknowledge(down.extract(down.begin()).mapped(), now, rtt);
            }
        }
    }

    void send_tick(std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            REQUIRE(sender.room() > 0);
            sender.push(payload_of(sender.next_sequence()), i + 1 == count);
            pushed_at.push_back(now);
        }
        const auto send = [&](Bytes payload) {
            ++payloads_sent;
            most_ahead = std::max(
                most_ahead,
                static_cast<std::int64_t>(load_little_endian<std::uint64_t>(payload.data()) - delivered));
            carry(up, copy_payload(payload));
        };
        const auto send_parity = [&](const Parity& parity) {
            ++rows_sent;
            carry(up, Row{parity, copy_payload(parity.bytes)});
        };
        sender.flush(now, {rtt + 2 * jitter, rtt + 2 * jitter + Millis(30), send, send_parity});
    }

    void carry(auto& link, const auto& item) {
        if (dice.chance(loss)) return;
        do {
            link.emplace(now + rtt / 2 + Millis(dice.below(jitter.count() + 1)), item);
        } while (dice.chance(duplication));
    }

    void receive(const Payload& payload) {
        const auto sequence = load_little_endian<std::uint64_t>(payload.data());
        if (receiver.receive(sequence, payload) == StreamReceiver::Arrival::in_order) deliver(payload);
        deliver_held();
    }
    void receive(const Row& row) {
        receiver.receive({row.parity.first, row.parity.count, row.parity.row, row.bytes});
        deliver_held();
    }
    void deliver_held() {
        for (Bytes held = receiver.take_next(); !held.empty(); held = receiver.take_next()) {
            deliver(held);
        }
    }
    void deliver(Bytes payload) {
        wrong += is_padded_copy(payload, payload_of(delivered)) ? 0 : 1;
        held_back += now - pushed_at.at(delivered++) > rtt / 2 + jitter ? 1 : 0;
    }

    Dice dice;
    Instant now;
    Millis rtt{80}, jitter{0};
    double loss = 0, duplication = 0;
    StreamSender sender{8192, {8000, 128}};
    StreamReceiver receiver;
    std::multimap<Instant, std::variant<Payload, Row>> up;
    std::multimap<Instant, StreamAck> down;
    std::vector<Instant> pushed_at;
    std::uint64_t payloads_sent = 0, rows_sent = 0, delivered = 0, wrong = 0;
    /// How many were delivered later than the link alone explains.
    std::uint64_t held_back = 0;
    /// How far beyond the next payload to be delivered the sender has gone.
    std::int64_t most_ahead = 0;
};

}  // namespace

TEST_CASE("any rows of a group rebuild as many of its payloads") {
    Dice dice(1);
    for (int round = 0; round < 300; ++round) {
        const std::size_t size = 1 + dice.below(max_parity_group);
        std::vector<std::size_t> lost;
        std::vector<ParitySum> sums;
        for (std::uint8_t row = 0; row < max_parity_rows; ++row) {
            const std::size_t column = dice.below(size);
            if (dice.one_in(3) || std::ranges::count(lost, column) > 0) continue;
            lost.push_back(column);
            sums.push_back({row, {}});
        }
        // The rows of a group whose other payloads have been taken out again.
        for (ParitySum& sum : sums) {
            for (const std::size_t column : lost) {
                sum.add(column, payload_of(round + column));
            }
        }
        rebuild(sums, lost);
        for (std::size_t i = 0; i < lost.size(); ++i) {
            REQUIRE(is_padded_copy(sums[i].bytes, payload_of(round + lost[i])));
        }
    }
}

TEST_CASE("parity is the documented sum") {
    // In this field 0x1B times 0x80 is 1, and 2 times 0x1B is 0x36.
    ParitySum sum;
    sum.add(0, std::array<std::uint8_t, 3>{0x80, 1, 2});
    CHECK(sum.bytes == Payload{1, 0x1B, 0x36});
}

TEST_CASE("a stream delivers each payload once and in order through loss, repeats and reordering") {
    Wire wire(GENERATE(range(1, 6)), GENERATE(64, 2048));
    wire.rtt = Millis(20);
    wire.jitter = Millis(25);
    wire.loss = 0.3;
    wire.duplication = 0.1;
    wire.run(100, GENERATE(1, 7, 70));
    wire.run(3000, 0);
    CHECK(wire.delivered == wire.pushed_at.size());
    CHECK(wire.wrong == 0);
}

TEST_CASE("on a clean link a stream sends each payload once, and no parity") {
    Wire wire(1, 2048);
    wire.run(200, 27);
    wire.run(20, 0);
    CHECK(wire.delivered == 200 * 27);
    CHECK(wire.payloads_sent == wire.delivered);
    CHECK(wire.rows_sent == 0);
}

TEST_CASE("on a lossy link hardly any payload waits for a resend, and parity stops when the loss does") {
    const std::size_t per_tick = GENERATE(4, 27);
    Wire wire(2, 2048);
    wire.loss = GENERATE(0.005, 0.02);
    wire.run(500, per_tick);
    wire.held_back = wire.rows_sent = 0;
    wire.run(2000, per_tick);
    CHECK(wire.wrong == 0);
    CHECK(wire.held_back < 2000 * per_tick / 50);
    CHECK(wire.rows_sent <= 2000 * (2 + per_tick / 8));

    wire.loss = 0;
    wire.run(3500, per_tick);
    wire.rows_sent = 0;
    wire.run(100, per_tick);
    CHECK(wire.rows_sent == 0);
}

TEST_CASE("a sender keeps within the receiver's window") {
    Wire wire(3, 100);
    wire.loss = 0.05;
    wire.run(50, 40);
    CHECK(wire.most_ahead > 64);
    CHECK(wire.most_ahead < 100);
}

TEST_CASE("an outage is not met with a flood, and the stream has caught up soon after it") {
    Wire wire(4, 2048);
    wire.run(50, 27);
    wire.loss = 1;
    wire.run(30, 27);
    CHECK(wire.payloads_sent < 80 * 27 + 30);
    wire.loss = 0;
    wire.run(40, 27);
    wire.held_back = 0;
    wire.run(50, 27);
    CHECK(wire.held_back == 0);
    CHECK(wire.delivered > 160 * 27);
}

TEST_CASE("an acknowledgement of what was never sent frees nothing") {
    StreamSender sender(4, {});
    sender.push(std::array<std::uint8_t, 1>{7}, true);
    sender.acknowledge({1, {~std::uint64_t{0}}}, {}, {});
    sender.acknowledge({UINT64_MAX, {}}, {}, {});
    CHECK(sender.room() == 3);
}

TEST_CASE("a payload is taken once, and early only when the one that it follows has been taken") {
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        constexpr std::size_t count = 60;
        std::vector<std::uint16_t> follows;
        std::vector<std::size_t> arrivals;
        for (std::size_t i = 0; i < count; ++i) {
            follows.push_back(static_cast<std::uint16_t>(dice.below(12)));
            for (int copy = 0; copy < 2; ++copy) {
                arrivals.insert(arrivals.begin() + dice.below(arrivals.size() + 1), i);
            }
        }
        std::vector<bool> has_arrived(count), is_taken(count);
        const auto may_be_taken = [&](std::size_t i) {
            const bool is_next = std::all_of(
                is_taken.begin(), is_taken.begin() + static_cast<std::ptrdiff_t>(i), std::identity());
            return !is_taken[i] &&
                   (is_next || (follows[i] != 0 && (follows[i] > i || is_taken[i - follows[i]])));
        };
        const auto number_of = [](Bytes payload) {
            return load_little_endian<std::uint64_t>(payload.data());
        };
        const auto take = [&](std::size_t i) {
            REQUIRE(may_be_taken(i));
            is_taken[i] = true;
        };

        StreamReceiver receiver(StreamAck::least_window);
        for (const std::size_t arrival : arrivals) {
            has_arrived[arrival] = true;
            if (receiver.receive(arrival, payload_of(arrival)) == StreamReceiver::Arrival::in_order)
                take(arrival);
            for (Bytes next; !(next = receiver.take_next()).empty();) {
                take(number_of(next));
            }
            for (Bytes early; !(early = receiver.peek_early([&](Bytes held) {
                                   return follows[number_of(held)];
                               })).empty();) {
                take(number_of(early));
                receiver.take_early();
            }
            for (std::size_t i = 0; i < count; ++i) {
                REQUIRE_FALSE((has_arrived[i] && may_be_taken(i)));
            }
        }
        CHECK(receiver.ack().next == count);
    }
}
