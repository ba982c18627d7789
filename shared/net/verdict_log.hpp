#pragma once

#include <vector>

#include "shared/match/verdict.hpp"

namespace hantei {

/// A match's verdicts, numbered from 0 and kept once for all its listeners until each has acknowledged them.
/// It reserves its memory at construction and reuses what was freed last, so it touches only as much as the
/// longest backlog needed.
class VerdictLog {
public:
    /// Beyond either limit the oldest verdicts are dropped, and whoever still lacked them has fallen behind.
    static constexpr std::size_t max_verdicts = 16384;
    static constexpr std::size_t max_contacts = 32768;

    VerdictLog();

    void push(const Notice& notice);
    void drop_before(std::uint64_t index);

    [[nodiscard]] std::uint64_t begin() const { return begin_; }
    [[nodiscard]] std::uint64_t end() const { return end_; }
    /// `index` must lie from `begin` up to `end`.
    [[nodiscard]] Notice at(std::uint64_t index) const;

private:
    using Link = std::uint16_t;
    static constexpr Link no_link = 0xFFFF;

    /// A pool of singly linked nodes. The free nodes form a list of their own.
    template <typename T>
    class Pool {
    public:
        struct Node {
            T value;
            Link link;
        };

        explicit Pool(std::size_t capacity) : room_(capacity) { nodes_.reserve(capacity); }
        [[nodiscard]] std::size_t room() const { return room_; }
        const Node& operator[](Link at) const { return nodes_[at]; }
        Link add(const T& value, Link link);
        /// Returns the link that the node had.
        Link remove(Link at);

    private:
        std::vector<Node> nodes_;
        Link free_ = no_link;
        std::size_t room_;
    };

    /// A head links to its first contact, and a contact to the next.
    Pool<std::variant<VerdictHead, PoseRefusal>> heads_{max_verdicts};
    Pool<RuledContact> contacts_{max_contacts};
    /// A ring buffer: for each verdict's index, its node in `heads_`.
    std::vector<Link> order_;
    std::uint64_t begin_ = 0, end_ = 0;
};

}  // namespace hantei
