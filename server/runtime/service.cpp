#include "server/runtime/service.hpp"

#include <spdlog/spdlog.h>

#include "base/os/clocks.hpp"

namespace hantei {
namespace {

Address of_shard(const Address& first, std::size_t shard) {
    return first.port() == 0 ? first : first.with_port(static_cast<std::uint16_t>(first.port() + shard));
}

Result<void> size_buffers(const UdpSocket& socket, bool may_warn) {
    constexpr int wanted = 8 << 20;
    if (auto sized = socket.set_buffer_sizes(wanted, wanted); !sized) return sized;
    const auto granted = socket.receive_buffer_size();
    if (!granted) return granted.error();
    if (may_warn && *granted < wanted) {
        spdlog::warn(
            "the kernel caps a shard's socket buffer at {} bytes, so bursts may be dropped; "
            "set net.core.rmem_max and net.core.wmem_max to {}",
            *granted, wanted);
    }
    return {};
}

/// How long a token can take to be used.
Nanos token_life(const ServerSessionSettings& sessions) {
    return std::chrono::seconds(sessions.token_lifetime_s + sessions.clock_skew_s);
}

}  // namespace

Service::Service(const ServerSettings& settings)
    : settings_(settings),
      catalog_(token_life(settings.shard.sessions)),
      placer_(token_life(settings.shard.sessions)) {
    Random random = Random::from_system();
    keys_ = {random_key(random)};
}

Result<std::unique_ptr<Service>> Service::start(const ServerSettings& settings, ServerFiles files,
                                                std::size_t max_recordings) {
    std::unique_ptr<Service> service(new Service(settings));
    {
        const std::lock_guard lock(service->mutex_);
        service->adopt(std::move(files));
    }
    if (const auto opened = service->open_archive(max_recordings); !opened) return opened.error();
    while (service->workers_.size() < settings.threads) {
        if (const auto done = service->add_shard(); !done) return done.error();
    }
    return service;
}

Result<void> Service::stop() {
    constexpr std::chrono::seconds disk_patience{5};
    is_draining_ = true;
    bool is_stuck = false;
    for (const auto& worker : workers_) {
        is_stuck |= !worker->ask([](const Worker::Context& context) {
            context.shard.drain();
            context.shard.shut_down(context.now, context.send);
            return true;
        });
    }
    auto finished = archive_ ? archive_->finish(disk_patience) : Result<void>();
    if (is_stuck) finished = Error{"a shard is stuck, so its matches were not ended"};
    // The process may be ended before `main` can print it.
    if (!finished) spdlog::error("{}", finished.error().message);
    return finished;
}

Result<void> Service::open_archive(std::size_t max_recordings) {
    if (settings_.archive.folder.empty()) return {};
    ArchiveSettings settings = settings_.archive;
    settings.max_open_files = max_recordings;
    auto archive =
        Archive::open(settings, {.inform = [](const std::string& line) { spdlog::info("{}", line); },
                                 .warn = [](const std::string& line) { spdlog::warn("{}", line); }});
    if (!archive) return Error{"--record-dir " + archive.error().message};
    archive_ = *std::move(archive);
    spdlog::info("recording into {}", settings.folder);
    if (const std::size_t rooms = std::size_t{settings_.threads} * settings_.shard.max_matches;
        rooms > max_recordings)
        spdlog::warn("ulimit -n allows only {} of {} matches to be recorded at once", max_recordings, rooms);
    return {};
}

Result<void> Service::add_shard() {
    const std::size_t index = workers_.size();
    auto socket = UdpSocket::bind(of_shard(settings_.listen, index));
    if (!socket) return socket.error();
    const auto local = socket->local_address();
    if (!local) return local.error();
    if (auto sized = size_buffers(*socket, index == 0); !sized) return sized;

    const std::lock_guard lock(mutex_);
    bound_.push_back(*local);
    ServerList& named = advertised_.emplace_back();
    for (const Address& first : settings_.advertised) {
        named.push_back(of_shard(first, index));
    }
    if (named.empty() && !settings_.agones) named.push_back(*local);

    ShardSettings shard = settings_.shard;
    shard.sessions.keys = keys_;
    shard.sessions.public_addresses = accepted_addresses(index);
    shard.sessions.start_unix_s = unix_now_s();
    shard.sessions.start_at = steady_now();
    shard.record = [this](MatchId match, const Game& game) { return on_match_began(match, game); };
    auto worker = Worker::start(*std::move(socket), shard, offered_games());
    if (!worker) return worker.error();
    workers_.push_back(*std::move(worker));
    return {};
}

std::unique_ptr<Recorder> Service::on_match_began(MatchId match, const Game& game) {
    {
        const std::lock_guard lock(mutex_);
        placer_.on_match_began(match, steady_now());
    }
    if (!archive_) return nullptr;
    // The shard holds the game, so the catalog still knows it.
    const auto baked = find_game(game.hash);
    return archive_->record(match, {baked, &baked->file}, unix_now_s());
}

void Service::adopt(ServerFiles files) {
    if (!files.keys.empty()) keys_ = files.keys;
    admin_token_ = std::move(files.admin_token);
    catalog_.set_current(files.games, steady_now());
}

Shard::Games Service::offered_games() const {
    Shard::Games games;
    for (const auto& baked : catalog_.offered()) {
        games.emplace_back(baked, &baked->game);
    }
    return games;
}

ServerList Service::accepted_addresses(std::size_t shard) const {
    ServerList addresses = advertised_[shard];
    addresses.push_back(bound_[shard]);
    if (also_accepted_.empty()) return addresses;
    for (const Address& other : also_accepted_[shard]) {
        addresses.push_back(other);
    }
    return addresses;
}

void Service::update_shards() {
    for (std::size_t i = 0; i < workers_.size(); ++i) {
        workers_[i]->post([keys = keys_, games = offered_games(),
                           addresses = accepted_addresses(i)](const Worker::Context& context) {
            context.shard.set_keys(keys);
            context.shard.set_games(games);
            context.shard.set_public_addresses(addresses);
        });
    }
}

Result<void> Service::reload() {
    const std::lock_guard one_at_a_time(reload_mutex_);
    auto files = [&]() -> Result<ServerFiles> {
        try {
            return read_server_files(settings_.paths);
        } catch (const std::bad_alloc&) {
            return Error{"there is not enough memory to load the games"};
        }
    }();
    if (!files) {
        ++failed_reloads_;
        spdlog::error("the reload changed nothing: {}", files.error().message);
        return files.error();
    }
    for (const auto& baked : files->games) {
        spdlog::info("reloaded the game \"{}\", hash {}", baked->game.name, hash_text(baked->game.hash));
    }
    const std::lock_guard lock(mutex_);
    adopt(*std::move(files));
    update_shards();
    return {};
}

void Service::drain(std::optional<Nanos> deadline) {
    const std::lock_guard lock(mutex_);
    if (deadline) stop_at_ = std::min(stop_at_, steady_now() + *deadline);
    if (is_draining_.exchange(true)) return;
    spdlog::info("draining; matches under way: {}", status().matches);
    for (const auto& worker : workers_) {
        worker->post([](const Worker::Context& context) { context.shard.drain(); });
    }
}

void Service::advertise(std::vector<ServerList> named, std::vector<ServerList> also_accepted) {
    if (!settings_.advertised.empty()) return;
    const std::lock_guard lock(mutex_);
    advertised_ = std::move(named);
    also_accepted_ = std::move(also_accepted);
    update_shards();
}

void Service::start_requested_reload() {
    if (background_reload_.valid() && background_reload_.wait_for(Nanos::zero()) != std::future_status::ready)
        return;
    if (!is_reload_requested_.exchange(false)) return;
    try {
        background_reload_ = std::async(std::launch::async, [this] { return reload(); });
    } catch (const std::system_error& failure) {
        ++failed_reloads_;
        spdlog::error("the reload changed nothing: cannot start a thread: {}", failure.what());
    }
}

bool Service::poll() {
    start_requested_reload();
    const Instant now = steady_now();
    const std::lock_guard lock(mutex_);
    if (catalog_.expire(now)) update_shards();
    const Worker::Status all = status();
    if (all.accepts_tokens && !advertised_.front().empty()) has_started_ = true;
    if (all.is_drained) return false;
    if (now >= stop_at_) spdlog::warn("the drain's deadline ends {} matches", all.matches);
    return now < stop_at_;
}

Worker::Status Service::status() const {
    Worker::Status all{.heartbeat_at = Instant::max(), .accepts_tokens = true, .is_drained = true};
    for (const auto& worker : workers_) {
        const Worker::Status one = worker->status();
        all.heartbeat_at = std::min(all.heartbeat_at, one.heartbeat_at);
        all.matches += one.matches;
        all.matches_ended += one.matches_ended;
        all.accepts_tokens &= one.accepts_tokens;
        all.is_drained &= one.is_drained;
    }
    return all;
}

bool Service::is_live() const {
    return steady_now() - status().heartbeat_at < Worker::stuck_after;
}

bool Service::is_ready() const {
    const std::lock_guard lock(mutex_);
    return !is_draining_ && is_live() && status().accepts_tokens && !advertised_.front().empty();
}

Result<std::size_t, MatchPlacer::Refusal> Service::place(MatchId match,
                                                         std::span<const MatchPlacer::ShardState> shards,
                                                         Instant now) {
    const std::lock_guard lock(mutex_);
    return placer_.place(match, shards, now);
}

Service::Credentials Service::credentials() const {
    const std::lock_guard lock(mutex_);
    return {keys_.front(), admin_token_, advertised_};
}

std::vector<GameCatalog::Entry> Service::games() const {
    const std::lock_guard lock(mutex_);
    return catalog_.entries();
}

std::shared_ptr<const BakedGame> Service::find_game(GameHash hash) const {
    const std::lock_guard lock(mutex_);
    return catalog_.find(hash);
}

}  // namespace hantei
