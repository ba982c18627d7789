#pragma once

#include "client-sim/match/host.hpp"
#include "shared/client/client.hpp"

namespace hantei::sim {

/// The library's client, opened up as a cheater would open it: it keeps the clocks and the samples, and every
/// message that it sends passes through the subclass before it is encrypted. It does not reconnect.
class ModifiedClient : public Player {
public:
    void feed(Bytes packet) override;

protected:
    /// `host` is null in a standalone match.
    ModifiedClient(Stage& stage, hantei_player id, Host* host);

    /// In each frame in which it could attack.
    virtual void cheat(const Client::Frame& /*frame*/) {}
    /// Returns false to hold the packet back.
    virtual bool rewrite(ClientPacket& /*packet*/) { return true; }
    virtual void on_received(const ServerPacket& /*packet*/) {}
    /// The verdicts of its own attacks and poses.
    virtual void on_verdict(const Event& event) = 0;
    /// Standalone: changes its body before it is posed, and sees the poses that then leave.
    virtual void disguise(Sample& /*body*/) {}
    virtual void on_sent(const OwnerPoses& /*poses*/) {}

    [[nodiscard]] Instant local_now() const { return Instant(Nanos(clock_ns())); }

    /// Where its eye truly is on its own screen, this long from now. It remembers one second.
    [[nodiscard]] Vec3 true_eye(Nanos later);
    /// The same for its whole body.
    [[nodiscard]] Sample true_body(Nanos later);
    [[nodiscard]] Actor& own_actor() { return actor_ ? *actor_ : host_->actor(id()); }

    const Game& game_;
    Client client_;

private:
    void open_session();
    void send(Bytes payload);
    void transmit(Bytes datagram);
    void frame() override;
    void give_pose();
    void read_events() override;

    Host* host_;
    /// Nothing where the host relays.
    std::optional<ClientSession> session_;
    Port port_{};
    /// Standalone only.
    std::optional<Actor> actor_;
    Sample body_;
};

}  // namespace hantei::sim
