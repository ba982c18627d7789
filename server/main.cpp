#include <spdlog/spdlog.h>

#include <cstdio>

#include "base/core/utf8.hpp"
#include "server/admin/admin.hpp"
#include "server/agones/agent.hpp"
#include "server/runtime/descriptor_budget.hpp"
#include "server/runtime/heap.hpp"
#include "server/runtime/log.hpp"
#include "server/runtime/supervisor.hpp"

namespace hantei {
namespace {

std::string describe(const Game& game) {
    return fmt::format("the game \"{}\", hash {}", game.name, hash_text(game.hash));
}

Result<void> serve(const ServerSettings& settings) {
    const auto descriptors = DescriptorBudget::claim(settings.threads);
    if (!descriptors) return descriptors.error();
    auto files = read_server_files(settings.paths);
    if (!files) return files.error();
    const sigset_t signals = block_signals();
    // From here on no signal kills the process, so every way out goes through this.
    const auto leave = [](Result<void> outcome) {
        exit_soon(outcome ? 0 : 1);
        return outcome;
    };
    const Log log(settings.log_level, settings.log_format);
    const auto started = Service::start(settings, *std::move(files), descriptors->recordings);
    if (!started) return leave(started.error());
    Service& service = **started;

    std::unique_ptr<HttpServer> admin;
    if (settings.admin) {
        auto opened = open_admin(service, *settings.admin, descriptors->admin_connections);
        if (!opened) return leave(Error{"--admin: " + opened.error().message});
        admin = *std::move(opened);
    }
    for (const std::string& warning : settings.warnings) {
        spdlog::warn("{}", warning);
    }
    for (const GameCatalog::Entry& entry : service.games()) {
        spdlog::info("serving {}", describe(entry.baked->game));
    }

    std::optional<AgonesAgent> agones;
    if (settings.agones) agones.emplace(service, *settings.agones);
    supervise(service, admin ? std::optional(admin->address()) : std::nullopt, signals);
    const auto stopped = service.stop();
    agones.reset();
    return leave(stopped);
}

/// Runs --check. It binds and writes nothing, so it can run beside a live server with the same settings.
Result<void> check(const ServerSettings& settings) {
    if (const auto descriptors = DescriptorBudget::claim(settings.threads); !descriptors)
        return descriptors.error();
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
    hantei::tune_heap();
    const auto read = hantei::read_settings(argc, argv);
    if (const int* status = std::get_if<int>(&read)) return *status;
    const auto done = hantei::run(std::get<hantei::ServerSettings>(read));
    if (!done) std::fprintf(stderr, "hantei-server: %s\n", hantei::one_line(done.error().message).c_str());
    return done ? 0 : 1;
}
