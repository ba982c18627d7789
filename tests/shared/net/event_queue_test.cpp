#include "shared/net/event_queue.hpp"

#include "tests/support/catch.hpp"

using namespace hantei;

TEST_CASE("a ruling in two parts is one event, whatever else happens between their arrivals") {
    EventQueue events;
    events.push(Verdict{{.number = 1, .continued = true}, {{{.delay = 1}}}});
    events.push_prediction({.number = 2}, {{.delay = 9}});
    events.push_skipped(5);
    CHECK(events.poll().value().contacts[0].contact.delay == 9);
    CHECK(events.poll().value().skipped == 5);
    CHECK_FALSE(events.poll());

    events.push(Verdict{{.number = 1, .outcome = Outcome::hit}, {{{.delay = 2}}}});
    const Event whole = events.poll().value();
    REQUIRE(whole.contacts.size() == 2);
    CHECK(whole.contacts[0].contact.delay == 1);
    CHECK(whole.contacts[1].contact.delay == 2);
    CHECK(whole.head.outcome == Outcome::hit);
}
