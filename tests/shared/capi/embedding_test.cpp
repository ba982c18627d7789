// What an engine relies on besides the verdicts: handles, hooks, growth, tokens and the C++ wrapper.

#include <hantei/hantei.hpp>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "tests/shared/capi/relayed_match.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// An engine's allocator and log.
struct Engine {
    std::map<void*, std::size_t> blocks;
    std::size_t allocations = 0, wrong_releases = 0;
    std::size_t fails_at = SIZE_MAX;
    std::vector<std::string> lines;

    [[nodiscard]] std::size_t bytes() const {
        std::size_t sum = 0;
        for (const auto& block : blocks) {
            sum += block.second;
        }
        return sum;
    }

    [[nodiscard]] GameDef def() {
        GameDef def;
        def.path = HANTEI_ARENA;
        def.user = this;
        // Its blocks lie at odd addresses, which the hook allows.
        def.allocate = [](void* user, size_t size) -> void* {
            auto& engine = *static_cast<Engine*>(user);
            if (engine.allocations++ == engine.fails_at) return nullptr;
            auto* const block = static_cast<char*>(std::malloc(size + 1));
            return engine.blocks.emplace(block + 1, size).first->first;
        };
        def.release = [](void* user, void* block, size_t size) {
            auto& engine = *static_cast<Engine*>(user);
            engine.wrong_releases += engine.blocks[block] != size ? 1 : 0;
            engine.blocks.erase(block);
            std::free(static_cast<char*>(block) - 1);
        };
        def.log = [](void* user, hantei_log_level level, const char* line) {
            static_cast<Engine*>(user)->lines.push_back(std::to_string(level) + ' ' + line);
        };
        return def;
    }
};

/// An embedded match of 64 players in a row, of whom the first has a client. Host and client each have a game
/// of their own, so that their memory is told apart.
struct Row : RelayedMatch {
    using RelayedMatch::RelayedMatch;

    void run(int ticks) {
        while (ticks-- > 0) {
            run_tick([&] {
                for (hantei_entity entity = 1; entity <= 64; ++entity) {
                    if (!host.pose(make_pose(entity, 0, {entity * 0.5 - 16, 0, entity == 1 ? 5 : 8})))
                        return false;
                }
                return true;
            });
        }
    }
};

}  // namespace

TEST_CASE("a destroyed handle, and each of its parts, is an error") {
    const Game game = must(Game::open(HANTEI_ARENA));
    Host host = must(Host::create(game, embedded()));
    REQUIRE((host.open_tick(1, 0) && host.close_tick()));
    hantei_host* stale = host.get();
    const Scene scene = must(host.scene());
    Connection connection = host.connection();
    host = must(Host::create(game, embedded()));
    // The allocator is likely to give this one the memory of the first.
    const Host next = must(Host::create(game, embedded()));

    CHECK(hantei_host_update(stale, 0) == HANTEI_INVALID_ARGUMENT);
    CHECK(last_error() == "hantei_host_update: the handle was destroyed");
    CHECK(scene.entities().code == HANTEI_INVALID_ARGUMENT);
    CHECK(connection.close().code == HANTEI_INVALID_ARGUMENT);
    hantei_host_destroy(stale);
    CHECK(last_error() == "hantei_host_destroy: the handle was destroyed");
    CHECK(hantei_host_update(next.get(), 0) == HANTEI_OK);
}

TEST_CASE("a destroyed game is an error, while its clients go on") {
    Game game = must(Game::open(HANTEI_ARENA));
    Client client = must(Client::create(game));
    ClientDef def;
    def.game = game.get();
    game = {};

    hantei_client* other = nullptr;
    CHECK(hantei_client_create(&def, &other) == HANTEI_INVALID_ARGUMENT);
    CHECK(last_error() == "hantei_client_create: the handle was destroyed");
    CHECK(client.update(0));
}

TEST_CASE("a handle of another type is an error, and is left alone") {
    const Game game = must(Game::open(HANTEI_ARENA));
    Client client = must(Client::create(game));
    auto* not_a_host = reinterpret_cast<hantei_host*>(client.get());
    CHECK(hantei_host_close_tick(not_a_host) == HANTEI_INVALID_ARGUMENT);
    CHECK(last_error() == "hantei_host_close_tick: the handle is not a host");
    hantei_host_destroy(not_a_host);
    CHECK(client.update(0));
    CHECK(Client().update(0).code == HANTEI_INVALID_ARGUMENT);
}

