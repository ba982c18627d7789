#include "server/settings.hpp"

#include "games/builtin.hpp"
#include "protocol/files/command_line.hpp"
#include "protocol/files/files.hpp"
#include "protocol/socket/udp_socket.hpp"
#include "shared/wire/game_file/game_file.hpp"

namespace hantei {
namespace {

struct Flags {
    std::string listen = "127.0.0.1:40000";
    std::vector<std::string> advertised;
    std::string key_file;
    std::vector<std::string> games;
    ShardSettings shard;
    std::string log_level = "info";
    std::string record_dir;
    std::uint64_t record_max_mb = RecordLimits{}.max_bytes >> 20;
    std::int64_t record_max_hours = RecordLimits{}.max_age / std::chrono::hours(1);
};

void declare(CLI::App& app, Flags& flags) {
    ServerSessionSettings& sessions = flags.shard.sessions;
    app.option_defaults()->always_capture_default();
    app.set_version_flag("--version", HANTEI_VERSION);
    app.add_option("--listen", flags.listen, "The UDP address to serve on")->type_name("HOST:PORT");
    app.add_option("--advertise", flags.advertised, "An address that tokens name, if not the one listened on")
        ->type_name("HOST:PORT")
        ->default_str("");
    app.add_option("--key-file", flags.key_file, "The key that tokens are minted with; see hantei key")
        ->type_name("FILE");
    app.add_option("--game", flags.games, "A baked game to serve, in place of the built-in one")
        ->type_name("FILE")
        ->default_str("");
    app.add_option("--token-lifetime", sessions.token_lifetime_s,
                   "The lifetime of the backend's tokens, in seconds")
        ->check(CLI::Range(1, 3600));
    app.add_option("--max-matches", flags.shard.max_matches, "How many matches it holds")
        ->check(CLI::Range(1, 100'000));
    app.add_option("--max-sessions", sessions.max_sessions, "How many connections it holds")
        ->check(CLI::Range(1, 1'000'000));
    CLI::Option* folder =
        app.add_option("--record-dir", flags.record_dir, "Record every match into this folder")
            ->type_name("FOLDER");
    app.add_option("--record-max-mb", flags.record_max_mb, "Beyond this, the oldest recordings are deleted")
        ->check(CLI::Range(1, 1'000'000'000))
        ->needs(folder);
    app.add_option("--record-max-hours", flags.record_max_hours, "Recordings older than this are deleted")
        ->check(CLI::Range(1, 100'000))
        ->needs(folder);
    app.add_option("--log-level", flags.log_level, "The least that is logged")
        ->check(CLI::IsMember({"debug", "info", "warn", "error"}));
}

Result<KeyRing> load_keys(const Flags& flags, const Address& listen) {
    if (flags.key_file.empty()) {
        if (!listen.is_loopback())
            return Error{"--listen " + flags.listen + " is beyond loopback, which needs --key-file"};
        Random random = Random::from_system();
        return KeyRing{random_key(random)};
    }
    const auto file = read_file(flags.key_file);
    if (!file) return file.error();
    auto keys = parse_keys(as_text(*file));
    if (!keys) return Error{flags.key_file + ": " + keys.error().message};
    return keys;
}

Result<Shard::Games> load_games(const std::vector<std::string>& paths) {
    Shard::Games games;
    if (paths.empty()) games.push_back(std::make_shared<const Game>(*decode_game(builtin_game_file())));
    for (const std::string& path : paths) {
        const auto file = read_file(path);
        if (!file) return file.error();
        auto game = decode_game(*file);
        if (!game) return Error{path + ": " + game.error().message};
        games.push_back(std::make_shared<const Game>(*std::move(game)));
    }
    return games;
}

Result<ServerSettings> load(const Flags& flags) {
    const auto listen = resolve(flags.listen);
    if (!listen) return Error{"--listen: " + listen.error().message};
    ServerSettings settings{*listen, flags.shard, {}, flags.log_level};
    settings.archive = {flags.record_dir,
                        {flags.record_max_mb << 20, std::chrono::hours(flags.record_max_hours)}};
    ServerSessionSettings& sessions = settings.shard.sessions;
    sessions.max_used_tokens = std::max(sessions.max_used_tokens, 4 * sessions.max_sessions);

    const auto keys = load_keys(flags, *listen);
    if (!keys) return keys.error();
    sessions.keys = *keys;
    for (const std::string& text : flags.advertised) {
        const auto address = resolve(text);
        if (!address) return Error{"--advertise: " + address.error().message};
        if (!sessions.public_addresses.push_back(*address))
            return Error{"--advertise can be given at most 32 times"};
    }
    if (listen->is_any() && flags.advertised.empty()) {
        return Error{"--listen " + flags.listen +
                     " is no address that a token can name; give that with --advertise"};
    }
    auto games = load_games(flags.games);
    if (!games) return games.error();
    settings.games = *std::move(games);
    return settings;
}

}  // namespace

std::variant<ServerSettings, int> read_settings(int argc, const char* const* argv) {
    CLI::App app("Rewinds, judges and broadcasts the attacks of many matches.", "hantei-server");
    Flags flags;
    declare(app, flags);
    if (const auto status = parse_command_line(app, argc, argv)) return *status;
    auto settings = load(flags);
    if (!settings) return report_error(app.get_name(), settings.error());
    return *std::move(settings);
}

}  // namespace hantei
