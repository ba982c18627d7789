#include "base/core/address.hpp"

#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::string_literals;

TEST_CASE("An address prints as it was written") {
    for (const char* text :
         {"1.2.3.4:5", "0.0.0.0:0", "255.255.255.255:65535", "[::1]:5", "[2001:db8::7]:40000"}) {
        CHECK(to_string(*parse_address(text)) == text);
    }
}

TEST_CASE("A v4-mapped address is the IPv4 address") {
    const Address mapped = *parse_address("[::ffff:127.0.0.9]:5");
    CHECK(mapped == Address::v4({127, 0, 0, 9}, 5));
    CHECK(mapped.family() == Family::v4);
    CHECK(to_string(mapped) == "127.0.0.9:5");
}

TEST_CASE("Loopback and wildcard addresses are recognised in both families") {
    for (const char* text : {"127.0.0.1:1", "127.9.9.9:1", "[::1]:1"}) {
        CHECK(parse_address(text)->is_loopback());
        CHECK_FALSE(parse_address(text)->is_any());
    }
    for (const char* text : {"0.0.0.0:1", "[::]:1"}) {
        CHECK_FALSE(parse_address(text)->is_loopback());
        CHECK(parse_address(text)->is_any());
    }
    CHECK_FALSE(parse_address("[2001:db8::7f00:1]:1")->is_loopback());
}

TEST_CASE("Text that is not an address is refused, and quoted") {
    for (const char* text :
         {"", ":", ":5", "1.2.3.4", "1.2.3.4:", "1.2.3.4:65536", "1.2.3.4:-1", "1.2.3.4:5x", "1.2.3:4",
          "256.0.0.1:1", "::1:5", "[::1]", "[::1:5", "[]:5", "[1.2.3.4]:5", "localhost:5"}) {
        INFO(text);
        const auto address = parse_address(text);
        REQUIRE_FALSE(address);
        CHECK_THAT(address.error().message, ContainsSubstring("'"s + text + "'"));
    }
    CHECK_FALSE(parse_address("1.2.3.4\0x:5"s));
}

}  // namespace
}  // namespace hantei::test
