#include "server/runtime/service.hpp"

#include <spdlog/spdlog.h>

#include "base/os/clocks.hpp"

namespace hantei {
namespace {

Address of_shard(const Address& first, std::size_t shard) {
    return first.port() == 0 ? first : first.with_port(static_cast<std::uint16_t>(first.port() + shard));
}

}  // namespace

Service::Service(const ServerSettings& settings)
    : settings_(settings),
      catalog_(std::chrono::seconds(settings.shard.sessions.token_lifetime_s +
                                    settings.shard.sessions.clock_skew_s)) {
    Random random = Random::from_system();
    keys_ = {random_key(random)};
}

Result<std::unique_ptr<Service>> Service::start(const ServerSettings& settings, ServerFiles files) {
    std::unique_ptr<Service> service(new Service(settings));
    {
        const std::lock_guard lock(service->mutex_);
        service->adopt(std::move(files));
    }
    if (const auto opened = service->open_archive(); !opened) return opened.error();
    while (service->workers_.size() < settings.threads) {
        if (const auto done = service->add_shard(); !done) return done.error();
    }
    return service;
}

Result<void> Service::open_archive() {
    if (settings_.archive.folder.empty()) return {};
    auto archive =
        Archive::open(settings_.archive, [](const std::string& line) { spdlog::warn("{}", line); });
    if (!archive) return Error{"--record-dir " + archive.error().message};
    archive_ = *std::move(archive);
    return {};
}

Result<void> Service::add_shard() {
    const std::size_t index = workers_.size();
    auto socket = UdpSocket::bind(of_shard(settings_.listen, index));
    if (!socket) return socket.error();
    const auto local = socket->local_address();
    if (!local) return local.error();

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
    if (archive_) {
        // The shard holds the game, so the catalog still knows it.
        shard.record = [this](MatchId match, const Game& game) {
            const auto baked = find_game(game.hash);
            return archive_->record(match, {baked, &baked->file}, unix_now_s());
        };
    }
    auto worker = Worker::start(*std::move(socket), shard, offered_games());
    if (!worker) return worker.error();
    workers_.push_back(*std::move(worker));
    return {};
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
    auto files = read_server_files(settings_.paths);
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

void Service::advertise(const std::vector<Address>& addresses) {
    if (!settings_.advertised.empty()) return;
    const std::lock_guard lock(mutex_);
    for (std::size_t i = 0; i < advertised_.size(); ++i) {
        advertised_[i] = {addresses.at(i)};
    }
    update_shards();
}

bool Service::poll() {
    const Instant now = steady_now();
    const std::lock_guard lock(mutex_);
    if (catalog_.expire(now)) update_shards();
    const Worker::Status all = status();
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
