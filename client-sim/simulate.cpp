#include "client-sim/simulate.hpp"

#include "client-sim/match/match.hpp"
#include "client-sim/tape.hpp"
#include "client-sim/units.hpp"
#include "protocol/files/files.hpp"
#include "protocol/socket/udp_socket.hpp"

namespace hantei::sim {
namespace {

using std::chrono::seconds;

/// Between looks at how the run is going.
constexpr Millis beat{50};
/// Play begins on a multiple of this, so that it does not depend on just when the last peer connected.
constexpr Millis start_grid{500};
constexpr seconds connect_limit{10};
/// Beyond the weapon's own duration. A trace may be in an outage when play ends.
constexpr seconds drain_limit{10}, drain_limit_with_trace{60};
/// After the last verdict, in case it comes twice.
constexpr Millis linger{300};

/// The server of a run, and the way to it.
struct Venue {
    std::unique_ptr<ServerProcess> process;
    std::unique_ptr<Network> network;
};

Result<Key> choose_key(const std::string& path) {
    if (path.empty()) {
        Random random = Random::from_system();
        return random_key(random);
    }
    const auto file = read_file(path, 1 << 16);
    if (!file) return file.error();
    const auto keys = parse_keys(as_text(*file));
    if (!keys) return Error{path + ": " + keys.error().message};
    return keys->front();
}

Result<Venue> open_venue(const Scenario& scenario, Agenda& agenda, Tape* tape) {
    const Options& options = scenario.options;
    const auto key = choose_key(options.key_file);
    if (!key) return key.error();
    Venue venue;
    const auto use = [&](Result<std::unique_ptr<Network>> network) -> Result<Venue> {
        if (!network) return network.error();
        venue.network = std::move(*network);
        return std::move(venue);
    };
    if (options.is_virtual) {
        const std::uint32_t peers = options.matches * (options.players + 1);
        return use(make_virtual_network(agenda, scenario.game, options.matches, peers, options.seed, tape));
    }
    const bool is_own = options.server.empty();
    const auto address = resolve(is_own ? options.listen : options.server);
    if (!address) return Error{(is_own ? "--listen: " : "--server: ") + address.error().message};
    if (is_own && !address->is_loopback()) return Error{"--listen: give a loopback address, such as [::1]:0"};
    if (!is_own || options.mode == Mode::embedded) return use(make_udp_network(agenda, *address, *key));

    auto process = ServerProcess::start(options.server_program, *address, *key, scenario.game_bytes,
                                        tape != nullptr ? tape->folder() : "");
    if (!process) return process.error();
    venue.process = std::move(*process);
    return use(make_udp_network(agenda, venue.process->address(), *key));
}

Bandwidth rate_of(const Traffic& before, const Traffic& after, double peer_seconds) {
    return {static_cast<double>(after.up - before.up) / peer_seconds,
            static_cast<double>(after.down - before.down) / peer_seconds};
}

/// Takes the matches of a run through its phases.
class Director {
public:
    Director(Run& run, const Progress& progress)
        : run_(run), options_(run.scenario.options), progress_(progress) {
        for (std::uint32_t i = 0; i < options_.matches && !run.fault; ++i) {
            matches_.emplace_back(run, i);
        }
    }

    void connect() {
        const Instant limit = now() + connect_limit;
        while (!run_.fault && now() < limit && !all([](Match& match) { return match.absentees().empty(); })) {
            run_until(next_multiple(start_grid));
        }
        if (all([](Match& match) { return match.can_start(); })) return;
        close();
        const std::string& why = run_.report.unconnected_why;
        run_.fail({std::to_string(run_.report.unconnected) + " peers could not join a match at " +
                   to_string(run_.network.server()) + " within " + std::to_string(connect_limit.count()) +
                   " s" + (why.empty() ? "" : " (" + why + ")") +
                   "; check the address, the key, the game and the link"});
    }

