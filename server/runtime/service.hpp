#pragma once

#include <mutex>

#include "server/runtime/match_placer.hpp"
#include "server/runtime/settings.hpp"
#include "server/runtime/worker.hpp"

namespace hantei {

/// A server's shards and what they share: games, keys, the recording archive and the drain state. All methods
/// are thread-safe.
class Service {
public:
    /// What the admin API needs to authorise a request and to mint a token.
    struct Credentials {
        /// The key that new tokens are encrypted with.
        Key key;
        std::string admin_token;
        /// For each shard, the addresses that its tokens name. They are empty until the public address is
        /// known.
        std::vector<ServerList> addresses;
    };

    /// Binds the sockets and starts the shards. The settings must outlive the service.
    [[nodiscard]] static Result<std::unique_ptr<Service>> start(const ServerSettings& settings,
                                                                ServerFiles files,
                                                                std::size_t max_recordings);
    /// Ends every match, tells its clients, and waits for its recording to be finished. It fails, and does
    /// not hang, if a shard or the disk is stuck.
    Result<void> stop();

    /// Reads the keys, the admin token and the games again. On an error nothing changes.
    Result<void> reload();
    /// Has `poll` start a reload on another thread, after any that it started earlier.
    void request_reload() { is_reload_requested_ = true; }
    /// Stops accepting new matches. The deadline ends the running ones, and a later call can only shorten it.
    void drain(std::optional<Nanos> deadline);
    /// Sets each shard's addresses: those that its own tokens name, and others that a backend's may. It does
    /// nothing if --advertise was given.
    void advertise(std::vector<ServerList> named, std::vector<ServerList> also_accepted);
    /// Expires replaced games, starts reloads and watches the drain. Call it several times a second, on one
    /// thread. It does no I/O. Returns false once the drain is over and the server should exit.
    [[nodiscard]] bool poll();

    /// Whether every shard's event loop has run recently.
    [[nodiscard]] bool is_live() const;
    /// Whether the server should be given new matches.
    [[nodiscard]] bool is_ready() const;
    /// Whether the server has ever accepted tokens at a known address.
    [[nodiscard]] bool has_started() const { return has_started_; }
    [[nodiscard]] bool is_draining() const { return is_draining_; }
    /// The status of all shards combined.
    [[nodiscard]] Worker::Status status() const;

    /// See `MatchPlacer::place`.
    [[nodiscard]] Result<std::size_t, MatchPlacer::Refusal> place(
        MatchId match, std::span<const MatchPlacer::ShardState> shards, Instant now);
    [[nodiscard]] Credentials credentials() const;
    [[nodiscard]] std::vector<GameCatalog::Entry> games() const;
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

    Result<void> open_archive(std::size_t max_recordings);
    Result<void> add_shard();
    [[nodiscard]] std::unique_ptr<Recorder> on_match_began(MatchId match, const Game& game);
    void start_requested_reload();

    // Call these with `mutex_` held.
    void adopt(ServerFiles files);
    [[nodiscard]] Shard::Games offered_games() const;
    [[nodiscard]] ServerList accepted_addresses(std::size_t shard) const;
    void update_shards();

    const ServerSettings& settings_;
    std::atomic<bool> has_started_ = false, is_draining_ = false, is_reload_requested_ = false;
    std::atomic<std::uint64_t> failed_reloads_ = 0;
    /// Held while files are read, so that an older reading never replaces a newer.
    std::mutex reload_mutex_;

    /// Never held across I/O, since a shard takes it to begin a match.
    mutable std::mutex mutex_;
    GameCatalog catalog_;
    MatchPlacer placer_;
    KeyRing keys_;
    std::string admin_token_;
    std::vector<ServerList> advertised_, also_accepted_;
    Instant stop_at_ = Instant::max();

    std::vector<Address> bound_;
    std::unique_ptr<Archive> archive_;
    /// Destroyed before the archive, which must still accept chunks while the matches end.
    std::vector<std::unique_ptr<Worker>> workers_;
    /// The reload that `poll` started last. Its destructor waits for it, so it comes after all that it uses.
    std::future<Result<void>> background_reload_;
};

}  // namespace hantei
