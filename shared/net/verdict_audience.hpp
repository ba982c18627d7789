#pragma once

#include "shared/net/peer_state.hpp"

namespace hantei {

/// Decides what each peer is told of one notice: by the game's `audience`, by the peer's part in it, and by
/// what is relevant to the peer, so that a verdict gives away nothing that snapshots hide.
class VerdictAudience {
public:
    /// All must outlive it. Without a history nothing is hidden.
    VerdictAudience(const Notice& notice, const Game& game, const History* history, Relevance& relevance);

    [[nodiscard]] VerdictClass class_for(const PeerState& peer) const;
    /// `feed` is null for a peer from whom nothing is hidden.
    [[nodiscard]] Disclosure disclosure_for(const PeerState& peer, SnapshotFeed* feed, VerdictClass kind);
    /// Gives the health that the peer would have learnt from hidden contacts on props and scenery, which it
    /// draws wherever they are.
    void for_each_untold_health(const Disclosure& told, FunctionRef<void(const HealthChange&)> tell) const;

private:
    /// A body at the time of a contact.
    struct Sighting {
        /// Nothing for the level, for a prop, and for a body that has left the history.
        std::optional<std::size_t> ring;
        /// The snapshots around that time.
        Tick from, to;
    };

    [[nodiscard]] VerdictDetail detail_for(const PeerState& peer, VerdictClass kind) const;
    [[nodiscard]] Sighting sighting_of(EntityId entity, MatchTime time) const;
    [[nodiscard]] bool knows(const SnapshotFeed& feed, const Sighting& body) const;
    [[nodiscard]] bool knows_where_attacker_is(const SnapshotFeed& feed, EntityId attacker) const;
    [[nodiscard]] bool may_have_heard_launch(const SnapshotFeed& feed) const;
    [[nodiscard]] bool was_withheld(const SnapshotFeed& feed, const Sighting& body) const;
    [[nodiscard]] bool is_scenery(const Contact& contact) const;
    [[nodiscard]] bool has_attacker_stayed(EntityId attacker) const;
    void hide(const Verdict& verdict, const PeerState& peer, SnapshotFeed& feed, VerdictClass kind,
              Disclosure& told);

    const Notice& notice_;
    const Game& game_;
    const History* history_;
    Relevance& relevance_;
    /// Of each contact, and then of the attacker. They are found when the first peer needs them.
    FixedVector<Sighting, max_contacts_per_verdict + 1> sightings_;
};

}  // namespace hantei