    void play() {
        const MatchTraffic before = traffic();
        start_ = now();
        run_.is_playing = true;
        if (options_.cut_owner_s) {
            run_until(*start_ + from_seconds(*options_.cut_owner_s));
            std::for_each(matches_.begin(), matches_.end(), [](Match& match) { match.cut_owner(); });
        }
        run_until(*start_ + from_seconds(options_.seconds));
        run_.is_playing = false;

        const MatchTraffic after = traffic();
        const double match_s = options_.seconds * options_.matches;
        run_.report.player_bandwidth = rate_of(before.players, after.players, match_s * options_.players);
        run_.report.host_bandwidth = rate_of(before.hosts, after.hosts, match_s);
        run_.report.host_server_bandwidth =
            rate_of(before.hosts_with_server, after.hosts_with_server, match_s);
    }

    void drain() {
        const Scenario& scenario = run_.scenario;
        Nanos longest{};
        for (const std::uint32_t weapon : scenario.weapons) {
            longest = std::max<Nanos>(longest, duration_of(scenario.game->weapons[weapon]));
        }
        const Instant limit = now() + longest + (scenario.trace ? drain_limit_with_trace : drain_limit);
        while (!run_.fault && now() < limit && !all([](Match& match) { return match.is_settled(); })) {
            run_until(now() + beat);
        }
        run_until(now() + linger);
        close();
    }

private:
    [[nodiscard]] Instant now() const { return run_.agenda.now(); }
    [[nodiscard]] Instant next_multiple(Nanos grid) const {
        return Instant((now().time_since_epoch() / grid + 1) * grid);
    }
    bool all(bool (*holds)(Match&)) { return std::all_of(matches_.begin(), matches_.end(), holds); }
    void close() {
        std::for_each(matches_.begin(), matches_.end(), [](Match& match) { match.close(); });
    }

    [[nodiscard]] MatchTraffic traffic() const {
        MatchTraffic sum;
        for (const Match& match : matches_) {
            match.add_traffic(sum);
        }
        return sum;
    }

    void run_until(Instant end) {
        while (!run_.fault && now() < end) {
            const Instant pause = std::min(end, next_multiple(beat));
            while (!run_.fault && now() < pause) {
                run_.network.wait(std::min(pause, run_.agenda.next_due()));
                run_.agenda.run_due();
            }
            std::for_each(matches_.begin(), matches_.end(), [](Match& match) { match.settle(); });
            if (run_.tape != nullptr) run_.tape->collect();
            if (progress_)
                progress_(start_ ? std::min(to_seconds(now() - *start_), options_.seconds) : 0, run_.report);
        }
    }

    Run& run_;
    const Options& options_;
    const Progress& progress_;
    std::deque<Match> matches_;
    std::optional<Instant> start_;
};

}  // namespace

Result<Report> simulate(const Options& options, const Progress& progress) {
    const auto scenario = Scenario::load(options);
    if (!scenario) return scenario.error();
    const auto tape = Tape::open(options);
    if (!tape) return tape.error();
    Agenda agenda;
    auto venue = open_venue(**scenario, agenda, tape->get());
    if (!venue) return venue.error();

    Run run{**scenario, agenda, *venue->network,
            options.is_virtual ? Random(~options.seed) : Random::from_system(), tape->get()};
    run.report.weapon = options.weapon.empty() ? run.scenario.game->weapons[0].name : options.weapon;
    {
        Director director(run, progress);
        for (const auto phase : {&Director::connect, &Director::play, &Director::drain}) {
            if (!run.fault) (director.*phase)();
        }
    }
    if (venue->process) {
        const auto usage = venue->process->stop();
        if (!usage) return usage.error();
        run.report.server = *usage;
    }
    if (run.fault) return *run.fault;
    // A shard in this process ends its recording as it goes.
    venue->network.reset();
    if (auto error = *tape ? (*tape)->finish() : std::nullopt) return *error;
    return std::move(run.report);
}

}  // namespace hantei::sim
