#include "client-sim/simulate.hpp"

#include <future>

#include "base/os/udp_socket.hpp"
#include "client-sim/director.hpp"
#include "client-sim/record_output.hpp"
#include "protocol/session/key_file.hpp"

namespace hantei::sim {
namespace {

/// The servers of a run. A virtual one has none here: each thread runs its own.
struct RunServers {
    Key key;
    std::vector<Address> addresses;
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

Result<RunServers> open_servers(const Scenario& scenario, const RecordOutput* record_output) {
    const Options& options = scenario.options;
    const auto key = choose_key(options.key_file);
    if (!key) return key.error();
    RunServers servers{*key};
    for (const std::string& server : options.servers) {
        const auto address = resolve(server);
        if (!address) return Error{"--server: " + address.error().message};
        servers.addresses.push_back(*address);
    }
    if (options.is_virtual || !servers.addresses.empty()) return servers;

    const auto listen = resolve(options.listen);
    if (!listen) return Error{"--listen: " + listen.error().message};
    if (!listen->is_loopback()) return Error{"--listen: give a loopback address, such as [::1]:0"};
    servers.addresses = {*listen};
    if (options.mode == Mode::embedded) return servers;

    auto process = ServerProcess::start(options.server_program, *listen, *key, scenario.game_bytes,
                                        record_output != nullptr ? record_output->folder() : "");
    if (!process) return process.error();
    servers.process = std::move(*process);
    servers.addresses = {servers.process->address()};
    return servers;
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
Result<Report> play_share(const Scenario& scenario, const RunServers& servers, std::uint32_t thread,
                          RecordOutput* record_output, Scoreboard& scoreboard) {
    const Options& options = scenario.options;
    Scheduler scheduler;
    const auto network = options.is_virtual ? make_virtual_network(scheduler, scenario.game, options.matches,
                                                                   options.matches * (options.players + 1),
                                                                   options.seed + thread, record_output)
                                            : make_udp_network(scheduler, servers.addresses, servers.key);
    if (!network) return network.error();
    Run run{scenario, scheduler, **network,
            options.is_virtual ? Random(~(options.seed + thread)) : Random::from_system(), record_output};
    Director(run, thread, [&](double played_s) { scoreboard.post(thread, played_s, run.report); }).direct();
    if (run.fault) return *run.fault;
    return std::move(run.report);
}

Result<Report> play(const Scenario& scenario, const RunServers& servers, RecordOutput* record_output,
                    const Progress& progress) {
    const Options& options = scenario.options;
    Scoreboard scoreboard(options.threads, progress);
    std::vector<std::future<Result<Report>>> others;
    for (std::uint32_t thread = 1; thread < options.threads; ++thread) {
        others.push_back(std::async(std::launch::async, [&, thread] {
            return play_share(scenario, servers, thread, record_output, scoreboard);
        }));
    }
    auto report = play_share(scenario, servers, 0, record_output, scoreboard);
    if (!report) return report;
    for (auto& other : others) {
        auto share = other.get();
        if (!share) return share;
        report->add(*share);
    }
    report->weapon = options.weapon.empty() ? scenario.game->weapons[0].name : options.weapon;
    const bool can_hide = !options.broadcast && !options.foreign;
    report->relevance = relevance_rule_names[static_cast<std::size_t>(
        can_hide ? scenario.game->rules.snapshots.relevance : RelevanceRule::everyone)];
    for (std::size_t i = 0; i < servers.addresses.size(); ++i) {
        report->servers[i].address = to_string(servers.addresses[i]);
    }
    return report;
}

}  // namespace

Result<Report> simulate(const Options& options, const Progress& progress) {
    const auto scenario = Scenario::load(options);
    if (!scenario) return scenario.error();
    const auto record_output = RecordOutput::open(options);
    if (!record_output) return record_output.error();
    const auto servers = open_servers(**scenario, record_output->get());
    if (!servers) return servers.error();

    auto report = play(**scenario, *servers, record_output->get(), progress);
    if (servers->process) {
        const auto usage = servers->process->stop();
        if (!usage) return usage.error();
        if (report) report->server = *usage;
    }
    if (!report) return report;
    if (const auto done = *record_output ? (*record_output)->finish() : Result<void>(); !done)
        return done.error();
    return report;
}

}  // namespace hantei::sim
