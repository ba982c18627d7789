#include <unistd.h>

#include <chrono>
#include <cinttypes>

#include "client-sim/simulate.hpp"
#include "hantei/base.h"
#include "protocol/files/command_line.hpp"
#include "protocol/files/files.hpp"

namespace hantei::sim {
namespace {

constexpr const char* program = "hantei-sim";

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
        std::array<char, 80> range{};
        std::snprintf(range.data(), range.size(), " from %.15g to %.15g", low, high);
        return '"' + text + "\" is not a " + (std::is_integral_v<Number> ? "whole number" : "number") +
               range.data();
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
                    "rifle (the default), shotgun, rocket, grenade, sword, fire, or all: each player has one")
        ->type_name("NAME");
    group
        .add_option("--game", options.game_file, "A baked game or a game.toml, in place of the built-in one")
        ->type_name("FILE");
    group
        .add_option("--motion", options.motion_file, "Animate the players: a BVH file, or their rig's model")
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
    group.add_flag("--foreign", options.foreign, "Sidecar: the clients use no Hantei code");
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
}

void add_server_flags(CLI::App& group, Options& options) {
    group.add_flag("--virtual", options.is_virtual, "Run the server in this process, faster than real time");
    group.add_option("--server", options.server, "Use a server that is running")->type_name("HOST:PORT");
    group.add_option("--key-file", options.key_file, "The key to mint tokens under")->type_name("FILE");
    group.add_option("--listen", options.listen, "The loopback address of the simulator's own server")
        ->type_name("HOST:PORT")
        ->capture_default_str();
}

/// One line that overwrites itself, on a terminal only.
class ProgressLine {
public:
    explicit ProgressLine(double seconds) : seconds_(seconds) {}

    void show(double played_s, const Report& report) {
        const auto now = std::chrono::steady_clock::now();
        if (!is_terminal_ || now < next_) return;
        next_ = now + Millis(200);
        std::fprintf(stderr,
                     "\r%.0f of %.0f s: %" PRIu64 " attacks, %" PRIu64 " of %" PRIu64
                     " seen hits confirmed\033[K",
                     played_s, seconds_, report.attacks, report.seen_hits_confirmed, report.seen_hits);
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
std::optional<Error> check_report_path(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    const std::string folder = slash == std::string::npos ? "." : path.substr(0, slash + 1);
    if (access(path.c_str(), W_OK) == 0 || access(folder.c_str(), W_OK) == 0) return std::nullopt;
    return system_failure(path);
}

int run(const Options& options, const std::string& report_path) {
    const bool to_file = !report_path.empty() && report_path != "-";
    if (const auto error = to_file ? check_report_path(report_path) : std::nullopt)
        return report_error(program, *error);

    ProgressLine line(options.seconds);
    const auto report =
        simulate(options, [&](double played_s, const Report& so_far) { line.show(played_s, so_far); });
    line.clear();
    if (!report) return report_error(program, report.error());

    const std::string json = to_json(*report, options);
    std::fputs((report_path == "-" ? json : to_summary(*report, options)).c_str(), stdout);
    if (const auto error = to_file ? write_file(report_path, as_bytes(json)) : std::nullopt) {
        return report_error(program, *error);
    }
    if (report->unconnected == 0) return 0;
    const std::string why = report->unconnected_why.empty() ? "" : " (" + report->unconnected_why + ")";
    return report_error(program,
                        {std::to_string(report->unconnected) + " players never joined their match" + why});
}

}  // namespace
}  // namespace hantei::sim

int main(int argc, char** argv) {
    using namespace hantei::sim;
    Options options;
    std::string report_path;
    CLI::App app("Plays matches of bots against Hantei, and checks each verdict against what its bot saw.",
                 program);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.set_version_flag("--version", hantei_version());
    app.add_option("--report", report_path, "Write the figures as JSON; - is standard output")
        ->type_name("FILE");
    app.add_option("--record", options.record_file, "Record a match, for hantei replay, explain and view")
        ->type_name("FILE");
    add_match_flags(*app.add_option_group("The match"), options);
    add_player_flags(*app.add_option_group("The players' links and machines"), options);
    add_path_flags(*app.add_option_group("The host's link"), "--host-", options.host_link);
    add_server_flags(*app.add_option_group("The server"), options);
    if (const auto status = hantei::parse_command_line(app, argc, argv)) return *status;
    if (forges_poses(options.cheat) && app.count("--mode") == 0) options.mode = Mode::standalone;
    return run(options, report_path);
}
