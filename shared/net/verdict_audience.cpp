#include "shared/net/verdict_audience.hpp"

namespace hantei {
namespace {

/// Whether the feed's newest record passes the test, or that of either tick. Older records are seldom in the
/// cache, so each is looked up only if those before it fail.
template <typename Test>
bool any_record(const SnapshotFeed& feed, Tick from, Tick to, const Test& test) {
    const auto passes = [&](const SnapshotFeed::Record* record) {
        return record != nullptr && test(*record);
    };
    return passes(feed.newest()) || passes(feed.find(from)) || passes(feed.find(to));
}

}  // namespace

VerdictAudience::VerdictAudience(const Notice& notice, const Game& game, const History* history,
                                 Relevance& relevance)
    : notice_(notice), game_(game), history_(history), relevance_(relevance) {}

VerdictClass VerdictAudience::class_for(const PeerState& peer) const {
    if (peer.role() == Role::host) return VerdictClass::own;
    const auto is_own = [&](EntityId entity) { return owns(peer.terms().entities, entity); };
    if (const auto* change = std::get_if<HealthChange>(&notice_))
        return is_own(change->entity) ? VerdictClass::victim : VerdictClass::bystander;
    if (const auto* refusal = std::get_if<PoseRefusal>(&notice_))
        return refusal->player == peer.player() ? VerdictClass::own : VerdictClass::bystander;
    const auto& [head, contacts, launch] = std::get<Verdict>(notice_);
    if (head.player == peer.player()) return VerdictClass::own;
    return std::ranges::any_of(contacts,
                               [&](const RuledContact& ruled) { return is_own(ruled.contact.entity); })
               ? VerdictClass::victim
               : VerdictClass::bystander;
}

VerdictDetail VerdictAudience::detail_for(const PeerState& peer, VerdictClass kind) const {
    using Detail = VerdictDetail;
    if (peer.role() != Role::player) return Detail::all;
    if (std::holds_alternative<PoseRefusal>(notice_))
        return kind == VerdictClass::own ? Detail::all : Detail::nothing;

    const Audience audience = game_.rules.audience;
    const auto* verdict = std::get_if<Verdict>(&notice_);
    if (verdict != nullptr && kind == VerdictClass::own) {
        if (audience != Audience::host) return Detail::all;
        return verdict->head.outcome == Outcome::pending ? Detail::nothing : Detail::outcome;
    }
    // Other players are not told of refusals, so that a flood of them cannot cost their bandwidth. One that
    // is inexact has cut short an attack that they were told of.
    const bool never_judged = verdict != nullptr && verdict->head.outcome >= Outcome::refused &&
                              !verdict->head.inexact && verdict->contacts.empty();
    if (never_judged || audience == Audience::host) return Detail::nothing;
    if (audience == Audience::everyone) return Detail::all;
    return kind == VerdictClass::victim ? Detail::part : Detail::nothing;
}

Disclosure VerdictAudience::disclosure_for(const PeerState& peer, SnapshotFeed* feed, VerdictClass kind) {
    Disclosure told{detail_for(peer, kind)};
    const auto* verdict = std::get_if<Verdict>(&notice_);
    told.is_summary = verdict != nullptr && peer.role() == Role::player && kind == VerdictClass::bystander;
    if (feed == nullptr || history_ == nullptr || told.detail >= VerdictDetail::outcome) return told;

    const bool hides = relevance_.can_hide();
    if (const auto* change = std::get_if<HealthChange>(&notice_); change != nullptr && hides) {
        // It is told the health when the body becomes relevant.
        const auto ring = history_->ring_of(change->entity);
        const SnapshotFeed::Record* newest = feed->newest();
        if (kind == VerdictClass::bystander && ring && newest != nullptr && !newest->relevant.has(*ring) &&
            history_->presence(newest->tick, *ring) == Presence::present)
            told.detail = VerdictDetail::nothing;
    }
    const bool may_be_inexact = kind == VerdictClass::own && feed->cut_at >= history_->oldest_tick();
    if (verdict == nullptr || !(hides || may_be_inexact)) return told;

    if (sightings_.empty()) {
        for (const RuledContact& ruled : verdict->contacts) {
            sightings_.push_back(
                sighting_of(ruled.contact.entity, verdict->head.used + Duration{ruled.contact.delay}));
        }
        sightings_.push_back(sighting_of(verdict->head.attacker, verdict->head.used));
    }
    if (hides) hide(*verdict, peer, *feed, kind, told);
    if (kind == VerdictClass::own) {
        told.is_inexact =
            told.hidden != 0 || std::any_of(sightings_.begin(), sightings_.end() - 1,
                                            [&](const Sighting& body) { return was_withheld(*feed, body); });
    }
    return told;
}

VerdictAudience::Sighting VerdictAudience::sighting_of(EntityId entity, MatchTime time) const {
    const std::int64_t interval = history_->shape().snapshot_interval;
    const Tick from = time.tick() - time.tick().number % interval;
    return {entity != EntityId::none ? history_->ring_of(entity) : std::nullopt, from, from + interval};
}

bool VerdictAudience::knows(const SnapshotFeed& feed, const Sighting& body) const {
    if (!body.ring) return true;
    return any_record(feed, body.from, body.to, [&](const SnapshotFeed::Record& record) {
        return record.relevant.has(*body.ring) &&
               history_->presence(record.tick, *body.ring) == Presence::present;
    });
}

/// An attack starts where its attacker is now, so having seen it before a teleport or a respawn is not
/// enough.
bool VerdictAudience::knows_where_attacker_is(const SnapshotFeed& feed, EntityId attacker) const {
    const Sighting& body = sightings_.back();
    const PoseHead* now = history_->newest_head(attacker);
    if (!body.ring || now == nullptr) return knows(feed, body);
    return any_record(feed, body.from, body.to, [&](const SnapshotFeed::Record& record) {
        const PoseHead* then =
            record.relevant.has(*body.ring) ? history_->head(record.tick, attacker) : nullptr;
        return then != nullptr && is_root_continuous(*then, *now);
    });
}

/// Whether the attacker has been relevant since the attack began, or that is too long ago to tell.
bool VerdictAudience::may_have_heard_launch(const SnapshotFeed& feed) const {
    const Sighting& body = sightings_.back();
    if (!body.ring || body.from < history_->oldest_tick()) return true;
    for (Tick tick = body.from; tick <= history_->newest_tick();
         tick = tick + history_->shape().snapshot_interval) {
        const SnapshotFeed::Record* record = feed.find(tick);
        if (record != nullptr && record->relevant.has(*body.ring)) return true;
    }
    return false;
}

bool VerdictAudience::was_withheld(const SnapshotFeed& feed, const Sighting& body) const {
    return body.ring && std::ranges::any_of(std::array{body.from, body.to}, [&](Tick tick) {
               const SnapshotFeed::Record* record = feed.find(tick);
               return record != nullptr && !record->sent.has(*body.ring) &&
                      history_->presence(tick, *body.ring) == Presence::present;
           });
}

bool VerdictAudience::is_scenery(const Contact& contact) const {
    return contact.entity != EntityId::none && contact.rig < game_.rigs.size() &&
           (game_.rigs[contact.rig].is_prop || game_.rigs[contact.rig].capsules.empty());
}

/// Whether it has neither respawned nor teleported since it attacked.
bool VerdictAudience::has_attacker_stayed(EntityId attacker) const {
    const PoseHead* now = history_->newest_head(attacker);
    return now != nullptr &&
           std::ranges::any_of(std::array{sightings_.back().from, sightings_.back().to}, [&](Tick tick) {
               const PoseHead* then = history_->head(tick, attacker);
               return then != nullptr && is_root_continuous(*then, *now);
           });
}

void VerdictAudience::for_each_untold_health(const Disclosure& told,
                                             FunctionRef<void(const HealthChange&)> tell) const {
    if (!told.is_summary || told.hidden == 0) return;
    const auto& [head, contacts, launch] = std::get<Verdict>(notice_);
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const auto& [contact, dealt, health, part] = contacts[i];
        if ((told.hidden >> i & 1) == 0 || !is_scenery(contact)) continue;
        const Tick tick = (head.used + Duration{contact.delay}).tick();
        if (dealt != 0) tell({contact.entity, no_index, health, tick});
        if (part.dealt != 0) tell({contact.entity, contact.part, part.health, tick});
    }
}

