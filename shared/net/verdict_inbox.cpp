#include "shared/net/verdict_inbox.hpp"

namespace hantei {

VerdictInbox::VerdictInbox(const Game& game, std::size_t max_kept) : game_(game) {
    kept_.reserve(max_kept);
}

void VerdictInbox::restart(std::uint64_t next) {
    next_ = sent_below_ = ready_end_ = next;
    ready_.clear();
    kept_.clear();
}

void VerdictInbox::receive(const ServerPacket& packet, Bytes payload) {
    const std::uint64_t first = packet.first_verdict, end = packet.end_verdict;
    sent_below_ = std::max(sent_below_, end);
    if (first == end || end <= std::max(next_, ready_end_)) return;
    if (first <= next_) return make_ready(packet);

    const auto covers_it = [&](const Kept& kept) { return kept.first <= first && kept.end >= end; };
    if (kept_.size() < kept_.capacity() && std::none_of(kept_.begin(), kept_.end(), covers_it))
        kept_.push_back({first, end, copy_payload(payload)});
}

const Notice* VerdictInbox::front() {
    for (;;) {
        for (const auto& [index, notice] : ready_) {
            if (index < next_) continue;
            next_ = index;
            return &notice;
        }
        ready_.clear();
        next_ = std::max(next_, ready_end_);
        std::erase_if(kept_, [&](const Kept& kept) { return kept.end <= next_; });

        const Kept* kept = find_next();
        Message message;
        if (kept == nullptr || !decode_message(kept->payload, game_, message)) return nullptr;
        make_ready(std::get<ServerPacket>(message));
    }
}

void VerdictInbox::make_ready(const ServerPacket& packet) {
    ready_ = packet.verdicts;
    ready_end_ = packet.end_verdict;
}

const VerdictInbox::Kept* VerdictInbox::find_next() const {
    const auto kept = std::find_if(kept_.begin(), kept_.end(),
                                   [&](const Kept& k) { return k.first <= next_ && next_ < k.end; });
    return kept == kept_.end() ? nullptr : &*kept;
}

}  // namespace hantei
