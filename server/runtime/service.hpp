#pragma once

#include <mutex>

#include "server/runtime/settings.hpp"
#include "server/runtime/worker.hpp"

namespace hantei {

/// A server's shards and what they share: games, keys, the archive, and the way to an end. Any thread may
/// call these.
class Service {
public:
    /// What minting and guarding need.
    struct Terms {
        /// To mint under.
        Key key;
        std::string admin_token;
        /// What a token names for each shard. Empty until that is known.
        std::vector<ServerList> addresses;
    };

    /// The settings must outlive it.
    [[nodiscard]] static Result<std::unique_ptr<Service>> start(const ServerSettings& settings,
                                                                ServerFiles files);

    /// Reads the keys, the admin token and the games again. On an error nothing changes.
    Result<void> reload();
    /// Begins no more matches. A deadline can only be brought forward.
    void drain(std::optional<Nanos> deadline);
    /// One address for each shard, which tokens then name, unless the settings advertise their own.
    void advertise(const std::vector<Address>& addresses);
    /// Call it several times a second. Returns false once a drain is over.
    [[nodiscard]] bool tend();

    /// Whether every shard is taking its turns.
    [[nodiscard]] bool is_live() const;
    /// Whether it should be given new matches.
    [[nodiscard]] bool is_ready() const;
    [[nodiscard]] bool is_draining() const { return is_draining_; }
    /// The shards' together.
    [[nodiscard]] Worker::Status status() const;

    [[nodiscard]] Terms terms() const;
    [[nodiscard]] std::vector<GameShelf::Entry> games() const;
    [[nodiscard]] std::shared_ptr<const BakedGame> find_game(GameHash hash) const;

    [[nodiscard]] const ServerSettings& settings() const { return settings_; }
    [[nodiscard]] const std::vector<std::unique_ptr<Worker>>& workers() const { return workers_; }
    /// Where each worker is bound.
    [[nodiscard]] const std::vector<Address>& bound() const { return bound_; }
    /// Null if nothing is recorded.
    [[nodiscard]] const Archive* archive() const { return archive_.get(); }
    [[nodiscard]] std::uint64_t failed_reloads() const { return failed_reloads_; }

private:
    explicit Service(const ServerSettings& settings);

    Result<void> open_archive();
    Result<void> add_shard();

    // These need the lock.
    void adopt(ServerFiles files);
    [[nodiscard]] Shard::Games offered_games() const;
    [[nodiscard]] ServerList accepted_addresses(std::size_t shard) const;
    void brief_shards();

    const ServerSettings& settings_;
    std::atomic<bool> is_draining_ = false;
    std::atomic<std::uint64_t> failed_reloads_ = 0;
    /// Held while files are read, so that an older reading never replaces a newer.
    std::mutex reload_mutex_;

    /// Never held across I/O, since a shard takes it to begin a recording.
    mutable std::mutex mutex_;
    GameShelf shelf_;
    KeyRing keys_;
    std::string admin_token_;
    std::vector<ServerList> named_;
    Instant stop_at_ = Instant::max();

    std::vector<Address> bound_;
    std::unique_ptr<Archive> archive_;
    /// Last, so that their matches end while the archive still takes their chunks.
    std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace hantei
