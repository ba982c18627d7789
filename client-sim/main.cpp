#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "base/os/files.hpp"
#include "base/text/command_line.hpp"
#include "client-sim/ramp.hpp"
#include "client-sim/simulate.hpp"
#include "hantei/base.h"

namespace hantei::sim {
namespace {

constexpr const char* program = "hantei-sim";

/// What the flags say besides how to play.
struct RunFlags {
    std::string report_path;
    bool is_ramp = false;
    RampBounds bounds;
    std::string html_path = "ramp.html";
    bool force = false;
};

/// Unlike CLI::Range it refuses NaN, and a negative number for an unsigned field.
template <typename Number>
CLI::Option* add_number(CLI::App& group, const std::string& flag, Number& field, const std::string& unit,
                        double low, double high, const std::string& help) {
    const auto check = [=](const std::string& text) {
        char* end = nullptr;
        const double value = std::strtod(text.c_str(), &end);
        const bool is_whole = text.find_first_not_of("0123456789") == std::string::npos;
        const bool fits = value >= low && value <= high && (is_whole || !std::is_integral_v<Number>);
        if (!text.empty() && *end == '\0' && fits) return std::string();

        return fmt::format("\"{}\" is not a {} from {:.15g} to {:.15g}", text,
                           std::is_integral_v<Number> ? "whole number" : "number", low, high);
    };
    return group.add_option(flag, field, help)->check(check)->type_name(unit)->capture_default_str();
}

void add_match_flags(CLI::App& group, Options& options) {
    add_number(group, "--matches", options.matches, "N", 1, 10'000, "Matches played at once");
    add_number(group, "--players", options.players, "N", 1, 10'000, "Players in each match");
    add_number(group, "--npcs", options.npcs, "N", 0, 10'000,
               "Enemies in each match, run by the host or by a player");
    add_number(group, "--seconds", options.seconds, "S", 0.1, 1e7, "How long the bots attack");
    add_number(group, "--seed", options.seed, "N", 0, 0x1p64, "Decides the bots and the links");
    const auto set_mode = [&options](const std::string& text) {
        for (const Mode mode : {Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone}) {
            if (text == name(mode)) options.mode = mode;
        }
    };
    group.add_option_function<std::string>("--mode", set_mode, "The deployment; hosted by default")
        ->check(CLI::IsMember({"hosted", "sidecar", "embedded", "standalone"}))
        ->type_name("MODE");
    group
        .add_option("--weapon", options.weapon,
                    "rifle (the default), shotgun, rocket, grenade, sword, fire, sniper, frag, bow, or all: "
                    "each player has one")
        ->type_name("NAME");
    const auto check_behaviours = [](const std::string& text) {
        const auto behaviours = parse_behaviours(text);
        return behaviours ? std::string() : behaviours.error().message;
    };
    group
        .add_option_function<std::string>(
            "--behaviour",
            [&options](const std::string& text) { options.behaviours = *parse_behaviours(text); },
            "What the players also do: vehicle, blink, swap, corners, spawn-fire, sever, dodge or all, "
            "parted by commas")
        ->check(check_behaviours)
        ->type_name("LIST");
    add_number(group, "--time-scale", options.time_scale, "X", 0.1, 4,
               "The host's real tick rate over the game's tick_hz");
    group
        .add_option("--game", options.game_file, "A baked game or a game.toml, in place of the built-in one")
        ->type_name("FILE");
    group.add_option("--level", options.level_file, "An OBJ, glTF or FBX mesh, in place of the game's level")
        ->type_name("FILE");
    const std::vector<std::string> rules(relevance_rule_names.begin(), relevance_rule_names.end());
    const auto set_relevance = [&options, rules](const std::string& text) {
        options.relevance = static_cast<RelevanceRule>(std::ranges::find(rules, text) - rules.begin());
    };
    group
        .add_option_function<std::string>("--relevance", set_relevance,
                                          "Which bodies a player is sent, in place of the game's rule")
        ->check(CLI::IsMember(rules))
        ->type_name("RULE");
    group.add_flag("--broadcast", options.broadcast, "The host sends one stream of snapshots to everybody");
    group
        .add_option("--motion", options.motion_file,
                    "Animate the players: a BVH file, their rig's model, or its rig.toml")
        ->type_name("FILE");
    group
        .add_option("--clip", options.clip_files,
                    "More clips for that model: glTF, FBX or BVH. It may be repeated")
        ->type_name("FILE");
    group.add_flag_callback(
        "--no-rewind", [&options] { options.rewind = false; }, "Judge each attack as it arrives");
    const std::vector<std::string> cheats(cheat_names.begin(), cheat_names.end());
    const auto set_cheat = [&options, cheats](const std::string& text) {
        options.cheat = static_cast<Cheat>(std::find(cheats.begin(), cheats.end(), text) - cheats.begin());
    };
    group.add_option_function<std::string>("--cheat", set_cheat, "The first player of each match cheats")
        ->check(CLI::IsMember(cheats))
        ->type_name("NAME");
    group.add_flag("--foreign", options.foreign, "Sidecar and embedded: the clients use no Hantei code");
    add_number(group, "--cut-owner", options.cut_owner_s, "S", 0, 1e7,
               "Standalone: when the enemies' owner loses its link");
}

void add_path_flags(CLI::App& group, const std::string& prefix, Impairment& link) {
    add_number(group, prefix + "rtt", link.rtt_ms, "MS", 0, 10'000, "Round trip, half each way");
    add_number(group, prefix + "jitter", link.jitter_ms, "MS", 0, 10'000,
               "Each datagram is up to this early or late");
    add_number(group, prefix + "loss", link.loss_percent, "PERCENT", 0, 100,
               "Datagrams lost in each direction");
}

void add_player_flags(CLI::App& group, Options& options) {
    Impairment& link = options.link;
    add_path_flags(group, "--", link);
    add_number(group, "--burst", link.burst, "N", 1, 10'000, "Datagrams lost in a row, on average");
    add_number(group, "--duplicate", link.duplicate_percent, "PERCENT", 0, 100,
               "Datagrams that arrive twice");
    add_number(group, "--reorder", link.reorder_percent, "PERCENT", 0, 100,
               "Datagrams held for 10 to 40 ms more");
    group.add_option("--trace", options.trace_file, "Add the round trips of a measured trace")
        ->type_name("FILE");
    add_number(group, "--fps", options.fps, "N", 10, 1000, "Frames that a client draws each second");
    add_number(group, "--hitch", options.hitch_ms, "MS", 0, 10'000,
               "Each client freezes this long, about every 5 s");
    add_number(group, "--drift", options.drift_ppm, "PPM", 0, 100'000,
               "Half the clients' clocks run fast, half slow");
    add_number(group, "--rebind", options.rebind_s, "S", 0.1, 1e7,
               "A NAT changes each player's port about this often");
}

void add_server_flags(CLI::App& group, Options& options) {
    group.add_flag("--virtual", options.is_virtual, "Run the server in this process, faster than real time");
    group
        .add_option("--server", options.servers,
                    "Use a server that is running; repeat it for more servers or shards")
        ->type_name("HOST:PORT")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    group.add_option("--key-file", options.key_file, "The key to mint tokens under")->type_name("FILE");
    group.add_option("--listen", options.listen, "The loopback address of the simulator's own server")
        ->type_name("HOST:PORT")
        ->capture_default_str();
}

void add_load_flags(CLI::App& group, Options& options, RunFlags& flags) {
    add_number(group, "--threads", options.threads, "N", 1, 256, "The matches are shared among this many");
    add_number(group, "--match-seconds", options.match_seconds, "S", 0.1, 1e7,
               "Each match ends after this long, and a new one begins");
    add_number(group, "--rejoin", options.rejoin_s, "S", 1, 1e7,
               "Each player leaves and comes back about this often");
    CLI::Option* ramp =
        group.add_flag("--ramp", flags.is_ramp,
                       "Raise --matches until a bound breaks; each step is 10 --seconds by default");
    add_number(group, "--max-p99", flags.bounds.p99_ms, "MS", 0, 1e6,
               "The bound on latency; by default this plus --rtt")
        ->needs(ramp);
    add_number(group, "--max-lost", flags.bounds.lost_percent, "PERCENT", 0, 100,
               "The bound on attacks with no verdict")
        ->needs(ramp);
    add_number(group, "--max-matches", flags.bounds.matches, "N", 1, 10'000,
               "Where the ramp stops in any case")
        ->needs(ramp);
    group.add_option("--html", flags.html_path, "The ramp's page, with plots")
        ->type_name("FILE")
        ->capture_default_str()
        ->needs(ramp);
}

/// One line that overwrites itself, on a terminal only.
class ProgressLine {
public:
    explicit ProgressLine(double seconds) : seconds_(seconds) {}

    void show(const Score& score) {
        const auto now = std::chrono::steady_clock::now();
        if (!is_terminal_ || now < next_) return;
        next_ = now + Millis(200);
        const std::string line =
            fmt::format("\r{:.0f} of {:.0f} s: {} attacks, {} of {} seen hits confirmed\033[K",
                        score.played_s, seconds_, score.attacks, score.seen_hits_confirmed, score.seen_hits);
        std::fputs(line.c_str(), stderr);
    }

    void clear() const {
        if (is_terminal_) std::fputs("\r\033[K", stderr);
    }

private:
    double seconds_;
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    std::chrono::steady_clock::time_point next_;
};

/// So that a mistyped path is found before the run and not after it.
Result<void> check_report_path(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    const std::string folder = slash == std::string::npos ? "." : path.substr(0, slash + 1);
    if (access(path.c_str(), W_OK) == 0 || access(folder.c_str(), W_OK) == 0) return {};
    return system_failure(path);
}

Result<Report> play(const Options& options) {
    ProgressLine line(options.seconds);
    auto report = simulate(options, [&](const Score& score) { line.show(score); });
    line.clear();
    return report;
}

/// The JSON goes where --report says, and the words to standard output unless that is taken.
Result<void> deliver(const std::string& words, const std::string& json, const RunFlags& flags) {
    const std::string& path = flags.report_path;
    std::fputs((path == "-" ? json : words).c_str(), stdout);
    return path.empty() || path == "-"
               ? Result<void>()
               : write_file(path, as_bytes(json), {.overwrite_recording = flags.force});
}

int run_ramp(const Options& options, const RunFlags& flags) {
    if (options.is_virtual || !options.record_file.empty())
        return report_error(program,
                            {"--ramp measures real time, so it takes neither --virtual nor --record"});
    if (options.matches > flags.bounds.matches)
        return report_error(program, {"--matches is above --max-matches"});
    if (const auto valid = check_report_path(flags.html_path); !valid)
        return report_error(program, valid.error());

    const auto ramp = climb(options, flags.bounds, play, [&](const RampStep& step) {
        std::fprintf(flags.report_path == "-" ? stderr : stdout, "%s\n", one_line(to_line(step)).c_str());
        std::fflush(stdout);
    });
    if (!ramp) return report_error(program, ramp.error());
    const auto written =
        write_file(flags.html_path, as_bytes(to_html(*ramp)), {.overwrite_recording = flags.force});
    const std::string words =
        to_conclusion(*ramp) + '\n' + (written ? "Plots: " + flags.html_path + '\n' : "");
    if (const auto done = deliver(words, to_json(*ramp), flags); !done)
        return report_error(program, done.error());
    return written ? 0 : report_error(program, written.error());
}

int run(const Options& options, const RunFlags& flags) {
    const std::string& path = flags.report_path;
    if (const auto valid = path.empty() || path == "-" ? Result<void>() : check_report_path(path); !valid)
        return report_error(program, valid.error());
    for (const std::string& output :
         {path == "-" ? "" : path, options.record_file, flags.is_ramp ? flags.html_path : ""}) {
        if (const auto valid = flags.force ? Result<void>() : check_not_recording(output); !valid)
            return report_error(program, valid.error());
    }
    if (flags.is_ramp) return run_ramp(options, flags);

    const auto report = play(options);
    if (!report) return report_error(program, report.error());
    if (const auto done = deliver(to_summary(*report, options), to_json(*report, options), flags); !done)
        return report_error(program, done.error());
    if (report->unconnected == 0) return 0;
    const std::string why = report->unconnected_why.empty() ? "" : " (" + report->unconnected_why + ")";
    return report_error(program,
                        {fmt::format("{} players never joined their match{}", report->unconnected, why)});
}

}  // namespace
}  // namespace hantei::sim

int main(int argc, char** argv) {
    using namespace hantei::sim;
    Options options;
    RunFlags flags;
    CLI::App app("Plays matches of bots against Hantei, and checks each verdict against what its bot saw.",
                 program);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.set_version_flag("--version", hantei_version());
    app.add_option("--report", flags.report_path, "Write the figures as JSON; - is standard output")
        ->type_name("FILE");
    app.add_option("--record", options.record_file, "Record a match, for hantei replay, explain and view")
        ->type_name("FILE");
    app.add_flag("--force", flags.force, "Let an output replace a recording");
    add_match_flags(*app.add_option_group("The match"), options);
    add_player_flags(*app.add_option_group("The players' links and machines"), options);
    add_path_flags(*app.add_option_group("The host's link"), "--host-", options.host_link);
    add_server_flags(*app.add_option_group("The server"), options);
    add_load_flags(*app.add_option_group("Load"), options, flags);
    if (const auto status = hantei::parse_command_line(app, argc, argv)) return *status;
    if (forges_poses(options.cheat) && app.count("--mode") == 0) options.mode = Mode::standalone;
    if (options.cheat == Cheat::false_charge && options.weapon.empty()) options.weapon = "bow";
    if (options.cheat == Cheat::spin && options.weapon.empty()) options.weapon = "greatsword";
    if (app.count("--matches") == 0) options.matches = options.threads;
    if (flags.is_ramp && app.count("--seconds") == 0) options.seconds = 10;
    if (app.count("--max-p99") == 0) flags.bounds.p99_ms += options.link.rtt_ms;
    return run(options, flags);
}
