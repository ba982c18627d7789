#pragma once

#include "base/core/rate_limit.hpp"
#include "shared/net/prop_repair.hpp"
#include "shared/net/snapshot_feed.hpp"
#include "shared/net/verdict_outbox.hpp"

namespace hantei {

/// The match's end of its channel to one host, player or observer. It outlives a session, so that a reconnect
/// loses nothing. Only `PeerChannels` changes it.
class PeerState {
public:
    /// The log must outlive it.
    explicit PeerState(VerdictLog& log) : outbox_(log) {}

    [[nodiscard]] Role role() const { return role_; }
    [[nodiscard]] PlayerId player() const { return terms_.player; }
    /// Its `next_attack` follows the attacks that have arrived.
    [[nodiscard]] const Join& terms() const { return terms_; }
    /// None until the peer has said hello, and again once it has fallen behind.
    [[nodiscard]] ChannelId channel() const { return channel_; }
    /// Where its packets go, such as a session slot. While it has no route, nothing is sent to it.
    [[nodiscard]] std::optional<std::uint32_t> route() const { return route_; }
    /// The version that it speaks.
    [[nodiscard]] std::uint16_t protocol() const { return protocol_; }
    [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }
    [[nodiscard]] const SharedOwnership& shared_ownership() const { return shared_ownership_; }

private:
    friend class PeerChannels;
    friend class IncomingCommands;

    /// Every verdict touches every peer from its start to the first of its entities, so those lie together.
    static constexpr std::size_t bytes_for_post = sizeof(VerdictOutbox) + 72;

    VerdictOutbox outbox_;
    ChannelId channel_ = ChannelId::none;
    /// When the next packet to this peer is due.
    Instant due_at_ = Instant::max();
    std::optional<std::uint32_t> route_;
    Role role_ = Role::player;
    bool owes_welcome_ = false;
    /// Its channel has been closed for want of room in the log, and nobody has been told yet.
    bool has_fallen_behind_ = false;
    /// Null for the host.
    std::unique_ptr<SnapshotFeed> feed_;
    Join terms_;

    RoundTrip round_trip_;
    /// The start of the retransmission timeout: the last acknowledgement, or the last send from the first
    /// unacknowledged verdict.
    Instant waiting_since_;
    /// Values of the outbox's count of skipped verdicts: the part that earlier channels of this peer were
    /// told of, and the part that this one has probably been.
    std::uint64_t skipped_before_ = 0, skipped_told_ = 0;
    /// Attacks beyond this rate are not acknowledged, so the client sends them again.
    RateLimit attack_rate_;
    SharedOwnership shared_ownership_;
    StreamAck stream_ack_;
    /// How many of a player's reports have been taken on this channel.
    std::uint32_t next_report_ = 0;

    /// The `Hello::client` of the process that has the channel.
    std::uint64_t client_ = 0;
    /// While the player's mines are being cancelled: the next weapon to look at.
    std::optional<WeaponIndex> cancels_mines_from_;
    std::uint16_t protocol_ = protocol_version;
    PropRepair props_;
    /// When a reported gap last caused a resend.
    Instant resent_at_;
    /// Limits the extra packets of a burst, which a client that never acknowledges could ask for without end.
    RateLimit burst_rate_;
};

}  // namespace hantei
