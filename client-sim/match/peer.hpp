#pragma once

#include "client-sim/match/stage.hpp"
#include "hantei/connection.h"

namespace hantei::sim {

/// Something that calls the library, with a clock and a link of its own.
class Peer {
public:
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    virtual ~Peer() = default;

    [[nodiscard]] Link& link() { return link_; }
    /// Whether it has ever been able to do its part.
    [[nodiscard]] bool has_joined() const { return has_joined_; }
    /// Why its last connection ended, if one has.
    [[nodiscard]] const std::string& ending() const { return ending_; }
    /// Says goodbye, if it has a connection.
    void leave();
    /// The same, and then connects to the stage's server with a new token.
    void rejoin();

protected:
    /// `who` picks its stream.
    Peer(Stage& stage, std::uint32_t who, const Impairment& impairment, const Trace* trace, double drift_ppm);

    /// Since it was made, by its own clock, which may drift.
    [[nodiscard]] Nanos uptime() const;
    /// That clock as the library gets it: it starts anywhere.
    [[nodiscard]] std::int64_t clock_ns() const { return clock_start_ns_ + uptime().count(); }

    /// Plays the studio's backend, which mints a token, and then carries the connection's datagrams over the
    /// link.
    void connect(const TokenClaims& claims);
    /// With `--rebind`: from now on a NAT changes its port now and then, and tells nobody.
    void go_behind_nat();
    /// For HANTEI_EVENT_DISCONNECTED. It tries again with a new token, unless its link is cut.
    void reconnect();
    /// The same for the peer that speaks for the match, which first moves it to another server.
    void reconnect_elsewhere();
    /// For HANTEI_EVENT_CONNECTED at that peer.
    void count_arrival();
    /// Called after the library has been given a datagram.
    virtual void read_events() = 0;

    Stage& stage_;
    /// Of the subclass's client or host.
    hantei_connection* connection_ = nullptr;
    bool has_joined_ = false;

private:
    void open_soon();
    void open();
    static void send(void* user, const hantei_address* to, const void* datagram, std::size_t size);
    void receive(const Address& from, Bytes datagram);

    Link link_;
    Dice rebinds_;
    double drift_;
    std::int64_t clock_start_ns_;
    Instant made_at_;
    std::optional<TokenClaims> claims_;
    std::optional<Port> port_;
    bool is_opening_ = false;
    /// Whether the match had it as its keeper on the present connection.
    bool was_welcomed_ = false;
    std::string ending_;
};

}  // namespace hantei::sim
