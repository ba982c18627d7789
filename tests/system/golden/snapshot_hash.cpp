#include <hantei_schema/message_generated.h>
#include <sodium.h>

#include <cstring>

#include "tests/system/golden/golden_match.hpp"
#include "tests/system/golden/inputs.hpp"
#include "tests/system/golden/snapshot_match.hpp"

namespace hantei::golden {
namespace {

constexpr std::int64_t snapshot_ticks = 1024;

class HashingSpectator final : public Spectator {
public:
    explicit HashingSpectator(Summary& summary) : summary_(summary) {}

    /// Only the codec's bits count, since compilers may lay a FlatBuffer's tables out differently.
    void on_packet(std::span<const std::uint8_t> packet) override {
        const schema::Message& message = *schema::GetMessage(packet.data());
        if (const auto* snapshot = message.body_as_Snapshot()) add_bytes(snapshot->bits());
        if (const auto* reply = message.body_as_ServerPacket()) {
            add_bytes(reply->snapshot());
            add_bytes(reply->summaries());
        }
    }

    void on_body(const hantei_body& body, std::span<const hantei_bone> bones) override {
        ++summary_.drawn_bodies;
        add(body.entity, body.rig, body.weapons, body.life, body.flags, body.parts_off[0], body.parts_off[1]);
        for (const hantei_capsule& capsule : std::span(body.capsules, body.capsule_count)) {
            add_points(capsule.a, capsule.b);
        }
        for (const hantei_box& box : std::span(body.boxes, body.box_count)) {
            add_points(box.centre);
        }
        for (const auto& [position, rotation, stretch] : bones) {
            add_points(position, stretch);
            add(rotation.x, rotation.y, rotation.z, rotation.w);
        }
    }

    void on_event(const hantei_event& event) override {
        add(event.type, event.entity);
        if (event.verdict != nullptr) add_to_hash(summary_.hash, *event.verdict);
    }

private:
    void add(auto... values) { add_to_hash(summary_.hash, values...); }
    void add_points(const auto&... points) { (add(points.x, points.y, points.z), ...); }
    void add_bytes(const flatbuffers::Vector<std::uint8_t>* bytes) {
        if (bytes == nullptr) return;
        summary_.coded_bytes += bytes->size();
        for (const std::uint8_t byte : *bytes) {
            add(byte);
        }
    }

    Summary& summary_;
};

}  // namespace

void fix_system_randomness() {
    static randombytes_implementation constant{
        [] { return "constant"; },
        [] { return std::uint32_t{1}; },
        nullptr,
        nullptr,
        [](void* bytes, std::size_t size) { std::memset(bytes, 1, size); },
        nullptr};
    randombytes_set_implementation(&constant);
}

void add_snapshots(const char* game_path, Summary& summary) {
    HashingSpectator spectator(summary);
    play_snapshots(game_path, snapshot_ticks, spectator);
}

}  // namespace hantei::golden
