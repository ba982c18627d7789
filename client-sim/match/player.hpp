#pragma once

#include "client-sim/match/peer.hpp"

namespace hantei::sim {

/// A player's machine. It draws frames at its own rate and phase, and now and then hitches.
///
/// What it runs is up to the subclass: the library as it is meant to be used, none of it, or a modified
/// client.
class Player : public Peer {
public:
    [[nodiscard]] hantei_player id() const { return id_; }

    /// A packet of the host's library has come over the link.
    virtual void feed(Bytes /*packet*/) {}
    /// On the host's machine: it has made a snapshot.
    virtual void snapshot_made(const std::shared_ptr<const Snapshot>& /*snapshot*/) {}
    /// Whether it has attacks that the ledger does not know of yet. At the end they are lost.
    [[nodiscard]] virtual std::size_t attacks_in_hand() const { return 0; }
    /// Standalone: whether it runs the enemies.
    [[nodiscard]] virtual bool owns_npcs() const { return false; }

    /// The part of its link's traffic that it has with the host.
    Traffic with_host;

protected:
    Player(Stage& stage, hantei_player id);

    virtual void frame() = 0;

    /// When the frame that is being drawn should have been. A simulator that is behind draws it later.
    [[nodiscard]] Instant frame_due() const { return next_frame_; }

    /// The time that its input takes to reach the host, as far as a game would predict.
    [[nodiscard]] Nanos uplink();

private:
    void run_frame();
    void plan_rejoin();

    hantei_player id_;
    Dice dice_, rejoins_;
    Nanos period_;
    Instant next_frame_;
};

}  // namespace hantei::sim
