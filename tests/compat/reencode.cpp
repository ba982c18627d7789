// reencode GAME PACKET: decodes a payload as a server or a client does, and writes it out again.

#include <cstdio>

#include "base/os/files.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/wire/codec.hpp"

using namespace hantei;

namespace {

int fail(const std::string& why) {
    std::fprintf(stderr, "reencode: %s\n", why.c_str());
    return 1;
}

Payload as_sent(const auto& message, const Game& /*game*/) {
    return encode(message);
}

/// A server packs its summaries as bits.
Payload as_sent(const ServerPacket& packet, const Game& game) {
    const auto verdicts = [&](OfferVerdict offer) {
        for (const auto& [index, notice] : packet.verdicts) {
            if (!offer(index, notice)) return index;
        }
        return packet.end_verdict;
    };
    return encode(packet, {verdicts, [&](std::size_t) { return packet.snapshot; }, &game});
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) return fail("give a baked game and a packet");
    const auto baked = read_file(argv[1]), stored = read_file(argv[2]);
    if (!baked || !stored) return fail((baked ? stored : baked).error().message);
    const auto game = decode_game(*baked);
    if (!game) return fail(game.error().message);
    Message message;
    UnpackedPoses poses;
    if (const auto decoded = decode_message(*stored, *game, message, &poses); !decoded)
        return fail(name(decoded.error()));
    const Payload payload = std::visit([&](const auto& body) { return as_sent(body, *game); }, message);
    return std::fwrite(payload.data(), 1, payload.size(), stdout) == payload.size() ? 0 : 1;
}
