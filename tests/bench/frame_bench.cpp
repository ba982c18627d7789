#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <map>
#include <numeric>

#include "base/os/cpu_time.hpp"
#include "hantei/hantei.h"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/host/host.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/load/script.hpp"

namespace hantei::bench {
namespace {

constexpr std::uint32_t players = 64;
constexpr std::int64_t frame_hz = 144, warm_up_frames = 2 * frame_hz, ticks_per_shot = 7;
constexpr Nanos frame_time = Nanos(std::chrono::seconds(1)) / frame_hz;
constexpr PlayerId viewer{1};

using Packets = std::vector<std::vector<std::uint8_t>>;

void require(bool has_worked) {
    if (!has_worked) throw std::runtime_error("a call of the host's or the client's failed");
}

/// An allocator hook that gives each block pages of its own, so that the kernel can say how many were
/// touched.
class Pages {
public:
    static void* allocate(void* self, std::size_t size) {
        void* block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (block == MAP_FAILED) return nullptr;
        madvise(block, size, MADV_NOHUGEPAGE);
        static_cast<Pages*>(self)->blocks_[block] = size;
        return block;
    }
    static void release(void* self, void* block, std::size_t size) {
        static_cast<Pages*>(self)->blocks_.erase(block);
        munmap(block, size);
    }

    struct Usage {
        double reserved_mb = 0, resident_mb = 0;
    };
    [[nodiscard]] Usage usage() const {
        const auto page = static_cast<std::size_t>(getpagesize());
        Usage usage;
        for (const auto& [block, size] : blocks_) {
            std::vector<unsigned char> pages((size + page - 1) / page);
            require(mincore(block, size, pages.data()) == 0);
            usage.reserved_mb += static_cast<double>(size) / 1e6;
            usage.resident_mb += static_cast<double>(std::ranges::count(pages, 1) * page) / 1e6;
        }
        return usage;
    }

private:
    std::map<void*, std::size_t> blocks_;
};

/// An embedded match in which all but the viewer shoot as fast as they can.
class ScriptedHost {
public:
    ScriptedHost(const Script& script, Packets& down)
        : script_(script),
          host_(*script.game(),
                {.embedded = true,
                 .send_to_player = [&down](PlayerId,
                                           Bytes sent) { down.emplace_back(sent.begin(), sent.end()); }},
                1, Random(1)) {
        require(static_cast<bool>(host_.add_player(viewer, {{1, 1}})));
    }

