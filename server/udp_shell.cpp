#include "server/udp_shell.hpp"

#include <spdlog/spdlog.h>

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>

#include "protocol/socket/udp_socket.hpp"
#include "server/shard_log.hpp"

namespace hantei {
namespace {

constexpr int socket_buffer_bytes = 8 << 20;
/// Timers and signals get their turn after this many datagrams, even in a flood.
constexpr int max_datagrams_per_turn = 256;
/// Deadlines this close together share one wake-up.
constexpr Millis timer_slack{1};
constexpr std::chrono::seconds summary_interval{10};

Instant steady_now() {
    return Instant(std::chrono::steady_clock::now().time_since_epoch());
}

std::uint64_t unix_now_s() {
    const auto since = std::chrono::system_clock::now().time_since_epoch();
    return static_cast<std::uint64_t>(std::chrono::duration_cast<std::chrono::seconds>(since).count());
}

class UdpShell {
public:
    UdpShell(UdpSocket socket, const Address& local, Shard& shard, ShardLog& log)
        : socket_(std::move(socket)), local_(local), shard_(shard), log_(log) {
        readiness_.assign(static_cast<int>(socket_.native_handle()));
    }
    ~UdpShell() { readiness_.release(); }

    void run() {
        signals_.async_wait([this](const asio::error_code&, int) { io_.stop(); });
        await_datagrams();
        update();
        io_.run();
        shard_.shut_down(steady_now(), *this);
        log_.summarise(shard_);
    }

    /// As `Send`. A datagram that the system refuses is lost like any other.
    void operator()(const Address& to, Bytes datagram) const { (void)socket_.send_to(to, datagram); }

private:
    void await_datagrams() {
        readiness_.async_wait(asio::posix::descriptor_base::wait_read, [this](const asio::error_code& error) {
            if (error) return;
            read();
            update();
            await_datagrams();
        });
    }

    void read() {
        std::array<std::uint8_t, max_datagram_bytes + 1> buffer;
        const std::uint64_t unix_s = unix_now_s();
        for (int count = 0; count < max_datagrams_per_turn; ++count) {
            const auto received = socket_.receive_from(buffer);
            if (!received || !received->has_value()) return;
            const Incoming& incoming = received->value();
            shard_.receive(incoming.from, incoming.bytes, steady_now(), unix_s, *this);
        }
    }

    void update() {
        const Instant now = steady_now();
        const std::uint64_t unix_s = unix_now_s();
        const Instant due = std::max(shard_.update(now, unix_s, *this), now + timer_slack);
        if (!announced_ && shard_.ready(unix_s)) announce();
        if (now >= summary_at_) {
            summary_at_ = now + summary_interval;
            log_.summarise(shard_);
        }
        if (timer_at_ > now && timer_at_ <= due + timer_slack) return;
        timer_at_ = due;
        timer_.expires_after(due - now);
        timer_.async_wait([this](const asio::error_code& error) {
            if (!error) update();
        });
    }

    /// On standard output, for whoever started the server and waits to connect.
    void announce() {
        announced_ = true;
        std::printf("listening on %s\n", to_string(local_).c_str());
        std::fflush(stdout);
    }

    UdpSocket socket_;
    Address local_;
    Shard& shard_;
    ShardLog& log_;
    asio::io_context io_{1};
    asio::posix::stream_descriptor readiness_{io_};
    asio::steady_timer timer_{io_};
    asio::signal_set signals_{io_, SIGINT, SIGTERM};
    Instant timer_at_;
    Instant summary_at_;
    bool announced_ = false;
};

/// Has the shard record into it. Null if no folder was given. It must outlive the shard.
Result<std::unique_ptr<Archive>> open_archive(ServerSettings& settings) {
    if (settings.archive.folder.empty()) return std::unique_ptr<Archive>();
    auto archive = Archive::open(settings.archive, settings.games,
                                 [](const std::string& line) { spdlog::warn("{}", line); });
    if (!archive) return Error{"--record-dir " + archive.error().message};
    spdlog::info("recording into {}", settings.archive.folder);
    settings.shard.record = [to = archive->get()](MatchId match, const Game& game) {
        return to->record(match, game, unix_now_s());
    };
    return archive;
}

}  // namespace

std::optional<Error> serve(ServerSettings settings) {
    auto socket = UdpSocket::bind(settings.listen);
    if (!socket) return socket.error();
    if (auto error = socket->set_buffer_sizes(socket_buffer_bytes, socket_buffer_bytes)) return error;
    const auto local = socket->local_address();
    if (!local) return local.error();

    ServerSessionSettings& sessions = settings.shard.sessions;
    sessions.start_unix_s = unix_now_s();
    if (!local->is_any()) sessions.public_addresses.push_back(*local);
    for (const auto& game : settings.games) {
        spdlog::info("serving the game \"{}\", hash {:016x}", game->name,
                     static_cast<std::uint64_t>(game->hash));
    }
    const auto archive = open_archive(settings);
    if (!archive) return archive.error();
    ShardLog log;
    const auto shard = Shard::create(settings.shard, std::move(settings.games), Random::from_system(),
                                     [&](const ShardEvent& event) { log.event(event, steady_now()); });
    if (!shard) return shard.error();
    UdpShell(*std::move(socket), *local, **shard, log).run();
    return std::nullopt;
}

}  // namespace hantei
