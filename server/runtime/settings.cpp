#include "server/runtime/settings.hpp"
#include <fmt/core.h>

#include <unistd.h>

#include <cstring>

#include "base/core/number_text.hpp"
#include "base/os/files.hpp"
#include "base/os/udp_socket.hpp"
#include "base/text/command_line.hpp"
#include "base/text/suggest.hpp"
#include "base/text/toml_table.hpp"

namespace hantei {
namespace {

constexpr const char* settings_group = "Settings, also as HANTEI_NAME_OF_FLAG or as name_of_flag in the file";

/// Raw flag values, which `complete` turns into `ServerSettings`.
struct Flags {
    std::string config;
    bool check = false, health = false;
    std::string listen = "127.0.0.1:40000", admin;
    std::vector<std::string> advertised;
    std::uint64_t record_max_mb = RecordLimits{}.max_bytes >> 20;
    std::int64_t record_max_hours = RecordLimits{}.max_age / std::chrono::hours(1);
    std::int64_t drain_deadline_s = 0;
    bool agones = false;
    std::string when_empty = "ready";
};

/// Validates a decimal integer. CLI::Range would accept octal, and name C++ types in its messages.
CLI::Validator whole(std::uint64_t low, std::uint64_t high) {
    const auto check = [=](std::string& text) {
        const auto value = parse_whole(text);
        if (!value || *value < low || *value > high) {
            return fmt::format("must be a whole number from {} to {}, not {}", low, high, in_quotes(text));
        }
        text = std::to_string(*value);
        return std::string();
    };
    return {check, ""};
}

void declare(CLI::App& app, Flags& flags, ServerSettings& settings) {
    app.set_version_flag("--version", HANTEI_VERSION);
    app.add_option("--config", flags.config, "A TOML file of settings")
        ->type_name("FILE")
        ->envname("HANTEI_CONFIG");
    app.add_flag("--check", flags.check, "Check the settings and their files, and exit");
    app.add_flag("--health", flags.health, "Exit with 0 if a server with these settings is live")
        ->excludes("--check");
    // Not a setting, so that no variable or file can switch it on.
    app.add_flag("--dev", settings.is_dev, "For development: give tokens to any program on this machine");

    const auto add = [&](const char* flag, const char* type, auto& field, const char* help) {
        return app.add_option(flag, field, help)->type_name(type)->group(settings_group);
    };
    const auto add_number = [&](const char* flag, const char* type, auto& field, std::uint64_t low,
                                std::uint64_t high, const char* help) {
        add(flag, type, field, help)->transform(whole(low, high))->capture_default_str();
    };
    const auto add_choice = [&](const char* flag, std::string& field, const std::vector<std::string>& names,
                                const char* help) {
        add(flag, "NAME", field, help)->check(CLI::IsMember(names))->capture_default_str();
    };
    ServerSessionSettings& sessions = settings.shard.sessions;
    add("--listen", "HOST:PORT", flags.listen, "The UDP address of the first shard")->capture_default_str();
    add("--advertise", "HOST:PORT", flags.advertised, "An address that tokens name for it, if not that one");
    add_number("--threads", "N", settings.threads, 1, 256, "Shards, each on the port after the last");
    add("--key-file", "FILE", settings.paths.key_file, "The key that tokens are minted with; see hantei key");
    add("--game", "FILE", settings.paths.games,
        "A baked game or a folder of them, in place of the built-in one");
    add("--admin", "HOST:PORT", flags.admin,
        "The HTTP address, or off; by default loopback, on the UDP port's number");
    add("--admin-token-file", "FILE", settings.paths.admin_token_file, "The bearer token that opens /v1");
    add_number("--token-lifetime", "S", sessions.token_lifetime_s, 1, 3600,
               "The lifetime of the backend's tokens");
    add_number("--max-matches", "N", settings.shard.max_matches, 1, 100'000,
               "How many matches a shard holds");
    add_number("--max-sessions", "N", sessions.max_sessions, 1, 1'000'000,
               "How many connections a shard holds");
    add_number("--drain-deadline", "S", flags.drain_deadline_s, 0, 604'800,
               "How long matches may go on after SIGTERM; 0 is until they end");
    add("--record-dir", "FOLDER", settings.archive.folder, "Record every match into this folder");
    add_number("--record-max-mb", "N", flags.record_max_mb, 1, 1'000'000'000,
               "Beyond this, the oldest recordings are deleted");
    add_number("--record-max-hours", "N", flags.record_max_hours, 1, 100'000,
               "Recordings older than this are deleted");
    app.add_flag("--agones", flags.agones, "Report to the Agones sidecar")->group(settings_group);
    add_choice("--agones-when-empty", flags.when_empty, {"ready", "shutdown"},
               "What to do after the last match");
    add_choice("--log-level", settings.log_level = "info", {"debug", "info", "warn", "error"},
               "The least that is logged");
    add_choice("--log-format", settings.log_format = "text", {"text", "json"}, "How each line is written");
}

// Settings that the command line left out.

std::vector<CLI::Option*> settings_of(CLI::App& app) {
    return app.get_options([](CLI::Option* option) { return option->get_group() == settings_group; });
}

std::string key_of(const CLI::Option& option) {
    std::string key = option.get_lnames().front();
    std::replace(key.begin(), key.end(), '-', '_');
    return key;
}

std::string variable_of(const CLI::Option& option) {
    std::string name = "HANTEI_" + key_of(option);
    std::transform(name.begin(), name.end(), name.begin(),
                   [](char c) { return static_cast<char>(std::toupper(c)); });
    return name;
}

bool is_switch(const CLI::Option& option) {
    return option.get_expected_max() == 0;
}

bool is_list(const CLI::Option& option) {
    return option.get_expected_max() > 1;
}

/// Gives the option values as if they had followed its flag.
Result<void> give(CLI::Option& option, const std::vector<std::string>& values) {
    if (option.count() > 0 || values.empty()) return {};
    try {
        option.add_result(values)->run_callback();
        return {};
    } catch (const CLI::Error& error) {
        if (is_switch(option)) return Error{"must be true or false, not " + in_quotes(values.front())};
        const std::string what = error.what(), flag = option.get_name() + ": ";
        return Error{what.starts_with(flag) ? what.substr(flag.size()) : what};
    }
}

Result<void> read_environment(CLI::App& app, std::vector<std::string>& warnings) {
    std::vector<std::string> known{"CONFIG"};
    constexpr std::string_view prefix = "HANTEI_";
    for (CLI::Option* option : settings_of(app)) {
        const std::string name = variable_of(*option);
        known.push_back(name.substr(prefix.size()));
        const char* value = std::getenv(name.c_str());
        if (value == nullptr || *value == '\0') continue;
        std::vector<std::string> values{value};
        if (is_list(*option)) values = CLI::detail::split(value, ',');
        if (const auto given = give(*option, values); !given)
            return Error{name + ": " + given.error().message};
    }
    // An unknown variable is no error: Kubernetes sets HANTEI_PORT and more for a service of that name.
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string name(*entry, std::strcspn(*entry, "="));
        if (!name.starts_with(prefix)) continue;
        const auto meant = nearest_name(name.substr(prefix.size()), known);
        if (meant && *meant != name.substr(prefix.size()))
            warnings.push_back(one_line(name) + " is not a setting; did you mean HANTEI_" + *meant + '?');
    }
    return {};
}

std::string as_argument(const TomlValue& value, const CLI::Option& option) {
    const std::string type = option.get_type_name();
    if (is_switch(option)) return value.boolean() ? "true" : "false";
    if (type == "N" || type == "S") return std::to_string(value.whole());
    return type == "FILE" || type == "FOLDER" ? value.path() : value.text();
}

Result<void> read_config(CLI::App& app, const std::string& path) {
    const auto file = read_file(path, 1 << 20);
    if (!file) return file.error();
    try {
        TomlTable table(TomlValue::parse(as_text(*file), path));
        for (CLI::Option* option : settings_of(app)) {
            const auto value = table.find(key_of(*option));
            if (!value) continue;
            std::vector<std::string> values;
            for (const TomlValue& item : is_list(*option) ? value->list() : std::vector{*value}) {
                values.push_back(as_argument(item, *option));
            }
            if (const auto given = give(*option, values); !given) value->fail(given.error().message);
        }
        table.finish();
        return {};
    } catch (const TomlMistake& mistake) {
        return Error{mistake.what()};
    }
}

// Checks that involve several settings.

/// The address of a first shard, which must leave ports for the others.
Result<Address> first_address(const std::string& flag, const std::string& text, std::uint32_t threads) {
    auto address = resolve(text);
    if (!address) return Error{flag + ": " + address.error().message};
    if (address->port() + threads - 1 > UINT16_MAX)
        return Error{fmt::format("{} {} leaves no ports for {} shards", flag, text, threads)};
    return address;
}

Result<void> place_shards(const Flags& flags, ServerSettings& settings) {
    const auto listen = first_address("--listen", flags.listen, settings.threads);
    if (!listen) return listen.error();
    settings.listen = *listen;
    for (const std::string& text : flags.advertised) {
        const auto address = first_address("--advertise", text, settings.threads);
        if (!address) return address.error();
        if (address->is_any() || address->port() == 0)
            return Error{"--advertise " + text + " must be an address and a port that clients can send to"};
        if (settings.advertised.size() == 16) return Error{"--advertise can be given at most 16 times"};
        settings.advertised.push_back(*address);
    }
    if (!listen->is_loopback() && settings.is_dev)
        return Error{"--dev stays on loopback, but --listen or HANTEI_LISTEN is " + flags.listen};
    if (!listen->is_loopback() && settings.paths.key_file.empty())
        return Error{"--listen " + flags.listen + " is beyond loopback, which needs --key-file"};
    if (listen->is_any() && flags.advertised.empty() && !flags.agones)
        return Error{"--listen " + flags.listen +
                     " is no address that a token can name; give that with --advertise"};
    return {};
}

Result<void> place_admin(const Flags& flags, ServerSettings& settings) {
    if (flags.admin.empty()) {
        settings.admin = Address::loopback(Family::v4, settings.listen.port());
    } else if (flags.admin != "off") {
        const auto address = resolve(flags.admin);
        if (!address) return Error{"--admin: " + address.error().message};
        settings.admin = *address;
    }
    if (flags.health && (!settings.admin || settings.admin->port() == 0))
        return Error{"--health needs the port of --admin"};
    return {};
}

Result<void> place_agones(const Flags& flags, ServerSettings& settings) {
    constexpr std::uint16_t sidecar_health_port = 8080;
    const char* given = std::getenv("AGONES_SDK_HTTP_PORT");
    const auto port = parse_whole(given != nullptr ? given : "9358");
    if (!port || *port == 0 || *port > UINT16_MAX)
        return Error{"AGONES_SDK_HTTP_PORT must be a port from 1 to 65535"};
    if (settings.admin && (settings.admin->port() == sidecar_health_port || settings.admin->port() == *port))
        return Error{fmt::format("--admin: the Agones sidecar takes port {}", settings.admin->port())};
    settings.agones = Address::loopback(Family::v4, static_cast<std::uint16_t>(*port));
    settings.when_empty = flags.when_empty == "ready" ? WhenEmpty::ready : WhenEmpty::shutdown;
    return {};
}

/// A development server admits whoever reaches it, so it stays on loopback and holds no real secret.
Result<void> check_dev(CLI::App& app, const Flags& flags, const ServerSettings& settings) {
    for (const std::string flag : {"--advertise", "--key-file", "--admin-token-file", "--agones"}) {
        if (const CLI::Option& option = *app.get_option(flag);
            is_switch(option) ? flags.agones : !option.empty())
            return Error{fmt::format("--dev does not go with {} or {}: it is for this machine only", flag,
                                     variable_of(option))};
    }
    if (!settings.admin) return Error{"--dev hands out its tokens on --admin, which cannot be off"};
    if (!settings.admin->is_loopback())
        return Error{"--dev stays on loopback, but --admin or HANTEI_ADMIN is " + flags.admin};
    return {};
}

Result<void> complete(CLI::App& app, const Flags& flags, ServerSettings& settings) {
    if (auto done = read_environment(app, settings.warnings); !done) return done;
    if (!flags.config.empty()) {
        if (auto read = read_config(app, flags.config); !read) return read;
    }
    for (const std::string limit : {"--record-max-mb", "--record-max-hours"}) {
        if (app.count(limit) > 0 && settings.archive.folder.empty())
            return Error{limit + " needs --record-dir"};
    }
    for (const std::string& game : settings.paths.games) {
        if (game.empty()) return Error{"--game: give a file or a folder"};
    }

    using Task = ServerSettings::Task;
    settings.task = flags.check ? Task::check : flags.health ? Task::probe_health : Task::serve;
    settings.archive.limits = {flags.record_max_mb << 20, std::chrono::hours(flags.record_max_hours)};
    if (flags.drain_deadline_s > 0) settings.drain_deadline = std::chrono::seconds(flags.drain_deadline_s);
    ServerSessionSettings& sessions = settings.shard.sessions;
    sessions.max_used_tokens = std::max(sessions.max_used_tokens, 4 * sessions.max_sessions);

    if (auto done = place_shards(flags, settings); !done) return done;
    if (auto done = place_admin(flags, settings); !done) return done;
    if (settings.is_dev) return check_dev(app, flags, settings);
    return flags.agones ? place_agones(flags, settings) : Result<void>();
}

}  // namespace

std::variant<ServerSettings, int> read_settings(int argc, const char* const* argv) {
    CLI::App app("Rewinds, judges and broadcasts the attacks of many matches.", "hantei-server");
    Flags flags;
    ServerSettings settings;
    declare(app, flags, settings);
    if (const auto status = parse_command_line(app, argc, argv)) return *status;
    if (const auto done = complete(app, flags, settings); !done)
        return report_error(app.get_name(), done.error());
    return settings;
}

}  // namespace hantei