TEST_CASE("a client of 64 players holds 4 MB plus their bones, takes none in play, and gives all back") {
    Engine server, player;
    {
        Row row(must(Game::create(server.def())), must(Game::create(player.def())));
        const std::size_t taken = server.allocations + player.allocations;
        row.run(64);
        CHECK(must(must(row.client.scene()).entities()).size == 64);
        for (const std::uint32_t weapon : {0, 1, 2, 3, 4, 5}) {
            must(row.client.attack(make_attack(1, weapon, {-15.5, 1.68, 5}, {0.5, 0, 3})));
            row.run(8);
        }
        int confirmed = 0;
        while (const hantei_event* event = row.client.poll()) {
            const bool is_hit = event->type == HANTEI_EVENT_VERDICT && event->verdict->outcome == HANTEI_HIT;
            confirmed += is_hit && !event->verdict->differs ? 1 : 0;
        }
        CHECK(confirmed >= 4);
        CHECK(row.refused_packets == 0);
        CHECK(server.allocations + player.allocations == taken);
        // The samples alone come to more than the lower bound, so the hook does see them.
        CHECK(player.bytes() > 500'000);
        // 55 snapshots of each body, with room for 15 stretched bones and a mask.
        constexpr std::size_t bones_bytes = 64 * 55 * (15 * 9 + 6) * sizeof(std::int16_t);
        CHECK(player.bytes() < 4'000'000 + bones_bytes);
    }
    CHECK(server.blocks.size() + player.blocks.size() == 0);
    CHECK(server.wrong_releases + player.wrong_releases == 0);
}

TEST_CASE("wherever memory runs out, the call fails and nothing leaks") {
    const auto set_up = [](Engine& engine) -> hantei_status {
        const auto game = Game::create(engine.def());
        if (!game) return game.code;
        auto host = Host::create(game.value, embedded());
        if (!host) return host.code;
        const hantei_entity own = 1;
        const Status added = host.value.add_player(1, &own, 1);
        return added ? Client::create(game.value).code : added.code;
    };
    Engine ample;
    REQUIRE(set_up(ample) == HANTEI_OK);

    std::size_t failures = 0;
    // Most are the game's names and checks, which are alike.
    for (std::size_t at = 0; at < ample.allocations; at += at + 80 < ample.allocations ? 13 : 1) {
        Engine engine{.fails_at = at};
        const hantei_status status = set_up(engine);
        CAPTURE(at, last_error());
        // A sort does without its spare buffer.
        REQUIRE((status == HANTEI_SYSTEM_ERROR || status == HANTEI_OK));
        REQUIRE(engine.blocks.empty());
        failures += status == HANTEI_SYSTEM_ERROR ? 1 : 0;
    }
    CHECK(failures > 60);
}

TEST_CASE("the log hook hears of mistakes and refusals, and not of everyday failures") {
    Engine engine;
    const Game game = must(Game::create(engine.def()));
    Host host = must(Host::create(game, embedded()));
    CHECK(host.scene().code == HANTEI_NOT_READY);
    CHECK(host.close_tick().code == HANTEI_NOT_ALLOWED);

    const hantei_entity own = 1;
    REQUIRE((host.add_player(7, &own, 1) && host.open_tick(64, 0) && host.close_tick()));
    RelayDef relay;
    relay.player = 7;
    must(host.attack(make_attack(2, 0, {0, 1, 5}, {0, 0, 1}), &relay, 0));
    CHECK(host.poll() != nullptr);

    // Another game's calls are not this hook's.
    CHECK_FALSE(must(Host::create(must(Game::open(HANTEI_ARENA)))).close_tick());
    CHECK(engine.lines == std::vector<std::string>{"3 hantei_host_close_tick: no tick is open",
                                                   "2 attack 1 of player 7 was refused: not_owner"});
}

TEST_CASE("a game's definition is checked") {
    GameDef def = Engine().def();
    def.log = nullptr;
    def.release = nullptr;
    CHECK(Game::create(def).code == HANTEI_INVALID_ARGUMENT);
    CHECK(Game::create(GameDef()).code == HANTEI_INVALID_ARGUMENT);
    CHECK(Game::open("/").code == HANTEI_SYSTEM_ERROR);
    CHECK(last_error() == "hantei_game_open: /: cannot read it: Is a directory");
}

TEST_CASE("a struct from a newer header works unless it sets a field that this version lacks") {
    struct {
        hantei_client_def known;
        std::uint64_t newer = 1;
    } def;
    REQUIRE(hantei_client_def_init(&def.known, sizeof(def)) == HANTEI_OK);
    const Game game = must(Game::open(HANTEI_ARENA));
    def.known.game = game.get();
    hantei_client* client = nullptr;
    CHECK(hantei_client_create(&def.known, &client) == HANTEI_OK);
    hantei_client_destroy(client);
    def.newer = 1;
    CHECK(hantei_client_create(&def.known, &client) == HANTEI_NOT_ALLOWED);
}

TEST_CASE("what is reserved for a later version must be zero") {
    const Game game = must(Game::open(HANTEI_ARENA));
    Host host = must(Host::create(game, embedded()));
    REQUIRE(host.open_tick(0, 0));
    hantei_pose pose = make_pose(1, 0, glm::dvec3(0));
    pose.flags = 16;
    CHECK(host.pose(pose).code == HANTEI_NOT_ALLOWED);
    pose.flags = 0xFF00;
    pose.reserved[1] = 1;
    CHECK(host.pose(pose).code == HANTEI_NOT_ALLOWED);
    pose.reserved[1] = 0;
    CHECK(host.pose(pose).code == HANTEI_OK);
}

TEST_CASE("a token is minted only from terms that make sense") {
    const std::string key(64, 'a');
    const char* server = "127.0.0.1:40000";
    const hantei_entity own = 1;
    TokenDef good;
    good.key = key.c_str();
    good.servers = &server;
    good.server_count = good.player = good.entity_count = 1;
    good.entities = &own;
    std::array<char, HANTEI_TOKEN_SIZE> token{};
    const auto mint_with = [&](void (*change)(hantei_token_def&)) {
        TokenDef def = good;
        change(def);
        return hantei_token_mint(&def, 1'800'000'000, token.data(), token.size());
    };
    CHECK(mint_with([](hantei_token_def& def) { def.key = "abc"; }) == HANTEI_BAD_DATA);
    CHECK(mint_with([](hantei_token_def& def) { def.key = nullptr; }) == HANTEI_INVALID_ARGUMENT);
    CHECK(mint_with([](hantei_token_def& def) { def.player = 0; }) == HANTEI_INVALID_ARGUMENT);
    CHECK(mint_with([](hantei_token_def& def) { def.role = 256 + 2; }) == HANTEI_INVALID_ARGUMENT);
    CHECK(mint_with([](hantei_token_def& def) { def.server_count = 0; }) == HANTEI_INVALID_ARGUMENT);
    CHECK(mint_with([](hantei_token_def& def) { def.lifetime_s = 0; }) == HANTEI_INVALID_ARGUMENT);
    CHECK(hantei_token_mint(&good, 1, token.data(), token.size() - 1) == HANTEI_INVALID_ARGUMENT);
    CHECK(token[0] == 0);
    CHECK(mint_with([](hantei_token_def&) {}) == HANTEI_OK);
    CHECK(std::string(token.data()) == "NETCODE 1.02");

    CHECK(std::memcmp(must(mint_token(good, 1'800'000'000)).data(), token.data(), 13) == 0);
    expect_error(mint_token(TokenDef(), 1'800'000'000), HANTEI_INVALID_ARGUMENT, "hantei_token_mint");
}

TEST_CASE("the wrapper's scene takes and gives GLM values") {
    Host host = must(Host::create(must(Game::open(HANTEI_ARENA)), embedded()));
    // A quarter turn to the left.
    const glm::dquat turned = glm::normalize(glm::dquat(1, 0, 1, 0));
    REQUIRE((host.open_tick(1, 0) && host.pose(make_pose(3, 0, {5, 0, 8}, turned)) && host.close_tick()));
    const Scene scene = must(host.scene());
    const hantei_body* body = must(scene.body(3));
    CHECK((to_glm(body->rotation) * glm::dvec3(0, 0, 1)).x == Approx(1).margin(1e-4));
    CHECK(capsules(*body).size == 21);
    Filter damage_layer;
    damage_layer.layers = 1;
    CHECK(must(scene.raycast({5, 1.68, 4}, {0, 0, 1}, 10, &damage_layer))->distance ==
          Approx(3.86).margin(1e-3));
    CHECK(must(scene.overlap({{5, 1, 8}, {5, 1, 8}, 0.1})).begin()->entity == 3);
}

TEST_CASE("the wrapper answers shape queries, and gives their mistakes as a status") {
    const hantei_capsule post{{0, 1, 0}, {0, 2, 0}, 0.5};
    CHECK(must(capsule_to_capsule(post, {{3, 1, 0}, {3, 1, 0}, 1})).distance == Approx(1.5));
    CHECK(must(capsule_to_plane(post, {{0, 0, 0}, {0, 1, 0}})).distance == Approx(0.5));
    CHECK(must(capsule_raycast(post, {4, 1.5, 0}, {-1, 0, 0}, 10)).distance == Approx(3.5));
    CHECK(must(capsule_from_unity({{0, 0, 0}, 1, 2, 0.25, {0, 0, 0}, {0, 0, 0, 1}, {2, 1, 1}})).radius ==
          0.5);
    CHECK(capsule_raycast(post, {4, 1.5, 0}, {0, 0, 0}, 10).code == HANTEI_INVALID_ARGUMENT);
}

TEST_CASE("the wrapper loads a game from memory, and names the version, outcomes and reasons") {
    std::ifstream file(HANTEI_ARENA, std::ios::binary);
    const std::string bytes(std::istreambuf_iterator<char>(file), {});
    const Game game = must(Game::load(bytes.data(), bytes.size()));
    CHECK(std::string(must(game.describe())->name) == "arena");
    CHECK(Game::load(bytes.data(), bytes.size() - 1).code == HANTEI_BAD_DATA);
    CHECK(std::string(version()) == hantei_version());
    CHECK(std::string(outcome_name(HANTEI_BLOCKED)) == "blocked");
    CHECK(std::string(reason_name(HANTEI_REASON_NO_AMMO)) == "no_ammo");
}

TEST_CASE("a melee weapon tells its hit-stop, and how long it waits for its victim") {
    const Game game = must(Game::open(HANTEI_ARENA));
    CHECK(must(game.weapon(must(game.find(HANTEI_WEAPONS, "greatsword"))))->hit_stop_ms == 50);
    CHECK(must(game.weapon(must(game.find(HANTEI_WEAPONS, "claw"))))->defence_ms == 300);
}

TEST_CASE(
    "a display name is at most 64 bytes of UTF-8 without control characters, or is refused with the cause") {
    const Game game = must(Game::open(HANTEI_ARENA));
    Host host = must(Host::create(game, embedded()));
    CHECK(host.set_player_name(1, std::string(HANTEI_MAX_NAME_BYTES, 'a').c_str()));
    CHECK(host.set_body_name(7, "<b>判定</b> =1+1 \xF0\x9F\x8E\xAF"));
    CHECK(host.set_body_name(7, ""));
    expect_error(host.set_player_name(1, std::string(HANTEI_MAX_NAME_BYTES + 1, 'a').c_str()),
                 HANTEI_INVALID_ARGUMENT, "at most 64 bytes");
    expect_error(host.set_player_name(1, "Chlo\xC3"), HANTEI_INVALID_ARGUMENT, "must be UTF-8");
    // A line feed, an escape, a C1 escape and a line separator; then a right-to-left override and an isolate,
    // each with the character that ends it.
    for (const char* name : {"a\nb", "\x1B[2J", "\xC2\x9B", "\xE2\x80\xA8", "\xE2\x80\xAE\xE2\x80\xAC",
                             "\xE2\x81\xA6\xE2\x81\xA9"}) {
        expect_error(host.set_body_name(7, name), HANTEI_INVALID_ARGUMENT, "control characters");
    }
    expect_error(host.set_player_name(0, "a"), HANTEI_INVALID_ARGUMENT, "players are numbered from 1");
    expect_error(host.set_body_name(0, "a"), HANTEI_INVALID_ARGUMENT, "entities are numbered from 1");
    expect_error(host.set_body_name(7, nullptr), HANTEI_INVALID_ARGUMENT, "null");
    expect_error(must(Host::create(game, HostDef())).set_player_name(1, "a"), HANTEI_NOT_READY,
                 "not connected");
}
