#pragma once

#include "protocol/session/server_sessions.hpp"
#include "server/core/time_histogram.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "shared/match/match.hpp"
#include "shared/match/pose_jitter_buffer.hpp"
#include "shared/net/peer_channels.hpp"

namespace hantei {

/// Why an authentic, well-formed message was dropped.
enum class Misuse : std::uint8_t {
    /// The sender's role or the match's deployment has no such message.
    not_allowed,
    /// It belongs to no conversation that the server has with the sender.
    not_welcomed,
};

inline constexpr std::size_t misuse_count = 2;
[[nodiscard]] const char* name(Misuse misuse);

/// Of players' attacks as they arrive.
struct AttackTimes {
    /// As asked for, before any clamp.
    TimeHistogram rewind;
    TimeHistogram round_trip;
};

/// One match on a server, with everyone who is connected to it. It decides who may say what.
class Room {
public:
    /// Someone whom a token has admitted. It outlasts its session by the game's `reconnect`.
    struct Member {
        TokenClaims claims;
        PeerState* seat = nullptr;
        std::optional<Slot> slot;
        /// When it last said anything.
        Instant heard_at;
        /// It ended its last session itself.
        bool said_goodbye = false;
        RateLimit notices;
        Tally tally;
    };

    /// The room's way out to the sessions, for the length of one call.
    struct Outlet {
        FunctionRef<void(Slot, Bytes)> send;
        /// Tells the client why, and ends its session. The room has already let go of the slot.
        FunctionRef<void(Slot, PlayerId, DisconnectReason)> hang_up;
    };

    /// `first` is the grant that begins the match. `witness` hears every verdict. `recorder` may be null.
    /// `times` must outlive the room.
    Room(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random, Instant now,
         VerdictSink witness, std::unique_ptr<Recorder> recorder, AttackTimes& times);
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;

    /// The member stays where it is for as long as it has a session.
    [[nodiscard]] Result<Member*, DisconnectReason> admit(const TokenClaims& claims, Slot slot, Instant now,
                                                          const Outlet& outlet);
    /// Its session has ended.
    static void release(Member& member);
    /// `payload` is the message's bytes.
    [[nodiscard]] std::optional<Misuse> receive(Member& member, const Message& message, Bytes payload,
                                                Instant now, const Outlet& outlet);
    void update(Instant now, const Outlet& outlet);
    /// Sends what is left to send, and hangs up on everyone.
    void close(DisconnectReason why, Instant now, const Outlet& outlet);

    [[nodiscard]] Instant next_due() const;
    /// Once nobody is left who could reconnect.
    [[nodiscard]] bool is_abandoned() const { return members_.empty(); }
    /// Whether everyone said goodbye and has stayed away for a moment, so that a reconnect is unlikely.
    [[nodiscard]] bool is_over(Instant now) const;
    [[nodiscard]] Instant began_at() const { return began_at_; }
    [[nodiscard]] Deployment deployment() const { return deployment_; }
    [[nodiscard]] MatchId id() const { return id_; }
    [[nodiscard]] const Game& game() const { return *game_; }
    [[nodiscard]] const std::vector<std::unique_ptr<Member>>& members() const { return members_; }

private:
    // In room.cpp.
    [[nodiscard]] DisconnectReason check(const TokenClaims& claims) const;
    /// Those who have left give up their wait for a reconnect if the grant needs their place or their bodies.
    void make_room_for(const TokenClaims& claims);
    [[nodiscard]] Member* find(PlayerId player);
    static void hang_up(Member& member, DisconnectReason why, const Outlet& outlet);
    void retire(Member& member);
    std::optional<Misuse> take(Member& member, const ClientPacket& packet, const Outlet& outlet);
    std::optional<Misuse> take(Member& member, const HostPacket& packet, Bytes payload, const Outlet& outlet);
    /// Returns false if the packet held an order that this deployment's host may not give.
    bool apply(const HostPacket& packet, const Outlet& outlet);
    void apply(Instant at, const Samples& samples, const Outlet& outlet);
    void obey(const MatchCommand& order);
    void on_new_host(PeerState& seat);
    void on_verdict(const Verdict& verdict);
    void keep_house();
    void flush(const Outlet& outlet);

    // In room_standalone.cpp.
    std::optional<Misuse> take(Member& member, const OwnerPoses& poses);
    void refuse_pose(Member& member, EntityId entity, MatchTime time, Reason reason);
    /// An owner whose link has become quicker dates its poses too far ahead until its clock has slewed back.
    /// Its origin is then that much further from its samples.
    void follow_pose_delay(Member& member, MatchTime dated);
    void pass_on_shared_bodies();
    /// Whether it runs the shared bodies that its token names.
    [[nodiscard]] static bool is_steward(const Member& member);
    /// Also tells the match what the member now owns.
    void set_steward(Member& member, bool steward);
    /// Removes the bodies that no member's token names.
    void remove_orphans();

    MatchId id_;
    Deployment deployment_;
    std::shared_ptr<const Game> game_;
    VerdictSink witness_;
    std::unique_ptr<Recorder> recorder_;
    AttackTimes& times_;
    Instant began_at_;
    Match match_;
    PeerChannels channels_;
    StreamReceiver host_stream_;
    /// Null unless standalone.
    std::unique_ptr<PoseJitterBuffer> jitter_buffer_;
    std::vector<std::unique_ptr<Member>> members_;
    /// Of the call under way.
    Instant now_;
    Instant housekeeping_at_;
};

}  // namespace hantei
