#include "client-sim/match/peer.hpp"

#include "client-sim/match/c_values.hpp"
#include "client-sim/units.hpp"
#include "protocol/session/token.hpp"

namespace hantei::sim {
namespace {

constexpr Millis reconnect_pause{250};

hantei_address c_address(const Address& address) {
    hantei_address out{};
    out.port = address.port();
    if (address.family() == Family::v4) {
        out.family = 4;
        const Address::V4 ip = address.ip_v4();
        std::copy(ip.begin(), ip.end(), out.bytes);
    } else {
        out.family = 6;
        std::copy(address.ip_v6().begin(), address.ip_v6().end(), out.bytes);
    }
    return out;
}

}  // namespace

Peer::Peer(Stage& stage, std::uint32_t who, const Impairment& impairment, const Trace* trace,
           double drift_ppm)
    : stage_(stage),
      link_(stage.scheduler, impairment, trace, stage.dice(RandomStream::link, who)),
      rebinds_(stage.dice(RandomStream::rebinds, who)),
      drift_(drift_ppm / 1e6),
      clock_start_ns_(static_cast<std::int64_t>(stage.dice(RandomStream::clock, who).bits() >> 16)),
      made_at_(stage.now()) {}

Nanos Peer::uptime() const {
    const Nanos elapsed = stage_.now() - made_at_;
    return elapsed + from_seconds(to_seconds(elapsed) * drift_);
}

void Peer::connect(const TokenClaims& claims) {
    claims_ = claims;
    open();
}

void Peer::go_behind_nat() {
    const std::optional<double>& mean_s = stage_.options.rebind_s;
    if (!mean_s) return;
    stage_.scheduler.at(stage_.now() + from_seconds(*mean_s * rebinds_.between(0.5, 1.5)), [this] {
        if (stage_.is_playing && port_) {
            ++stage_.run.report.rebinds;
            if (const auto done = stage_.run.network.rebind(*port_); !done) stage_.run.fail(done.error());
        }
        go_behind_nat();
    });
}

void Peer::reconnect() {
    const hantei_connection_info* info = nullptr;
    if (stage_.run.check(hantei_connection_describe(connection_, &info))) ending_ = info->ending;
    Report& report = stage_.run.report;
    ++report.endings[ending_];
    if (has_joined_) ++report.disconnects;
    if (!link_.is_cut()) open_soon();
}

void Peer::reconnect_elsewhere() {
    if (std::exchange(was_welcomed_, false)) ++stage_.server_figures().matches_lost;
    reconnect();
    stage_.move();
}

void Peer::count_arrival() {
    if (std::exchange(was_welcomed_, true)) return;
    ++(has_joined_ ? stage_.server_figures().matches_resumed : stage_.server_figures().matches_begun);
}

void Peer::leave() {
    if (claims_) stage_.run.check(hantei_connection_close(connection_));
}

void Peer::rejoin() {
    leave();
    if (claims_ && !link_.is_cut()) open_soon();
}

void Peer::open_soon() {
    if (!std::exchange(is_opening_, true))
        stage_.scheduler.at(stage_.now() + reconnect_pause, [this] { open(); });
}

/// Each token gets a new port and client id, since the server may still hold a session for the last.
void Peer::open() {
    is_opening_ = false;
    if (stage_.is_over) return;
    Run& run = stage_.run;
    const auto port = stage_.open_port([this](const Address& from, Bytes datagram) {
        link_.send_down(datagram, [this, from](Bytes arrived) { receive(from, arrived); });
    });
    if (!port) return run.fail(port.error());
    if (const auto last = std::exchange(port_, *port)) stage_.close_port(*last);

    TokenTerms terms;
    terms.client_id = run.random.next();
    terms.servers = {stage_.server()};
    terms.user_data = encode_claims(claims_.value());
    const auto token = mint_token(terms, run.network.key(), run.network.unix_s(), run.random);
    if (!token) return run.fail(token.error());

    hantei_connection_def def;
    hantei_connection_def_init(&def, sizeof def);
    def.token = token->data();
    def.token_size = token->size();
    def.send = send;
    def.user = this;
    run.check(hantei_connection_open(connection_, &def, clock_ns()));
}

void Peer::send(void* user, const hantei_address*, const void* datagram, std::size_t size) {
    auto& peer = *static_cast<Peer*>(user);
    peer.link_.send_up(bytes_at(datagram, size),
                       [&network = peer.stage_.run.network, port = peer.port_.value()](Bytes sent) {
                           network.send(port, sent);
                       });
}

void Peer::receive(const Address& from, Bytes datagram) {
    const hantei_address address = c_address(from);
    stage_.run.check(
        hantei_connection_receive(connection_, &address, datagram.data(), datagram.size(), clock_ns()));
    read_events();
}

}  // namespace hantei::sim
