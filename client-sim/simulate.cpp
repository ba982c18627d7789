#include "client-sim/simulate.hpp"

#include <future>

#include "base/os/udp_socket.hpp"
#include "client-sim/director.hpp"
#include "client-sim/tape.hpp"
#include "protocol/session/key_file.hpp"

namespace hantei::sim {
namespace {

/// The servers of a run. A virtual one has none here: each thread runs its own.
struct Venue {
    Key key;
    std::vector<Address> servers;
    std::unique_ptr<ServerProcess> process;
};

Result<Key> choose_key(const std::string& path) {
    if (path.empty()) {
        Random random = Random::from_system();
        return random_key(random);
    }
    const auto keys = load_keys(path);
    if (!keys) return keys.error();
    return keys->front();
}

Result<Venue> open_venue(const Scenario& scenario, const Tape* tape) {
    const Options& options = scenario.options;
    const auto key = choose_key(options.key_file);
    if (!key) return key.error();
    Venue venue{*key};
    for (const std::string& server : options.servers) {
        const auto address = resolve(server);
        if (!address) return Error{"--server: " + address.error().message};
        venue.servers.push_back(*address);
    }
    if (options.is_virtual || !venue.servers.empty()) return venue;

    const auto listen = resolve(options.listen);
    if (!listen) return Error{"--listen: " + listen.error().message};
    if (!listen->is_loopback()) return Error{"--listen: give a loopback address, such as [::1]:0"};
    venue.servers = {*listen};
    if (options.mode == Mode::embedded) return venue;

    auto process = ServerProcess::start(options.server_program, *listen, *key, scenario.game_bytes,
                                        tape != nullptr ? tape->folder() : "");
    if (!process) return process.error();
    venue.process = std::move(*process);
    venue.servers = {venue.process->address()};
    return venue;
}

/// Adds up the threads' scores.
class Scoreboard {
public:
    Scoreboard(std::uint32_t threads, const Progress& progress) : scores_(threads), progress_(progress) {}

    void post(std::uint32_t thread, double played_s, const Report& report) {
        if (!progress_) return;
        const std::lock_guard lock(mutex_);
        scores_[thread] = {played_s, report.attacks, report.seen_hits, report.seen_hits_confirmed};
        Score sum{scores_.front().played_s};
        for (const Score& score : scores_) {
            sum.attacks += score.attacks;
            sum.seen_hits += score.seen_hits;
            sum.seen_hits_confirmed += score.seen_hits_confirmed;
        }
        progress_(sum);
    }

private:
    std::mutex mutex_;
    std::vector<Score> scores_;
    const Progress& progress_;
};

/// One thread's part of the run.
Result<Report> play_share(const Scenario& scenario, const Venue& venue, std::uint32_t thread, Tape* tape,
                          Scoreboard& scoreboard) {
    const Options& options = scenario.options;
    Scheduler scheduler;
    const auto network = options.is_virtual ? make_virtual_network(scheduler, scenario.game, options.matches,
                                                                   options.matches * (options.players + 1),
                                                                   options.seed + thread, tape)
                                            : make_udp_network(scheduler, venue.servers, venue.key);
    if (!network) return network.error();
    Run run{scenario, scheduler, **network,
            options.is_virtual ? Random(~(options.seed + thread)) : Random::from_system(), tape};
    Director(run, thread, [&](double played_s) { scoreboard.post(thread, played_s, run.report); }).direct();
    if (run.fault) return *run.fault;
    return std::move(run.report);
}

Result<Report> play(const Scenario& scenario, const Venue& venue, Tape* tape, const Progress& progress) {
    const Options& options = scenario.options;
    Scoreboard scoreboard(options.threads, progress);
    std::vector<std::future<Result<Report>>> others;
    for (std::uint32_t thread = 1; thread < options.threads; ++thread) {
        others.push_back(std::async(std::launch::async, [&, thread] {
            return play_share(scenario, venue, thread, tape, scoreboard);
        }));
    }
    auto report = play_share(scenario, venue, 0, tape, scoreboard);
    if (!report) return report;
    for (auto& other : others) {
        auto share = other.get();
        if (!share) return share;
        report->add(*share);
    }
    report->weapon = options.weapon.empty() ? scenario.game->weapons[0].name : options.weapon;
    for (std::size_t i = 0; i < venue.servers.size(); ++i) {
        report->servers[i].address = to_string(venue.servers[i]);
    }
    return report;
}

}  // namespace

Result<Report> simulate(const Options& options, const Progress& progress) {
    const auto scenario = Scenario::load(options);
    if (!scenario) return scenario.error();
    const auto tape = Tape::open(options);
    if (!tape) return tape.error();
    const auto venue = open_venue(**scenario, tape->get());
    if (!venue) return venue.error();

    auto report = play(**scenario, *venue, tape->get(), progress);
    if (venue->process) {
        const auto usage = venue->process->stop();
        if (!usage) return usage.error();
        if (report) report->server = *usage;
    }
    if (!report) return report;
    if (const auto done = *tape ? (*tape)->finish() : Result<void>(); !done) return done.error();
    return report;
}

}  // namespace hantei::sim
