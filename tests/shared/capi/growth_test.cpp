#include "shared/capi/defs.hpp"
#include "tests/support/catch.hpp"

namespace hantei::capi {

/// A struct as a later version will have it. The first version ended at `speed`.
struct Grown {
    std::uint32_t size, speed, added;
};
HANTEI_DEF(Grown, speed, .speed = 5, .added = 9);

TEST_CASE("a struct from an older header keeps working, and the fields that it lacks have their defaults") {
    constexpr std::uint32_t untouched = 77;
    Grown memory{0, 0, untouched};
    REQUIRE(initialise(&memory, offsetof(Grown, added)));
    CHECK(memory.speed == 5);
    CHECK(memory.added == untouched);

    memory.speed = 6;
    CHECK(read_def(&memory)->speed == 6);
    CHECK(read_def(&memory)->added == 9);
    memory.size = offsetof(Grown, speed);
    CHECK_FALSE(read_def(&memory));
}

TEST_CASE("on a 64-bit machine, the sizes that released headers gave their structs are still the least") {
    if constexpr (sizeof(void*) == 8) {
        CHECK(DefTraits<hantei_attack>::first_size == 72);
        CHECK(DefTraits<hantei_bounds>::first_size == 120);
        CHECK(DefTraits<hantei_client_def>::first_size == 32);
        CHECK(DefTraits<hantei_connection_def>::first_size == 40);
        CHECK(DefTraits<hantei_end_def>::first_size == 32);
        CHECK(DefTraits<hantei_filter>::first_size == 16);
        CHECK(DefTraits<hantei_game_def>::first_size == 64);
        CHECK(DefTraits<hantei_host_def>::first_size == 56);
        CHECK(DefTraits<hantei_pose>::first_size == 104);
        CHECK(DefTraits<hantei_relay_def>::first_size == 64);
        CHECK(DefTraits<hantei_token_def>::first_size == 88);
    }
    // These are handed out in arrays, so they can grow only into their reserved bytes.
    CHECK(sizeof(hantei_attack_contact) == 152);
    CHECK(sizeof(hantei_live_attack) == 112);
    CHECK(sizeof(hantei_path_point) == 32);
    CHECK(sizeof(hantei_scene_hit) == 72);
}

}  // namespace hantei::capi
