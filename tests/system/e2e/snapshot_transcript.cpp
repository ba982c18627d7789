// snapshot_transcript GAME: prints, as JSON lines, each packet that a player of a match is fed, and the
// bodies and summaries that the library makes of them. examples/node/test/conformance.ts reads it.

#include <cstdio>
#include <exception>

#include "tests/system/golden/snapshot_match.hpp"

namespace hantei::golden {
namespace {

/// Prints a JSON array of numbers.
class Numbers {
public:
    explicit Numbers(const char* key) { std::printf("\"%s\":[", key); }
    Numbers(const Numbers&) = delete;
    ~Numbers() { std::printf("]"); }

    void add(auto... values) {
        (std::printf(count_++ == 0 ? "%.17g" : ",%.17g", static_cast<double>(values)), ...);
    }
    void add_points(const auto&... points) { (add(points.x, points.y, points.z), ...); }

private:
    int count_ = 0;
};

class Transcriber final : public Spectator {
public:
    void on_packet(std::span<const std::uint8_t> packet) override {
        std::printf("{\"packet\":\"");
        for (const std::uint8_t byte : packet) {
            std::printf("%02x", byte);
        }
        std::puts("\"}");
    }

    void on_body(const hantei_body& body, std::span<const hantei_bone> /*bones*/) override {
        std::printf(R"({"body":{"entity":%u,"from":%.0f,"to":%.0f,"fraction":%.17g,)", body.entity,
                    static_cast<double>(body.from_tick), static_cast<double>(body.to_tick), body.fraction);
        Numbers("state").add(body.rig, body.weapons, body.life, body.flags, body.discontinuity, body.team);
        std::putchar(',');
        print_parts_off(body);
        std::putchar(',');
        print_ends(body);
        std::puts("}}");
    }

    void on_event(const hantei_event& event) override {
        if (event.verdict == nullptr || !event.verdict->summary) return;
        std::putchar('{');
        print_summary(*event.verdict);
        std::puts("}");
    }

private:
    static void print_parts_off(const hantei_body& body) {
        Numbers off("off");
        for (int part = 0; part < 128; ++part) {
            if ((body.parts_off[part / 64] >> part % 64 & 1) != 0) off.add(part);
        }
    }

    static void print_ends(const hantei_body& body) {
        Numbers ends("ends");
        for (const hantei_capsule& capsule : std::span(body.capsules, body.capsule_count)) {
            ends.add_points(capsule.a, capsule.b);
        }
    }

    static void print_summary(const hantei_verdict& v) {
        Numbers summary("summary");
        summary.add(v.number, v.player, v.attacker, v.weapon, v.outcome, v.reason, v.asked, v.used);
        for (const hantei_attack_contact& c : std::span(v.contacts, v.contact_count)) {
            summary.add(c.entity, c.life, c.flags, c.kind, c.pellet, c.rig, c.part, c.group, c.material);
            summary.add(c.damage, c.dealt, c.health, c.part_health);
            summary.add_points(c.point, c.normal);
        }
    }
};

}  // namespace
}  // namespace hantei::golden

int main(int argc, char** argv) {
    constexpr std::int64_t ticks = 640;
    try {
        hantei::golden::Transcriber transcriber;
        hantei::golden::play_snapshots(argc == 2 ? argv[1] : "", ticks, transcriber);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "snapshot_transcript: %s\n", error.what());
        return 1;
    }
}
