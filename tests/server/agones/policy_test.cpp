#include "server/agones/policy.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace std::chrono_literals;

namespace {

using State = AgonesPolicy::State;
using Move = AgonesPolicy::Steps::Move;

/// A game server as Agones holds it, which takes the policy's steps twice a second.
struct Cluster {
    explicit Cluster(WhenEmpty when_empty = WhenEmpty::ready) : policy(8, 60s, when_empty) { run(1s); }

    void allocate() {
        seen.state = State::allocated;
        ++rooms.count;
    }

    void end_match() {
        --seen.running;
        ++seen.ended;
    }

    void run(Nanos time) {
        for (const Instant end = now + time; now < end; now += 500ms) {
            seen.rooms = has_counter ? std::optional(rooms) : std::nullopt;
            const AgonesPolicy::Steps steps = policy.decide(seen, now);
            if (!refuses) take(steps);
        }
    }

    void take(const AgonesPolicy::Steps& steps) {
        rooms.capacity = steps.capacity.value_or(rooms.capacity);
        rooms.count = std::min(rooms.count, rooms.capacity) + steps.count_diff;
        REQUIRE(rooms.count >= 0);
        REQUIRE(rooms.count <= rooms.capacity);
        if (!loses_answers) policy.counted();
        if (steps.move == Move::ready) seen.state = State::ready;
        if (steps.move == Move::allocate) seen.state = State::allocated;
        if (steps.move == Move::shut_down) seen.state = State::shutting_down;
    }

    AgonesPolicy policy;
    AgonesPolicy::Reading seen;
    AgonesPolicy::Rooms rooms{0, 10};
    bool has_counter = true, refuses = false, loses_answers = false;
    Instant now{1h};
};

}  // namespace

TEST_CASE("a new server is ready, with no more capacity than it can hold") {
    const Cluster cluster;
    CHECK(cluster.seen.state == State::ready);
    CHECK(cluster.rooms.capacity == 8);
}

TEST_CASE("a match is counted once from its allocation to its end, and then the server is free") {
    const auto when_empty = GENERATE(WhenEmpty::ready, WhenEmpty::shutdown);
    Cluster cluster(when_empty);
    cluster.allocate();
    cluster.run(10s);
    CHECK(cluster.rooms.count == 1);
    cluster.seen.running = 1;
    cluster.run(1h);
    CHECK(cluster.rooms.count == 1);
    CHECK(cluster.seen.state == State::allocated);
    cluster.end_match();
    cluster.run(1s);
    CHECK(cluster.rooms.count == 0);
    CHECK(cluster.seen.state == (when_empty == WhenEmpty::ready ? State::ready : State::shutting_down));
}

TEST_CASE("the end of one match leaves the room of another that is on its way") {
    Cluster cluster;
    cluster.allocate();
    cluster.seen.running = 1;
    cluster.run(1s);
    cluster.allocate();
    cluster.end_match();
    cluster.run(10s);
    CHECK(cluster.rooms.count == 1);
    CHECK(cluster.seen.state == State::allocated);
}

TEST_CASE("a room whose match never comes is given back") {
    Cluster cluster;
    cluster.allocate();
    cluster.run(59s);
    CHECK(cluster.rooms.count == 1);
    cluster.run(3s);
    CHECK(cluster.rooms.count == 0);
    CHECK(cluster.seen.state == State::ready);
}

TEST_CASE("a match that came with no allocation is counted, and keeps its server from being deleted") {
    Cluster cluster;
    cluster.seen.running = 2;
    cluster.run(1s);
    CHECK(cluster.rooms.count == 2);
    CHECK(cluster.seen.state == State::allocated);
}

TEST_CASE("a change that is refused, or whose answer is lost, is made exactly once") {
    Cluster cluster;
    // The third stays on its way.
    for (int match = 0; match < 3; ++match) {
        cluster.allocate();
    }
    cluster.seen.running = 2;
    cluster.run(1s);
    bool& fault = GENERATE(true, false) ? cluster.refuses : cluster.loses_answers;
    fault = true;
    cluster.end_match();
    cluster.run(5s);
    fault = false;
    cluster.run(1s);
    CHECK(cluster.rooms.count == 2);
}

TEST_CASE("a draining server has no capacity, and never returns to Ready") {
    Cluster cluster;
    cluster.allocate();
    cluster.seen.running = 1;
    cluster.seen.is_draining = true;
    cluster.run(1s);
    CHECK(cluster.rooms.capacity == 0);
    cluster.end_match();
    cluster.run(5min);
    CHECK(cluster.seen.state == State::allocated);
}

TEST_CASE("a retiring server has no free room, keeps those that are taken, and shuts down once empty") {
    Cluster cluster;
    for (int match = 0; match < 3; ++match) {
        cluster.allocate();
    }
    cluster.seen.running = 2;
    cluster.seen.is_retiring = true;
    const auto holds = [&](std::int64_t rooms) {
        cluster.run(1s);
        return cluster.seen.state == State::allocated && cluster.rooms.count == rooms &&
               cluster.rooms.capacity == rooms;
    };
    CHECK(holds(3));
    cluster.seen.is_retiring = GENERATE(true, false);
    cluster.end_match();
    cluster.run(1s);
    cluster.end_match();
    CHECK(holds(1));
    // The match that was on its way begins, and so does one with no allocation.
    cluster.seen.running = 2;
    CHECK(holds(2));
    cluster.end_match();
    cluster.end_match();
    cluster.run(1s);
    CHECK(cluster.seen.state == State::shutting_down);
}

TEST_CASE("a server that is labelled as it returns to Ready shuts down") {
    Cluster cluster;
    cluster.seen.is_retiring = true;
    cluster.run(1s);
    CHECK(cluster.seen.state == State::shutting_down);
}

TEST_CASE("Ready is not asked for again while the sidecar may still be passing the request on") {
    AgonesPolicy policy(8, 60s, WhenEmpty::ready);
    CHECK(policy.decide({State::starting}, Instant{1h}).move == Move::ready);
    CHECK(policy.decide({State::starting}, Instant{1h + 4s}).move == Move::none);
    CHECK(policy.decide({State::starting}, Instant{1h + 5s}).move == Move::ready);
}

TEST_CASE("with no counter, an allocation waits for its match") {
    Cluster cluster;
    cluster.has_counter = false;
    cluster.seen.state = State::allocated;
    cluster.run(30s);
    CHECK(cluster.seen.state == State::allocated);
    cluster.seen.running = 1;
    cluster.run(1s);
    cluster.end_match();
    cluster.run(1s);
    CHECK(cluster.seen.state == State::ready);
}
