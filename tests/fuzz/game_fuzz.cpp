// A baked game behind its checksum, or the text of a game.toml, by the first byte. Any game that loads is
// played.

#include "base/os/files.hpp"
#include "games/builtin.hpp"
#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/match/match.hpp"
#include "tests/fuzz/stage.hpp"
#include "tests/support/arena_toml.hpp"
#include "tools/assets/game_toml.hpp"

namespace hantei::fuzz {
namespace {

enum Form : std::uint8_t { payload, toml, whole_file, form_count };

/// A valid game may take a gigabyte, which would only slow the search.
constexpr std::uint32_t max_bodies = 2, max_live_attacks = 8;

void play(Game game) {
    game.rules.max_bodies = std::min(game.rules.max_bodies, max_bodies);
    game.rules.max_live_attacks = std::min(game.rules.max_live_attacks, max_live_attacks);
    Match match(game);
    const std::array poses{stand(game, 1, 0),
                           stand(game, 2, static_cast<std::uint8_t>(game.rigs.size() - 1))};
    for (Tick tick; tick.number < 12; ++tick.number) {
        const Instant now(game.rules.time.tick_rate.nanos(Duration::ticks(tick.number)));
        for (const auto& pose : poses) {
            if (pose) match.apply(now, Samples{Epoch{1}, tick, 2, {{&pose->head, 1}, pose->ends}});
        }
        for (std::size_t weapon = 0; tick.number == 4 && weapon < game.weapons.size(); ++weapon) {
            const auto index = static_cast<std::uint8_t>(weapon);
            const Attack attack = attack_on_second(weapon + 1, index, match.epoch(), MatchTime::at(tick));
            match.apply(now, Submit{FromHost{}, attack});
        }
    }
}

Result<Game> bake(std::string_view text) {
    // Such a text could name any file of this machine.
    if (text.find("file") != std::string_view::npos) return Error{"skipped"};
    const auto game = parse_game_toml(text);
    if (!game) return game.error();
    auto baked = decode_game(encode_game(*game));
    expect(static_cast<bool>(baked), "a game that bakes loads");
    return baked;
}

Input seed(Form form, Bytes bytes) {
    Input input(1 + bytes.size(), form);
    std::copy(bytes.begin(), bytes.end(), input.begin() + 1);
    return input;
}

}  // namespace

void run(Bytes input) {
    if (input.empty()) return;
    const int form = input[0] % form_count;
    const Bytes rest = input.subspan(1);
    auto game = form == toml      ? bake(as_text(rest))
                : form == payload ? decode_game(seal_game(rest))
                                  : decode_game(rest);
    if (game) play(*std::move(game));
}

std::vector<Input> seeds() {
    std::string text;
    const std::string source = test::arena_toml();
    for (std::string_view rest = source; !rest.empty();) {
        const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
        if (line[0] != '#') text += line;
        rest.remove_prefix(line.size());
    }
    expect(static_cast<bool>(bake(text)), "the seed's text bakes");
    const Bytes file = builtin_game_file();
    return {seed(payload, file.subspan(game_header_bytes)), seed(toml, as_bytes(text)),
            seed(whole_file, file)};
}

}  // namespace hantei::fuzz