    void run_until(Instant now, Packets& up) {
        for (const auto& packet : std::exchange(up, {})) {
            require(static_cast<bool>(host_.relay(viewer, packet, now)));
        }
        const Game& game = *script_.game();
        for (; Instant{game.rules.time.tick_rate.nanos(Duration::ticks(tick_.number))} <= now;
             tick_ = tick_ + 1) {
            require(static_cast<bool>(host_.open_tick(tick_, now)));
            script_.poses(tick_).for_each(
                game.rigs, [&](const PoseView& pose) { require(static_cast<bool>(host_.pose(pose))); });
            require(static_cast<bool>(host_.close_tick()));
            for (auto body = static_cast<std::uint32_t>(2 + tick_.number % ticks_per_shot); body <= players;
                 body += ticks_per_shot) {
                const Intent shot{EntityId{body}, 0, script_.aim(PlayerId{body}, tick_, tick_, dice_)};
                require(static_cast<bool>(host_.attack(shot, {}, now)));
            }
        }
        host_.update(now);
        while (host_.events().poll()) {
        }
    }

private:
    const Script& script_;
    Host host_;
    Tick tick_{1};
    sim::Dice dice_{1};
};

struct Drawn {
    std::size_t bodies = 0, verdicts = 0;
};

/// What a game does in each frame: it feeds its packets, updates, hears the verdicts and places every body.
void draw_frame(hantei_client* client, const Packets& down, std::int64_t now_ns, Drawn& drawn) {
    for (const auto& packet : down) {
        require(hantei_client_feed(client, packet.data(), packet.size(), now_ns) == HANTEI_OK);
    }
    require(hantei_client_update(client, now_ns) == HANTEI_OK);
    for (const hantei_event* event = nullptr;
         hantei_client_poll(client, &event) == HANTEI_OK && event != nullptr;) {
        drawn.verdicts += event->type == HANTEI_EVENT_VERDICT ? 1 : 0;
    }
    hantei_scene* scene = nullptr;
    const hantei_entity* entities = nullptr;
    std::uint32_t count = 0;
    if (hantei_client_scene(client, HANTEI_NOW, &scene) != HANTEI_OK) return;
    require(hantei_scene_entities(scene, &entities, &count) == HANTEI_OK);
    for (const hantei_entity entity : std::span(entities, count)) {
        const hantei_body* body = nullptr;
        drawn.bodies += hantei_scene_body(scene, entity, &body) == HANTEI_OK ? 1 : 0;
    }
}

}  // namespace

void frame_section(Run& run) {
    const Script script(players);
    const std::vector<std::uint8_t> baked = encode_game(*script.game());
    hantei_game* game = nullptr;
    Pages pages;
    hantei_game_def game_def;
    require(hantei_game_def_init(&game_def, sizeof game_def) == HANTEI_OK);
    game_def.bytes = baked.data();
    game_def.byte_count = baked.size();
    game_def.allocate = Pages::allocate;
    game_def.release = Pages::release;
    game_def.user = &pages;
    require(hantei_game_create(&game_def, &game) == HANTEI_OK);
    const std::shared_ptr<hantei_game> game_owner(game, hantei_game_destroy);
    Packets up, down;
    ScriptedHost host(script, down);

    hantei_client_def def;
    require(hantei_client_def_init(&def, sizeof def) == HANTEI_OK);
    def.game = game;
    def.user = &up;
    def.send_to_host = [](void* user, const void* packet, std::size_t size) {
        const auto* bytes = static_cast<const std::uint8_t*>(packet);
        static_cast<Packets*>(user)->emplace_back(bytes, bytes + size);
    };
    const Pages::Usage of_game = pages.usage();
    hantei_client* client = nullptr;
    require(hantei_client_create(&def, &client) == HANTEI_OK);
    const std::shared_ptr<hantei_client> client_owner(client, hantei_client_destroy);

    const std::int64_t frames = frame_hz * (run.quick ? 3 : 10);
    std::vector<double> us;
    Drawn drawn;
    for (std::int64_t frame = -warm_up_frames; frame < frames; ++frame) {
        const Instant now{frame_time * (frame + warm_up_frames + 1)};
        host.run_until(now, up);
        if (frame == 0) drawn = {};
        const Nanos start = cpu_time();
        draw_frame(client, down, now.time_since_epoch().count(), drawn);
        if (frame >= 0) us.push_back(static_cast<double>((cpu_time() - start).count()) / 1000);
        down.clear();
    }
    const double reserved_mb = pages.usage().reserved_mb - of_game.reserved_mb;
    const double resident_mb = pages.usage().resident_mb - of_game.resident_mb;

    std::ranges::sort(us);
    const double mean_us = std::accumulate(us.begin(), us.end(), 0.0) / static_cast<double>(frames);
    const double worst_us = us[us.size() * 99 / 100],
                 frame_us = static_cast<double>(frame_time.count()) / 1000;
    std::printf("A client's frame at 144 Hz with %u players: its packets, update, verdicts and every body\n",
                players);
    std::printf("    mean %5.0f us, %.1f %% of the frame; 99th percentile %.0f us, %.1f %%\n", mean_us,
                100 * mean_us / frame_us, worst_us, 100 * worst_us / frame_us);
    std::printf("    %.2f MB resident, of %.2f MB reserved for the game's limits\n", resident_mb,
                reserved_mb);
    run.figures.push_back({{"client_frame_share", "mean"}, mean_us / frame_us});
    run.figures.push_back({{"client_frame_share", "p99"}, worst_us / frame_us});
    run.figures.push_back({{"client_mb", "resident"}, resident_mb});
    run.figures.push_back({{"client_mb", "reserved"}, reserved_mb});
    if (drawn.bodies != players * us.size() || drawn.verdicts < us.size())
        run.failures.emplace_back("the client did not draw every body, or hear the others' shots");
}

}  // namespace hantei::bench
