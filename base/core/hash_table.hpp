#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/crypto.hpp"

namespace hantei {

/// SipHash under a secret key, so that a sender cannot pick addresses that collide.
class KeyedHash {
public:
    explicit KeyedHash(Random& random) { random.fill(key_); }
    [[nodiscard]] std::uint64_t operator()(Bytes bytes) const;

private:
    std::array<std::uint8_t, 16> key_{};
};

/// A hash table that takes all its memory at construction and never evicts. An entry keeps one index, below
/// the capacity, for its whole life; once erased it stays readable until the next insertion.
template <typename Id, typename Value>
class HashTable {
    static_assert(std::has_unique_object_representations_v<Id>, "an id is hashed as its bytes");

public:
    using Index = std::uint32_t;

    HashTable(Index capacity, Random& random)
        : hash_(random), entries_(capacity), buckets_(std::bit_ceil(capacity), none), order_(capacity) {
        std::iota(order_.begin(), order_.end(), Index{0});
    }

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] bool full() const { return size_ == entries_.size(); }
    [[nodiscard]] bool in_use(Index index) const {
        return index < entries_.size() && entries_[index].position != none;
    }
    [[nodiscard]] const Id& id(Index index) const { return entries_[index].id; }
    Value& operator[](Index index) { return entries_[index].value; }
    const Value& operator[](Index index) const { return entries_[index].value; }

    [[nodiscard]] std::optional<Index> find(const Id& wanted) const {
        for (Index index = buckets_[bucket_of(wanted)]; index != none; index = entries_[index].next) {
            if (entries_[index].id == wanted) return index;
        }
        return std::nullopt;
    }

    /// The id must be absent and the table not full.
    Index insert(const Id& new_id, const Value& value) {
        const Index index = order_[size_];
        Index& head = buckets_[bucket_of(new_id)];
        entries_[index] = Entry{new_id, head, size_++, value};
        head = index;
        return index;
    }

    /// The index must be in use.
    void erase(Index index) {
        Entry& entry = entries_[index];
        Index* link = &buckets_[bucket_of(entry.id)];
        while (*link != index) {
            link = &entries_[*link].next;
        }
        *link = entry.next;

        --size_;
        entries_[order_[size_]].position = entry.position;
        std::swap(order_[entry.position], order_[size_]);
        entry.position = none;
    }

    /// Visits every index in use, at a cost that ignores the capacity. `visit` may erase any entries; if it
    /// erases one that is yet to be visited, another may be visited twice.
    template <typename Visit>
    void for_each(Visit visit) {
        for (Index position = size_; position-- > 0;) {
            if (position < size_) visit(Index{order_[position]});
        }
    }

private:
    static constexpr Index none = std::numeric_limits<Index>::max();

    struct Entry {
        Id id{};
        Index next = none;      ///< In the same bucket.
        Index position = none;  ///< In `order_`.
        Value value{};
    };

    [[nodiscard]] std::size_t bucket_of(const Id& of) const {
        const Bytes bytes(reinterpret_cast<const std::uint8_t*>(&of), sizeof(Id));
        return static_cast<std::size_t>(hash_(bytes) & (buckets_.size() - 1));
    }

    KeyedHash hash_;
    std::vector<Entry> entries_;
    std::vector<Index> buckets_;
    std::vector<Index> order_;  ///< The indices in use, then the free ones.
    Index size_ = 0;
};

}  // namespace hantei
