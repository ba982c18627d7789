#include <malloc.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>

#include "base/core/utf8.hpp"
#include "server/admin/admin.hpp"
#include "server/agones/agent.hpp"
#include "server/runtime/log.hpp"

namespace hantei {
namespace {

/// Blocks SIGINT, SIGTERM and SIGHUP in this thread and in all that it starts, for `next_signal` to take.
sigset_t block_signals() {
    // A closed log pipe must not kill the server.
    std::signal(SIGPIPE, SIG_IGN);
    // Reaching the file size limit must only fail the write of a recording.
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

/// Waits up to 50 ms for one of the signals. Returns its number, or -1.
int next_signal(const sigset_t& signals) {
    const timespec wait{0, Nanos(Millis(50)).count()};
    return sigtimedwait(&signals, nullptr, &wait);
}

std::string describe(const Game& game) {
    return fmt::format("the game \"{}\", hash {}", game.name, hash_text(game.hash));
}

/// Prints the bound addresses on standard output, for a parent process that waits to connect.
void announce(const Service& service, const HttpServer* admin) {
    for (const Address& address : service.bound()) {
        std::printf("listening on %s\n", to_string(address).c_str());
    }
    if (admin != nullptr) std::printf("admin on %s\n", to_string(admin->address()).c_str());
    std::fflush(stdout);
}

/// Handles signals and polls the service until the server is to stop.
void supervise(Service& service, const HttpServer* admin, const sigset_t& signals) {
    for (bool has_announced = false; service.poll();) {
        if (!has_announced && service.status().accepts_tokens) {
            announce(service, admin);
            has_announced = true;
        }
        const int signal = next_signal(signals);
        if (signal == SIGINT) return;
        if (signal == SIGTERM) service.drain(service.settings().drain_deadline);
        if (signal == SIGHUP) static_cast<void>(service.reload());  // It logs its own failure.
    }
}

Result<void> serve(const ServerSettings& settings) {
    auto files = read_server_files(settings.paths);
    if (!files) return files.error();
    const sigset_t signals = block_signals();
    const Log log(settings.log_level, settings.log_format);
    const auto started = Service::start(settings, *std::move(files));
    if (!started) return started.error();
    Service& service = **started;

    std::unique_ptr<HttpServer> admin;
    if (settings.admin) {
        auto opened = open_admin(service, *settings.admin);
        if (!opened) return Error{"--admin: " + opened.error().message};
        admin = *std::move(opened);
    }
    for (const std::string& warning : settings.warnings) {
        spdlog::warn("{}", warning);
    }
    for (const GameCatalog::Entry& entry : service.games()) {
        spdlog::info("serving {}", describe(entry.baked->game));
    }
    if (service.archive() != nullptr) spdlog::info("recording into {}", settings.archive.folder);

    std::optional<AgonesAgent> agones;
    if (settings.agones) agones.emplace(service, *settings.agones);
    supervise(service, admin.get(), signals);
    return {};
}

/// Runs --check. It binds and writes nothing, so it can run beside a live server with the same settings.
Result<void> check(const ServerSettings& settings) {
    const auto files = read_server_files(settings.paths);
    if (!files) return files.error();
    if (!settings.archive.folder.empty()) {
        if (const auto valid = RecordFolder::check(settings.archive.folder); !valid)
            return Error{"--record-dir " + valid.error().message};
    }
    for (const std::string& warning : settings.warnings) {
        std::fprintf(stderr, "hantei-server: %s\n", warning.c_str());
    }
    std::printf("The settings are good: %u shard%s from %s\n", settings.threads,
                settings.threads == 1 ? "" : "s", to_string(settings.listen).c_str());
    for (const auto& baked : files->games) {
        std::printf("It would serve %s\n", describe(baked->game).c_str());
    }
    return {};
}

Result<void> run(const ServerSettings& settings) {
    switch (settings.task) {
        case ServerSettings::Task::check: return check(settings);
        case ServerSettings::Task::probe_health: return probe_health(settings.admin.value_or(Address{}));
        case ServerSettings::Task::serve: break;
    }
    return serve(settings);
}

}  // namespace
}  // namespace hantei

int main(int argc, char** argv) {
#ifdef __GLIBC__
    // A match reserves far more memory than it touches. A fixed mmap threshold gives each match fresh pages.
    // Otherwise glibc reuses those of ended matches, and resident memory creeps up to all that is reserved.
    mallopt(M_MMAP_THRESHOLD, 64 << 10);
#endif
    const auto read = hantei::read_settings(argc, argv);
    if (const int* status = std::get_if<int>(&read)) return *status;
    const auto done = hantei::run(std::get<hantei::ServerSettings>(read));
    if (!done) std::fprintf(stderr, "hantei-server: %s\n", hantei::one_line(done.error().message).c_str());
    return done ? 0 : 1;
}
