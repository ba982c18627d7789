#include "shared/net/verdict_log.hpp"

#include <utility>

namespace hantei {

template <typename T>
VerdictLog::Link VerdictLog::Pool<T>::add(const T& value, Link link) {
    --room_;
    if (free_ == no_link) {
        nodes_.push_back({value, link});
        return static_cast<Link>(nodes_.size() - 1);
    }
    const Link at = std::exchange(free_, nodes_[free_].link);
    nodes_[at] = {value, link};
    return at;
}

template <typename T>
VerdictLog::Link VerdictLog::Pool<T>::remove(Link at) {
    ++room_;
    return std::exchange(nodes_[at].link, std::exchange(free_, at));
}

VerdictLog::VerdictLog() : order_(max_verdicts) {}

void VerdictLog::push(const Notice& notice) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    const std::size_t count = verdict != nullptr ? verdict->contacts.size() : 0;
    while (heads_.room() == 0 || contacts_.room() < count) {
        drop_before(begin_ + 1);
    }
    Link first = no_link;
    for (std::size_t i = count; i-- > 0;) {
        first = contacts_.add(verdict->contacts[i], first);
    }
    order_[end_++ % max_verdicts] = verdict != nullptr ? heads_.add(verdict->head, first)
                                                       : heads_.add(std::get<PoseRefusal>(notice), no_link);
}

void VerdictLog::drop_before(std::uint64_t index) {
    for (; begin_ < std::min(index, end_); ++begin_) {
        for (Link link = heads_.remove(order_[begin_ % max_verdicts]); link != no_link;) {
            link = contacts_.remove(link);
        }
    }
}

Notice VerdictLog::at(std::uint64_t index) const {
    const auto& head = heads_[order_[index % max_verdicts]];
    if (const auto* refusal = std::get_if<PoseRefusal>(&head.value)) return *refusal;
    Verdict verdict;
    verdict.head = std::get<VerdictHead>(head.value);
    for (Link link = head.link; link != no_link; link = contacts_[link].link) {
        verdict.contacts.push_back(contacts_[link].value);
    }
    return verdict;
}

}  // namespace hantei
