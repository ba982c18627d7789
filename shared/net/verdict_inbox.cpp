#include "shared/net/verdict_inbox.hpp"

namespace hantei {
namespace {

/// What does not fit is not acknowledged, so it comes again.
constexpr std::size_t max_kept = 64;

}  // namespace

VerdictInbox::VerdictInbox(const Game& game) : game_(game) {
    kept_.reserve(max_kept);
}

void VerdictInbox::restart(std::uint64_t next) {
    next_ = sent_below_ = next;
    kept_.clear();
}

void VerdictInbox::receive(const ServerPacket& packet, Bytes payload, Deliver deliver) {
    sent_below_ = std::max(sent_below_, packet.end_verdict);
    if (deliver_from(packet, deliver)) return retry(deliver);
    const auto covers_it = [&](const Kept& kept) {
        return kept.first <= packet.first_verdict && kept.end >= packet.end_verdict;
    };
    if (kept_.size() < max_kept && std::none_of(kept_.begin(), kept_.end(), covers_it)) {
        kept_.push_back({packet.first_verdict, packet.end_verdict, copy_payload(payload)});
    }
}

void VerdictInbox::retry(Deliver deliver) {
    while (const Kept* kept = find_next()) {
        Message message;
        if (decode_message(kept->payload, game_, message) ||
            !deliver_from(std::get<ServerPacket>(message), deliver))
            break;
    }
    std::erase_if(kept_, [&](const Kept& kept) { return kept.end <= next_; });
}

bool VerdictInbox::deliver_from(const ServerPacket& packet, Deliver deliver) {
    if (packet.first_verdict > next_) return packet.first_verdict == packet.end_verdict;
    for (const auto& [index, verdict] : packet.verdicts) {
        if (index < next_) continue;
        next_ = index;
        if (!deliver(verdict)) return false;
        ++next_;
    }
    next_ = std::max(next_, packet.end_verdict);
    return true;
}

const VerdictInbox::Kept* VerdictInbox::find_next() const {
    const auto kept = std::find_if(kept_.begin(), kept_.end(),
                                   [&](const Kept& k) { return k.first <= next_ && next_ < k.end; });
    return kept == kept_.end() ? nullptr : &*kept;
}

}  // namespace hantei
