#include "base/core/hash_table.hpp"

#include <sodium.h>

namespace hantei {

std::uint64_t KeyedHash::operator()(Bytes bytes) const {
    static_assert(sizeof(key_) == crypto_shorthash_KEYBYTES);
    std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
    crypto_shorthash(hash.data(), bytes.data(), bytes.size(), key_.data());
    return load_little_endian<std::uint64_t>(hash.data());
}

}  // namespace hantei