void VerdictAudience::hide(const Verdict& verdict, const PeerState& peer, SnapshotFeed& feed,
                           VerdictClass kind, Disclosure& told) {
    const VerdictHead& head = verdict.head;
    const auto& contacts = verdict.contacts;
    const auto is_known = [&](EntityId entity, const Sighting& body) {
        return knows(feed, body) || owns(peer.terms().entities, entity);
    };
    const bool has_revealed_itself = kind == VerdictClass::victim && has_attacker_stayed(head.attacker) &&
                                     relevance_.note_attacker(feed.viewer, peer.player(), head.attacker);
    const bool knows_attacker = kind == VerdictClass::own || has_revealed_itself ||
                                owns(peer.terms().entities, head.attacker) ||
                                knows_where_attacker_is(feed, head.attacker);
    // A contact's distance would tell how far away the attacker is.
    if (!knows_attacker) told.is_summary = told.hides_launch = true;
    if (kind != VerdictClass::own) told.detail = VerdictDetail::part;

    bool has_struck_hidden = false;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const Contact& contact = contacts[i].contact;
        if (contact.entity == EntityId::none || is_known(contact.entity, sightings_[i])) continue;
        told.hidden |= static_cast<std::uint16_t>(1U << i);
        has_struck_hidden |= contact.kind <= ContactKind::pierced;
    }
    const auto* hazard = std::get_if<HazardWeapon>(&game_.weapons[head.weapon].kind);
    const auto* projectile = std::get_if<ProjectileWeapon>(&game_.weapons[head.weapon].kind);
    const bool rides_bodies = projectile != nullptr && projectile->on_body == Response::stick;
    // A contact on the level, or on a body that the peer knows, can still tell of one that it does not.
    const auto tells_of_hidden = [&](const Contact& contact) {
        const auto is_unseen = [&] { return !relevance_.is_relevant(feed.viewer, decode(contact.point)); };
        // Its point is where the hazard's carrier is now.
        if (contact.kind == ContactKind::left)
            return hazard != nullptr && (hazard->follows || hazard->held) && is_unseen();
        if (contact.kind == ContactKind::exploded ||
            (contact.kind >= ContactKind::bounced && contact.kind <= ContactKind::rested))
            return has_struck_hidden || ((!knows_attacker || rides_bodies) && is_unseen());
        if (knows_attacker) return false;
        return contact.entity == EntityId::none ||
               (is_scenery(contact) && !owns(peer.terms().entities, contact.entity) && is_unseen());
    };

    // A peer that heard of a launch must hear of its end, wherever the attacker has gone by then.
    const Weapon& weapon = game_.weapons[head.weapon];
    bool has_news = knows_attacker ? head.is_final() || !told.is_summary || verdict.launch
                                   : head.is_final() && is_live(weapon) &&
                                         (is_mine(weapon) || may_have_heard_launch(feed));
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const Contact& contact = contacts[i].contact;
        const bool is_body_known = (told.hidden >> i & 1) == 0;
        if (is_body_known && tells_of_hidden(contact)) told.hidden |= static_cast<std::uint16_t>(1U << i);
        const bool is_hidden = (told.hidden >> i & 1) != 0;
        // A crate that breaks unseen is no score, and would tie the attacker to its place.
        has_news = has_news || (is_body_known && contact.kind == ContactKind::left) ||
                   (is_in_summary(contacts[i], is_hidden) && !(is_hidden && is_scenery(contact)));
    }
    if (!has_news) told.detail = VerdictDetail::nothing;
}

}  // namespace hantei
