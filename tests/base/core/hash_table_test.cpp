#include "base/core/hash_table.hpp"

#include <map>

#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

TEST_CASE("The hash table agrees with a map through insertions and erasures") {
    Random random(1);
    HashTable<std::uint64_t, std::uint64_t> table(13, random);
    std::map<std::uint64_t, std::uint32_t> indices;
    for (int i = 0; i < 5000; ++i) {
        const std::uint64_t id = random.next() % 30;
        const auto index = table.find(id);
        REQUIRE(index.has_value() == indices.contains(id));
        REQUIRE(table.full() == (indices.size() == 13));
        if (index) {
            REQUIRE(table[*index] == ~id);
            table.erase(*index);
            indices.erase(id);
        } else if (!table.full()) {
            indices[id] = table.insert(id, ~id);
        }
        std::map<std::uint64_t, std::uint32_t> visited;
        table.for_each([&](std::uint32_t at) { visited[table.id(at)] = at; });
        REQUIRE((visited == indices));
    }
}

}  // namespace
}  // namespace hantei::test
